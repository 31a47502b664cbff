// Package tally sums up trials in groups, without keeping them.
package tally

import "math"

// A Tally sums times as offsets from the first, which keeps the variance accurate.
type Tally struct {
	trials, timeouts, unscored int
	errors                     float64
	origin, sum, squares       float64
}

// Totals is what a Tally has found.
type Totals struct {
	Trials      int
	MeanRT      float64
	SDRT        float64
	ErrorRate   float64 // NaN if no trial has a right answer
	TimeoutRate float64
}

func (t *Tally) responses() int { return t.trials - t.timeouts }

// Add counts a trial whose choice and right answer are the zero value if there is none.
func Add[Choice comparable](t *Tally, choice, answer Choice, rt float64) {
	var none Choice
	if t.responses() == 0 {
		t.origin = rt
	}
	t.trials++
	if answer == none {
		t.unscored++
	}
	if choice == none {
		t.timeouts++
		return
	}
	if answer != none && choice != answer {
		t.errors++
	}
	offset := rt - t.origin
	t.sum += offset
	t.squares += float64(offset * offset)
}

// Merge adds the trials that some totals sum up.
func (t *Tally) Merge(s Totals) {
	if t.responses() == 0 {
		t.origin = s.MeanRT
	}
	timeouts := int(math.Round(s.TimeoutRate * float64(s.Trials)))
	t.trials, t.timeouts = t.trials+s.Trials, t.timeouts+timeouts
	if math.IsNaN(s.ErrorRate) {
		t.unscored += s.Trials
	} else {
		t.errors += float64(s.ErrorRate * float64(s.Trials))
	}
	n, offset := float64(s.Trials-timeouts), s.MeanRT-t.origin
	if n > 0 {
		t.sum += float64(n * offset)
		t.squares += float64(n * offset * offset)
	}
	if n > 1 {
		t.squares += float64((n - 1) * s.SDRT * s.SDRT)
	}
}

// Totals sums up the trials so far.
func (t *Tally) Totals() Totals {
	s := Totals{
		Trials: t.trials, MeanRT: math.NaN(), SDRT: math.NaN(),
		ErrorRate: t.errors / float64(t.trials-t.unscored), TimeoutRate: float64(t.timeouts) / float64(t.trials),
	}
	n := float64(t.responses())
	if n > 0 {
		s.MeanRT = t.origin + t.sum/n
	}
	if n > 1 {
		s.SDRT = math.Sqrt(max(0, t.squares-t.sum*t.sum/n) / (n - 1))
	}
	return s
}
