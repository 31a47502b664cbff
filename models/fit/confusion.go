package fit

import (
	"cmp"
	"context"
	"slices"
)

// A Confused is one row of a confusion matrix: the models that were chosen for one model's data.
type Confused struct {
	Generating string             // the model that made the data
	Chosen     map[string]float64 // for each model, the share of those data sets on which it did best
	DataSets   int                // that were simulated and fitted

	order []string
}

// Columns gives tables and files the row with a column for each model, in their order.
func (c Confused) Columns(yield func(name string, value any) bool) {
	more := yield("Generating", c.Generating)
	for _, name := range c.order {
		more = more && yield(name, c.Chosen[name])
	}
	_ = more && yield("DataSets", c.DataSets)
}

// Confusion tries whether a design can tell models apart. For each model, it fits
// each participant, and then, taking the participants in turn, simulates their very
// trials from their estimates, 20 times in all. It fits every model to each such data
// set, and chooses by the deviance plus twice the free parameters, which is the AIC
// where there is one. See Options for the number, and for pooled fits.
func Confusion(ctx context.Context, trials any, models ...Model) ([]Confused, error) {
	return Options{}.Confusion(ctx, trials, models...)
}

// Confusion is fit.Confusion with these options. If interrupted, it returns the rows that it has begun.
func (o Options) Confusion(ctx context.Context, trials any, models ...Model) ([]Confused, error) {
	studies, err := o.prepare(ctx, Options.readTrials, trials, models...)
	if err != nil {
		return nil, err
	}
	var rows []Confused
	for _, s := range studies {
		row, err := s.confuse(ctx, studies)
		if err != nil && ctx.Err() != nil && len(rows) > 0 {
			break
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (s *study) confuse(ctx context.Context, rivals []*study) (row Confused, err error) {
	row = Confused{Generating: s.model.title(), Chosen: map[string]float64{}}
	count, workers := cmp.Or(s.options.Replications, 20), s.workers
	for _, rival := range rivals {
		row.order, row.Chosen[rival.model.title()] = append(row.order, rival.model.title()), 0
		workers = min(workers, rival.workers)
	}
	generators, err := s.generators(ctx, count)
	if err != nil {
		return row, err
	}
	attempts := attemptAll(ctx, "data sets from "+s.model.title(), workers, count,
		func(ctx context.Context, i, cores int) ([]float64, error) {
			trials, err := generators[i%len(generators)].simulate(ctx, i)
			scores := make([]float64, len(rivals))
			for j := 0; j < len(rivals) && err == nil; j++ {
				var solved *solution
				if solved, err = rivals[j].refit(ctx, trials, cores, estimatesOnly); err == nil {
					fitted := solved.freeAxes() + solved.estimatedShares()
					scores[j] = coarse(solved.best.Loss-solved.best.price+float64(2*fitted), 6)
				}
			}
			return scores, err
		})
	all, err := succeeded(ctx, attempts, count)
	for _, scores := range all {
		// Models that tie share the data set, so that their order decides nothing.
		best := slices.Min(scores)
		tied := slices.DeleteFunc(slices.Clone(scores), func(score float64) bool { return score != best })
		for j, score := range scores {
			if score == best {
				row.Chosen[row.order[j]] += 1 / float64(len(tied))
			}
		}
	}
	for name := range row.Chosen {
		row.Chosen[name] /= float64(len(all))
	}
	row.DataSets = len(all)
	return row, err
}
