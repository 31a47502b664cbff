package trial

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"cogpad/models/internal/bulk"
	"cogpad/models/internal/tally"
)

// A Summary sums up a group of trials.
type Summary struct {
	Trials      int     // all of them, errors and time-outs too
	MeanRT      float64 // over trials with a response, errors included; NaN if there is none
	SDRT        float64 // the sample standard deviation of those times; NaN for fewer than two
	ErrorRate   float64 // wrong choices as a share of the trials that have a right answer; NaN if none has
	TimeoutRate float64 // trials with no response as a share of Trials
}

// A Cell sums up the trials that share a participant, a condition and a stimulus, or some of those.
type Cell struct {
	Participant string      // may be empty
	Condition   string      // may be empty
	Stimulus    `table:"-"` // the covariates that the trials share
	Summary                 // of those trials

	choices []count
}

type count struct {
	choice string
	trials int
}

// Share is the share of the cell's trials on which this choice was made.
func (c Cell) Share(choice string) float64 {
	for _, n := range c.choices {
		if n.choice == choice {
			return float64(n.trials) / float64(c.Trials)
		}
	}
	return 0
}

// String describes the cell in a line.
func (c Cell) String() string { return fmt.Sprintf("%v: %+v", c.Stimulus, c.Summary) }

// Columns gives tables and files the cell as a row, with a column for each covariate. Where no choice is right,
// each option's share takes the place of the error rate. Where there are no times, they have no columns.
func (c Cell) Columns(yield func(name string, value any) bool) {
	after := []column{{"Trials", c.Trials}}
	if c.MeanRT != 0 {
		after = append(after, column{"MeanRT", c.MeanRT}, column{"SDRT", c.SDRT})
	}
	if !math.IsNaN(c.ErrorRate) {
		after = append(after, column{"ErrorRate", c.ErrorRate})
	} else {
		for _, option := range c.Options() {
			after = append(after, column{"Share." + option, c.Share(option)})
		}
	}
	c.columnsBetween(labels(c.Participant, c.Condition), append(after, column{"TimeoutRate", c.TimeoutRate}), yield)
}

// Summarize returns a Cell for each combination of the named covariates, among which may be "Participant",
// "Condition" and "Answer". With no names it gives one for all the trials. Numbers are sorted, and text keeps the
// order in which it first appears. Every trial weighs the same, and errors count towards the mean times: pass
// Correct(trials) to leave them out.
func Summarize(trials []Trial, by ...string) ([]Cell, error) {
	if err := cmp.Or(checkTrials(trials), distinct("groupings", by)); err != nil {
		return nil, err
	}
	byParticipant, byCondition := slices.Contains(by, "Participant"), slices.Contains(by, "Condition")
	sums, parts := newSums(), map[*content]Stimulus{}
	for i := range trials {
		if err := bulk.Interrupted(i); err != nil {
			return nil, err
		}
		t := &trials[i]
		part, ok := parts[t.content]
		if !ok {
			var err error
			if part, err = t.only(by); err != nil {
				return nil, fmt.Errorf("trials[%d]: %w", i, err)
			}
			parts[t.content] = part
		}
		var participant, condition string
		if byParticipant {
			participant = t.Participant
		}
		if byCondition {
			condition = t.Condition
		}
		sums.add(sums.place(cellKey{participant, condition, part}), t)
	}
	cells := sums.finish()
	// Shares are shown for the options that every trial offers.
	if len(trials) > 0 && !slices.ContainsFunc(trials, func(t Trial) bool {
		return !slices.Equal(t.Options(), trials[0].Options())
	}) {
		for i := range cells {
			cells[i].Stimulus = cells[i].WithOptions(trials[0].Options()...)
		}
	}
	sortCells(cells, by)
	return cells, nil
}

// only returns the named covariates, with no options, and with the answer only if it is named.
func (s Stimulus) only(names []string) (part Stimulus, err error) {
	for _, name := range names {
		if name == "Participant" || name == "Condition" {
			continue
		}
		if c := s.find(name); c != nil {
			part = part.with(*c)
		} else if name == "Answer" {
			part = part.WithAnswer(s.Answer())
		} else {
			return part, fmt.Errorf(`%w (the other groupings are "Participant", "Condition" and "Answer")`,
				s.unknown(name))
		}
	}
	return part, nil
}

func sortCells(cells []Cell, by []string) {
	type keyed struct {
		Cell
		keys []float64
	}
	list := make([]keyed, len(cells))
	for i, c := range cells {
		list[i].Cell = c
	}
	for _, name := range by {
		order := tally.Ranks{}
		numeric := !slices.ContainsFunc(cells, func(c Cell) bool { return !c.IsNumber(name) })
		for i, c := range cells {
			var key float64
			switch {
			case name == "Participant":
				key = float64(order.Of(c.Participant))
			case name == "Condition":
				key = float64(order.Of(c.Condition))
			case name == "Answer" && !c.Has(name):
				key = float64(order.Of(c.Answer()))
			case numeric:
				key = c.Number(name)
			default:
				key = float64(order.Of(c.Text(name)))
			}
			list[i].keys = append(list[i].keys, key)
		}
	}
	slices.SortStableFunc(list, func(a, b keyed) int { return slices.Compare(a.keys, b.keys) })
	for i := range list {
		cells[i] = list[i].Cell
	}
}

// sums gathers trials into cells.
type sums struct {
	cells   []Cell
	tallies []tally.Tally
	places  map[cellKey]int
	stimuli interner
}

type cellKey struct {
	participant, condition string
	stimulus               Stimulus
}

func newSums() *sums { return &sums{places: map[cellKey]int{}, stimuli: newInterner()} }

// place returns the index of a cell, which it opens if need be.
func (s *sums) place(key cellKey) int {
	key.stimulus = s.stimuli.of(key.stimulus)
	place, ok := s.places[key]
	if !ok {
		place = s.open(key)
		s.places[key] = place
	}
	return place
}

// open adds a cell that place will not find.
func (s *sums) open(key cellKey) int {
	s.cells = append(s.cells, Cell{Participant: key.participant, Condition: key.condition, Stimulus: key.stimulus})
	s.tallies = append(s.tallies, tally.Tally{})
	return len(s.cells) - 1
}

func (s *sums) add(place int, t *Trial) {
	tally.Add(&s.tallies[place], t.Choice, t.Answer(), t.RT)
	c := &s.cells[place]
	for i := range c.choices {
		if c.choices[i].choice == t.Choice {
			c.choices[i].trials++
			return
		}
	}
	c.choices = append(c.choices, count{t.Choice, 1})
}

func (s *sums) finish() []Cell {
	for i := range s.cells {
		s.cells[i].Summary = Summary(s.tallies[i].Totals())
	}
	return s.cells
}
