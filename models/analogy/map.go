package analogy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/models/internal/mapping"
	"cogpad/models/relation"
)

// A Mapping is one way to see a target as like a base.
type Mapping struct {
	// Entities gives the target's entity for each of the base's that is mapped.
	Entities map[string]string
	// Relations gives the target's relation for each of the base's that is
	// mapped to one of another name.
	Relations map[string]string
	// Score is the sum of the steps' scores. See Mapper for the rule.
	Score float64
	// Tied says that the search found another mapping with the same score.
	Tied bool
	// Optimal says that no mapping can score more. If the first lacks it, the
	// search ended before it could tell.
	Optimal bool
	// CutShort says that the search used up its Effort, so there may be better
	// mappings than some of those listed.
	CutShort bool
	// Inferences are the base's unmatched facts in the target's terms, those with
	// the most matched parts first. An entity without a counterpart becomes a
	// variable, such as ?deer.
	Inferences []relation.Fact
	// Steps are the matches in the order that the search completed them.
	Steps []Step
}

// A Step matches one proposition of the base with one of the target.
type Step struct {
	// Base and Target are the propositions.
	Base, Target relation.Fact
	// Load is the number of arguments related at once. A nested fact counts once.
	Load int
	// Score is what the match adds.
	Score float64
	// New lists the pairs of entities that no earlier step had, as "sun → nucleus".
	New []string
}

// A Mapper holds the options of Map. The zero value is the usual one.
//
// A matched proposition scores its order (1 if it has no nested fact), plus ½
// for each level of the base above it, so that systems of relations win over
// lone facts. A lone attribute scores ¼. The score is halved if the relations'
// names differ, and multiplied by the base fact's weight, as its salience.
type Mapper struct {
	// Capacity is the most arguments that one step can relate: 4 for an adult, and
	// 2 or 3 for a child or under load. A wider proposition, and all that contain
	// it, go unmapped. Earlier steps cost nothing. The default, 0, sets no limit.
	Capacity int
	// Mappings is the most to return, up to 1,000. The default is 5.
	Mappings int
	// Commutative lists the relations whose arguments have no order, and which
	// load as binary. If nil, they are and, or, set and equal-to.
	Commutative []string
	// Functions lists the relations that may match one another under matched
	// propositions, as pressure does temperature. If nil, they are those of one
	// argument, apart from not, that are nested and apply to an entity.
	Functions []string
	// AnyRelation lets any relations of equal arity match, one to one. Map turns
	// to this itself, with a warning, if base and target share no relation.
	AnyRelation bool
	// Effort bounds the comparisons, beyond a few times those that the first whole
	// mapping takes. The default is 20,000,000: about half a second on small analogs.
	Effort int
}

// Map finds the best mappings of a base onto a target, best first. Each is one
// to one and structurally consistent: matched propositions have matched
// arguments. None is part of another. Relations match by name, unless the Mapper
// says otherwise. The order of the facts and the spelling of entities play no
// part, except to choose among mappings that tie.
//
// This is search over facts, in the style of STAR-2, and not tensor arithmetic.
// To map what a damaged memory retrieves, pass its Recall. Each side may have
// 100,000 propositions and 20,000 entities.
func Map(ctx context.Context, base, target []relation.Fact) ([]Mapping, error) {
	return Mapper{}.Map(ctx, base, target)
}

// Map finds the best mappings of a base onto a target, best first.
func (m Mapper) Map(ctx context.Context, base, target []relation.Fact) ([]Mapping, error) {
	const maxMappings = 1000
	if m.Capacity < 0 || m.Effort < 0 || m.Mappings < 0 || m.Mappings > maxMappings {
		return nil, fmt.Errorf("got Capacity %d, Effort %d and Mappings %d; expected 0 or more, and at most %d mappings", m.Capacity, m.Effort, m.Mappings, maxMappings)
	}
	rules := mapping.Rules{Capacity: m.Capacity, Commutative: m.Commutative, Functions: m.Functions, AnyRelation: m.AnyRelation}
	if rules.Commutative == nil {
		rules.Commutative = []string{"and", "or", "set", "equal-to"}
	}
	problem, err := mapping.NewProblem(ctx, base, target, rules)
	if err != nil {
		return nil, err
	}
	if problem.AnyRelation && !m.AnyRelation {
		report.Warnf(ctx, "base and target share no relation, so relations were matched by structure alone; set Mapper.AnyRelation to ask for this")
	}
	warnOfMisspellings(ctx, "Commutative", m.Commutative, problem.Relations())
	warnOfMisspellings(ctx, "Functions", m.Functions, problem.Relations())
	wanted, effort := cmp.Or(m.Mappings, 5), cmp.Or(m.Effort, 20_000_000)
	found, err := problem.Solve(ctx, wanted+1, effort) // one more shows whether the last is tied
	if err != nil {
		return nil, err
	}
	if len(found.Solutions) == 0 {
		return nil, m.noMatch()
	}
	if !found.Optimal {
		report.Warnf(ctx, "Map was cut short at an Effort of %d, and a better mapping may exist; Mapper.Effort allows more", effort)
	}
	var mappings []Mapping
	for i, solution := range found.Solutions[:min(wanted, len(found.Solutions))] {
		result := describe(ctx, problem, solution)
		result.CutShort = !found.Complete
		result.Optimal = found.Optimal && solution.Value == found.Solutions[0].Value
		for j, other := range found.Solutions {
			result.Tied = result.Tied || j != i && other.Value == solution.Value
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		mappings = append(mappings, result)
	}
	return mappings, nil
}

// warnOfMisspellings lets a list name relations that these analogs lack, as a
// whole vocabulary would, unless one looks like a relation that it leaves out.
func warnOfMisspellings(ctx context.Context, field string, listed, relations []string) {
	unlisted := slices.DeleteFunc(slices.Clone(relations), func(name string) bool { return slices.Contains(listed, name) })
	for _, name := range listed {
		if advice := suggest.Clause(name, unlisted); advice != "" && !slices.Contains(relations, name) {
			report.Warnf(ctx, "Mapper.%s has %q, which neither analog uses%s", field, name, advice)
		}
	}
}

func (m Mapper) noMatch() error {
	if m.Capacity > 0 {
		return fmt.Errorf("no proposition of the base matches one of the target within a capacity of %d", m.Capacity)
	}
	if m.AnyRelation {
		return errors.New("no proposition of the base matches one of the target in arity and nesting")
	}
	return errors.New("no proposition of the base matches one of the target in relation, arity and nesting; Mapper.AnyRelation lets the relations differ")
}

func describe(ctx context.Context, problem *mapping.Problem, solution mapping.Solution) Mapping {
	result := Mapping{Entities: map[string]string{}, Relations: map[string]string{}, Inferences: problem.Inferences(solution)}
	for match := range problem.Matches(solution) {
		if ctx.Err() != nil {
			break
		}
		step := Step{Base: match.Base, Target: match.Target, Load: match.Load, Score: match.Score}
		for _, pair := range match.Entities {
			if _, mapped := result.Entities[pair[0]]; !mapped {
				result.Entities[pair[0]] = pair[1]
				step.New = append(step.New, pair[0]+" → "+pair[1])
			}
		}
		if match.Base.Relation != match.Target.Relation {
			result.Relations[match.Base.Relation] = match.Target.Relation
		}
		result.Score += step.Score
		result.Steps = append(result.Steps, step)
	}
	return result
}
