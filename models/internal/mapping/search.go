package mapping

import (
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
	// Solutions come best first, and none is part of another.
	Solutions []Solution
	// Optimal says that no solution is better than the first, and Complete that
	// none is better than the last but those listed.
	Optimal, Complete bool
}

type search struct {
	*state
	ballot    ballot
	solutions []Solution
	wanted    int
	limit     int  // on work
	shrunk    bool // whether a solution displaced several that were parts of it
}

// Solve looks for the wanted number of best solutions. It always finds one if
// there is any, and then makes at most effort more comparisons, plus three times
// as many as the first took, so that a large problem still gets a second look.
func (p *Problem) Solve(ctx context.Context, wanted, effort int) (Result, error) {
	targets := len(p.sides[target].symbols)
	s := &search{state: newState(ctx, p), wanted: wanted, ballot: ballot{position: make([]int, targets), lastVoter: make([]int, targets)}}
	s.descend()
	start, effort := s.work, min(effort, math.MaxInt/2)
	s.limit = 2*start + effort/4
	s.restart()
	s.limit = 2*start + effort/2
	s.repair()
	s.limit = 2*start + effort
	var result Result
	result.Optimal = s.explore(func() int64 { return s.bar(1) })
	// A tie for first place matters more than the also-rans, and is quicker to find.
	s.limit += 2 * start
	s.explore(func() int64 { return max(s.bar(2), s.bar(1)-1) })
	s.limit -= 2 * start
	// A shrunken list means that branches were pruned against too high a bar.
	for again := result.Optimal; again; again = result.Complete && s.shrunk {
		s.shrunk = false
		result.Complete = s.explore(func() int64 { return s.bar(wanted) })
	}
	result.Solutions = s.solutions
	return result, ctx.Err()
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
	if s.bound <= s.bar(s.wanted) || s.cancelled {
		return
	}
	found := s.evaluate()
	s.spend(len(s.solutions) * len(found.path) / 4)
	if found.Value <= s.bar(s.wanted) || slices.ContainsFunc(s.solutions, found.within) {
		return
	}
	before := len(s.solutions)
	s.solutions = slices.DeleteFunc(s.solutions, func(old Solution) bool { return old.within(found) })
	position := 0
	for position < len(s.solutions) && s.solutions[position].Value >= found.Value {
		position++
	}
	s.solutions = slices.Insert(s.solutions, position, found)
	s.shrunk = s.shrunk || before == s.wanted && len(s.solutions) < before
	s.solutions = s.solutions[:min(s.wanted, len(s.solutions))]
}
