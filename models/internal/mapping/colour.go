package mapping

import (
	"cmp"
	"context"
	"slices"
)

// colouringWork bounds refinement, which a long chain can draw out.
const colouringWork = 10_000_000

// colour hashes ever wider surroundings of each symbol (colour refinement).
// Symbols that correspond in isomorphic analogs get the same colours, and
// colours order the symbols without regard to their spelling.
func (p *Problem) colour(ctx context.Context) {
	distinct, work := 0, 0
	for round := 0; ctx.Err() == nil; round++ {
		before := distinct
		distinct = 0
		for _, a := range p.sides {
			distinct += len(a.refine(round))
			work += len(a.propositions) + len(a.symbols)
		}
		if round >= len(symbol{}.colours) && (distinct == before || work > colouringWork) {
			break
		}
	}
	for _, a := range p.sides {
		a.rankSymbols(p.Seed)
	}
}

func (s *symbol) colour() uint64 { return s.colours[len(s.colours)-1] }

// refine does one round, and returns how many symbols have each colour. A
// symbol keeps the colours of the first rounds and of the latest.
func (a *analog) refine(round int) map[uint64]int {
	inner := make([]uint64, len(a.propositions))
	for i := range a.propositions {
		p := &a.propositions[i]
		inner[i] = mix(p.shape, a.symbols[p.relation].colour())
		for place, arg := range p.args {
			if arg.isEntity() {
				inner[i] += mix(p.place(place), a.symbols[arg.entity()].colour())
			} else {
				inner[i] += mix(p.place(place), inner[arg])
			}
		}
	}
	outer, heard := make([]uint64, len(a.propositions)), make([]uint64, len(a.symbols))
	for i := len(a.propositions) - 1; i >= 0; i-- {
		p := &a.propositions[i]
		whole := mix(inner[i], outer[i])
		heard[p.relation] += mix(whole, 0)
		for place, arg := range p.args {
			if arg.isEntity() {
				heard[arg.entity()] += mix(whole, p.place(place))
			} else {
				outer[arg] += mix(whole, p.place(place))
			}
		}
	}
	counts := make(map[uint64]int, len(a.symbols))
	for id := range a.symbols {
		if s := &a.symbols[id]; s.variable {
			colour := mix(s.colour(), heard[id])
			for i := min(round, len(s.colours)-1); i < len(s.colours); i++ {
				s.colours[i] = colour
			}
			counts[colour]++
		}
	}
	return counts
}

// rankSymbols puts rare colours first: they have the fewest rivals. Symbols
// of one colour draw lots, so that a search which stops early favours no spelling.
func (a *analog) rankSymbols(seed int) {
	counts, order := map[uint64]int{}, make([]*symbol, len(a.symbols))
	for id := range a.symbols {
		order[id] = &a.symbols[id]
		order[id].lot = mix(hash(order[id].text), uint64(seed))
		counts[order[id].colour()]++
	}
	slices.SortFunc(order, func(x, y *symbol) int {
		return cmp.Or(counts[x.colour()]-counts[y.colour()], cmp.Compare(x.colour(), y.colour()),
			cmp.Compare(x.lot, y.lot), x.arity-y.arity)
	})
	for rank, s := range order {
		s.rank = rank
	}
}

// affinity is how alike two symbols' surroundings are: a point for each colour
// in common, and up to one for the overlap of their roles.
func affinity(x, y *symbol) float64 {
	if x.colour() == y.colour() {
		return float64(len(x.colours) + 1)
	}
	agreed, shared := 0, 0
	for x.colours[agreed] == y.colours[agreed] {
		agreed++
	}
	for a, b := x.profile, y.profile; len(a) > 0 && len(b) > 0; {
		switch cmp.Compare(a[0].key, b[0].key) {
		case -1:
			a = a[1:]
		case 1:
			b = b[1:]
		default:
			shared, a, b = shared+min(a[0].count, b[0].count), a[1:], b[1:]
		}
	}
	return float64(agreed) + float64(shared)/float64(len(x.roles)+len(y.roles)-shared)
}
