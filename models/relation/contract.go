package relation

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cogpad/models/internal/dense"
	"cogpad/models/internal/vocab"
)

// A probe is the vector that one axis is contracted with: a weighted sum of
// symbols' vectors. A nil probe leaves its axis open.
type probe []ingredient

type ingredient struct {
	id     int
	amount float64
}

// A cell is the score of one choice of symbols for the open axes.
type cell struct {
	ids   []int
	score float64
}

// contract returns the cells that score above their thresholds, at most limit of them.
func (m *Memory) contract(ctx context.Context, t *factored, probes []probe, above thresholds, limit int,
) ([]cell, error) {
	open := openAxes(probes)
	tooMany := func() error {
		return fmt.Errorf("more than %d tuples score above the cut-off; give more places or raise the cut-off", limit)
	}
	passes := func(c cell) bool { return c.score > above.lowest && (probes[0] != nil || c.score > above.of(c.ids[0])) }
	sparse := t.scores == nil && above.lowest >= 0
	for _, axis := range open {
		sparse = sparse && m.space(axis).IsOrthonormal()
	}
	if sparse {
		cells, err := m.sparseScores(ctx, t, probes)
		if cells = slices.DeleteFunc(cells, func(c cell) bool { return !passes(c) }); len(cells) > limit {
			return nil, tooMany()
		}
		return cells, err
	}
	scores, shape, err := m.allScores(ctx, t, probes)
	if err != nil {
		return nil, err
	}
	var cells []cell
	for offset, score := range scores {
		if offset%cellsPerPoll == 0 && ctx.Err() != nil {
			break
		}
		if score <= above.lowest {
			continue
		}
		if c := (cell{dense.Indices(shape, offset), score}); passes(c) {
			if cells = append(cells, c); len(cells) > limit {
				return nil, tooMany()
			}
		}
	}
	return cells, ctx.Err()
}

const cellsPerPoll = 1 << 14

func openAxes(probes []probe) []int {
	var open []int
	for axis, p := range probes {
		if p == nil {
			open = append(open, axis)
		}
	}
	return open
}

// probesAt gives the probes that score one tuple.
func probesAt(ids []int) []probe {
	probes := make([]probe, len(ids))
	for axis, id := range ids {
		probes[axis] = probe{{id, 1}}
	}
	return probes
}

// complete writes into ids the tuple of the probes, with the given symbols on the open axes.
func complete(ids []int, probes []probe, filled []int) {
	for axis, probe := range probes {
		if probe == nil {
			ids[axis], filled = filled[0], filled[1:]
		} else {
			ids[axis] = probe[0].id
		}
	}
}

func pick(ids, axes, into []int) []int {
	for _, axis := range axes {
		into = append(into, ids[axis])
	}
	return into
}

// residues contracts each term with the probes, which multiplies its weight by
// their inner products with its vectors, and yields the terms that are left.
func (m *Memory) residues(ctx context.Context, t *factored, probes []probe) (iter.Seq2[[]int, float64], error) {
	products := make([]func(id int) float64, len(probes))
	var candidates [][]int // the terms that are not orthogonal to some probe
	fewest := len(t.weights) + 1
	for axis, probe := range probes {
		if probe == nil {
			continue
		}
		var err error
		if products[axis], err = innerProducts(ctx, m.space(axis), probe); err != nil {
			return nil, err
		}
		if m.space(axis).IsOrthonormal() {
			lists, count := make([][]int, len(probe)), 0
			for i, part := range probe {
				lists[i] = t.uses[axis][part.id]
				count += len(lists[i])
			}
			if count < fewest {
				candidates, fewest = lists, count
			}
		}
	}
	if candidates == nil {
		candidates = [][]int{make([]int, len(t.weights))}
		for term := range candidates[0] {
			candidates[0][term] = term
		}
	}
	return func(yield func([]int, float64) bool) {
		for _, terms := range candidates {
			for i, term := range terms {
				ids, amount := t.term(term), t.weights[term]
				for axis, product := range products {
					if product != nil && amount != 0 {
						amount *= product(ids[axis])
					}
				}
				if amount != 0 && !yield(ids, amount) || i%cellsPerPoll == 0 && ctx.Err() != nil {
					return
				}
			}
		}
	}, nil
}

// innerProducts returns a function that gives a probe's inner product with each vector.
func innerProducts(ctx context.Context, space *vocab.Vocabulary, probe probe) (func(id int) float64, error) {
	if space.IsOrthonormal() && len(probe) == 1 {
		return func(id int) float64 {
			if id == probe[0].id {
				return probe[0].amount
			}
			return 0
		}, nil
	}
	amounts := make([]float64, space.Count())
	for _, part := range probe {
		amounts[part.id] += part.amount
	}
	products, err := space.Spread(ctx, amounts, 1)
	return func(id int) float64 { return products[id] }, err
}

// sparseScores serves open axes with orthonormal vectors, on which a term adds
// only to the score of its own symbols.
func (m *Memory) sparseScores(ctx context.Context, t *factored, probes []probe) ([]cell, error) {
	residues, err := m.residues(ctx, t, probes)
	if err != nil {
		return nil, err
	}
	open := openAxes(probes)
	var cells []cell
	positions := map[string]int{}
	for ids, amount := range residues {
		ids = pick(ids, open, make([]int, 0, len(open)))
		key := keyOf(ids)
		if i, seen := positions[key]; seen {
			cells[i].score += amount
		} else {
			positions[key], cells = len(cells), append(cells, cell{ids, amount})
		}
	}
	return cells, ctx.Err()
}

// allScores returns the score of every choice of symbols for the open axes.
// The caller must not change them.
func (m *Memory) allScores(ctx context.Context, t *factored, probes []probe,
) (scores []float64, shape []int, err error) {
	open, counts := openAxes(probes), m.sides(t.rank, countOf)
	shape = pick(counts, open, nil)
	size, err := dense.Size(shape)
	if err != nil {
		return nil, nil, fmt.Errorf("too many tuples to score: %w", err)
	}
	if t.scores != nil && len(open) == t.rank {
		return t.scores, shape, nil
	}
	scores = make([]float64, size)
	if t.scores != nil {
		gather(scores, t.scores, counts, probes, 1)
		return scores, shape, nil
	}
	residues, err := m.residues(ctx, t, probes)
	if err != nil {
		return nil, nil, err
	}
	chosen := make([]int, 0, len(open))
	for ids, amount := range residues {
		scores[dense.Offset(shape, pick(ids, open, chosen))] += amount
	}
	for i, axis := range open {
		if scores, err = m.space(axis).Spread(ctx, scores, dense.Stride(shape, i)); err != nil {
			return nil, nil, err
		}
	}
	return scores, shape, ctx.Err()
}

// gather adds to sums the probes' combination of a table of scores.
func gather(sums, table []float64, shape []int, probes []probe, factor float64) {
	if !slices.ContainsFunc(probes, func(p probe) bool { return p != nil }) {
		floats.AddScaled(sums, factor, table)
		return
	}
	step := len(table) / shape[0]
	for _, part := range probes[0] {
		gather(sums, table[part.id*step:][:step], shape[1:], probes[1:], factor*part.amount)
	}
	if probes[0] == nil {
		width := len(sums) / shape[0]
		for id := range shape[0] {
			gather(sums[id*width:][:width], table[id*step:][:step], shape[1:], probes[1:], factor)
		}
	}
}
