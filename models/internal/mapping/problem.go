package mapping

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"maps"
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

// unit is the value of a score of 1 at the greatest weight. Whole numbers keep
// ties exact, whatever the order of addition.
const unit = 1 << 32

// Rules say what may match. See analogy.Mapper.
type Rules struct {
	Capacity               int
	Commutative, Functions []string
	AnyRelation            bool
}

// A Problem is a base and a target, indexed for search.
type Problem struct {
	Rules
	sides     [2]*analog
	classes   int
	maxWeight float64
}

// NewProblem indexes two sets of facts. It sets AnyRelation if they share no relation.
func NewProblem(ctx context.Context, baseFacts, targetFacts []relation.Fact, rules Rules) (_ *Problem, err error) {
	p := &Problem{Rules: rules}
	if p.sides[base], err = newAnalog(ctx, baseFacts, rules.Commutative); err != nil {
		return nil, fmt.Errorf("in the base, %w", err)
	}
	if p.sides[target], err = newAnalog(ctx, targetFacts, rules.Commutative); err != nil {
		return nil, fmt.Errorf("in the target, %w", err)
	}
	p.findVariables()
	classes := map[uint64]int{}
	for side, a := range p.sides {
		a.classify(ctx, rules.Capacity, classes)
		if work := a.descentWork(); work > maxDescentWork {
			return nil, fmt.Errorf("in the %s, single facts are too large: comparing them takes about %.2g operations, and the limit is %.2g",
				[]string{"base", "target"}[side], work, maxDescentWork)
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

// Relations lists the names of each side's relations.
func (p *Problem) Relations() (names []string) {
	for _, a := range p.sides {
		for i := range a.symbols {
			if a.symbols[i].arity != entity {
				names = append(names, a.symbols[i].text)
			}
		}
	}
	return names
}

func (p *Problem) findVariables() {
	functions := map[string]bool{}
	for _, text := range p.Functions {
		functions[text] = true
	}
	if p.Functions == nil {
		functions = p.sides[base].functions()
		maps.Copy(functions, p.sides[target].functions())
	}
	shared := false
	for side, a := range p.sides {
		for i := range a.symbols {
			s := &a.symbols[i]
			if id, ok := p.sides[1-side].symbolIDs[s.name]; ok && s.arity != entity {
				s.namesake, shared = id, true
			}
		}
	}
	p.AnyRelation = p.AnyRelation || !shared
	for _, a := range p.sides {
		for i := range a.symbols {
			s := &a.symbols[i]
			s.variable = s.arity == entity || p.AnyRelation || functions[s.text] && (s.arity == 1 || p.Functions != nil)
		}
	}
}

// mix combines hashes, in a way that depends on their order.
func mix(a, b uint64) uint64 {
	x := (a^a>>31)*0x9E3779B97F4A7C15 + b + 1
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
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
		p.mappable = capacity == 0 || p.load() <= capacity
		spelling := fnv.New64a()
		if a.symbols[p.relation].variable {
			p.variables = append(p.variables, p.relation)
		} else {
			spelling.Write([]byte(p.fact.Relation))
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
		p.shape = mix(mix(spelling.Sum64(), places), uint64(len(p.variables)))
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

// weigh gives each base proposition the most that matching it can add.
func (p *Problem) weigh() {
	a := p.sides[base]
	for i := range a.propositions {
		p.maxWeight = max(p.maxWeight, a.propositions[i].weight)
	}
	above := make([]int, len(a.propositions))
	for i := len(a.propositions) - 1; i >= 0; i-- {
		q := &a.propositions[i]
		for _, parent := range q.parents {
			q.weight = max(q.weight, a.propositions[parent].weight)
			if a.propositions[parent].mappable {
				above[i] = max(above[i], above[parent]+1)
			}
		}
		score := float64(q.order) + float64(above[i])/2
		if len(q.args) == 1 && score == 1 {
			score = 0.25
		}
		if q.value = 2 * max(1, int64(math.Round(score*q.weight/p.maxWeight*unit/2))); a.symbols[q.relation].namesake == none {
			q.value /= 2
		}
	}
}

// valueOf is what a base proposition adds when its relation has the given partner.
func (p *Problem) valueOf(q *proposition, partner int) int64 {
	if namesake := p.sides[base].symbols[q.relation].namesake; namesake != none && namesake != partner {
		return q.value / 2
	}
	return q.value
}
