package rolefiller

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cogpad/internal/report"
	"cogpad/models/internal/dense"
	"cogpad/models/internal/ranking"
	"cogpad/models/relation"
)

const maxAnswers = 200_000

// Score says how strongly a fact is held. A stored one scores about its weight,
// or more under the sums if other facts share all its bindings.
func (m *Memory) Score(fact string) (float64, error) {
	if err := m.ready(); err != nil {
		return 0, err
	}
	if _, err := m.names.Score(fact); err != nil {
		return 0, err
	}
	f, err := relation.ParseQuery(fact)
	if err != nil {
		return 0, err
	}
	return m.score(f)
}

// score is 0 for a fact that needs a vector which was never made.
func (m *Memory) score(f relation.Fact) (float64, error) {
	t := tupleOf(f)
	unknown := func(filler string) bool { _, ok := m.fillers[filler]; return !ok }
	if !slices.Contains(m.relations[f.Relation], len(f.Args)) || slices.ContainsFunc(t.fillers, unknown) {
		return 0, nil
	}
	return m.trace.score(t)
}

// Ask scores every way to fill a query's blanks, and gives those above the
// cut-off, best first. A blank is a plain "?", for the relation or an argument.
func (m *Memory) Ask(query string) ([]relation.Answer, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	if _, err := m.names.Ask(query); err != nil {
		return nil, err
	}
	pattern, err := relation.ParseQuery(query)
	if err != nil {
		return nil, err
	}
	places := slices.Concat([]relation.Term{{Symbol: pattern.Relation}}, pattern.Args)
	choices, shape, err := m.choices(places)
	if err != nil {
		return nil, fmt.Errorf("in %q: %w", query, err)
	}
	var answers []relation.Answer
	ctx, indices := report.Caller(), make([]int, len(shape))
	for more := dense.Cells(shape) > 0; more; more = dense.Next(shape, indices) {
		terms := make([]relation.Term, len(places))
		var fillers []string
		for place, i := range indices {
			if terms[place] = choices[place][i]; places[place].Symbol == "?" {
				fillers = append(fillers, terms[place].String())
			}
		}
		fact := relation.Fact{Relation: terms[0].Symbol, Args: terms[1:]}
		score, err := m.score(fact)
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		if len(answers) > maxAnswers {
			return nil, fmt.Errorf("more than %d tuples score above the cut-off; give more of the places", maxAnswers)
		}
		if score > m.cutoff && !ranking.Equal(score, m.cutoff) {
			answers = append(answers, relation.Answer{Symbol: strings.Join(fillers, ", "), Score: score, Fact: fact})
		}
	}
	ranking.Sort(answers, func(a *relation.Answer) (string, float64, *bool) { return a.Symbol, a.Score, &a.Tied })
	return answers, nil
}

// choices lists what may stand in each place, the relation's first.
func (m *Memory) choices(places []relation.Term) (choices [][]relation.Term, shape []int, err error) {
	choices = make([][]relation.Term, len(places))
	for place, term := range places {
		switch {
		case term.Symbol != "?" && asks(term):
			return nil, nil, fmt.Errorf(`a role-filler memory takes only a plain "?" for a whole place; got %v`, term)
		case term.Symbol != "?":
			choices[place] = []relation.Term{term}
		case place == 0:
			for _, name := range slices.Sorted(maps.Keys(m.relations)) {
				choices[0] = append(choices[0], relation.Term{Symbol: name})
			}
		default:
			for _, name := range slices.Sorted(maps.Keys(m.fillers)) {
				choices[place] = append(choices[place], m.fillers[name])
			}
		}
		shape = append(shape, len(choices[place]))
	}
	if _, err := dense.Size(shape); err != nil && !slices.Contains(shape, 0) {
		return nil, nil, fmt.Errorf("too many tuples to score: %w", err)
	}
	return choices, shape, nil
}

// asks reports whether a term has a blank or a variable at any depth.
func asks(t relation.Term) bool {
	if t.Fact == nil {
		return strings.HasPrefix(t.Symbol, "?")
	}
	return strings.HasPrefix(t.Fact.Relation, "?") || slices.ContainsFunc(t.Fact.Args, asks)
}
