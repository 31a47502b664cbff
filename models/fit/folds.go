package fit

import (
	"fmt"
	"math/rand/v2"

	"cogpad/models/internal/tally"
)

// deal returns each trial's fold.
func (s *study) deal() ([]int, error) {
	type key struct{ name, stimulus string }
	var sets tally.Groups[key, []int] // of trials that stay together or, for SomeTrials, are spread evenly
	o, keys := s.options, stimulusKeys{}
	for i := range s.trials {
		t := &s.trials[i]
		k := key{t.Condition, keys.of(s.alike(t.Stimulus))}
		switch o.HoldOut {
		case SomeParticipants:
			k = key{name: t.Participant}
		case SomeStimuli:
			k.name = ""
		}
		set := sets.Of(k)
		*set = append(*set, i)
	}
	// This generator is the one with which released seeds dealt their folds.
	rng, folds, dealt := rand.New(rand.NewPCG(uint64(o.Seed), 2)), make([]int, len(s.trials)), 0
	for _, place := range rng.Perm(len(sets.Values)) {
		set := sets.Values[place]
		for _, j := range rng.Perm(len(set)) {
			if folds[set[j]] = dealt % o.Folds; o.HoldOut == SomeTrials {
				dealt++
			}
		}
		if o.HoldOut != SomeTrials {
			dealt++
		}
	}
	if dealt < o.Folds {
		return nil, fmt.Errorf("%d folds need at least as many %v to hold out, and the data have %d", o.Folds,
			o.HoldOut, dealt)
	}
	return folds, nil
}
