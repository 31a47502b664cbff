package relation

import (
	"context"
	"fmt"

	"cogpad/internal/report"
)

// A Reasoner is any model of proportional analogy, a : b :: c : ?. A *Memory is
// one, as are the memories of package rolefiller and analogy.Offsets. So is a
// researcher's own type with these methods.
type Reasoner interface {
	// Symbols lists the words that the model knows.
	Symbols() []string
	// Rate says how well each candidate completes a : b :: c : ?. It applies no cut-off, so
	// that a choice rule can use the scores. More is better, and 0 or less is no support at all.
	Rate(a, b, c string, candidates []string) ([]float64, error)
	// Damaged returns a damaged copy of the model. Damage.Units does the arithmetic for any model.
	Damaged(ctx context.Context, d Damage) (Reasoner, error)
}

// Rate scores each candidate d for a : b :: c : d as STAR does, by Σ over relations r of
// score r(a, b) × score r(c, d). In an exact memory that counts the relations true of both pairs.
func (m *Memory) Rate(a, b, c string, candidates []string) ([]float64, error) {
	bundle, err := m.Bundle(a, b)
	if err != nil {
		return nil, err
	}
	ids := make([]int, 1+len(candidates))
	for i, symbol := range append([]string{c}, candidates...) {
		var known bool
		if ids[i], known = idOf(m.symbols, symbol); !known {
			return nil, fmt.Errorf("unknown symbol %q%s", shorten(symbol), m.adviseOn(symbol))
		}
	}
	rates := make([]float64, len(candidates))
	sum, err := m.probeOf(bundle)
	if err != nil || len(sum) == 0 {
		return rates, err
	}
	scores, _, err := m.allScores(report.Caller(), m.tensors[2], []probe{sum, {{ids[0], 1}}, nil})
	if err != nil {
		return nil, err
	}
	for i, id := range ids[1:] {
		rates[i] = scores[id]
	}
	return rates, nil
}

// Damaged is Damage.Apply, for callers that take any Reasoner.
func (m *Memory) Damaged(ctx context.Context, d Damage) (Reasoner, error) {
	damaged, err := d.Apply(ctx, m)
	if err != nil {
		return nil, err
	}
	return damaged, nil
}
