package mapping

import (
	"context"

	"cogpad/models/relation"
)

// A Summary is what can be said of an analog without another to map it onto.
type Summary struct {
	// Relations lists the relations, and Counts the summed weight of each one's distinct propositions.
	Relations []string
	Counts    []float64
	// SelfScore is the score of matching each mappable proposition with itself.
	SelfScore float64
	forms     []form
	positions map[uint64]int
	sketches  []sketch // nil if the analog is too large to screen
	entities  int
}

// A form gathers the propositions that could match one another under the default rules.
type form struct {
	key                uint64
	worth, mostWorth   float64 // of worth × weight, as a base
	weight, mostWeight float64 // as a target
}

// Summarize heeds only the rules' Capacity and Commutative.
func Summarize(ctx context.Context, facts []relation.Fact, rules Rules) (s Summary, err error) {
	a, err := newAnalog(ctx, facts, rules.unordered)
	if err != nil {
		return s, err
	}
	for i := range a.symbols {
		a.symbols[i].variable = a.symbols[i].arity == entity
	}
	a.classify(ctx, rules.Capacity, map[uint64]int{})
	a.appraise()
	s.positions = map[uint64]int{}
	keys, numbers := make([]uint64, len(a.propositions)), map[string]int{}
	for i := range a.propositions {
		p := &a.propositions[i]
		name := a.symbols[p.relation].text
		if _, listed := numbers[name]; !listed {
			numbers[name], s.Relations, s.Counts = len(s.Relations), append(s.Relations, name), append(s.Counts, 0)
		}
		s.Counts[numbers[name]] += p.weight
		if keys[i] = a.formOf(p, keys); p.mappable {
			s.SelfScore += float64(p.worth * p.weight * p.weight)
			s.add(keys[i], p)
		}
	}
	s.sketch(a, keys)
	return s, ctx.Err()
}

// formOf hashes a proposition's shape, given those of the earlier ones. It leaves
// out the name of a one-place relation, which may turn out to be a function.
func (a *analog) formOf(p *proposition, keys []uint64) (key uint64) {
	if len(p.args) != 1 {
		key = hash(a.symbols[p.relation].text)
	}
	for place, arg := range p.args {
		if arg.isEntity() {
			key += mix(p.place(place), 0)
		} else {
			key += mix(p.place(place), keys[arg])
		}
	}
	return mix(key, uint64(len(p.variables)))
}

func (s *Summary) add(key uint64, p *proposition) {
	if _, listed := s.positions[key]; !listed {
		s.positions[key], s.forms = len(s.forms), append(s.forms, form{key: key})
	}
	f := &s.forms[s.positions[key]]
	f.worth, f.mostWorth = f.worth+p.worth*p.weight, max(f.mostWorth, p.worth*p.weight)
	f.weight, f.mostWeight = f.weight+p.weight, max(f.mostWeight, p.weight)
}

// Bound is at least the score of any mapping of this analog onto a target, under the default rules.
func (s Summary) Bound(target Summary) (bound float64) {
	for _, f := range s.forms {
		if position, shared := target.positions[f.key]; shared {
			t := target.forms[position]
			bound += min(f.worth*t.mostWeight, f.mostWorth*t.weight)
		}
	}
	return bound
}
