package fit

import (
	"cmp"
	"context"
	"errors"
	"math"

	"cogpad/models/fit/internal/search"
	"cogpad/models/internal/bulk"
)

func (s *solution) evaluateAt(ctx context.Context, x []float64, how sampling) (*evaluation, error) {
	e, err := s.evaluate(ctx, s.space.coefficientsAt(x), x[len(s.space.axes):], how)
	if err != nil {
		return nil, err
	}
	e.x = x
	return e, nil
}

// try returns nil for a point that is ruled out.
func (s *solution) try(ctx context.Context, x []float64, effort search.Effort, stream int) (found *evaluation) {
	s.tryAll(ctx, [][]float64{x}, effort, stream, func(_ int, e *evaluation) { found = e })
	return found
}

var errImpossible = errors.New("a trial is impossible under the model; leave Options.Contaminants at its default, " +
	"or trim very fast responses")

// tryAll hands take each point that is not ruled out, in order.
func (s *solution) tryAll(ctx context.Context, points [][]float64, effort search.Effort, stream int,
	take func(int, *evaluation)) {
	type outcome struct {
		place int
		*evaluation
		err error
	}
	points = points[:max(0, min(len(points), s.allowance))]
	s.allowance -= len(points)
	how, workers := s.sampling(effort, stream), 1
	if s.exact() || s.learns { // any other simulation shares out its own trials
		workers = s.cores
	}
	err := bulk.InOrder(ctx, workers, len(points),
		func(ctx context.Context, i int, o *outcome, _ *bulk.Workspace) error {
			o.place = i
			if o.evaluation, o.err = s.evaluateAt(ctx, points[i], how); errors.As(o.err, new(misuse)) {
				return o.err
			}
			return ctx.Err()
		}, func(o *outcome) {
			s.evaluations++
			s.progress.tick(ctx)
			switch {
			case o.err != nil:
				s.refusals, s.refusal = s.refusals+1, cmp.Or(s.refusal, o.err)
			case math.IsInf(o.Loss, 1):
				s.refusal = cmp.Or(s.refusal, errImpossible)
			default:
				if s.best == nil || cmp.Or(int(o.effort-s.best.effort), cmp.Compare(s.best.Loss, o.Loss)) > 0 {
					s.best = o.evaluation
				}
				take(o.place, o.evaluation)
			}
		})
	if err != nil {
		panic(halt{err})
	}
}
