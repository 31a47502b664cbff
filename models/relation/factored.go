package relation

import (
	"encoding/binary"
	"maps"
	"slices"
)

// A factored tensor is kept as the terms of its sum, each a weight and the
// number of a vector on every axis, so that its size grows with the facts and
// not with the units.
type factored struct {
	rank    int
	ids     []int // rank for each term
	weights []float64
	terms   map[string]int  // by key
	uses    []map[int][]int // on each axis, the terms that have each vector

	// Damage does not factor. A damaged tensor has the score of every tuple,
	// computed from its surviving units, and queries read only those.
	scores    []float64
	survivors int
}

func newFactored(rank int) *factored {
	t := &factored{rank: rank, terms: map[string]int{}, uses: make([]map[int][]int, rank)}
	for axis := range t.uses {
		t.uses[axis] = map[int][]int{}
	}
	return t
}

func keyOf(ids []int) string {
	key := make([]byte, 0, 32)
	for _, id := range ids {
		key = binary.AppendUvarint(key, uint64(id))
	}
	return string(key)
}

func (t *factored) term(i int) []int { return t.ids[i*t.rank:][:t.rank] }

func (t *factored) weight(ids []int) float64 {
	if t != nil {
		if term, ok := t.terms[keyOf(ids)]; ok {
			return t.weights[term]
		}
	}
	return 0
}

// place returns the number of a term, adding it with weight 0 if it is new.
func (t *factored) place(ids []int) int {
	key := keyOf(ids)
	term, ok := t.terms[key]
	if !ok {
		term = len(t.weights)
		t.terms[key], t.ids, t.weights = term, append(t.ids, ids...), append(t.weights, 0)
		for axis, id := range ids {
			t.uses[axis][id] = append(t.uses[axis][id], term)
		}
	}
	return term
}

// clone shares the lists that are only ever appended to.
func (t *factored) clone() *factored {
	clone := *t
	clone.ids, clone.weights, clone.terms = slices.Clip(t.ids), slices.Clone(t.weights), maps.Clone(t.terms)
	clone.uses = make([]map[int][]int, t.rank)
	for axis, uses := range t.uses {
		clone.uses[axis] = make(map[int][]int, len(uses))
		for id, terms := range uses {
			clone.uses[axis][id] = slices.Clip(terms)
		}
	}
	return &clone
}
