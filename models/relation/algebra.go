package relation

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Union returns the facts name(…) that hold under any of the given relations.
// Like Converse and Compose, it works on what the network retrieves above its
// cut-off, with the weights that Recall gives. It lists each fact once, with the
// greatest weight that it has, and leaves storing them to Add.
func (m *Memory) Union(ctx context.Context, name string, relations ...string) ([]Fact, error) {
	if len(relations) == 0 {
		return nil, errors.New("a union needs the new name and then at least one relation")
	}
	var union []cell
	for _, relation := range relations {
		tuples, err := m.extension(ctx, relation)
		if err != nil {
			return nil, err
		}
		if union = append(union, tuples...); len(tuples) > 0 && len(tuples[0].ids) != len(union[0].ids) {
			return nil, fmt.Errorf("%s has %s, but the relations before it have %d",
				quote(relation), counted(len(tuples[0].ids), "argument"), len(union[0].ids))
		}
	}
	return m.named(ctx, name, union)
}

// Converse returns the facts of a relation with their arguments reversed:
// name(b, a) for each relation(a, b).
func (m *Memory) Converse(ctx context.Context, name, relation string) ([]Fact, error) {
	tuples, err := m.extension(ctx, relation)
	if err != nil {
		return nil, err
	}
	for _, tuple := range tuples {
		slices.Reverse(tuple.ids)
	}
	return m.named(ctx, name, tuples)
}

// Compose returns name(a, c) wherever first(a, b) and second(b, c) hold for
// some b. At any arity it joins the last place of first to the first of second.
// A chain has the weight of its weaker link.
func (m *Memory) Compose(ctx context.Context, name, first, second string) ([]Fact, error) {
	left, err := m.extension(ctx, first)
	if err != nil {
		return nil, err
	}
	right, err := m.extension(ctx, second)
	if err != nil || len(left) == 0 || len(right) == 0 {
		return nil, err
	}
	if len(left[0].ids) == 0 || len(right[0].ids) == 0 {
		return nil, fmt.Errorf("cannot compose %s with %s: each needs at least one argument", quote(first),
			quote(second))
	}
	continuations := map[int][]cell{}
	for _, tuple := range right {
		continuations[tuple.ids[0]] = append(continuations[tuple.ids[0]], tuple)
	}
	var joined strongest
	for _, tuple := range left {
		last := len(tuple.ids) - 1
		for _, rest := range continuations[tuple.ids[last]] {
			joined.add(cell{slices.Concat(tuple.ids[:last], rest.ids[1:]), min(tuple.score, rest.score)})
		}
		if len(joined.cells) > maxFacts {
			return nil, fmt.Errorf("%s has more than %d facts, which is the limit", quote(name), maxFacts)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return m.named(ctx, name, joined.cells)
}

// extension retrieves the tuples of arguments for which a relation holds, each with its weight for a score.
func (m *Memory) extension(ctx context.Context, relation string) ([]cell, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	id, known := idOf(m.relations, relation)
	if !known {
		return nil, m.unknownRelation(relation)
	}
	arities := m.arities[id]
	if len(arities) == 0 {
		return nil, nil
	}
	if len(arities) > 1 {
		return nil, fmt.Errorf("%s is stored with arities %v; expected one", quote(relation), arities)
	}
	t := m.tensors[arities[0]]
	probes := make([]probe, t.rank)
	probes[0] = probe{{id, 1}}
	above, err := m.thresholds(ctx, probes[0])
	if err != nil {
		return nil, err
	}
	cells, err := m.contract(ctx, t, probes, above, maxFacts)
	levels := m.weights.levels()
	for i := range cells {
		cells[i].score = nearest(levels, cells[i].score)
	}
	return cells, err
}

// strongest keeps each different tuple once, with its greatest score.
type strongest struct {
	cells     []cell
	positions map[string]int
}

func (s *strongest) add(c cell) {
	if s.positions == nil {
		s.positions = map[string]int{}
	}
	key := keyOf(c.ids)
	if i, seen := s.positions[key]; seen {
		s.cells[i].score = max(s.cells[i].score, c.score)
	} else {
		s.positions[key], s.cells = len(s.cells), append(s.cells, c)
	}
}

// named returns a fact for each different tuple.
func (m *Memory) named(ctx context.Context, name string, tuples []cell) ([]Fact, error) {
	if err := New(name).Validate(); err != nil {
		return nil, fmt.Errorf("%q cannot name a relation", name)
	}
	var different strongest
	for i := 0; i < len(tuples) && ctx.Err() == nil; i++ {
		different.add(tuples[i])
	}
	var facts []Fact
	for _, c := range different.cells {
		facts = append(facts, Fact{Relation: name, Args: m.arguments(m.chunks, c.ids)}.Weighted(c.score))
	}
	return facts, ctx.Err()
}
