package relation

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cogpad/models/internal/dense"
	"cogpad/models/internal/ranking"
	"cogpad/models/internal/stream"
)

// damageChunks works out what each chunk unchunks to, once damage has reached the nested facts.
//
// In our reading the nested facts of one arity share a tensor of the size that flat ones have, and it is
// damaged alike. That adds an error e(u) to the score of each tuple u. A chunk's own tuple then scores 1 + e,
// and each tuple that differs from it in one place scores e. The chunk reads as the best of those, and is
// lost if the best is no more than ½. So it fails as often as a flat fact's one-blank queries do.
func (m *Memory) damageChunks(ctx context.Context) error {
	tables := map[int]*factored{}
	chunks := slices.Sorted(maps.Keys(m.stored.terms))
	for _, id := range chunks {
		ids := m.stored.terms[id]
		if tables[len(ids)] == nil {
			tables[len(ids)] = newFactored(len(ids))
		}
		t := tables[len(ids)]
		term := t.place(ids)
		t.weights[term] = 1
	}
	readings := map[int][]int{}
	for _, rank := range slices.Sorted(maps.Keys(tables)) {
		errors, err := m.errorsOfDamage(ctx, tables[rank])
		if err != nil {
			return fmt.Errorf("cannot damage the nested facts with %s: %w", counted(rank-1, "argument"), err)
		}
		for _, id := range chunks {
			if len(m.stored.terms[id]) == rank && ctx.Err() == nil {
				readings[id] = m.readChunk(id, errors)
			}
		}
	}
	m.chunks, m.misread = newChunkTable(), map[int]bool{}
	lost := map[int]bool{}
	for _, id := range chunks { // a chunk comes after those within it
		reading, stored := readings[id], m.stored.terms[id]
		within := func(chunks map[int]bool) bool {
			return slices.ContainsFunc(reading[1:], func(arg int) bool { return chunks[arg] })
		}
		if reading == nil || within(lost) {
			lost[id], m.misread[id], m.chunks.terms[id] = true, true, stored
			continue
		}
		m.chunks.terms[id], m.misread[id] = reading, !slices.Equal(reading, stored) || within(m.misread)
		if _, taken := m.chunks.ids[keyOf(reading)]; !taken || !m.misread[id] {
			m.chunks.ids[keyOf(reading)] = id
		}
	}
	m.silence(ctx, lost)
	return ctx.Err()
}

// errorsOfDamage gives the change that the memory's damage would make to the score of each tuple of a tensor.
func (m *Memory) errorsOfDamage(ctx context.Context, t *factored) ([]float64, error) {
	b, err := newBasis(m.spaces(t.rank))
	if err != nil {
		return nil, err
	}
	whole, err := b.units(ctx, t)
	if err != nil {
		return nil, err
	}
	stages := slices.Clone(m.damage)
	for i, d := range stages {
		if d.Kept != nil { // those are positions in the facts' own tensor
			kept := len(slices.Compact(slices.Sorted(slices.Values(d.Kept))))
			p := m.padding(m.byArity()[0].rank)
			stages[i].Kept, stages[i].Deleted = nil, max(0, 1-p.worth(float64(kept))/p.needs)
		}
	}
	units := slices.Clone(whole)
	if _, err := harm(ctx, stages, units, m.padding(t.rank), b.scale, "nested ", t.rank); err != nil {
		return nil, err
	}
	floats.AddScaled(units, -b.scale, whole)
	return b.scores(ctx, units)
}

// readChunk returns the tuple that a chunk reads as, or nil if it is lost. Lots settle ties.
func (m *Memory) readChunk(chunk int, errors []float64) []int {
	stored := m.stored.terms[chunk]
	shape := m.sides(len(stored), countOf)
	best, candidates := 1+errors[dense.Offset(shape, stored)], [][]int{stored}
	rival := slices.Clone(stored)
	for axis := range stored {
		for id := range shape[axis] {
			// Only earlier chunks may intrude, so that none comes to contain itself.
			if id == stored[axis] || axis > 0 && id >= chunk && m.symbols.Name(id) == "" {
				continue
			}
			rival[axis] = id
			if score := errors[dense.Offset(shape, rival)]; ranking.Equal(score, best) {
				candidates = append(candidates, slices.Clone(rival))
			} else if score > best {
				best, candidates = score, [][]int{slices.Clone(rival)}
			}
		}
		rival[axis] = stored[axis]
	}
	if best <= 0.5 {
		return nil
	}
	return candidates[stream.New(m.damage[len(m.damage)-1].Seed, "unchunk", chunk).IntN(len(candidates))]
}

// silence sets to 0 the score of every tuple that has a lost chunk.
func (m *Memory) silence(ctx context.Context, lost map[int]bool) {
	for _, t := range m.tensors {
		shape := m.sides(t.rank, countOf)
		for axis := 1; axis < t.rank && len(lost) > 0 && ctx.Err() == nil; axis++ {
			stride := dense.Stride(shape, axis)
			for slab := range slices.Chunk(t.scores, stride*shape[axis]) {
				for id := range lost {
					clear(slab[id*stride:][:stride])
				}
			}
		}
	}
}
