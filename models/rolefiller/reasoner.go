package rolefiller

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"cogpad/internal/report"
	"cogpad/models/internal/cutoff"
	"cogpad/models/internal/stream"
	"cogpad/models/relation"
)

// Symbols lists the argument symbols.
func (m *Memory) Symbols() []string {
	if m.ready() != nil {
		return nil
	}
	return m.names.Symbols()
}

// Rate scores each candidate d for a : b :: c : d by the tensor memory's rule,
// Σ over relations r of score r(a, b) × score r(c, d), so that only the binding differs.
func (m *Memory) Rate(a, b, c string, candidates []string) ([]float64, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	if _, err := m.names.Rate(a, b, c, candidates); err != nil {
		return nil, err
	}
	ctx, rates := report.Caller(), make([]float64, len(candidates))
	pair := func(name, from, to string) (float64, error) {
		return m.score(relation.New(name, norm.NFC.String(from), norm.NFC.String(to)))
	}
	for _, name := range slices.Sorted(maps.Keys(m.relations)) {
		given, err := pair(name, a, b)
		for i := 0; i < len(candidates) && given != 0 && err == nil; i++ {
			var score float64
			score, err = pair(name, c, candidates[i])
			rates[i], err = rates[i]+given*score, errors.Join(err, ctx.Err())
		}
		if err != nil {
			return nil, err
		}
	}
	return rates, nil
}

// Lesion returns a copy of the memory with a fraction of its units deleted at random.
func (m *Memory) Lesion(deleted float64, seed int) (*Memory, error) {
	return m.damaged(report.Caller(), relation.Damage{Deleted: deleted, Seed: seed})
}

// Damaged returns a copy of the memory with any kind of damage, for callers that take any relation.Reasoner.
func (m *Memory) Damaged(ctx context.Context, d relation.Damage) (relation.Reasoner, error) {
	damaged, err := m.damaged(ctx, d)
	if err != nil {
		return nil, err
	}
	return damaged, nil
}

func (m *Memory) damaged(ctx context.Context, d relation.Damage) (*Memory, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	damaged := *m
	if damaged.living == nil {
		damaged.living = make([]int, m.trace.size())
		for unit := range damaged.living {
			damaged.living[unit] = unit
		}
	}
	units, living, err := lesionOf(ctx, d, m.trace.units(), damaged.living)
	if err != nil {
		return nil, err
	}
	damaged.trace, damaged.living = m.trace.withUnits(units), living
	return &damaged, damaged.chooseCutoff(ctx)
}

// lesionOf damages the units that are still living, and says which of them remain.
func lesionOf(ctx context.Context, d relation.Damage, units []float64, living []int) ([]float64, []int, error) {
	values := make([]float64, len(living))
	for i, unit := range living {
		values[i] = units[unit]
	}
	values, err := d.Units(ctx, values)
	if err != nil {
		return nil, nil, err
	}
	d.Noise = 0
	spared, err := d.Units(ctx, slices.Repeat([]float64{1}, len(living)))
	damaged, left := make([]float64, len(units)), []int{}
	for i := range spared {
		if spared[i] != 0 {
			damaged[living[i]], left = values[i], append(left, living[i])
		}
	}
	return damaged, left, err
}

// chooseCutoff takes half the least weight or, if that lies within the noise, half of whichever weight makes the
// fewest errors among some facts and the tuples one place away from them.
func (m *Memory) chooseCutoff(ctx context.Context) error {
	const mostScores = 4000
	var halves []float64
	var held []tuple
	stored := map[string]bool{}
	for _, fact := range m.facts {
		if fact.Weight() > 0 {
			t := tupleOf(fact)
			halves, held, stored[t.key()] = append(halves, fact.Weight()/2), append(held, t), true
		}
	}
	halves = slices.Compact(slices.Sorted(slices.Values(halves)))
	switch m.cutoff = m.options.Cutoff; {
	case m.cutoff != 0:
		return nil
	case len(halves) == 0:
		m.cutoff = 0.5
		return nil
	case len(halves) == 1 || m.options.Scheme == TensorSum && m.options.Bind == nil && m.living == nil:
		m.cutoff = halves[0]
		return nil
	}
	var sample cutoff.Sample
	fillers := slices.Sorted(maps.Keys(m.fillers))
	for n, i := range stream.New(0, "cut-off").Perm(len(held)) {
		if n > 3 && n*len(fillers) > mostScores {
			break
		}
		rival := tuple{held[i].relation, slices.Clone(held[i].fillers)}
		for _, filler := range fillers {
			rival.fillers[n%len(rival.fillers)] = filler
			score, err := m.trace.score(rival)
			if err := errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			if stored[rival.key()] {
				sample.Facts = append(sample.Facts, score)
			} else {
				sample.Others = append(sample.Others, score)
			}
		}
	}
	m.cutoff = sample.AboveNoise(halves)
	return nil
}
