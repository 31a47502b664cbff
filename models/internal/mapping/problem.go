package mapping

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"cogpad/models/relation"
)

// The two sides of a problem.
const (
	base = iota
	target
)

// What a symbol's partner can be, besides a symbol of the other side.
const (
	none      = -1
	undecided = -2
)

// A Problem is a base and a target, indexed for search.
type Problem struct {
	Rules
	sides   [2]*analog
	classes int
	// Pairs of symbols, the base's first.
	presumed  [][2]int
	forbidden map[[2]int]bool
	degrees   map[[2]int]float64
	// pointsPerScore turns scores into values.
	pointsPerScore float64
}

// NewProblem indexes two sets of facts.
func NewProblem(ctx context.Context, baseFacts, targetFacts []relation.Fact, rules Rules) (_ *Problem, err error) {
	p := &Problem{Rules: rules}
	if p.sides[base], err = newAnalog(ctx, baseFacts, rules.unordered); err != nil {
		return nil, fmt.Errorf("in the base, %w", err)
	}
	if p.sides[target], err = newAnalog(ctx, targetFacts, rules.unordered); err != nil {
		return nil, fmt.Errorf("in the target, %w", err)
	}
	if err := p.applyRules(); err != nil {
		return nil, err
	}
	classes := map[uint64]int{}
	for side, a := range p.sides {
		a.classify(ctx, rules.Capacity, classes)
		if work := a.descentWork(); work > maxDescentWork {
			return nil, fmt.Errorf("in the %s, single facts are too large: comparing them takes about %.2g "+
				"operations, "+
				"and the limit is %.2g", []string{"base", "target"}[side], work, maxDescentWork)
		}
	}
	p.classes = len(classes)
	for _, a := range p.sides {
		a.index(ctx, p.classes)
	}
	p.weigh()
	p.colour(ctx)
	return p, ctx.Err()
}

// SharesRelation reports whether the analogs have a relation of the same name and arity, or two that the rules pair.
func (p *Problem) SharesRelation() bool {
	return len(p.degrees) > 0 ||
		slices.ContainsFunc(p.sides[base].symbols, func(s symbol) bool { return s.namesake != none })
}

// Size is the number of the base's propositions.
func (p *Problem) Size() int { return len(p.sides[base].propositions) }

// mix combines hashes, in a way that depends on their order.
func mix(a, b uint64) uint64 {
	x := (a^a>>31)*0x9E3779B97F4A7C15 + b + 1
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

func hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// place is the same for all the arguments of an unordered proposition. The
// relation's place is 0.
func (p *proposition) place(i int) uint64 {
	if p.unordered {
		return math.MaxUint64
	}
	return uint64(i + 1)
}

// classify finds each proposition's variables and shape.
func (a *analog) classify(ctx context.Context, capacity int, classes map[uint64]int) {
	for i := 0; i < len(a.propositions) && ctx.Err() == nil; i++ {
		p := &a.propositions[i]
		p.mappable = capacity == 0 || len(p.args) <= capacity
		var spelling uint64
		if a.symbols[p.relation].variable {
			p.variables = append(p.variables, p.relation)
		} else {
			spelling = hash(a.symbols[p.relation].text)
		}
		var places uint64
		for place, arg := range p.args {
			if arg.isEntity() {
				p.variables, places = append(p.variables, arg.entity()), places+mix(p.place(place), 0)
				continue
			}
			nested := &a.propositions[arg]
			p.variables, places = append(p.variables, nested.variables...), places+mix(p.place(place), nested.shape)
			p.mappable = p.mappable && nested.mappable
		}
		slices.Sort(p.variables)
		p.variables = slices.Compact(p.variables)
		p.shape = mix(mix(spelling, places), uint64(len(p.variables)))
		if _, ok := classes[p.shape]; !ok {
			classes[p.shape] = len(classes)
		}
		p.class = classes[p.shape]
	}
}

// descentWork estimates the cost of checking each proposition again as each of
// its variables gets a partner.
func (a *analog) descentWork() (work float64) {
	for i := range a.propositions {
		if p := &a.propositions[i]; len(p.args) > 0 {
			work += float64(p.size) * float64(len(p.variables)) * float64(len(p.rivalsAt(0)))
		}
	}
	return work
}

func (a *analog) index(ctx context.Context, classes int) {
	a.classes = make([][]int, classes)
	for i := range a.propositions {
		if p := &a.propositions[i]; p.mappable {
			a.classes[p.class] = append(a.classes[p.class], i)
		}
	}
	for _, members := range a.classes {
		for i := 0; i < len(members) && ctx.Err() == nil; i++ {
			a.indexProposition(members[i])
		}
	}
	for id := 0; id < len(a.symbols) && ctx.Err() == nil; id++ {
		s := &a.symbols[id]
		slices.SortStableFunc(s.roles, func(x, y role) int { return cmp.Compare(x.key, y.key) })
		for i, r := range s.roles {
			if i == 0 || r.key != s.roles[i-1].key {
				s.profile, a.holders[r.key] = append(s.profile, tally{key: r.key}), append(a.holders[r.key], id)
			}
			s.profile[len(s.profile)-1].count++
		}
	}
}

func (a *analog) indexProposition(id int) {
	p := &a.propositions[id]
	for _, v := range p.variables {
		a.symbols[v].uses = append(a.symbols[v].uses, id)
	}
	if s := &a.symbols[p.relation]; s.variable {
		s.roles = append(s.roles, role{id, mix(p.shape, 0)})
	}
	for place, arg := range p.args {
		if arg.isEntity() {
			s := &a.symbols[arg.entity()]
			s.roles = append(s.roles, role{id, mix(p.shape, p.place(place))})
		} else {
			a.propositions[arg].parentClasses |= 1 << (p.shape % 64)
		}
	}
}
