package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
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
	var tallies groups[label, tally]
	for i, t := range trials {
		if err := t.check(); err != nil {
			panic(fmt.Errorf("trials[%d]: %w", i, err))
		}
		tallies.of(label{t.Participant, t.Condition, t.Pair}).add(t.Response, t.Goal.Answer(t.Pair))
	}
	cells := cellsOf(tallies)
	sortCells(cells)
	return cells
}

func sortCells(cells []Cell) {
	participants, conditions := ranks{}, ranks{}
	for _, c := range cells {
		participants.of(c.Participant)
		conditions.of(c.Condition)
	}
	slices.SortFunc(cells, func(a, b Cell) int {
		if a.Participant != b.Participant || a.Condition != b.Condition {
			return cmp.Or(participants[a.Participant]-participants[b.Participant], conditions[a.Condition]-conditions[b.Condition])
		}
		return a.Pair.compare(b.Pair)
	})
}

// ranks numbers names in the order that they first appear.
type ranks map[string]int

func (r ranks) of(name string) int {
	rank, ok := r[name]
	if !ok {
		rank = len(r)
		r[name] = rank
	}
	return rank
}

func (r ranks) names() []string {
	names := make([]string, len(r))
	for name, rank := range r {
		names[rank] = name
	}
	return names
}

type label struct {
	participant, condition string
	pair                   Pair
}

// groups holds a value for each key, in the order that the keys first appear.
type groups[K comparable, V any] struct {
	index  map[K]int
	keys   []K
	values []V
}

// of returns the key's value, which is valid until the next call.
func (g *groups[K, V]) of(key K) *V {
	i, ok := g.index[key]
	if !ok {
		if g.index == nil {
			g.index = map[K]int{}
		}
		i = len(g.keys)
		g.index[key] = i
		g.keys, g.values = append(g.keys, key), append(g.values, *new(V))
	}
	return &g.values[i]
}

func cellsOf(g groups[label, tally]) []Cell { return rowsOf(g, label.cell) }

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

// A tally sums times as offsets from the first, which keeps the variance accurate.
type tally struct {
	trials, timeouts, ties int
	errors                 float64
	origin, sum, squares   float64
}

func (t *tally) responses() int { return t.trials - t.timeouts }

func (t *tally) add(r Response, answer Choice) {
	if t.responses() == 0 {
		t.origin = r.RT
	}
	t.trials++
	if answer == None {
		t.ties++
	}
	if r.Choice == None {
		t.timeouts++
		return
	}
	if r.Choice == answer.opposite() {
		t.errors++
	}
	offset := r.RT - t.origin
	t.sum += offset
	t.squares += float64(offset * offset)
}

// merge adds the trials that a cell sums up.
func (t *tally) merge(c Cell) {
	if t.responses() == 0 {
		t.origin = c.MeanRT
	}
	timeouts := int(math.Round(c.TimeoutRate * float64(c.Trials)))
	t.trials, t.timeouts = t.trials+c.Trials, t.timeouts+timeouts
	if c.Left == c.Right {
		t.ties += c.Trials
	} else {
		t.errors += float64(c.ErrorRate * float64(c.Trials))
	}
	n, offset := float64(c.Trials-timeouts), c.MeanRT-t.origin
	if n > 0 {
		t.sum += float64(n * offset)
		t.squares += float64(n * offset * offset)
	}
	if n > 1 {
		t.squares += float64((n - 1) * c.SDRT * c.SDRT)
	}
}

func (t *tally) summary() Summary {
	s := Summary{t.trials, math.NaN(), math.NaN(), t.errors / float64(t.trials-t.ties), float64(t.timeouts) / float64(t.trials)}
	n := float64(t.responses())
	if n > 0 {
		s.MeanRT = t.origin + t.sum/n
	}
	if n > 1 {
		s.SDRT = math.Sqrt(max(0, t.squares-t.sum*t.sum/n) / (n - 1))
	}
	return s
}

// checkCells guards against cells that were typed in, such as a paper's means.
func checkCells(cells []Cell) error {
	for i, c := range cells {
		err := cmp.Or(c.Pair.check(), within("TimeoutRate", c.TimeoutRate, 0, 1))
		switch {
		case err != nil:
		case c.Trials < 1:
			err = fmt.Errorf("its Trials is %d; want at least 1, since cells are weighted by it", c.Trials)
		case c.TimeoutRate < 1 && !finite(c.MeanRT):
			err = fmt.Errorf("its MeanRT is %v; want a finite time", c.MeanRT)
		case c.Left != c.Right:
			err = within("ErrorRate", c.ErrorRate, 0, 1)
		}
		if err != nil {
			return fmt.Errorf("cells[%d]: %w", i, err)
		}
	}
	return nil
}
