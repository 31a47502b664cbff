package assoc

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"cogpad/internal/report"
	"cogpad/models/internal/ranking"
)

// A Design says which learners an experiment compares, and over how many networks.
type Design struct {
	// Learners each get a row, or a curve, in the result.
	Learners []Learner
	// Networks is how many of each to train, from 1 to 1,000,000.
	Networks int
	// Seed picks their weights and the order of their items. Network k, from 0,
	// is the one that Train makes with the seed Seed × 1,000,000 + k.
	Seed int
}

const maxNetworks = 1_000_000

func (d Design) validate() error {
	if len(d.Learners) == 0 {
		return errors.New("Design.Learners is empty; expected a list such as []assoc.Learner{assoc.Hidden(8)}")
	}
	if d.Networks < 1 || d.Networks > maxNetworks {
		return fmt.Errorf("Design.Networks is %d; expected 1 to %d", d.Networks, maxNetworks)
	}
	for i, learner := range d.Learners {
		if err := learner.validate(); err != nil {
			return fmt.Errorf("learner %d: %w", i+1, err)
		}
	}
	return nil
}

// A measure makes one network and returns some numbers about it.
type measure func(learner Learner, seed int) ([]float64, error)

// means averages a measure over each learner's networks. Networks are made in
// parallel but added in order, so that the number of cores does not matter.
func (d Design) means(ctx context.Context, measure measure) ([][]float64, error) {
	const together = 32
	if err := d.validate(); err != nil {
		return nil, err
	}
	means := make([][]float64, len(d.Learners))
	for i, learner := range d.Learners {
		for start := 0; start < d.Networks; start += together {
			results := make([][]float64, min(together, d.Networks-start))
			var group errgroup.Group
			group.SetLimit(runtime.GOMAXPROCS(0))
			for k := range results {
				group.Go(func() (err error) {
					if err = ctx.Err(); err == nil {
						results[k], err = measure(learner, d.Seed*maxNetworks+start+k)
					}
					return err
				})
			}
			if err := group.Wait(); err != nil {
				return nil, err
			}
			if means[i] == nil {
				means[i] = make([]float64, len(results[0]))
			}
			for _, result := range results {
				addScaled(means[i], 1, result)
			}
			report.Progress(ctx, "networks", i*d.Networks+start+len(results), len(d.Learners)*d.Networks)
		}
		for j := range means[i] {
			means[i][j] /= float64(d.Networks)
		}
	}
	return means, nil
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// credit is the chance that the strongest response is right, if ties are broken at random.
func credit(responses []Response, right func(symbol string) bool) float64 {
	best, good := 0.0, 0.0
	for _, r := range responses {
		if ranking.Equal(r.Strength, responses[0].Strength) {
			best, good = best+1, good+indicator(right(r.Symbol))
		}
	}
	return good / best
}

func (n *Network) credit(item Item) float64 {
	return credit(n.respond(item.Cues), func(symbol string) bool { return symbol == item.Response })
}

func (n *Network) accuracy(ctx context.Context, task Task) float64 {
	sum := 0.0
	for i := 0; i < len(task) && ctx.Err() == nil; i++ {
		sum += n.credit(task[i])
	}
	return sum / float64(len(task))
}
