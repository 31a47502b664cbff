package relation

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"cogpad/internal/suggest"
	"cogpad/models/internal/dense"
	"cogpad/models/internal/vocab"
	"cogpad/models/tensor"
)

// Vector returns the vector of an argument symbol. If the code's length was
// left to fit, it changes as symbols are added.
func (m *Memory) Vector(symbol string) ([]float64, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	id, known := idOf(m.symbols, symbol)
	if _, isRelation := idOf(m.relations, symbol); !known && isRelation {
		return nil, fmt.Errorf("%q is a relation; use RelationVector", symbol)
	} else if !known {
		return nil, fmt.Errorf("unknown symbol %q%s", shorten(symbol), suggest.Clause(symbol, m.Symbols()))
	}
	return m.symbols.Vector(id)
}

// RelationVector returns the vector of a relation symbol.
func (m *Memory) RelationVector(name string) ([]float64, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	id, known := idOf(m.relations, name)
	if !known {
		return nil, m.unknownRelation(name)
	}
	return m.relations.Vector(id)
}

// Tensor writes out the binding units of the facts with the given number of
// arguments. Axis 0 is the relation's. In a damaged memory the deleted units
// are 0, and the rest are divided by the share that survives.
func (m *Memory) Tensor(ctx context.Context, arity int) (*tensor.Tensor, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	t := m.tensors[arity]
	if t == nil {
		return nil, fmt.Errorf("no fact has %s; the stored arities are %v",
			counted(arity, "argument"), slices.Sorted(slices.Values(m.storedArities())))
	}
	b, err := newBasis(m.spaces(t.rank))
	if err != nil {
		return nil, err
	}
	units, _, err := m.units(ctx, t, b, 1)
	if err != nil {
		return nil, err
	}
	return tensor.New(b.lengths, units)
}

func (m *Memory) spaces(rank int) []*vocab.Vocabulary {
	spaces := make([]*vocab.Vocabulary, rank)
	for axis := range spaces {
		spaces[axis] = m.space(axis)
	}
	return spaces
}

// readSymbols returns a vector's inner product with that of each symbol and chunk.
func (m *Memory) readSymbols(ctx context.Context, vector []float64) ([]float64, error) {
	b, err := newBasis([]*vocab.Vocabulary{m.symbols})
	if err != nil {
		return nil, err
	}
	return b.scores(ctx, floats.ScaleTo(make([]float64, len(vector)), b.scale, vector))
}

// A basis converts between a table with a cell for each tuple of symbols and
// the binding units.
type basis struct {
	spaces  []*vocab.Vocabulary
	lengths []int
	// slots is the table's shape. Axes that are converted in place have a slot
	// for every vector of the code, whether or not a symbol has it.
	slots []int
	// scale is the factor that each conversion leaves to its caller, who can
	// apply it to far fewer numbers.
	scale float64
}

func newBasis(spaces []*vocab.Vocabulary) (basis, error) {
	b := basis{spaces: spaces, scale: 1}
	var largest []int
	for _, space := range spaces {
		length, slots := space.Length(), space.Length()
		switch space.Code().Kind() {
		case vocab.OneHot:
		case vocab.Hadamard:
			b.scale /= float64(length)
		default:
			slots = space.Count()
		}
		b.lengths, b.slots = append(b.lengths, length), append(b.slots, slots)
		largest = append(largest, max(length, slots))
	}
	b.scale = math.Sqrt(b.scale)
	if _, err := dense.Size(largest); err != nil {
		return basis{}, fmt.Errorf("the units must be written out, but %w", err)
	}
	return b, nil
}

// units superposes a tensor's terms.
func (b basis) units(ctx context.Context, t *factored) ([]float64, error) {
	table := make([]float64, int(dense.Cells(b.slots)))
	for term, weight := range t.weights {
		table[dense.Offset(b.slots, t.term(term))] = weight * b.scale
	}
	return b.convert(ctx, table, b.lengths, blas.Trans)
}

// scores overwrites units, which have been multiplied by b.scale, and returns
// the score of every tuple of known symbols.
func (b basis) scores(ctx context.Context, units []float64) ([]float64, error) {
	table, err := b.convert(ctx, units, b.slots, blas.NoTrans)
	if err != nil {
		return nil, err
	}
	counts := make([]int, len(b.spaces))
	for axis, space := range b.spaces {
		counts[axis] = space.Count()
	}
	if slices.Equal(counts, b.slots) {
		return table, nil
	}
	last := len(counts) - 1
	known := table[:0]
	indices := make([]int, len(counts))
	for more := true; more && ctx.Err() == nil; more = dense.Next(counts[:last], indices) {
		known = append(known, table[dense.Offset(b.slots, indices):][:counts[last]]...)
	}
	return known, ctx.Err()
}

// convert applies each axis's vectors, last axis first, to reach the given shape.
func (b basis) convert(ctx context.Context, data []float64, shape []int, how blas.Transpose) ([]float64, error) {
	for axis := len(shape) - 1; axis >= 0; axis-- {
		stride := dense.Stride(shape, axis)
		switch b.spaces[axis].Code().Kind() {
		case vocab.OneHot:
		case vocab.Hadamard:
			// The outer product of Hadamard vectors is a longer Hadamard vector.
			side := shape[axis]
			for ; axis > 0 && b.spaces[axis-1].Code().Kind() == vocab.Hadamard; axis-- {
				side *= shape[axis-1]
			}
			if err := dense.Walsh(ctx, data, side, stride); err != nil {
				return nil, err
			}
		default:
			vectors, err := b.spaces[axis].Matrix(ctx)
			if err != nil {
				return nil, err
			}
			if data, err = dense.Multiply(ctx, data, stride, vectors, how); err != nil {
				return nil, err
			}
		}
	}
	return data, nil
}
