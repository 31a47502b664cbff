package relation

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Union returns the facts name(…) that hold under any of the given relations.
// Like Converse and Compose, it works on what the network retrieves above its
// cut-off, gives each fact once with weight 1, and leaves storing them to Add.
func (m *Memory) Union(ctx context.Context, name string, relations ...string) ([]Fact, error) {
	if len(relations) == 0 {
		return nil, errors.New("a union needs the new name and then at least one relation")
	}
	var union [][]int
	for _, relation := range relations {
		tuples, err := m.extension(ctx, relation)
		if err != nil {
			return nil, err
		}
		if union = append(union, tuples...); len(tuples) > 0 && len(tuples[0]) != len(union[0]) {
			return nil, fmt.Errorf("%s has %s, but the relations before it have %d", quote(relation), counted(len(tuples[0]), "argument"), len(union[0]))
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
		slices.Reverse(tuple)
	}
	return m.named(ctx, name, tuples)
}

// Compose returns name(a, c) wherever first(a, b) and second(b, c) hold for
// some b. At any arity it joins the last place of first to the first of second.
func (m *Memory) Compose(ctx context.Context, name, first, second string) ([]Fact, error) {
	left, err := m.extension(ctx, first)
	if err != nil {
		return nil, err
	}
	right, err := m.extension(ctx, second)
	if err != nil || len(left) == 0 || len(right) == 0 {
		return nil, err
	}
	if len(left[0]) == 0 || len(right[0]) == 0 {
		return nil, fmt.Errorf("cannot compose %s with %s: each needs at least one argument", quote(first), quote(second))
	}
	continuations := map[int][][]int{}
	for _, tuple := range right {
		continuations[tuple[0]] = append(continuations[tuple[0]], tuple[1:])
	}
	var joined [][]int
	seen := map[string]bool{}
	for _, tuple := range left {
		last := len(tuple) - 1
		for _, rest := range continuations[tuple[last]] {
			whole := slices.Concat(tuple[:last], rest)
			if key := keyOf(whole); !seen[key] {
				seen[key], joined = true, append(joined, whole)
			}
		}
		if len(joined) > maxFacts {
			return nil, fmt.Errorf("%s has more than %d facts, which is the limit", quote(name), maxFacts)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return m.named(ctx, name, joined)
}

// extension retrieves the tuples of arguments for which a relation holds.
func (m *Memory) extension(ctx context.Context, relation string) ([][]int, error) {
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
	cells, err := m.contract(pace{ctx: ctx}, t, probes, m.threshold(), maxFacts)
	tuples := make([][]int, len(cells))
	for i, c := range cells {
		tuples[i] = c.ids
	}
	return tuples, err
}

// named returns a fact for each different tuple.
func (m *Memory) named(ctx context.Context, name string, tuples [][]int) ([]Fact, error) {
	if err := New(name).Validate(); err != nil {
		return nil, fmt.Errorf("%q cannot name a relation", name)
	}
	var facts []Fact
	seen := map[string]bool{}
	for _, tuple := range tuples {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if key := keyOf(tuple); !seen[key] {
			seen[key], facts = true, append(facts, Fact{Relation: name, Args: m.arguments(tuple)})
		}
	}
	return facts, nil
}
