package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"cogpad/models/fit/internal/search"
	"cogpad/models/internal/stream"
)

// A solution is a search for a problem's best point, and what it met on the way.
type solution struct {
	*problem
	space *space

	best     *evaluation
	minimum  *search.Minimum // of an exact loss
	valley   *search.Valley  // of a simulated one
	rivals   [][]float64     // where other starts ended about as well
	idle     []bool          // for each axis, whether the loss ignores it
	erratic  bool            // the same point and random numbers gave two losses
	margins  []margin        // for each reported quantity; nil if they were not measured
	trades   []TradeOff
	expected []Prediction
	doubt    string // about the model's own likelihood

	converged, interrupted bool
	evaluations, refusals  int
	refusal                error // the first
	allowance              int   // evaluations left to the present search
	progress               progress
}

// A depth is how much of a fit is needed.
type depth int

const (
	estimatesOnly   depth = 0
	withIntervals   depth = 1
	withPredictions depth = 2 // and with the checks of a model of the user's
	withEverything        = withIntervals | withPredictions
)

// A halt ends a search by a panic, which solve recovers.
type halt struct{ error }

// solve returns an error only if it has no point to offer.
func (s *study) solve(ctx context.Context, used []int, cores int, depth depth) (solved *solution, err error) {
	defer func() { err = s.model.explain(err) }()
	solved = new(solution)
	if solved.problem, err = s.newProblem(used, cores); err != nil {
		return nil, err
	}
	if solved.space, err = newSpace(s.coding, solved.layout); err != nil {
		return nil, err
	}
	if err = solved.run(ctx, depth); err != nil && !(solved.interrupted && solved.best != nil) {
		return nil, err
	}
	return solved, nil
}

func (s *solution) run(ctx context.Context, depth depth) (err error) {
	s.progress = newProgress(s.options.Starts+3, s.dimensions())
	defer s.progress.finish(ctx)
	defer func() {
		r := recover()
		h, halted := r.(halt)
		switch {
		case (r != nil || err != nil) && ctx.Err() != nil: // Ctrl-C leaves a script's function by a panic too
			s.interrupted, s.converged, err = true, false, ctx.Err()
		case halted:
			err = h.error
		case r != nil:
			panic(r)
		}
	}()
	rng := stream.New(s.options.Seed, "fit: search")
	s.allowance, s.idle = math.MaxInt, make([]bool, s.dimensions())
	switch starts := s.screen(ctx, rng); {
	case len(starts) == 0:
		return s.failure()
	case s.dimensions() == 0:
		s.converged = true
	case s.exact():
		s.minimize(ctx, starts, rng)
	default:
		s.approach(ctx, starts, rng)
	}
	exhausted := s.allowance <= 0
	s.allowance, s.converged = math.MaxInt, s.converged && !exhausted
	s.progress.nextStage()
	s.findIdleAxes(ctx)
	measured := depth&withIntervals != 0 && !exhausted && s.dimensions() > 0
	var limits [][2]float64
	if measured && s.minimum != nil && s.options.Target != MeanRT {
		limits = s.profile(ctx, rng)
	}
	// The search has tuned itself to its own random numbers, so report on others.
	final := s.try(ctx, s.x(), search.Precise, reportStream)
	if final == nil {
		return s.failure()
	}
	if measured {
		s.measure(ctx, final, limits)
	}
	s.best = final
	if depth&withPredictions == 0 {
		return nil
	}
	if err := s.verify(ctx); err != nil {
		return err
	}
	s.expected, err = s.predictions(ctx)
	return err
}

func (s *solution) failure() error {
	return fmt.Errorf("it failed at all %d points that were tried, first with: %w", s.evaluations, s.refusal)
}

func (s *solution) dimensions() int { return len(s.space.axes) + len(s.dials()) }

// x is where the search stands.
func (s *solution) x() []float64 {
	switch {
	case s.minimum != nil && !s.interrupted:
		return s.minimum.X
	case s.valley != nil && !s.interrupted:
		return s.valley.X
	}
	return s.best.x
}

// nextSearch gives one search its allowance of evaluations.
func (s *solution) nextSearch() {
	s.progress.nextStage()
	s.allowance = cmp.Or(s.options.MaxEvaluations, math.MaxInt)
}

// screen returns the best of many points spread through the starting ranges.
func (s *solution) screen(ctx context.Context, rng *rand.Rand) [][]float64 {
	free := len(slices.Compact(slices.Clone(s.space.axes)))
	var found []*evaluation
	// Where most points are ruled out, it takes several rounds to find enough.
	for round := 0; round < 8 && len(found) < s.options.Starts && (free > 0 || round == 0); round++ {
		var points [][]float64
		if round == 0 {
			points = append(points, s.space.start(nil, s.typicalTime))
		}
		if free > 0 {
			for _, shares := range search.Spread(max(16*free, 4*s.options.Starts), len(s.blocks), rng) {
				points = append(points, s.space.start(shares, s.typicalTime))
			}
		}
		for i := range points {
			points[i] = append(points[i], s.dials()...)
		}
		s.tryAll(ctx, points, search.Rough, 0, func(_ int, e *evaluation) {
			found = append(found, &evaluation{Value: search.Value{Loss: e.Loss}, x: e.x})
		})
	}
	slices.SortStableFunc(found, func(a, b *evaluation) int { return cmp.Compare(a.Loss, b.Loss) })
	var starts [][]float64
	for _, e := range found[:min(len(found), s.options.Starts)] {
		starts = append(starts, e.x)
	}
	return starts
}

func (s *solution) exactLoss(ctx context.Context, effort search.Effort) search.Exact {
	return func(points [][]float64) []float64 {
		losses := slices.Repeat([]float64{math.Inf(1)}, len(points))
		s.tryAll(ctx, points, effort, 0, func(i int, e *evaluation) { losses[i] = e.Loss })
		return losses
	}
}

// indistinct is a difference in deviance that the data cannot tell from none.
const indistinct = 2

func (s *solution) minimize(ctx context.Context, starts [][]float64, rng *rand.Rand) {
	var ends []search.Minimum
	for _, start := range starts {
		s.nextSearch()
		ends = append(ends, search.Explore(s.exactLoss(ctx, search.Rough), start))
	}
	slices.SortStableFunc(ends, func(a, b search.Minimum) int { return cmp.Compare(a.Loss, b.Loss) })
	for _, end := range ends[1:] {
		if end.Loss < ends[0].Loss+indistinct {
			s.rivals = append(s.rivals, end.X)
		}
	}
	s.nextSearch()
	s.finish(ctx, ends[0], rng)
	s.tryWithoutContaminants(ctx, rng)
}

// tryWithoutContaminants looks for a valley in which the model explains its fastest trials
// itself. No slope leads there from one in which they are impossible, and put down to guesses.
func (s *solution) tryWithoutContaminants(ctx context.Context, rng *rand.Rand) {
	e := s.try(ctx, s.minimum.X, search.Precise, 0)
	if e == nil || e.price == 0 || (e.contaminants.Fast+e.contaminants.Stray)*s.data.trials > fewGuesses {
		return
	}
	allowed := s.allowed
	s.allowed = kinds{}
	starts := s.screen(ctx, rng)
	var end search.Minimum
	if len(starts) > 0 {
		end = search.Explore(s.exactLoss(ctx, search.Rough), starts[0])
	}
	if s.allowed = allowed; len(starts) > 0 && end.Loss < s.minimum.Loss {
		s.finish(ctx, end, rng)
	}
}

// fewGuesses is the most trials put down to contaminants that the model might well explain instead.
const fewGuesses = 5

func (s *solution) finish(ctx context.Context, from search.Minimum, rng *rand.Rand) {
	m := search.Minimize(s.exactLoss(ctx, search.Precise), from, rng)
	s.minimum, s.converged = &m, m.Converged
}

// approach lets a scout go a little way from each start, and only the best go on.
func (s *solution) approach(ctx context.Context, starts [][]float64, rng *rand.Rand) {
	loss := func(x []float64, effort search.Effort, stream int) *search.Value {
		if e := s.try(ctx, x, effort, stream); e != nil {
			return &e.Value
		}
		return nil
	}
	spreads := make([]float64, len(s.space.axes))
	for i, j := range s.space.axes {
		from, to := s.blocks[j].starts(s.typicalTime)
		spreads[i] = math.Abs(to-from) / 8
	}
	if s.scatters() {
		spreads = append(spreads, 0.2)
	}
	var leader *search.Scout
	losses := slices.Repeat([]float64{math.Inf(1)}, len(starts))
	ends := make([][]float64, len(starts))
	for i, start := range starts {
		s.nextSearch()
		scout := search.NewScout(start, spreads, rng)
		scout.Advance(loss, 4+len(spreads))
		s.allowance, ends[i] = math.MaxInt, scout.X()
		if v := loss(ends[i], search.Usual, 0); v != nil {
			losses[i] = v.Loss
		}
		if slices.Index(losses, slices.Min(losses)) == i || leader == nil {
			leader = scout
		}
	}
	s.nextSearch()
	leader.Advance(loss, 10+5*len(spreads))
	// Contaminants that came and went between evaluations would spoil the slopes, so they are decided once.
	if s.allowed != (kinds{}) {
		if e := s.try(ctx, leader.X(), search.Precise, 0); e != nil && e.price == 0 {
			s.allowed = kinds{}
		}
		s.price = 0
	}
	valley := leader.Settle(loss)
	if valley.Covariance == nil {
		return // the best point that was met stands
	}
	s.valley, s.converged = &valley, valley.Converged
	if floor := loss(valley.X, search.Usual, 0); floor != nil {
		for i, end := range ends {
			if losses[i] < floor.Loss+indistinct {
				s.rivals = append(s.rivals, end)
			}
		}
	}
}

// findIdleAxes notes the parameters that can go far both ways and leave the
// loss as it is. That needs a loss that repeats, so it checks for one too.
func (s *solution) findIdleAxes(ctx context.Context) {
	x := s.x()
	centre := s.try(ctx, x, search.Rough, 0)
	if centre == nil {
		return
	}
	if again := s.try(ctx, x, search.Rough, 0); again != nil {
		s.erratic = again.Loss != centre.Loss
	}
	for i := range s.idle {
		s.idle[i] = !slices.ContainsFunc([]float64{0.2, 0.8, 0.01, 0.99}, func(share float64) bool {
			moved := slices.Clone(x)
			moved[i] = share
			e, err := s.evaluateAt(ctx, moved, s.sampling(search.Rough, 0))
			return err != nil || e.Loss != centre.Loss
		})
	}
}
