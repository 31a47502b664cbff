package analogy

import (
	"fmt"
	"math"

	"cogpad/models/internal/ranking"
	"cogpad/models/relation"
)

// A Completion is one answer to a : b :: c : ?.
type Completion struct {
	// Symbol is the answer.
	Symbol string
	// Score is Σ over relations r of score r(a, b) × score r(c, answer). In an
	// exact memory it counts the relations that are true of both pairs.
	Score float64
	// Tied says that another answer has the same score.
	Tied bool
	// Relations mediate the analogy: both pairs are above the cut-off under
	// them. The one that adds most to the score comes first.
	Relations []string
}

// Proportion solves a : b :: c : ? as STAR does. It reads the bundle of
// relations T(?, a, b) and then asks T(bundle, c, ?). The answers above the
// memory's cut-off come best first; there are none if no relation links a to b.
func Proportion(mem *relation.Memory, a, b, c string) ([]Completion, error) {
	bundle, answers, err := star(mem, a, b, c)
	if err != nil {
		return nil, fmt.Errorf("in %s : %s :: %s : ?, %w", a, b, c, err)
	}
	completions := make([]Completion, len(answers))
	for i, answer := range answers {
		completions[i] = Completion{Symbol: answer.Symbol, Score: answer.Score, Tied: answer.Tied}
		if completions[i].Relations, err = mediators(mem, bundle, answer.Fact); err != nil {
			return nil, err
		}
	}
	return completions, nil
}

func star(mem *relation.Memory, a, b, c string) (map[string]float64, []relation.Answer, error) {
	bundle, err := mem.Bundle(a, b)
	if err != nil {
		return nil, nil, err
	}
	if _, err := mem.Bundle(c, b); err != nil { // c must be a symbol, not a second blank
		return nil, nil, err
	}
	answers, err := mem.AskBundle(bundle, c, "?")
	return bundle, answers, err
}

// mediators lists the relations of the bundle that also hold of the answer's pair.
func mediators(mem *relation.Memory, bundle map[string]float64, pair relation.Fact) ([]string, error) {
	shared, err := relationsOf(mem, pair)
	if err != nil {
		return nil, err
	}
	var parts []Completion
	floor := max(mem.Cutoff(), 0)
	for name, score := range shared {
		if math.Min(score, bundle[name]) > floor {
			parts = append(parts, Completion{Symbol: name, Score: score * bundle[name]})
		}
	}
	ranking.Sort(parts, func(c *Completion) (string, float64, *bool) { return c.Symbol, c.Score, &c.Tied })
	var names []string
	for _, part := range parts {
		names = append(names, part.Symbol)
	}
	return names, nil
}

func relationsOf(mem *relation.Memory, pair relation.Fact) (map[string]float64, error) {
	if answer := pair.Args[1]; answer.Fact == nil && answer.Symbol[0] != '?' {
		return mem.Bundle(pair.Args[0].Symbol, answer.Symbol)
	}
	// Bundle takes only plain symbols.
	scores := map[string]float64{}
	for _, pair.Relation = range mem.Relations() {
		if score, err := mem.Score(pair.String()); err == nil { // an error means another arity
			scores[pair.Relation] = score
		}
	}
	return scores, nil
}

// best returns the answers that share first place.
func best(answers []relation.Answer) []relation.Answer {
	n := 0
	for n < len(answers) && ranking.Equal(answers[n].Score, answers[0].Score) {
		n++
	}
	return answers[:n]
}
