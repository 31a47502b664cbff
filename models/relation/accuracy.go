package relation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"cogpad/internal/report"
)

// Accuracy tests omni-directional access. It blanks each place of each fact in
// turn, the relation's included, and returns the share of the different queries
// to which the memory gives exactly the right set of answers. A query whose
// answer is every relation, or every symbol, of the facts is left out, since
// saying yes to everything would get it right.
func Accuracy(ctx context.Context, memory Retriever, facts []Fact) (float64, error) {
	if memory == nil || len(facts) == 0 {
		return 0, errors.New("accuracy needs a memory and at least one fact")
	}
	expected := map[string]map[string]bool{}
	var queries []string
	// The fillers of a query are all the arguments, or the relations of its arity.
	const arguments = -1
	fillers, kinds := map[int]map[string]bool{}, map[string]int{}
	expect := func(query Fact, filler Term, kind int) {
		text, name := query.String(), canonical(filler.String())
		if expected[text] == nil {
			expected[text], kinds[text], queries = map[string]bool{}, kind, append(queries, text)
		}
		if fillers[kind] == nil {
			fillers[kind] = map[string]bool{}
		}
		expected[text][name], fillers[kind][name] = true, true
	}
	for _, fact := range facts {
		if err := errors.Join(fact.Validate(), ctx.Err()); err != nil {
			return 0, err
		}
		if fact.Weight() <= 0 || fact.has(isVariable) {
			return 0, fmt.Errorf("cannot test %s: expected a positive weight and no variables", brief(fact))
		}
		expect(Fact{Relation: blank, Args: fact.Args}, Term{Symbol: fact.Relation}, len(fact.Args))
		for i, arg := range fact.Args {
			query := Fact{Relation: fact.Relation, Args: slices.Clone(fact.Args)}
			query.Args[i] = Term{Symbol: blank}
			expect(query, arg, arguments)
		}
	}
	givenAway := func(query string) bool { return len(expected[query]) == len(fillers[kinds[query]]) }
	if telling := slices.DeleteFunc(slices.Clone(queries), givenAway); len(telling) > 0 {
		queries = telling
	}
	right := 0
	for i, query := range queries {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		answers, err := memory.Ask(query)
		if err != nil {
			return 0, err
		}
		given := map[string]bool{}
		for _, answer := range answers {
			given[answer.Symbol] = true
		}
		if maps.Equal(given, expected[query]) {
			right++
		}
		report.Progress(ctx, "queries", i+1, len(queries))
	}
	return float64(right) / float64(len(queries)), nil
}
