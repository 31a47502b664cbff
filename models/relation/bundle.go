package relation

import (
	"fmt"
	"math"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/internal/ranking"
)

// Bundle is the first step of a STAR analogy, T(?, args…): the score of every
// relation for these arguments, without a cut-off. Those that score 0 are left out.
func (m *Memory) Bundle(args ...string) (map[string]float64, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	query := New(blank, args...)
	if slices.ContainsFunc(args, isOpen) {
		return nil, fmt.Errorf("got arguments %q for a bundle; expected symbols and no blank", args)
	}
	if err := m.checkQuery(query, isOpen); err != nil {
		return nil, err
	}
	bundle := map[string]float64{}
	t := m.tensors[len(args)]
	if t == nil {
		return bundle, nil
	}
	probes, _ := m.probesOf(query, nil)
	scores, _, err := m.allScores(report.Caller(), t, probes)
	for id, score := range scores {
		if math.Abs(score) > ranking.Tolerance*m.weights.least() {
			bundle[m.relations.Name(id)] = score
		}
	}
	return bundle, err
}

// AskBundle is the second step, T(bundle, args…): it is Ask with a weighted sum
// of relation vectors in the relation's place. At least one argument is "?".
// Scores are products of two weights, so the default cut-off is half the square
// of the least weight that stands out from any noise.
func (m *Memory) AskBundle(bundle map[string]float64, args ...string) ([]Answer, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	query := New(blank, args...)
	if !slices.ContainsFunc(args, isOpen) {
		return nil, fmt.Errorf(`got arguments %q; expected "?" for at least one`, args)
	}
	if err := m.checkQuery(query, isOpen); err != nil || len(bundle) == 0 {
		return nil, err
	}
	sum, err := m.probeOf(bundle)
	if err != nil {
		return nil, err
	}
	query.Relation = "bundle"
	answers, err := m.ask(report.Caller(), query, sum)
	return ranked(answers), err
}

func (m *Memory) probeOf(bundle map[string]float64) (probe, error) {
	sum := make(probe, 0, len(bundle))
	for name, amount := range bundle {
		id, known := idOf(m.relations, name)
		if !known {
			return nil, m.unknownRelation(name)
		}
		if math.IsNaN(amount) || math.IsInf(amount, 0) {
			return nil, fmt.Errorf("the bundle has %v of %s; expected a finite number", amount, quote(name))
		}
		sum = append(sum, ingredient{id, amount})
	}
	slices.SortFunc(sum, func(a, b ingredient) int { return a.id - b.id })
	return sum, nil
}
