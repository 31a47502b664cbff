package mapping

import (
	"cmp"
	"math/bits"
	"slices"
)

// Limits on a screening, past which it rules nothing out.
const (
	maxLeaves          = 16
	maxScreenedSize    = 512 // propositions
	maxScreenedSymbols = 64
	maxScreenedPairs   = 4096
	maxScreeningSteps  = 5000
)

// A sketch is as much of a proposition as screening needs.
type sketch struct {
	form, relation uint64
	// leaves are some of its entities, in an order that any match must respect.
	leaves        []uint8
	worth, weight float64
	nested        bool
}

// leavesOf takes the leaves of the earlier propositions. It passes over the
// arguments of an unordered proposition that could stand in for one another.
func leavesOf(p *proposition, keys []uint64, earlier [][]uint8, entities []uint8) []uint8 {
	keyOf := func(arg argument) uint64 {
		if arg.isEntity() {
			return 0
		}
		return keys[arg]
	}
	args := p.args
	if p.unordered {
		args = slices.SortedFunc(slices.Values(args), func(a, b argument) int {
			return cmp.Compare(keyOf(a), keyOf(b))
		})
	}
	var leaves []uint8
	for i, arg := range args {
		switch {
		case p.unordered &&
			(i > 0 && keyOf(args[i-1]) == keyOf(arg) || i+1 < len(args) && keyOf(args[i+1]) == keyOf(arg)):
		case arg.isEntity():
			leaves = append(leaves, entities[arg.entity()])
		default:
			leaves = append(leaves, earlier[arg]...)
		}
	}
	return leaves[:min(len(leaves), maxLeaves)]
}

// sketch keeps what screening needs of a small analog. Entities are numbered from the most valuable down.
func (s *Summary) sketch(a *analog, keys []uint64) {
	var order []int
	for id := range a.symbols {
		if a.symbols[id].arity == entity {
			order = append(order, id)
		}
	}
	if len(order) > maxScreenedSymbols || len(a.propositions) > maxScreenedSize {
		return
	}
	values, numbers := make([]float64, len(a.symbols)), make([]uint8, len(a.symbols))
	for i := range a.propositions {
		for _, id := range a.propositions[i].variables {
			values[id] += a.propositions[i].worth * a.propositions[i].weight
		}
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(values[y], values[x]) })
	for number, id := range order {
		numbers[id] = uint8(number)
	}
	leaves := make([][]uint8, len(a.propositions))
	s.entities, s.sketches = len(order), make([]sketch, len(a.propositions))
	for i := range a.propositions {
		p := &a.propositions[i]
		leaves[i] = leavesOf(p, keys, leaves, numbers)
		s.sketches[i] = sketch{keys[i], hash(a.symbols[p.relation].text), leaves[i], p.worth, p.weight,
			len(p.parents) > 0}
	}
}

// A Screen rules out bases that cannot score well on a target, in a small part of the time that mapping them takes.
// It searches over the partners of entities alone, with the pairs of propositions that they allow as a set of bits.
// The zero value is ready, and serves one goroutine.
type Screen struct {
	pairs                 []screenedPair // by their base
	bases, targets, words int
	steps                 int
	floor                 float64
	// These are sets of pairs: those with a base entity, with a target entity, with
	// both in one place, and those that are still possible at each depth.
	withBase, withTarget, withBoth, possible []uint64
}

type screenedPair struct {
	base, target int32
	score        float64
}

// MayReach is false only if no mapping under the default rules scores floor or more.
func (s *Screen) MayReach(base, target Summary, floor float64) bool {
	if floor <= 0 {
		return true
	}
	if base.sketches == nil || target.sketches == nil || !s.pairUp(base.sketches, target.sketches) {
		return true
	}
	s.bases, s.targets, s.words = base.entities, target.entities, (len(s.pairs)+63)/64
	s.steps, s.floor = 0, floor
	empty := func(sets *[]uint64, count int) {
		*sets = slices.Grow((*sets)[:0], count*s.words)[:count*s.words]
		clear(*sets)
	}
	empty(&s.withBase, s.bases)
	empty(&s.withTarget, s.targets)
	empty(&s.withBoth, s.bases*s.targets)
	empty(&s.possible, s.bases+1)
	for i, pair := range s.pairs {
		word, bit := i/64, uint64(1)<<(i%64)
		s.possible[word] |= bit
		for place, leaf := range base.sketches[pair.base].leaves {
			x, y := int(leaf), int(target.sketches[pair.target].leaves[place])
			s.set(s.withBase, x)[word] |= bit
			s.set(s.withTarget, y)[word] |= bit
			s.set(s.withBoth, x*s.targets+y)[word] |= bit
		}
	}
	return s.reaches(0)
}

// pairUp lists the propositions that could match, and reports whether they are few enough.
func (s *Screen) pairUp(base, target []sketch) bool {
	s.pairs = s.pairs[:0]
	for b := range base {
		for t := range target {
			p, q := &base[b], &target[t]
			// Only functions match under another name, and only within a matched proposition.
			if p.form == q.form && len(p.leaves) == len(q.leaves) &&
				(p.relation == q.relation || p.nested && q.nested) {
				s.pairs = append(s.pairs, screenedPair{int32(b), int32(t), p.worth * p.weight * q.weight})
			}
		}
		if len(s.pairs) > maxScreenedPairs {
			return false
		}
	}
	return true
}

func (s *Screen) set(sets []uint64, i int) []uint64 { return sets[i*s.words:][:s.words] }

// reaches tries every partner, and none, for the base's entities from x on.
func (s *Screen) reaches(x int) bool {
	possible := s.set(s.possible, x)
	if s.bound(possible) < s.floor {
		return false
	}
	if s.steps++; x == s.bases || s.steps > maxScreeningSteps {
		return true
	}
	next, own := s.set(s.possible, x+1), s.set(s.withBase, x)
	for y := range s.targets {
		other, both, useful := s.set(s.withTarget, y), s.set(s.withBoth, x*s.targets+y), uint64(0)
		for w, word := range possible {
			next[w], useful = word&(both[w]|^(own[w]|other[w])), useful|word&both[w]
		}
		if useful != 0 && s.reaches(x+1) {
			return true
		}
	}
	for w, word := range possible {
		next[w] = word &^ own[w]
	}
	return s.reaches(x + 1)
}

// bound gives each base proposition its best possible pair.
func (s *Screen) bound(possible []uint64) (sum float64) {
	last, best := int32(none), 0.0
	for w, word := range possible {
		for ; word != 0; word &= word - 1 {
			if pair := &s.pairs[w*64+bits.TrailingZeros64(word)]; pair.base != last {
				sum, last, best = sum+best, pair.base, pair.score
			} else if pair.score > best {
				best = pair.score
			}
		}
	}
	return sum + best
}
