package vocab

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"cogpad/internal/report"
	"cogpad/models/internal/dense"
)

// A Vocabulary numbers the symbols of one vector space. An entry without a
// name is a chunk, whose vector is orthogonal to all others under every code.
type Vocabulary struct {
	code    Code
	space   string // keeps the random vectors of different spaces apart
	names   []string
	ids     map[string]int
	chunks  []int
	width   int       // of the rows of vectors
	vectors []float64 // only for Random and Own; a chunk's row is zero
}

// New returns an empty vocabulary for the space with the given name.
func New(code Code, space string) (*Vocabulary, error) {
	if code.kind == Unset {
		code.kind = Hadamard
	}
	return &Vocabulary{code: code, space: space, ids: map[string]int{}, width: code.length}, code.validate()
}

// Clone returns an independent copy.
func (v *Vocabulary) Clone() *Vocabulary {
	clone := *v
	clone.ids = maps.Clone(v.ids)
	// Rows are only ever appended, so the copies can share those made so far.
	clone.names, clone.chunks, clone.vectors = slices.Clip(v.names), slices.Clip(v.chunks), slices.Clip(v.vectors)
	return &clone
}

// Code returns the recipe for the vectors.
func (v *Vocabulary) Code() Code { return v.code }

// Count is the number of symbols and chunks.
func (v *Vocabulary) Count() int { return len(v.names) }

// Name returns an entry's symbol, or "" for a chunk.
func (v *Vocabulary) Name(id int) string { return v.names[id] }

// Names returns the symbols in the order of their vectors.
func (v *Vocabulary) Names() []string {
	return slices.DeleteFunc(slices.Clone(v.names), func(name string) bool { return name == "" })
}

// ID returns a symbol's number.
func (v *Vocabulary) ID(name string) (id int, known bool) {
	id, known = v.ids[name]
	return id, known
}

// IsOrthonormal reports whether the inner product of two entries is known to
// be 1 or 0 without making their vectors.
func (v *Vocabulary) IsOrthonormal() bool { return v.code.kind < Random }

// Length is the number of units in each vector.
func (v *Vocabulary) Length() int {
	switch {
	case !v.IsOrthonormal():
		return max(1, v.width+len(v.chunks))
	case v.code.length > 0:
		return v.code.length
	case v.code.kind == Hadamard:
		return powerOfTwo(v.Count())
	}
	return max(1, v.Count())
}

// Add gives a number to a symbol that lacks one, or to a new chunk if name is "".
func (v *Vocabulary) Add(name string) (int, error) {
	if id, known := v.ids[name]; known {
		return id, nil
	}
	id := v.Count()
	if v.IsOrthonormal() && id == v.code.length && id > 0 {
		return 0, fmt.Errorf("%v have room for only %d %ss (a nested fact counts as a symbol); "+
			"give a greater length, or 0 to fit", v.code, id, v.space)
	}
	if !v.IsOrthonormal() {
		if err := v.addRow(name); err != nil {
			return 0, err
		}
	}
	if name == "" {
		v.chunks = append(v.chunks, id)
	} else {
		v.ids[name] = id
	}
	v.names = append(v.names, name)
	return id, nil
}

func (v *Vocabulary) addRow(name string) (err error) {
	if _, err := dense.Size([]int{v.Count() + 1, v.width}); err != nil {
		return fmt.Errorf("too many %ss for %v: %w", v.space, v.code, err)
	}
	var row []float64
	switch {
	case name == "":
		v.vectors = append(v.vectors, make([]float64, v.width)...)
		return nil
	case v.code.kind == Random:
		row = v.code.gaussian(v.space+" "+name, v.width)
	default:
		if row, err = v.code.own(name); err != nil {
			return err
		}
	}
	if row, err = Unit(name, row); err != nil {
		return err
	}
	if len(v.ids) == 0 {
		v.width, v.vectors = len(row), make([]float64, len(row)*v.Count())
	}
	if len(row) != v.width {
		return fmt.Errorf("the vector of %q has length %d; expected %d, like that of %q", name, len(row), v.width,
			v.Names()[0])
	}
	v.vectors = append(v.vectors, row...)
	return nil
}

// Truncate forgets all but the first count entries.
func (v *Vocabulary) Truncate(count int) {
	for _, name := range v.names[count:] {
		delete(v.ids, name)
	}
	kept, _ := slices.BinarySearch(v.chunks, count)
	v.names, v.chunks = v.names[:count], v.chunks[:kept]
	if !v.IsOrthonormal() {
		v.vectors = v.vectors[:count*v.width]
	}
}

// Vector makes an entry's vector.
func (v *Vocabulary) Vector(id int) ([]float64, error) {
	vector := make([]float64, v.Length())
	switch v.code.kind {
	case Hadamard:
		size := 1 / math.Sqrt(float64(len(vector)))
		for j := range vector {
			vector[j] = size * float64(1-2*(bits.OnesCount(uint(id&j))%2))
		}
	case OneHot:
		vector[id] = 1
	case Orthonormal:
		rows, err := v.orthonormalRows(report.Caller(), id+1)
		if err != nil {
			return nil, err
		}
		copy(vector, rows[id*len(vector):])
	default:
		copy(vector, v.vectors[id*v.width:][:v.width])
		if k, isChunk := slices.BinarySearch(v.chunks, id); isChunk {
			vector[v.width+k] = 1
		}
	}
	return vector, nil
}

// Matrix makes every vector, one to a row.
func (v *Vocabulary) Matrix(ctx context.Context) (blas64.General, error) {
	size, err := dense.Size([]int{v.Count(), v.Length()})
	if err != nil {
		return blas64.General{}, err
	}
	if v.code.kind == Orthonormal {
		rows, err := v.orthonormalRows(ctx, v.Count())
		return dense.Matrix(rows, v.Length()), err
	}
	rows := make([]float64, 0, size)
	for id := 0; id < v.Count() && ctx.Err() == nil; id++ {
		vector, err := v.Vector(id)
		if err != nil {
			return blas64.General{}, err
		}
		rows = append(rows, vector...)
	}
	return dense.Matrix(rows, v.Length()), ctx.Err()
}

// orthonormalRows applies Gram-Schmidt to Gaussian vectors, which makes them
// uniform over all orthonormal sets.
func (v *Vocabulary) orthonormalRows(ctx context.Context, count int) ([]float64, error) {
	length := v.Length()
	if length > maxOrthonormalLength {
		return nil, fmt.Errorf("random orthonormal vectors of length %d cannot be written out; the limit is %d", length,
			maxOrthonormalLength)
	}
	rows := make([]float64, 0, count*length)
	for id := 0; id < count && ctx.Err() == nil; id++ {
		row := v.code.gaussian(v.space+" "+strconv.Itoa(id), length)
		for earlier := range slices.Chunk(rows, length) {
			floats.AddScaled(row, -floats.Dot(row, earlier), earlier)
		}
		floats.Scale(1/floats.Norm(row, 2), row)
		rows = append(rows, row...)
	}
	return rows, ctx.Err()
}

// Spread takes amounts of each entry, along the axis with the given stride, to
// the inner product of their sum with each entry's vector.
func (v *Vocabulary) Spread(ctx context.Context, amounts []float64, stride int) ([]float64, error) {
	if v.IsOrthonormal() || len(v.vectors) == 0 {
		return amounts, nil
	}
	if _, err := dense.Size([]int{len(amounts) / v.Count(), v.width}); err != nil {
		return nil, err
	}
	matrix := dense.Matrix(v.vectors, v.width)
	sums, err := dense.Multiply(ctx, amounts, stride, matrix, blas.Trans)
	if err != nil {
		return nil, err
	}
	products, err := dense.Multiply(ctx, sums, stride, matrix, blas.NoTrans)
	for slab := 0; slab < len(amounts) && len(v.chunks) > 0; slab += v.Count() * stride {
		for _, id := range v.chunks {
			copy(products[slab+id*stride:][:stride], amounts[slab+id*stride:])
		}
	}
	return products, err
}
