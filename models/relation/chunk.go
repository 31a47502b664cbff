package relation

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A chunkTable is Σ chunk ⊗ relation ⊗ arguments. Chunk vectors are
// orthonormal, so contracting it with one of them leaves exactly that chunk's
// term, and the table is kept as those terms.
type chunkTable struct {
	terms map[int][]int  // by the chunk's number among the symbols
	ids   map[string]int // by the key of the term
}

func newChunkTable() chunkTable { return chunkTable{map[int][]int{}, map[string]int{}} }

func (c chunkTable) clone() chunkTable { return chunkTable{maps.Clone(c.terms), maps.Clone(c.ids)} }

func (c chunkTable) truncate(count int) {
	maps.DeleteFunc(c.terms, func(id int, _ []int) bool { return id >= count })
	maps.DeleteFunc(c.ids, func(_ string, id int) bool { return id >= count })
}

// learnChunk gives a vector to a nested fact, whose symbols are known.
func (m *Memory) learnChunk(f Fact) (id int, err error) {
	ids := make([]int, 1+len(f.Args))
	ids[0], _ = idOf(m.relations, f.Relation)
	for i, arg := range f.Args {
		if arg.Fact == nil {
			ids[i+1], _ = idOf(m.symbols, arg.Symbol)
		} else if ids[i+1], err = m.learnChunk(*arg.Fact); err != nil {
			return 0, err
		}
	}
	key := keyOf(ids)
	if id, known := m.chunks.ids[key]; known {
		return id, nil
	}
	if id, err = m.symbols.Add(""); err == nil {
		m.chunks.ids[key], m.chunks.terms[id] = id, ids
	}
	return id, err
}

// lookup returns the number of the vector on each axis of a fact.
func (m *Memory) lookup(f Fact) (ids []int, known bool) {
	ids = make([]int, 1+len(f.Args))
	ids[0], known = idOf(m.relations, f.Relation)
	for i := 0; i < len(f.Args) && known; i++ {
		ids[i+1], known = m.lookupTerm(f.Args[i])
	}
	return ids, known
}

func (m *Memory) lookupTerm(t Term) (id int, known bool) {
	if t.Fact == nil {
		return idOf(m.symbols, t.Symbol)
	}
	ids, known := m.lookup(*t.Fact)
	if known {
		id, known = m.chunks.ids[keyOf(ids)]
	}
	return id, known
}

// fact is the inverse of lookup: it unchunks to any depth.
func (m *Memory) fact(ids []int) Fact { return m.spell(m.chunks, ids) }

func (m *Memory) spell(chunks chunkTable, ids []int) Fact {
	return Fact{Relation: m.relations.Name(ids[0]), Args: m.arguments(chunks, ids[1:])}
}

func (m *Memory) arguments(chunks chunkTable, ids []int) []Term {
	args := make([]Term, len(ids))
	for i, id := range ids {
		if args[i].Symbol = m.symbols.Name(id); args[i].Symbol == "" {
			nested := m.spell(chunks, chunks.terms[id])
			args[i].Fact = &nested
		}
	}
	return args
}

// Chunk returns the vector that stands for a nested fact, such as "greater(a, b)".
func (m *Memory) Chunk(fact string) ([]float64, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	f, err := ParseQuery(fact)
	if err == nil {
		err = m.checkSymbols(f, isBlank)
	}
	if err != nil {
		return nil, err
	}
	id, known := m.lookupTerm(Term{Fact: &f})
	if !known {
		return nil, fmt.Errorf("%s has no chunk, since no fact in the memory has it as an argument", brief(f))
	}
	return m.symbols.Vector(id)
}

// Unchunk reads nested facts out of a vector, which may be noisy or a sum of
// chunks. Each answer's score is the vector's inner product with its chunk.
func (m *Memory) Unchunk(ctx context.Context, vector []float64) ([]Answer, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	if len(vector) != m.symbols.Length() || floats.HasNaN(vector) {
		return nil, fmt.Errorf("got a vector of length %d; expected %d numbers, none of them NaN",
			len(vector), m.symbols.Length())
	}
	if len(m.chunks.terms) == 0 {
		return nil, nil
	}
	scores, err := m.readSymbols(ctx, vector)
	if err != nil {
		return nil, err
	}
	var answers []Answer
	for _, id := range slices.Sorted(maps.Values(m.chunks.ids)) {
		if scores[id] > m.plainThreshold().lowest {
			fact := m.fact(m.chunks.terms[id])
			answers = append(answers, Answer{Symbol: fact.String(), Score: scores[id], Fact: fact})
		}
	}
	return ranked(answers), nil
}
