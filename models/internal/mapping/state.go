package mapping

import (
	"context"
	"slices"
	"sort"
)

const workPerPoll = 1 << 14

// A state is a partial choice of partners, and what can still match under it.
//
// A proposition is alive while some proposition of the other side, its witness,
// is compatible with it. A choice can only kill the propositions that have its
// symbols or whose witnesses do, and undoing a choice leaves witnesses valid.
type state struct {
	*Problem
	ctx            context.Context
	work, nextPoll int
	cancelled      bool

	partner  [2][]int
	alive    [2][]bool
	witness  [2][]int
	watchers [2][][]int // for each proposition, those that it is the witness of
	slot     [2][]int   // each proposition's position among its witness's watchers
	killed   []death
	path     []choice

	anchors   []int      // how many of each base proposition's entities have partners
	potential [2][]int64 // the value of each symbol's living propositions
	anchored  []int64    // the part of a base symbol's potential that has anchors
	optional  []bool     // whether a base symbol's partner may turn out to be of no use
	useless   int        // symbols whose partners are of no use and not optional

	classValue [2][]int64 // of each class's living propositions
	living     int64      // the value of the living base propositions
	bound      int64      // no completion is worth more
}

type death struct{ side, proposition int }

type choice struct{ symbol, killedBefore int }

func newState(ctx context.Context, p *Problem) *state {
	s := &state{Problem: p, ctx: ctx, classValue: [2][]int64{make([]int64, p.classes), make([]int64, p.classes)}}
	for side, a := range p.sides {
		n := len(a.propositions)
		s.alive[side], s.witness[side] = make([]bool, n), slices.Repeat([]int{none}, n)
		s.slot[side], s.watchers[side] = make([]int, n), make([][]int, n)
		s.partner[side], s.potential[side] = make([]int, len(a.symbols)), make([]int64, len(a.symbols))
		for id := range a.symbols {
			if s.partner[side][id] = a.symbols[id].namesake; a.symbols[id].variable {
				s.partner[side][id] = undecided
			}
		}
	}
	a := p.sides[base]
	s.anchors = make([]int, len(a.propositions))
	s.anchored, s.optional = make([]int64, len(a.symbols)), make([]bool, len(a.symbols))
	for side, a := range p.sides {
		for i := range a.propositions {
			if a.propositions[i].mappable && s.findWitness(side, i) {
				s.setAlive(side, i, true)
			}
		}
	}
	for _, pair := range p.presumed {
		s.choose(pair[base], pair[target], true)
	}
	s.path, s.killed = nil, nil // these choices are never undone
	return s
}

// spend counts work, and reports whether the search has been cancelled.
func (s *state) spend(work int) (cancelled bool) {
	if s.work += work; s.work >= s.nextPoll {
		s.nextPoll, s.cancelled = s.work+workPerPoll, s.ctx.Err() != nil
	}
	return s.cancelled
}

func (s *state) mayPair(x, y int) bool {
	return s.partner[base][x] == y ||
		s.partner[base][x] == undecided && s.partner[target][y] == undecided && s.allows(x, y)
}

// compatible is true of any two propositions that could still match, and of a
// few that could not: it checks each place apart from the others.
func (s *state) compatible(b, t int) bool {
	p, q := &s.sides[base].propositions[b], &s.sides[target].propositions[t]
	if s.spend(1) || p.class != q.class || !p.stance.agrees(q.stance) || !s.mayPair(p.relation, q.relation) {
		return false
	}
	if p.parentClasses&q.parentClasses == 0 && s.needsParent(p.relation, q.relation) {
		return false
	}
	for place, arg := range p.args {
		fits := func(other argument) bool { return s.compatibleArguments(arg, other) }
		if !slices.ContainsFunc(q.rivalsAt(place), fits) {
			return false
		}
	}
	return true
}

// rivalsAt lists the arguments that can match one in the given place.
func (p *proposition) rivalsAt(place int) []argument {
	if p.unordered {
		return p.args
	}
	return p.args[place : place+1]
}

func (s *state) compatibleArguments(b, t argument) bool {
	if b.isEntity() || t.isEntity() {
		return b.isEntity() && t.isEntity() && !s.spend(1) && s.mayPair(b.entity(), t.entity())
	}
	return s.compatible(int(b), int(t))
}

func (s *state) compatibleFrom(side, own, other int) bool {
	if side == base {
		return s.compatible(own, other)
	}
	return s.compatible(other, own)
}

// shortlist returns a short list that has all of a proposition's possible matches.
func (s *state) shortlist(side, id int) []int {
	p, other := &s.sides[side].propositions[id], s.sides[1-side]
	list := other.classes[p.class]
	s.spend(len(p.variables))
	for _, v := range p.variables {
		switch partner := s.partner[side][v]; partner {
		case none:
			return nil
		case undecided:
		default:
			uses := other.symbols[partner].uses
			class := func(i int) int { return other.propositions[uses[i]].class }
			uses = uses[sort.Search(len(uses), func(i int) bool { return class(i) >= p.class }):]
			uses = uses[:sort.Search(len(uses), func(i int) bool { return class(i) > p.class })]
			if len(uses) < len(list) {
				list = uses
			}
		}
	}
	return list
}

func (s *state) findWitness(side, id int) bool {
	old := s.witness[side][id]
	if old != none && s.compatibleFrom(side, id, old) {
		return true
	}
	list := s.shortlist(side, id)
	if len(list) == 0 {
		return false
	}
	// Scattered starts keep propositions from crowding on one witness.
	start := int(mix(uint64(id), uint64(old)) % uint64(len(list)))
	for i := 0; i < len(list) && !s.cancelled; i++ {
		witness := list[(start+i)%len(list)]
		if !s.compatibleFrom(side, id, witness) {
			continue
		}
		watchers := s.watchers[1-side]
		if old != none {
			last := watchers[old][len(watchers[old])-1]
			watchers[old][s.slot[side][id]], s.slot[side][last] = last, s.slot[side][id]
			watchers[old] = watchers[old][:len(watchers[old])-1]
		}
		s.witness[side][id], s.slot[side][id] = witness, len(watchers[witness])
		watchers[witness] = append(watchers[witness], id)
		return true
	}
	return false
}

func (s *state) recheck(side, id int) {
	if s.alive[side][id] && !s.findWitness(side, id) {
		s.setAlive(side, id, false)
		s.killed = append(s.killed, death{side, id})
	}
}

func (s *state) classBound(class int) int64 {
	return min(s.classValue[base][class], s.classValue[target][class])
}

func (s *state) setAlive(side, id int, alive bool) {
	p := &s.sides[side].propositions[id]
	s.alive[side][id] = alive
	change := p.value
	if !alive {
		change = -change
	}
	if side == base {
		s.living += change
	}
	s.bound -= s.classBound(p.class)
	s.classValue[side][p.class] += change
	s.bound += s.classBound(p.class)
	s.spend(len(p.variables))
	for _, v := range p.variables {
		if side == target {
			s.potential[target][v] += change
			continue
		}
		s.useless -= s.uselessness(v)
		s.potential[base][v] += change
		s.useless += s.uselessness(v)
		if s.anchors[id] > 0 {
			s.anchored[v] += change
		}
	}
}

func (s *state) uselessness(x int) int {
	if s.partner[base][x] >= 0 && s.potential[base][x] == 0 && !s.optional[x] {
		return 1
	}
	return 0
}

// anchor counts an entity's gain (+1) or loss (−1) of a partner in its propositions.
func (s *state) anchor(x, change int) {
	a := s.sides[base]
	if a.symbols[x].arity != entity {
		return
	}
	for _, id := range a.symbols[x].uses {
		before := s.anchors[id]
		s.anchors[id] += change
		if p := &a.propositions[id]; s.alive[base][id] && min(before, s.anchors[id]) == 0 {
			for _, v := range p.variables {
				s.anchored[v] += int64(change) * p.value
			}
		}
	}
}

// choose gives the base symbol x the partner y, which may be none.
func (s *state) choose(x, y int, optional bool) {
	s.path = append(s.path, choice{x, len(s.killed)})
	s.partner[base][x], s.optional[x] = y, optional
	s.useless += s.uselessness(x)
	if y != none {
		s.partner[target][y] = x
		s.anchor(x, +1)
		s.propagate(target, y)
	}
	s.propagate(base, x)
}

func (s *state) propagate(side, symbol int) {
	for _, id := range s.sides[side].symbols[symbol].uses {
		if s.spend(1) {
			return
		}
		s.recheck(side, id)
		// Backwards, since a watcher that leaves is replaced by the last.
		for i := len(s.watchers[side][id]) - 1; i >= 0; i-- {
			s.recheck(1-side, s.watchers[side][id][i])
		}
	}
}

// undo takes back all but the first depth choices.
func (s *state) undo(depth int) {
	for len(s.path) > depth && !s.cancelled {
		last := s.path[len(s.path)-1]
		for _, d := range s.killed[last.killedBefore:] {
			s.setAlive(d.side, d.proposition, true)
		}
		s.path, s.killed = s.path[:len(s.path)-1], s.killed[:last.killedBefore]
		s.useless -= s.uselessness(last.symbol)
		if y := s.partner[base][last.symbol]; y != none {
			s.partner[target][y] = undecided
			s.anchor(last.symbol, -1)
		}
		s.partner[base][last.symbol] = undecided
	}
}
