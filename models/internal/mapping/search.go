package mapping

import (
	"cmp"
	"context"
	"math"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/internal/stream"
)

// How many greedy descents are tried: from scratch, and from parts of the best.
const (
	restarts = 24
	repairs  = 48
)

// A Result is what a search found.
type Result struct {
	// Solutions come best first, and none is part of another. Those that tie are in random order.
	Solutions []Solution
	// Optimal says that no solution is better than the first, and Complete that
	// none is as good as the last but those listed.
	Optimal, Complete bool
	// Guessed says that the one solution is among several that a limited capacity could have reached.
	Guessed bool
	// Crowded says that more solutions tie for first place than are listed.
	Crowded bool
}

// A Request says how far to search.
type Request struct {
	// Wanted is the number of solutions. Those that tie with the last are kept too, up to Room
	// in all. A Room of 0 asks only for the best score, and looks for no ties.
	Wanted, Room int
	// Effort bounds the comparisons.
	Effort int
	// Floor, with a Room of 0, is a score below which the best need not be found exactly.
	Floor float64
}

type search struct {
	*state
	Request
	ballot    ballot
	solutions []Solution
	limit     int  // on work
	shrunk    bool // whether a solution displaced several that were parts of it
}

func (p *Problem) newSearch(ctx context.Context, r Request) *search {
	targets := len(p.sides[target].symbols)
	r.Effort = min(r.Effort, math.MaxInt/32)
	return &search{state: newState(ctx, p), Request: r,
		ballot: ballot{position: make([]int, targets), lastVoter: make([]int, targets)}}
}

// Solve looks for the best solutions that the capacity allows.
func (p *Problem) Solve(ctx context.Context, r Request) (Result, error) {
	s := p.newSearch(ctx, r)
	result := s.solve()
	if p.Capacity > 0 && len(result.Solutions) > 0 && ctx.Err() == nil {
		return s.withinCapacity(result)
	}
	return result, ctx.Err()
}

// solve always finds a solution if there is any, and then makes at most Effort
// more comparisons, plus three times as many as the first took, so that a large
// problem still gets a second look.
func (s *search) solve() (result Result) {
	s.descend()
	start := s.work
	floor := int64(min(s.Floor*s.pointsPerScore, math.MaxInt64/2)) - 1
	best := func() int64 { return max(floor, s.bar(1)) }
	// Most problems are so small that proving the best is quicker than improving a guess.
	if s.limit = start + s.Effort/100; s.Room == 0 && s.explore(best) {
		return Result{Solutions: s.solutions, Optimal: true}
	}
	s.limit = 2*start + s.Effort/4
	s.restart()
	s.limit = 2*start + s.Effort/2
	s.repair()
	s.limit = 2*start + s.Effort
	result.Optimal = s.explore(best)
	if s.Room == 0 {
		result.Solutions = s.solutions
		return result
	}
	// A tie for first place matters more than the also-rans, and is quicker to find.
	s.limit += 2 * start
	s.explore(func() int64 { return s.barWithTies(1) })
	s.limit -= 2 * start
	// A shrunken list means that branches were pruned against too high a bar.
	for again := result.Optimal; again; again = result.Complete && s.shrunk {
		s.shrunk = false
		result.Complete = s.explore(func() int64 { return s.barWithTies(s.Wanted) })
	}
	result.Solutions = s.solutions
	if len(s.solutions) > s.Room { // the last tie has no room, so it is left out whole, unless it is the first
		last := s.solutions[s.Room].Value
		result.Solutions = s.solutions[:slices.IndexFunc(s.solutions, func(x Solution) bool { return x.Value == last })]
		if len(result.Solutions) == 0 {
			result.Solutions, result.Crowded, result.Complete = s.solutions[:s.Room], true, false
		}
	}
	slices.SortFunc(result.Solutions, func(x, y Solution) int {
		return cmp.Or(cmp.Compare(y.Value, x.Value), cmp.Compare(x.lot, y.lot))
	})
	return result
}

// exhausted reports whether to stop. The limit holds once there is a solution.
func (s *search) exhausted() bool { return s.cancelled || s.work > s.limit && len(s.solutions) > 0 }

// bar is the value that a solution must exceed to be among the best n.
func (s *search) bar(n int) int64 {
	if len(s.solutions) < n {
		return 0
	}
	return s.solutions[n-1].Value
}

// barWithTies also admits those that tie with the n-th, until there is one more than there is room for.
func (s *search) barWithTies(n int) int64 {
	return max(s.bar(n)-1, s.bar(s.Room+1))
}

// descend completes the choices greedily, and then takes them all back.
func (s *search) descend() {
	defer s.undo(0)
	for x := s.next(); x != none; x = s.next() {
		if s.exhausted() {
			return
		}
		candidates := s.supported(x)
		if len(candidates) == 0 {
			candidates = s.similar(x)
		}
		y := none
		if len(candidates) > 0 {
			y = slices.MinFunc(candidates, better).symbol
		}
		s.choose(x, y, true)
		if len(s.solutions) == 0 {
			report.Progress(s.ctx, "mapping", len(s.path), 0)
		}
	}
	s.consider()
}

// restart tries other partners for the first symbol, since depth-first search
// would take longest to revise that choice.
func (s *search) restart() {
	x := s.next()
	if x == none {
		return
	}
	candidates := slices.SortedFunc(slices.Values(s.similar(x)), better)
	for i := 1; i < min(restarts, len(candidates)) && s.bound > s.bar(1) && !s.exhausted(); i++ {
		s.choose(x, candidates[i].symbol, true)
		s.descend()
	}
}

// repair keeps each pair of the best solution with a chance that grows with how
// much of its symbol's potential it realises, and descends again from those.
func (s *search) repair() {
	rng, potential := stream.New(0, "repair"), slices.Clone(s.potential[base])
	for i := 0; i < repairs && len(s.solutions) > 0 && s.bound > s.bar(1) && !s.exhausted(); i++ {
		best, realised := s.solutions[0], make([]int64, len(potential))
		for id, match := range best.matches {
			if p := &s.sides[base].propositions[id]; match != none {
				for _, x := range p.variables {
					realised[x] += p.value
				}
			}
		}
		for _, x := range best.path {
			if float64(realised[x]) > rng.Float64()*float64(potential[x]) {
				s.choose(x, best.partner[x], true)
			}
		}
		s.descend()
	}
}

// explore is branch and bound for the solutions above a bar, which rises as they
// are found. It reports whether it finished.
func (s *search) explore(bar func() int64) bool {
	// A partner that is of no use is the same as none, which has its own branch.
	if s.bound <= bar() || s.useless > 0 {
		return true
	}
	if s.exhausted() {
		return false
	}
	x := s.next()
	if x == none {
		s.consider()
		return true
	}
	depth, tried, mayGoWithout := len(s.path), map[int]bool{}, true
	branch := func(y int, optional bool) bool {
		s.choose(x, y, optional)
		defer s.undo(depth)
		return s.explore(bar)
	}
	for tier, list := range []func(int) []candidate{s.supported, s.similar} {
		if tier > 0 && s.living-s.anchored[x] <= bar() { // any other partner, or none, kills those propositions
			return true
		}
		candidates := slices.SortedFunc(slices.Values(list(x)), better)
		s.spend(4 * len(candidates))
		for _, c := range candidates {
			if tried[c.symbol] {
				continue
			}
			tried[c.symbol] = true
			// A partner that nothing else can use is never worse than none.
			standsIn := mayGoWithout && s.uncontested(x, c.symbol)
			mayGoWithout = mayGoWithout && !standsIn
			if !branch(c.symbol, standsIn) || s.exhausted() && s.bound > bar() {
				return false
			}
			if s.bound <= bar() {
				return true
			}
		}
	}
	return !mayGoWithout || branch(none, true)
}

// consider keeps the current choices if they are among the best.
func (s *search) consider() {
	bar := s.barWithTies(s.Wanted)
	if s.bound <= bar || s.cancelled {
		return
	}
	found := s.evaluate()
	s.spend(len(s.solutions) * (1 + len(found.path)/4))
	if found.Value <= bar || slices.ContainsFunc(s.solutions, found.within) {
		return
	}
	s.solutions = slices.DeleteFunc(s.solutions, func(old Solution) bool { return old.within(found) })
	position := 0
	for position < len(s.solutions) && s.solutions[position].Value >= found.Value {
		position++
	}
	s.solutions = slices.Insert(s.solutions, position, found)
	kept, least := min(s.Room+1, len(s.solutions)), s.bar(s.Wanted)
	for s.solutions[kept-1].Value < least {
		kept--
	}
	s.solutions = s.solutions[:kept]
	s.shrunk = s.shrunk || s.barWithTies(s.Wanted) < bar
}
