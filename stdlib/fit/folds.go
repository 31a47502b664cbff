package fit

import (
	"fmt"
	"math/rand/v2"

	"cogpad/models/compare"
)

// deal returns each trial's fold. A trial with no response is in none.
func (o Options) deal(trials []compare.Trial) ([]int, error) {
	type key struct {
		name string
		pair compare.Pair
	}
	index := map[key]int{}
	var sets [][]int // of trials that stay together or, for SomeTrials, are spread evenly
	folds := make([]int, len(trials))
	for i, t := range trials {
		if folds[i] = -1; t.Choice == compare.None {
			continue
		}
		k := key{t.Condition, ascending(t.Pair)}
		switch o.HoldOut {
		case SomeParticipants:
			k = key{name: t.Participant}
		case SomePairs:
			k.name = ""
		}
		if _, ok := index[k]; !ok {
			index[k], sets = len(sets), append(sets, nil)
		}
		sets[index[k]] = append(sets[index[k]], i)
	}
	rng := rand.New(rand.NewPCG(uint64(o.Seed), 2))
	dealt := 0
	for _, s := range rng.Perm(len(sets)) {
		for _, j := range rng.Perm(len(sets[s])) {
			if folds[sets[s][j]] = dealt % o.Folds; o.HoldOut == SomeTrials {
				dealt++
			}
		}
		if o.HoldOut != SomeTrials {
			dealt++
		}
	}
	if dealt < o.Folds {
		return nil, fmt.Errorf("%d folds need at least as many %v to hold out, and the data have %d", o.Folds, o.HoldOut, dealt)
	}
	return folds, nil
}
