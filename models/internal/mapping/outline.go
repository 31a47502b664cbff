package mapping

import (
	"context"
	"fmt"
	"slices"

	"cogpad/models/relation"
)

// An Outline lists an analog's parts, each once, for the models that do not search.
type Outline struct {
	Entities, Relations []string
	// Propositions include the nested ones, each after its arguments.
	Propositions []Proposition
}

// A Proposition is a fact, or a nested one, by the numbers of its parts in an Outline.
type Proposition struct {
	Fact     relation.Fact
	Relation int
	Args     []Argument
	// Weight is the greatest of its own and of the facts that contain it.
	Weight float64
	// Unordered says that the relation is commutative.
	Unordered bool
	stance    stance
}

// An Argument is an entity or, if Nested, a proposition.
type Argument struct {
	Number int
	Nested bool
}

// Agrees reports whether both propositions are affirmed, or both denied.
func (p Proposition) Agrees(other Proposition) bool { return p.stance.agrees(other.stance) }

// Denied reports whether the proposition stands only inside not(…).
func (p Proposition) Denied() bool { return p.stance == denied }

// Names lists the entities and the relations.
func (o Outline) Names() []string { return slices.Concat(o.Entities, o.Relations) }

// newOutline reads facts as written: the order of arguments counts in all but the commutative relations.
func newOutline(ctx context.Context, facts []relation.Fact, commutative []string) (o Outline, err error) {
	a, err := newAnalog(ctx, facts, func(relation string) bool { return lists(commutative, relation) })
	if err != nil {
		return o, err
	}
	numbers, relations := make([]int, len(a.symbols)), map[string]int{}
	for id, s := range a.symbols {
		if s.arity == entity {
			numbers[id], o.Entities = len(o.Entities), append(o.Entities, s.text)
			continue
		}
		if _, listed := relations[s.text]; !listed {
			relations[s.text], o.Relations = len(o.Relations), append(o.Relations, s.text)
		}
		numbers[id] = relations[s.text]
	}
	o.Propositions = make([]Proposition, len(a.propositions))
	for id, p := range a.propositions {
		args := make([]Argument, len(p.args))
		for place, arg := range p.args {
			if args[place] = (Argument{int(arg), true}); arg.isEntity() {
				args[place] = Argument{numbers[arg.entity()], false}
			}
		}
		o.Propositions[id] = Proposition{p.fact, numbers[p.relation], args, p.weight, p.unordered, p.stance}
	}
	return o, nil
}

// Outlines reads a base and a target.
func Outlines(ctx context.Context, baseFacts, targetFacts []relation.Fact, commutative []string,
) (sides [2]Outline, err error) {
	if sides[base], err = newOutline(ctx, baseFacts, commutative); err != nil {
		return sides, fmt.Errorf("in the base, %w", err)
	}
	if sides[target], err = newOutline(ctx, targetFacts, commutative); err != nil {
		return sides, fmt.Errorf("in the target, %w", err)
	}
	return sides, nil
}
