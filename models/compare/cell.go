package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"cogpad/models/internal/bulk"
	"cogpad/models/internal/tally"
)

// A Cell sums up the trials of one participant, condition and pair.
type Cell struct {
	Participant string  // may be empty
	Condition   string  // may be empty
	Pair                // the numbers shown
	Trials      int     // all of them, errors and time-outs too
	MeanRT      float64 // over trials with a response, errors included; NaN if there is none
	SDRT        float64 // the sample standard deviation of those times; NaN for fewer than two
	ErrorRate   float64 // wrong choices as a share of Trials; NaN for equal numbers, which have no answer
	TimeoutRate float64 // trials with no response as a share of Trials
}

// Summarize returns a Cell for each participant, condition and pair among the
// trials. Participants and conditions keep their order, and pairs are sorted.
// Errors count towards the mean times: pass Correct(trials) to leave them out.
// It panics on a trial that cannot be, such as a response whose RT is NaN.
func Summarize(trials []Trial) []Cell {
	var tallies tally.Groups[label, tally.Tally]
	for i, t := range trials {
		bulk.Heed(i)
		if err := t.check(); err != nil {
			panic(fmt.Errorf("trials[%d]: %w", i, err))
		}
		tally.Add(tallies.Of(label{t.Participant, t.Condition, t.Pair}), t.Choice, t.Goal.Answer(t.Pair), t.RT)
	}
	cells := cellsOf(tallies)
	sortCells(cells)
	return cells
}

func sortCells(cells []Cell) {
	participants, conditions := tally.Ranks{}, tally.Ranks{}
	for _, c := range cells {
		participants.Of(c.Participant)
		conditions.Of(c.Condition)
	}
	slices.SortFunc(cells, func(a, b Cell) int {
		if a.Participant != b.Participant || a.Condition != b.Condition {
			return cmp.Or(participants[a.Participant]-participants[b.Participant],
				conditions[a.Condition]-conditions[b.Condition])
		}
		return a.Pair.compare(b.Pair)
	})
}

type label struct {
	participant, condition string
	pair                   Pair
}

func cellsOf(g tally.Groups[label, tally.Tally]) []Cell { return rowsOf(g, label.cell) }

func (l label) cell(s Summary) Cell {
	return Cell{l.participant, l.condition, l.pair, s.Trials, s.MeanRT, s.SDRT, s.ErrorRate, s.TimeoutRate}
}

// A Summary sums up a group of trials, as a Cell does.
type Summary struct {
	Trials      int     // all of them, errors and time-outs too
	MeanRT      float64 // over trials with a response, errors included; NaN if there is none
	SDRT        float64 // the sample standard deviation of those times; NaN for fewer than two
	ErrorRate   float64 // wrong choices as a share of the trials that have an answer
	TimeoutRate float64 // trials with no response as a share of Trials
}

func summaryOf(t *tally.Tally) Summary { return Summary(t.Totals()) }

// addTo adds the trials that the cell sums up.
func (c Cell) addTo(t *tally.Tally) {
	if c.Left == c.Right {
		c.ErrorRate = math.NaN()
	}
	t.Merge(tally.Totals{
		Trials: c.Trials, MeanRT: c.MeanRT, SDRT: c.SDRT, ErrorRate: c.ErrorRate, TimeoutRate: c.TimeoutRate,
	})
}

// checkCells guards against cells that were typed in, such as a paper's means.
func checkCells(cells []Cell) error {
	for i, c := range cells {
		err := cmp.Or(c.Pair.check(), within("TimeoutRate", c.TimeoutRate, 0, 1))
		switch {
		case err != nil:
		case c.Trials < 1:
			err = fmt.Errorf("its Trials is %d; expected at least 1, since cells are weighted by it", c.Trials)
		case c.TimeoutRate < 1 && !finite(c.MeanRT):
			err = fmt.Errorf("its MeanRT is %v; expected a finite time", c.MeanRT)
		case c.Left != c.Right:
			err = within("ErrorRate", c.ErrorRate, 0, 1)
		}
		if err != nil {
			return fmt.Errorf("cells[%d]: %w", i, err)
		}
	}
	return nil
}
