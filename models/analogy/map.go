package analogy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/internal/mapping"
	"cogpad/models/relation"
)

// A Mapper is the Matcher behind Map, with its options. The zero value is the usual one.
//
// A mapping's score is the sum, over its matched propositions, of
//
//	(order + levels above / 2) × base's weight × target's weight × likeness
//
// The order is 1 for a proposition with no nested fact, and the levels are the
// base's, so that systems of relations win over lone facts. For a lone attribute
// the first factor is ¼. The likeness is 1 for relations of the same name, the
// degree for Similar ones, and otherwise ½. What stands inside not(…) matches
// only what is denied too.
type Mapper struct {
	// Capacity is the most dimensions that can be related at once, counted as Complexity counts
	// them: 4 for an adult, and 2 or 3 for a child or under load. A wider proposition, and all that
	// contain it, go unmapped. The rest are mapped in steps that are never taken back, so the mapper
	// may have to guess. It then returns the one mapping that it reached. The default, 0, sets no limit.
	Capacity int
	// Mappings is how many to return, up to 1,000. The default is 5. The list never ends within
	// a tie: those that tie with the last come too, or if they are too many, none of them does.
	Mappings int
	// Commutative lists the symmetric relations, whose arguments have no order, besides and, or,
	// set and equal-to. An empty list that is not nil gives even those an order.
	Commutative []string
	// Functions lists the relations that may match one another under matched propositions, as
	// pressure does temperature. They add to the one-place relations that an analog compares, as
	// in greater(mass(sun), mass(planet)). An empty list that is not nil allows none.
	Functions []string
	// AnyRelation lets any relations of equal arity match, one to one.
	AnyRelation bool
	// Similar lists relations that match by degree, one to one.
	Similar []Likeness
	// Presume lists pairs that every mapping must have, and Forbid pairs that none may.
	Presume, Forbid []Pair
	// Effort bounds the comparisons, beyond a few times those that the first whole
	// mapping takes. The default is 20,000,000.
	Effort int
	// Seed draws the order of mappings that tie, and the guesses of a limited Capacity.
	Seed int
}

// Map finds the best mappings of a base onto a target, best first. Each is one
// to one and structurally consistent: matched propositions have matched
// arguments. None is part of another. Relations match by name, unless the Mapper
// says otherwise. Mappings that tie are all listed, in random order.
//
// Analogs that share no relation score 0. Map then warns, and gives the best
// mappings by structure alone.
//
// This is search over facts, in the style of STAR-2, and not tensor arithmetic.
// To map what a damaged memory retrieves, pass its Recall. Each side may have
// 100,000 propositions and 20,000 entities.
func Map(ctx context.Context, base, target []relation.Fact) ([]Mapping, error) {
	return Mapper{}.Map(ctx, base, target)
}

const (
	maxMappings   = 1000
	defaultEffort = 20_000_000
	// tieRoom bounds the propositions of all the mappings that ties may add to a list.
	tieRoom = 100_000
)

// Map finds the best mappings of a base onto a target, best first.
func (m Mapper) Map(ctx context.Context, base, target []relation.Fact) ([]Mapping, error) {
	problem, err := m.problem(ctx, base, target)
	if err != nil {
		return nil, err
	}
	wanted, unrelated := cmp.Or(m.Mappings, 5), !problem.SharesRelation() && !m.AnyRelation
	if unrelated {
		report.Warnf(ctx, "base and target share no relation, so they score 0 and were matched by structure alone; "+
			"set Mapper.AnyRelation to score structure")
		m.AnyRelation, wanted = true, 1
		if problem, err = m.problem(report.With(ctx, nil), base, target); err != nil {
			return nil, err
		}
	}
	room := max(wanted, min(maxMappings, 1+tieRoom/problem.Size()))
	found, err := m.solve(ctx, problem, mapping.Request{Wanted: wanted, Room: room})
	if err != nil {
		return nil, err
	}
	if found.Crowded {
		report.Warnf(ctx, "more than %d mappings tie for first place, so these are only some of them", room)
	}
	mappings, solutions := make([]Mapping, len(found.Solutions)), found.Solutions
	for i, solution := range solutions {
		result := describe(ctx, problem, solution)
		result.Base, result.Target, result.Cycles = base, target, len(result.Steps)
		result.Strengths = result.pairs(float64(solution.Value) / float64(solutions[0].Value))
		result.CutShort = !found.Complete
		result.Optimal = found.Optimal && solution.Value == solutions[0].Value
		result.Tied = found.Guessed || found.Crowded || i > 0 && solutions[i-1].Value == solution.Value ||
			i+1 < len(solutions) && solutions[i+1].Value == solution.Value
		if unrelated {
			result.Score = 0
			for j := range result.Steps {
				result.Steps[j].Score = 0
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		mappings[i] = result
	}
	return mappings, nil
}

// score is that of Map's first mapping, found without looking for the others. Below floor it may be too low.
func (m Mapper) score(ctx context.Context, base, target []relation.Fact, floor float64) (float64, error) {
	problem, err := m.problem(ctx, base, target)
	if err != nil {
		return 0, err
	}
	if m.Capacity > 0 {
		floor = 0 // the steps are judged against the true best
	}
	found, err := m.solve(ctx, problem, mapping.Request{Wanted: 1, Floor: floor})
	if err != nil {
		return 0, err
	}
	return problem.Score(found.Solutions[0].Value), nil
}

// isUsual reports whether the options leave every score as the zero Mapper has it.
func (m Mapper) isUsual() bool {
	return m.Capacity == 0 && m.Commutative == nil && m.Functions == nil && !m.AnyRelation &&
		len(m.Similar)+len(m.Presume) == 0
}

func (m Mapper) problem(ctx context.Context, base, target []relation.Fact) (*mapping.Problem, error) {
	if m.Capacity < 0 || m.Effort < 0 || m.Mappings < 0 || m.Mappings > maxMappings {
		return nil, fmt.Errorf("got Capacity %d, Effort %d and Mappings %d; "+
			"expected 0 or more, and at most %d mappings",
			m.Capacity, m.Effort, m.Mappings, maxMappings)
	}
	rules := mapping.Rules{Capacity: m.Capacity, Commutative: m.Commutative, Functions: m.Functions,
		AnyRelation: m.AnyRelation, Seed: m.Seed}
	if len(m.Commutative)+len(m.Functions)+len(m.Similar)+len(m.Presume)+len(m.Forbid) > 0 {
		sides, err := mapping.Outlines(ctx, base, target, nil)
		if err != nil {
			return nil, err
		}
		relations := slices.Concat(sides[0].Relations, sides[1].Relations)
		warnOfMisspellings(ctx, "Mapper.Commutative", m.Commutative, relations)
		warnOfMisspellings(ctx, "Mapper.Functions", m.Functions, relations)
		h, err := newHints(ctx, [2][]string{sides[0].Names(), sides[1].Names()}, m.Similar, m.Presume, m.Forbid)
		if err == nil {
			err = h.checkRelations(sides)
		}
		if err != nil {
			return nil, err
		}
		rules.Similar, rules.Presume, rules.Forbid = h.similar, h.presume, h.forbid
	}
	return mapping.NewProblem(ctx, base, target, rules)
}

func (m Mapper) solve(ctx context.Context, problem *mapping.Problem, r mapping.Request) (mapping.Result, error) {
	r.Effort = cmp.Or(m.Effort, defaultEffort)
	found, err := problem.Solve(ctx, r)
	switch {
	case err != nil:
		return found, err
	case len(found.Solutions) > 0:
	case m.Capacity > 0:
		return found, fmt.Errorf("%w within a capacity of %d", ErrNoMatch, m.Capacity)
	case len(m.Presume)+len(m.Forbid) > 0:
		return found, fmt.Errorf("%w, given the pairs that are presumed or forbidden", ErrNoMatch)
	case m.AnyRelation:
		return found, fmt.Errorf("%w in arity, nesting and denial", ErrNoMatch)
	default:
		return found, fmt.Errorf("%w in relation, arity, nesting and denial; "+
			"Mapper.AnyRelation lets the relations differ",
			ErrNoMatch)
	}
	if !found.Optimal && !found.Complete {
		report.Warnf(ctx, "Map was cut short at an Effort of %d, and a better mapping may exist; "+
			"Mapper.Effort allows more",
			r.Effort)
	}
	return found, nil
}
