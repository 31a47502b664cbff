package analogy

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/models/internal/ranking"
	"cogpad/models/relation"
)

// A Completion is one answer to a : b :: c : ?.
type Completion struct {
	// Symbol is the answer.
	Symbol string
	// Score is the model's rating. STAR's is Σ over relations r of score r(a, b) × score r(c, answer),
	// and in an exact memory it counts the relations that are true of both pairs.
	Score float64
	// Tied says that another answer has the same score.
	Tied bool
	// Relations mediate the analogy: both pairs are above the cut-off under
	// them. The one that adds most to the score comes first.
	Relations []string
}

// Proportion solves a : b :: c : ? with any model, and gives the answers best first.
//
// A *relation.Memory does it as STAR does: it reads the bundle of relations T(?, a, b) and then asks
// T(bundle, c, ?). The answers are those above its cut-off, so there are none if no relation links a
// to b. For any other model they are the symbols that it rates above 0, and Relations is empty.
func Proportion(model relation.Reasoner, a, b, c string) ([]Completion, error) {
	completions, explain, err := complete(model, model, a, b, c)
	for i := 0; i < len(completions) && err == nil; i++ {
		completions[i].Relations, err = explain(i)
	}
	if err != nil {
		return nil, fmt.Errorf("in %s : %s :: %s : ?, %w", a, b, c, err)
	}
	return completions, nil
}

var errNoModel = errors.New("the model is nil; expected one such as a memory from relation.Store")

// complete leaves each answer's relations to be found by explain, since that takes a query of its own. They are
// judged by the cut-offs of whole, which is the model before any facts were held out.
func complete(model, whole relation.Reasoner, a, b, c string,
) (_ []Completion, explain func(int) ([]string, error), _ error) {
	completions := []Completion{}
	switch model := model.(type) {
	case nil:
		return nil, nil, errNoModel
	case *relation.Memory:
		bundle, answers, err := star(model, a, b, c)
		for _, answer := range answers {
			completions = append(completions, Completion{Symbol: answer.Symbol, Score: answer.Score, Tied: answer.Tied})
		}
		return completions, func(i int) ([]string, error) {
			return mediators(model, whole.(*relation.Memory), bundle, answers[i].Fact)
		}, err
	}
	symbols := model.Symbols()
	rates, err := model.Rate(a, b, c, symbols)
	if err != nil {
		return nil, nil, err
	}
	if len(rates) != len(symbols) || slices.ContainsFunc(rates, math.IsNaN) {
		return nil, nil, fmt.Errorf("the model's Rate gave %d scores for %d candidates; expected one each, and no NaN",
			len(rates), len(symbols))
	}
	for i, rate := range rates {
		if rate > 0 && !ranking.Equal(rate, 0) {
			completions = append(completions, Completion{Symbol: symbols[i], Score: rate})
		}
	}
	rank(completions)
	return completions, func(int) ([]string, error) { return nil, nil }, nil
}

func rank(completions []Completion) {
	ranking.Sort(completions, func(c *Completion) (string, float64, *bool) { return c.Symbol, c.Score, &c.Tied })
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
func mediators(mem, whole *relation.Memory, bundle map[string]float64, pair relation.Fact) ([]string, error) {
	shared, err := relationsOf(mem, pair)
	if err != nil {
		return nil, err
	}
	var parts []Completion
	for name, score := range shared {
		weaker := min(score, bundle[name])
		if weaker <= 0 {
			continue
		}
		cutoff, err := whole.CutoffOf(name)
		if err != nil {
			return nil, err
		}
		if weaker > cutoff {
			parts = append(parts, Completion{Symbol: name, Score: score * bundle[name]})
		}
	}
	rank(parts)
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
