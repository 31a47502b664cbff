package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/samplemv"
)

// A search looks for a problem's best point, and remembers what it met.
type search struct {
	*problem
	best        *evaluation
	ends        []*evaluation // where each start led
	idle        []bool        // for each axis, whether the loss ignores it
	erratic     bool          // the same point and random numbers gave two losses
	converged   bool
	interrupted bool
	evaluations int
	refusals    int
	refusal     error // the first
	progress    progress

	halt     error // ends the search
	panicked any   // from a script, to be raised again on the caller's goroutine
}

// solve returns an error only if it has no point to offer.
func (p *problem) solve(ctx context.Context) (*search, error) {
	s := &search{problem: p, idle: make([]bool, len(p.space.axes))}
	s.run(ctx)
	s.interrupted = s.halt != nil && ctx.Err() != nil
	switch {
	case s.interrupted && s.best != nil:
	case s.interrupted:
		return nil, ctx.Err()
	case s.panicked != nil:
		panic(s.panicked)
	case s.halt != nil:
		return nil, s.halt
	case s.best == nil:
		return nil, fmt.Errorf("it failed at all %d points that were tried, first with: %w", s.evaluations, s.refusal)
	}
	return s, nil
}

func (s *search) run(ctx context.Context) {
	s.progress = newProgress(s.options.Starts+2, len(s.space.axes))
	defer s.progress.finish(ctx)
	starts := s.screen(ctx)
	if len(starts) == 0 || s.halt != nil {
		return
	}
	s.converged = len(s.space.axes) == 0
	if !s.converged {
		for _, start := range starts {
			s.progress.nextStage()
			s.explore(ctx, start)
		}
		s.progress.nextStage()
		// A simplex can collapse short of the minimum, so the best gets a fresh one.
		_, s.converged = s.descend(ctx, s.best, 0.1, s.usual())
		s.findIdleAxes(ctx)
	}
	// The search has tuned itself to its own random numbers, so report on others.
	if !s.best.exact() {
		if e := s.try(ctx, s.best.point, s.options.reported()); e != nil {
			s.best = e
		}
	}
}

// reported is the sampling of every loss that is shown.
func (o Options) reported() sampling { return sampling{stream: "fit: result", trials: 4 * o.Trials} }

func (s *search) usual() sampling {
	return sampling{stream: "fit: search", trials: s.options.Trials, hasty: true}
}

// explore descends from a start. Simulation error averages out over many
// groups, so that fewer trials for each are then enough to find the valley.
func (s *search) explore(ctx context.Context, start *evaluation) {
	const fewGroups, fewTrials = 12, 250
	how := s.usual()
	how.trials = min(how.trials, max(fewTrials, how.trials*fewGroups/len(s.data.groups)))
	end, _ := s.descend(ctx, start, 0.3, how)
	// A rough loss may be lucky, so it stands only if there is no time for a better one.
	if end != nil && s.halt == nil && how != s.usual() {
		end = s.try(ctx, end.point, s.usual())
	}
	if end != nil {
		s.keep(end)
		s.ends = append(s.ends, end)
	}
}

// screen returns the best of many points spread through the bounds.
func (s *search) screen(ctx context.Context) []*evaluation {
	points := [][]float64{s.space.guess()}
	if dimensions := len(s.space.axes); dimensions > 0 {
		spread := mat.NewDense(max(16*dimensions, 4*s.options.Starts), dimensions, nil)
		source := rand.NewPCG(uint64(s.options.Seed), 1)
		samplemv.LatinHypercube{Q: distmv.NewUnitUniform(dimensions, source), Src: source}.Sample(spread)
		for i := range spread.RawMatrix().Rows {
			points = append(points, spread.RawRowView(i))
		}
	}
	rough := s.usual()
	rough.trials = max(20, rough.trials/8)
	var found []*evaluation
	for _, point := range points {
		if e := s.try(ctx, point, rough); e != nil {
			s.keep(e)
			found = append(found, e)
			slices.SortStableFunc(found, byLoss)
			found = found[:min(len(found), s.options.Starts)]
		}
	}
	if len(found) > 0 {
		// A rough loss may be lucky, and must not outrank the losses to come.
		if e := s.try(ctx, found[0].point, s.usual()); e != nil {
			s.best = e
		}
	}
	return found
}

func byLoss(a, b *evaluation) int { return cmp.Compare(a.loss, b.loss) }

func (s *search) keep(e *evaluation) {
	if s.best == nil || e.loss < s.best.loss {
		s.best = e
	}
}

// descend runs Nelder-Mead from a start, and returns the best that it met.
func (s *search) descend(ctx context.Context, start *evaluation, size float64, how sampling) (end *evaluation, converged bool) {
	dimensions := len(start.point)
	patience := &optimize.FunctionConverge{Relative: 1e-3, Absolute: 1e-6, Iterations: 6 + 4*dimensions}
	if start.exact() {
		patience = &optimize.FunctionConverge{Relative: 1e-10, Absolute: 1e-10, Iterations: 10 + 10*dimensions}
	} else if s.options.Target != MeanRT {
		// Deviances matter by their differences, whatever their size.
		patience.Relative, patience.Absolute = 0, 0.1
	}
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(angles []float64) float64 {
			e := s.try(ctx, fold(angles), how)
			if e == nil {
				return math.Inf(1)
			}
			if how == s.usual() || e.exact() {
				s.keep(e)
			}
			if end == nil || e.loss < end.loss {
				end = e
			}
			return e.loss
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, s.halt },
	}, unfold(start.point), &optimize.Settings{
		Converger:       patience,
		FuncEvaluations: cmp.Or(s.options.MaxEvaluations, 400*dimensions),
	}, &optimize.NelderMead{SimplexSize: size})
	return end, err == nil && result.Status == optimize.FunctionConvergence
}

// findIdleAxes notes the parameters that can go far both ways and leave the
// loss as it is. That needs a loss that repeats, so it checks for one too.
func (s *search) findIdleAxes(ctx context.Context) {
	rough := sampling{stream: "fit: search", trials: 20}
	centre := s.try(ctx, s.best.point, rough)
	if centre == nil {
		return
	}
	if again := s.try(ctx, centre.point, rough); again != nil {
		s.erratic = again.loss != centre.loss
	}
	for i := range s.idle {
		s.idle[i] = !slices.ContainsFunc([]float64{0.2, 0.8, 0.01, 0.99}, func(share float64) bool {
			moved := slices.Clone(centre.point)
			moved[i] = share
			e, err := s.attempt(ctx, moved, rough)
			return err != nil || e.loss != centre.loss
		})
	}
}

// try returns nil for a point that is ruled out, and once the search is halted.
func (s *search) try(ctx context.Context, point []float64, how sampling) *evaluation {
	s.progress.tick(ctx)
	e, err := s.attempt(ctx, point, how)
	switch {
	case s.halt != nil:
		return nil
	case err != nil:
		s.refusals++
		s.refusal = cmp.Or(s.refusal, err)
		return nil
	case math.IsInf(e.loss, 1):
		s.refusal = cmp.Or(s.refusal, errImpossible)
		return nil
	}
	return e
}

var (
	errImpossible = errors.New("a trial is impossible under the model; trim very fast responses, or set Options.Contaminants")
	errPanicked   = errors.New("the model panicked")
)

// attempt catches panics, since the optimizer calls it on a goroutine of its
// own, and since that is how Ctrl-C leaves a script's function.
func (s *search) attempt(ctx context.Context, point []float64, how sampling) (e *evaluation, err error) {
	if s.halt = cmp.Or(s.halt, ctx.Err()); s.halt != nil {
		return nil, s.halt
	}
	defer func() {
		if r := recover(); r != nil {
			s.panicked, s.halt, err = r, errPanicked, errPanicked
		}
	}()
	s.evaluations++
	e, err = s.evaluate(ctx, point, how)
	if err != nil && (ctx.Err() != nil || errors.As(err, new(misuse))) {
		s.halt = err
	}
	return e, err
}
