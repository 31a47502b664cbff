package relation

import (
	"cmp"
	"context"
	"errors"
	"hash/fnv"
	"math"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/internal/cutoff"
	"cogpad/models/internal/dense"
	"cogpad/models/internal/ranking"
	"cogpad/models/internal/vocab"
)

// Cutoff is the score that an answer must exceed. Where the relations' cut-offs
// differ it is the lowest of them; see CutoffOf.
func (m *Memory) Cutoff() float64 {
	if m.cutoffSet || m.isPlain() || len(m.arities) == 0 {
		return m.plainCutoff()
	}
	lowest := math.Inf(1)
	for id := range m.arities {
		c, err := m.criterionOf(report.Caller(), id)
		if err != nil {
			panic(err)
		}
		lowest = min(lowest, c.cutoff)
	}
	return lowest
}

// CutoffOf is the score that a fact of one relation must exceed. Unless it was
// set, it is half the least positive weight, with two exceptions.
//
// On a researcher's own vectors, every fact adds to the score of every similar
// tuple. The cut-off then goes where it best separates the relation's facts from
// its non-facts in the undamaged memory. Symbols that no fact uses are left out
// of that, so that they can still show generalisation.
//
// Under damage or on random vectors, half a small weight may lie within the
// noise. The cut-off then rises to half of whichever weight makes the fewest errors.
func (m *Memory) CutoffOf(relation string) (float64, error) {
	if err := m.ready(); err != nil {
		return 0, err
	}
	id, known := idOf(m.relations, relation)
	if !known {
		return 0, m.unknownRelation(relation)
	}
	c, err := m.criterionOf(report.Caller(), id)
	return c.cutoff, err
}

// SetCutoff sets the score that an answer must exceed, for every relation.
func (m *Memory) SetCutoff(cutoff float64) error {
	if math.IsNaN(cutoff) {
		return errors.New("the cut-off is NaN; expected a score, such as 0.5")
	}
	m.cutoff, m.cutoffSet = cutoff, true
	return nil
}

func (m *Memory) plainCutoff() float64 {
	if m.cutoffSet {
		return m.cutoff
	}
	return m.weights.least() / 2
}

func (m *Memory) hasOwnVectors() bool {
	return m.symbols.Code().Kind() == vocab.Own || m.relations.Code().Kind() == vocab.Own
}

// hasFaintFacts reports whether some facts are weaker than others, in a memory with noise that may hide them.
func (m *Memory) hasFaintFacts() bool {
	random := m.symbols.Code().Kind() == vocab.Random || m.relations.Code().Kind() == vocab.Random
	return len(m.weights.counts) > 1 && (random || len(m.damage) > 0)
}

// isPlain reports whether one cut-off serves every relation, with nothing to measure.
func (m *Memory) isPlain() bool { return m.cutoffSet || !m.hasOwnVectors() && !m.hasFaintFacts() }

// A criterion is one relation's cut-off, and the least weight that it is meant to pass.
type criterion struct{ cutoff, weight float64 }

// criterionOf measures a relation's criterion when it is first needed.
func (m *Memory) criterionOf(ctx context.Context, relation int) (criterion, error) {
	c := criterion{m.plainCutoff(), m.weights.least()}
	if m.isPlain() || len(m.arities[relation]) == 0 {
		return c, nil
	}
	if known, ok := m.criteria.Load(relation); ok {
		return known.(criterion), nil
	}
	if m.hasOwnVectors() {
		sample, err := m.sample(ctx, relation, func(t factored) *factored { t.scores = nil; return &t })
		if err != nil {
			return c, err
		}
		c.cutoff = sample.Separating(c.cutoff)
	}
	if m.hasFaintFacts() {
		sample, err := m.sample(ctx, relation, func(t factored) *factored { return &t })
		if err != nil {
			return c, err
		}
		weights := m.weights.levels()
		candidates := make([]float64, len(weights))
		for i, weight := range weights {
			candidates[i] = c.cutoff + (weight-c.weight)/2
		}
		c.cutoff = sample.AboveNoise(candidates)
		c.weight = weights[slices.Index(candidates, c.cutoff)]
	}
	m.criteria.Store(relation, c)
	return c, nil
}

// sample scores all of a relation's tuples if that is quick, and otherwise those that are one place away from
// some of its facts. The view chooses between a tensor as it is and as it was before damage.
func (m *Memory) sample(ctx context.Context, relation int, view func(factored) *factored) (s cutoff.Sample, err error) {
	const work, mostCells = 2e7, 1 << 17
	used := make([]bool, m.symbols.Count())
	for _, t := range m.tensors {
		for _, uses := range t.uses[1:] {
			for id := range uses {
				used[id] = true
			}
		}
	}
	for _, arity := range m.arities[relation] {
		t := view(*m.tensors[arity])
		cells, length := math.Pow(float64(len(used)), float64(arity)), float64(m.symbols.Length())
		queries := [][]probe{append([]probe{{{relation, 1}}}, make([]probe, arity)...)}
		if t.scores == nil && arity > 1 && (cells > mostCells || cells*length > work) {
			cost := float64(arity*arity) * (float64(len(used))*length + float64(len(t.uses[0][relation])))
			queries = t.nearMisses(relation, max(4, int(work/cost)))
		}
		for _, probes := range queries {
			scores, shape, err := m.allScores(ctx, t, probes)
			if err != nil {
				return s, err
			}
			filled, ids := make([]int, len(shape)), make([]int, t.rank)
			for _, score := range scores {
				if complete(ids, probes, filled); t.weight(ids) > 0 {
					s.Facts = append(s.Facts, score)
				} else if score > 0 && !slices.ContainsFunc(filled, func(id int) bool { return !used[id] }) {
					s.Others = append(s.Others, score)
				}
				dense.Next(shape, filled)
			}
		}
	}
	return s, ctx.Err()
}

// nearMisses gives the one-blank queries of at most count facts of a relation, whatever order they were stored in.
func (t *factored) nearMisses(relation, count int) (queries [][]probe) {
	lots := map[int]uint64{}
	var terms []int
	for _, term := range t.uses[0][relation] {
		if t.weights[term] > 0 {
			lot := fnv.New64a()
			lot.Write([]byte(keyOf(t.term(term))))
			lots[term], terms = lot.Sum64(), append(terms, term)
		}
	}
	slices.SortFunc(terms, func(a, b int) int { return cmp.Compare(lots[a], lots[b]) })
	for _, term := range terms[:min(count, len(terms))] {
		for open := 1; open < t.rank; open++ {
			probes := probesAt(t.term(term))
			probes[open] = nil
			queries = append(queries, probes)
		}
	}
	return queries
}

// thresholds are just above the cut-offs, so that rounding never decides.
type thresholds struct {
	lowest     float64
	byRelation []float64 // nil if the lowest serves all
}

func (t thresholds) of(relation int) float64 {
	if t.byRelation == nil {
		return t.lowest
	}
	return t.byRelation[relation]
}

func (m *Memory) plainThreshold() thresholds {
	return thresholds{lowest: m.plainCutoff() + ranking.Tolerance*m.weights.least()}
}

// thresholds serves a query with the given probe for its relation.
func (m *Memory) thresholds(ctx context.Context, relation probe) (thresholds, error) {
	if m.isPlain() {
		return m.plainThreshold(), nil
	}
	of := func(id int) (float64, error) {
		c, err := m.criterionOf(ctx, id)
		return c.cutoff + ranking.Tolerance*max(c.cutoff, c.weight), err
	}
	if relation != nil {
		lowest, err := of(relation[0].id)
		return thresholds{lowest: lowest}, err
	}
	t := thresholds{math.Inf(1), make([]float64, m.relations.Count())}
	for id := range t.byRelation {
		threshold, err := of(id)
		if err != nil {
			return t, err
		}
		t.byRelation[id], t.lowest = threshold, min(t.lowest, threshold)
	}
	return t, nil
}

// bundleThreshold serves scores that are products of two weights.
func (m *Memory) bundleThreshold(ctx context.Context, bundle probe) (thresholds, error) {
	if m.cutoffSet {
		return m.plainThreshold(), nil
	}
	weight := m.weights.least()
	if m.hasFaintFacts() {
		strongest := slices.MaxFunc(bundle, func(a, b ingredient) int { return cmp.Compare(a.amount, b.amount) })
		c, err := m.criterionOf(ctx, strongest.id)
		if err != nil {
			return thresholds{}, err
		}
		weight = c.weight
	}
	return thresholds{lowest: weight * weight * (0.5 + ranking.Tolerance)}, nil
}
