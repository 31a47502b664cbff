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

// A pace is how long a call may take. One that has no context of the caller's
// cannot be interrupted, so it refuses work that would keep the caller waiting.
type pace struct {
	ctx     context.Context
	instead string // the call to use for longer work, or "" if there is no limit
}

// quickWork is a few tenths of a second's additions and multiplications.
const quickWork = 1e9

func quick(instead string) pace { return pace{context.Background(), instead} }

func (p pace) allow(work float64) error {
	if p.instead != "" && work > quickWork {
		return fmt.Errorf("this takes about %.2g operations, too many for a call that Ctrl-C cannot stop; use %s", work, p.instead)
	}
	return p.ctx.Err()
}

// contract returns the cells that score above threshold, at most limit of them.
func (m *Memory) contract(p pace, t *factored, probes []probe, threshold float64, limit int) ([]cell, error) {
	open := openAxes(probes)
	tooMany := func() error {
		return fmt.Errorf("more than %d tuples score above the cut-off; give more of the places or raise the cut-off", limit)
	}
	sparse := t.scores == nil && threshold >= 0
	for _, axis := range open {
		sparse = sparse && m.space(axis).IsOrthonormal()
	}
	if sparse {
		cells, err := m.sparseScores(p, t, probes)
		if cells = slices.DeleteFunc(cells, func(c cell) bool { return c.score <= threshold }); len(cells) > limit {
			return nil, tooMany()
		}
		return cells, err
	}
	scores, shape, err := m.allScores(p, t, probes)
	if err != nil {
		return nil, err
	}
	var cells []cell
	for offset, score := range scores {
		if offset%cellsPerPoll == 0 && p.ctx.Err() != nil {
			break
		}
		if score > threshold {
			if len(cells) == limit {
				return nil, tooMany()
			}
			cells = append(cells, cell{dense.Indices(shape, offset), score})
		}
	}
	return cells, p.ctx.Err()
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

func pick(ids, axes, into []int) []int {
	for _, axis := range axes {
		into = append(into, ids[axis])
	}
	return into
}

// residues contracts each term with the probes, which multiplies its weight by
// their inner products with its vectors, and yields the terms that are left.
func (m *Memory) residues(p pace, t *factored, probes []probe) (iter.Seq2[[]int, float64], error) {
	products := make([]func(id int) float64, len(probes))
	var candidates [][]int // the terms that are not orthogonal to some probe
	fewest := len(t.weights) + 1
	for axis, probe := range probes {
		if probe == nil {
			continue
		}
		var err error
		if products[axis], err = innerProducts(p, m.space(axis), probe); err != nil {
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
				if amount != 0 && !yield(ids, amount) || i%cellsPerPoll == 0 && p.ctx.Err() != nil {
					return
				}
			}
		}
	}, nil
}

// innerProducts returns a function that gives a probe's inner product with each vector.
func innerProducts(p pace, space *vocab.Vocabulary, probe probe) (func(id int) float64, error) {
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
	products, err := space.Spread(p.ctx, amounts, 1)
	return func(id int) float64 { return products[id] }, err
}

// sparseScores serves open axes with orthonormal vectors, on which a term adds
// only to the score of its own symbols.
func (m *Memory) sparseScores(p pace, t *factored, probes []probe) ([]cell, error) {
	residues, err := m.residues(p, t, probes)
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
	return cells, p.ctx.Err()
}

// allScores returns the score of every choice of symbols for the open axes.
// The caller must not change them.
func (m *Memory) allScores(p pace, t *factored, probes []probe) (scores []float64, shape []int, err error) {
	open, counts := openAxes(probes), m.sides(t.rank, (*vocab.Vocabulary).Count)
	shape = pick(counts, open, nil)
	size, err := dense.Size(shape)
	if err != nil {
		return nil, nil, fmt.Errorf("too many tuples to score: %w", err)
	}
	if t.scores != nil && len(open) == t.rank {
		return t.scores, shape, nil
	}
	work := 0.0
	for _, axis := range open {
		if space := m.space(axis); t.scores == nil && !space.IsOrthonormal() {
			work += 2 * float64(size) * float64(space.Length())
		}
	}
	if err := p.allow(work); err != nil {
		return nil, nil, err
	}
	scores = make([]float64, size)
	if t.scores != nil {
		gather(scores, t.scores, counts, probes, 1)
		return scores, shape, nil
	}
	residues, err := m.residues(p, t, probes)
	if err != nil {
		return nil, nil, err
	}
	chosen := make([]int, 0, len(open))
	for ids, amount := range residues {
		scores[dense.Offset(shape, pick(ids, open, chosen))] += amount
	}
	for i, axis := range open {
		if scores, err = m.space(axis).Spread(p.ctx, scores, dense.Stride(shape, i)); err != nil {
			return nil, nil, err
		}
	}
	return scores, shape, p.ctx.Err()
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
