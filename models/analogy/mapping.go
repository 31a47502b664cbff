package analogy

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"cogpad/models/internal/mapping"
	"cogpad/models/relation"
)

// A Matcher is any model of analogical mapping: a Mapper, ACME, PAM, or a
// researcher's own type with this method.
type Matcher interface {
	// Map gives the model's mappings of a base onto a target, best first. If
	// nothing matches it returns ErrNoMatch, or no mappings.
	Map(ctx context.Context, base, target []relation.Fact) ([]Mapping, error)
}

// ErrNoMatch is the error of two analogs that have nothing to match. Test for it with errors.Is.
var ErrNoMatch = errors.New("no proposition of the base matches one of the target")

// A Mapping is one way to see a target as like a base. chart.Mapping draws it.
type Mapping struct {
	// Entities gives the target's entity for each of the base's that is mapped.
	Entities map[string]string
	// Relations gives the target's relation for each of the base's that is
	// mapped to one of another name.
	Relations map[string]string
	// Score is on the model's own scale, which is the same for all analogs. See Mapper, ACME and PAM.
	Score float64
	// Tied says that the model has no reason to prefer this mapping to some other.
	Tied bool
	// Optimal says that a Mapper proved that no mapping scores more.
	Optimal bool
	// CutShort says that the model stopped before it was done: a Mapper may have
	// missed mappings as good as some of those listed, or ACME did not settle.
	CutShort bool
	// Inferences are the base's unmatched facts in the target's terms, those with
	// the most matched parts first. An entity without a counterpart becomes a
	// variable, such as ?deer.
	Inferences []relation.Fact
	// Steps are the matches of propositions, in the order that the search completed them.
	Steps []Step

	// Strengths grade pairs of entities, for a choice rule. See Support.
	Strengths []Correspondence `table:"-"`
	// Cycles is the model's measure of time: a Mapper's steps, or the cycles until ACME settled or PAM decided.
	Cycles int `table:"-"`
	// Base and Target are the analogs.
	Base, Target []relation.Fact `table:"-"`
}

// A Step matches one proposition of the base with one of the target.
type Step struct {
	// Base and Target are the propositions.
	Base, Target relation.Fact
	// Load is the Complexity of the base's proposition.
	Load int
	// Score is what the match adds to a Mapper's score.
	Score float64
	// New lists the pairs of entities that no earlier step had, as "sun → nucleus".
	New []string
}

// A Correspondence is a model's graded belief that an entity of the base goes with one of the target.
type Correspondence struct {
	// Base and Target are the entities.
	Base, Target string
	// Strength is from 0 to 1: a Mapper's score as a share of its best, ACME's
	// activation if that is positive, or PAM's probability.
	Strength float64
}

// Support gives the strength, from 0 to 1, of each candidate as the counterpart
// of one of the base's entities: the greatest under any of the mappings. A
// mapping without Strengths gives each of its pairs its share of the best score.
func Support(mappings []Mapping, entity string, candidates []string) []float64 {
	support, top := make([]float64, len(candidates)), topScoreOf(mappings)
	for _, m := range mappings {
		strengths := m.Strengths
		if strengths == nil {
			strengths = m.pairs(1)
			if top > 0 {
				strengths = m.pairs(m.Score / top)
			}
		}
		for _, c := range strengths {
			for i, candidate := range candidates {
				if c.Base == entity && c.Target == candidate {
					support[i] = max(support[i], c.Strength)
				}
			}
		}
	}
	return support
}

// topScoreOf does not trust a researcher's own model to have put its best mapping first.
func topScoreOf(mappings []Mapping) float64 {
	top := math.Inf(-1)
	for i := range mappings {
		top = max(top, mappings[i].Score)
	}
	return top
}

func (m Mapping) pairs(strength float64) (pairs []Correspondence) {
	for _, entity := range slices.Sorted(maps.Keys(m.Entities)) {
		pairs = append(pairs, Correspondence{entity, m.Entities[entity], strength})
	}
	return pairs
}

// describe gives a solution's pairs, steps and inferences.
func describe(ctx context.Context, problem *mapping.Problem, solution mapping.Solution) Mapping {
	result := Mapping{Entities: map[string]string{}, Relations: map[string]string{}}
	result.Score, result.Inferences = problem.Score(solution.Value), problem.Inferences(solution)
	for match := range problem.Matches(solution) {
		if ctx.Err() != nil {
			break
		}
		step := Step{Base: match.Base, Target: match.Target, Load: len(match.Base.Args), Score: match.Score}
		for _, pair := range match.Entities {
			if _, mapped := result.Entities[pair[0]]; !mapped {
				result.Entities[pair[0]] = pair[1]
				step.New = append(step.New, pair[0]+" → "+pair[1])
			}
		}
		if match.Renamed {
			result.Relations[match.Base.Relation] = match.Target.Relation
		}
		result.Steps = append(result.Steps, step)
	}
	for pair, isEntity := range problem.PresumedPairs() {
		if isEntity {
			result.Entities[pair[0]] = pair[1]
		} else if pair[0] != pair[1] {
			result.Relations[pair[0]] = pair[1]
		}
	}
	return result
}

// spellOut adds the steps and inferences that follow from the pairs which
// another model found. Pairs that share a target are left out of that.
func (m *Mapping) spellOut(ctx context.Context, base, target []relation.Fact, commutative []string) error {
	rules := mapping.Rules{Functions: []string{}, Commutative: commutative,
		Given: [2]map[string]string{oneToOne(m.Entities), oneToOne(m.Relations)}}
	problem, err := mapping.NewProblem(ctx, base, target, rules)
	if err != nil {
		return err
	}
	described := describe(ctx, problem, problem.Presumed(ctx))
	m.Steps, m.Inferences, m.Base, m.Target = described.Steps, described.Inferences, base, target
	return ctx.Err()
}

func oneToOne(pairs map[string]string) map[string]string {
	claims := map[string]int{}
	for _, partner := range pairs {
		claims[partner]++
	}
	pairs = maps.Clone(pairs)
	maps.DeleteFunc(pairs, func(_, partner string) bool { return claims[partner] > 1 })
	return pairs
}
