package mapping

import (
	"cmp"
	"slices"
)

// next returns the undecided base symbol most tied to the mapping so far, or
// else the most salient, or none if no living proposition has one.
func (s *search) next() int {
	symbols, best := s.sides[base].symbols, none
	s.spend(len(symbols) / 16)
	for x, partner := range s.partner[base] {
		if partner != undecided || s.potential[base][x] == 0 || best != none && s.anchored[x] < s.anchored[best] {
			continue
		}
		if best == none || cmp.Or(cmp.Compare(s.anchored[x], s.anchored[best]),
			cmp.Compare(s.potential[base][x], s.potential[base][best]), symbols[best].rank-symbols[x].rank) > 0 {
			best = x
		}
	}
	return best
}

// A candidate is a possible partner for a base symbol.
type candidate struct {
	symbol, rank int
	votes        int64 // the value of the anchored propositions that it could keep alive
	affinity     float64
}

func better(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.votes, a.votes), cmp.Compare(b.affinity, a.affinity), a.rank-b.rank)
}

// A ballot gathers candidates, each once.
type ballot struct {
	candidates []candidate
	position   []int // of each target symbol among the candidates, plus 1
	lastVoter  []int
}

func (s *search) nominate(x, y int) *candidate {
	b := &s.ballot
	if b.position[y] == 0 {
		own, other := &s.sides[base].symbols[x], &s.sides[target].symbols[y]
		c := candidate{symbol: y, rank: other.rank, affinity: affinity(own, other)}
		if own.namesake == y {
			c.affinity += float64(len(own.colours) + 1)
		}
		b.candidates = append(b.candidates, c)
		b.position[y], b.lastVoter[y] = len(b.candidates), none
	}
	return &b.candidates[b.position[y]-1]
}

// closeBallot returns the candidates, which are valid until the next ballot.
func (s *search) closeBallot() []candidate {
	candidates := s.ballot.candidates
	for _, c := range candidates {
		s.ballot.position[c.symbol] = 0
	}
	s.ballot.candidates = candidates[:0]
	return candidates
}

// supported lists the partners for x that the mapping so far points to.
func (s *search) supported(x int) []candidate {
	for _, b := range s.sides[base].symbols[x].uses {
		if s.alive[base][b] && s.anchors[b] > 0 {
			s.canvass(x, b)
		}
	}
	return s.closeBallot()
}

// canvass has each possible match of a base proposition vote on a partner for x.
func (s *search) canvass(x, b int) {
	for _, t := range s.shortlist(base, b) {
		if s.compatible(b, t) {
			s.vote(x, b, s.valueOf(b, t), b, t)
		}
	}
}

// vote finds what stands in t where x stands in b, which is part of voter.
func (s *search) vote(x, voter int, value int64, b, t int) {
	p, q := &s.sides[base].propositions[b], &s.sides[target].propositions[t]
	if _, has := slices.BinarySearch(p.variables, x); !has {
		return
	}
	elect := func(y int) {
		if c := s.nominate(x, y); s.ballot.lastVoter[y] != voter {
			s.ballot.lastVoter[y] = voter
			c.votes += value
		}
	}
	if p.relation == x {
		elect(q.relation)
	}
	for place, arg := range p.args {
		if arg.isEntity() && arg.entity() != x {
			continue
		}
		for _, other := range q.rivalsAt(place) {
			switch {
			case p.unordered && !s.compatibleArguments(arg, other):
			case arg.isEntity():
				elect(other.entity())
			default:
				s.vote(x, voter, value, int(arg), int(other))
			}
		}
	}
}

// similar lists the partners for x that share a role with it in some
// proposition which the mapping so far does not touch.
func (s *search) similar(x int) []candidate {
	var done uint64
	for _, r := range s.sides[base].symbols[x].roles {
		if r.key == done || !s.alive[base][r.proposition] || s.anchors[r.proposition] > 0 {
			continue
		}
		done = r.key
		holders := s.sides[target].holders[r.key]
		s.spend(len(holders))
		for _, y := range holders {
			if s.partner[target][y] == undecided && s.potential[target][y] > 0 && s.allows(x, y) {
				s.nominate(x, y)
			}
		}
	}
	return s.closeBallot()
}

// uncontested reports whether x is the only symbol left that could use y.
func (s *search) uncontested(x, y int) bool {
	var done uint64
	for _, r := range s.sides[target].symbols[y].roles {
		if r.key == done || !s.alive[target][r.proposition] {
			continue
		}
		done = r.key
		for _, rival := range s.sides[base].holders[r.key] {
			if s.spend(1) || rival != x && s.partner[base][rival] == undecided && s.potential[base][rival] > 0 {
				return false
			}
		}
	}
	return true
}
