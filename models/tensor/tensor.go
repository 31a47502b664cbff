package tensor

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"cogpad/internal/report"
	"cogpad/models/internal/dense"
)

// A Tensor is an array of binding units, of any rank. Rank 0 is one number.
type Tensor struct {
	shape  []int
	values []float64
}

var errNoTensor = errors.New("a tensor is nil or empty; make one with tensor.New or tensor.Outer")

// New returns a tensor of the given shape with a copy of the values, the last
// axis varying fastest. With nil values it is all zeros.
func New(shape []int, values []float64) (*Tensor, error) {
	if len(shape) > 0 && slices.Min(shape) < 1 {
		return nil, fmt.Errorf("shape %v has a side below 1", shape)
	}
	size, err := dense.Size(shape)
	if err != nil {
		return nil, err
	}
	if values != nil && len(values) != size {
		return nil, fmt.Errorf("got %d values; a %s tensor has %d", len(values), dense.Describe(shape), size)
	}
	if err := finite(values); err != nil {
		return nil, fmt.Errorf("the list of values %w", err)
	}
	t := &Tensor{slices.Clone(shape), make([]float64, size)}
	copy(t.values, values)
	return t, nil
}

func finite(values []float64) error {
	for i, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("has %v at index %d; expected finite numbers", x, i)
		}
	}
	return nil
}

// Outer binds vectors: the result at (i, j, …) is a[i]·b[j]·….
func Outer(vectors ...[]float64) (*Tensor, error) {
	shape := make([]int, len(vectors))
	for axis, vector := range vectors {
		if shape[axis] = len(vector); len(vector) == 0 {
			return nil, fmt.Errorf("the vector for axis %d is empty", axis)
		}
		if err := finite(vector); err != nil {
			return nil, fmt.Errorf("the vector for axis %d %w", axis, err)
		}
	}
	t, err := New(shape, nil)
	if err != nil {
		return nil, err
	}
	t.values[0] = 1
	filled := 1
	for _, vector := range slices.Backward(vectors) {
		for i, x := range slices.Backward(vector) {
			floats.ScaleTo(t.values[i*filled:][:filled], x, t.values[:filled])
		}
		filled *= len(vector)
	}
	return t, nil
}

// Sum superposes tensors of one shape.
func Sum(tensors ...*Tensor) (*Tensor, error) {
	if len(tensors) == 0 {
		return nil, errors.New("got no tensors to sum; expected at least one")
	}
	if err := sameShape(tensors...); err != nil {
		return nil, err
	}
	sum := tensors[0].Scale(1)
	ctx := report.Caller()
	for _, t := range tensors[1:] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		floats.Add(sum.values, t.values)
	}
	return sum, nil
}

// Dot is the inner product of two tensors of one shape. The score of a tuple in
// a memory is the Dot of the memory with the tuple's outer product.
func Dot(a, b *Tensor) (float64, error) {
	if err := sameShape(a, b); err != nil {
		return 0, err
	}
	return floats.Dot(a.values, b.values), nil
}

func (t *Tensor) missing() bool { return t == nil || t.values == nil }

func sameShape(tensors ...*Tensor) error {
	for i, t := range tensors {
		if t.missing() {
			return errNoTensor
		}
		if !slices.Equal(t.shape, tensors[0].shape) {
			return fmt.Errorf("tensor %d is %s; expected %s, like the first", i+1, dense.Describe(t.shape),
				dense.Describe(tensors[0].shape))
		}
	}
	return nil
}

// Scale returns the tensor with every unit multiplied by factor.
func (t *Tensor) Scale(factor float64) *Tensor {
	return &Tensor{t.shape, floats.ScaleTo(make([]float64, len(t.values)), factor, t.values)}
}

// Shape returns the side of each axis. Its length is the rank.
func (t *Tensor) Shape() []int { return slices.Clone(t.shape) }

// Values returns a copy of the units, the last axis varying fastest.
func (t *Tensor) Values() []float64 { return slices.Clone(t.values) }

// At returns one unit.
func (t *Tensor) At(indices ...int) (float64, error) {
	if t.missing() {
		return 0, errNoTensor
	}
	inside := len(indices) == len(t.shape)
	for axis, i := range indices {
		inside = inside && i >= 0 && i < t.shape[axis]
	}
	if !inside {
		return 0, fmt.Errorf("there is no unit %v in a %s tensor; expected an index from 0 for each axis", indices,
			dense.Describe(t.shape))
	}
	return t.values[dense.Offset(t.shape, indices)], nil
}

// Matrix returns a copy of the units as a grid: the last axis runs along the
// rows, and the other axes down the page.
func (t *Tensor) Matrix() *mat.Dense {
	columns := 1
	if len(t.shape) > 0 {
		columns = t.shape[len(t.shape)-1]
	}
	return mat.NewDense(len(t.values)/columns, columns, t.Values())
}

// String gives the shape and the first few units.
func (t *Tensor) String() string {
	if t.missing() {
		return "no tensor"
	}
	const shown = 16
	var text strings.Builder
	text.WriteString(dense.Describe(t.shape) + " tensor:")
	for _, x := range t.values[:min(shown, len(t.values))] {
		if math.Abs(x) < 1e-14 { // rounding differs between processors
			x = 0
		}
		fmt.Fprintf(&text, " %.4g", x)
	}
	if len(t.values) > shown {
		fmt.Fprintf(&text, " … (%d units)", len(t.values))
	}
	return text.String()
}
