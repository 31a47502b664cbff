package tensor

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/blas"

	"cogpad/internal/report"
	"cogpad/models/internal/dense"
)

// Contract probes the tensor. It takes a vector for each axis to sum over, and
// nil for each axis to keep: t.Contract(a, nil, c) is Σᵢₖ t[i,j,k]·a[i]·c[k].
// A misspelt key of a Vectors is nil too, so check the rank of the result.
func (t *Tensor) Contract(probes ...[]float64) (*Tensor, error) {
	if t.missing() {
		return nil, errNoTensor
	}
	if len(probes) != len(t.shape) {
		return nil, fmt.Errorf("got %d probes for a %s tensor; expected %d, with nil for each axis to keep",
			len(probes), dense.Describe(t.shape), len(t.shape))
	}
	result := &Tensor{values: t.values}
	for axis, probe := range probes {
		if probe == nil {
			result.shape = append(result.shape, t.shape[axis])
			continue
		}
		if len(probe) != t.shape[axis] {
			return nil, fmt.Errorf("the probe for axis %d has length %d; expected %d", axis, len(probe), t.shape[axis])
		}
		err := finite(probe)
		if err != nil {
			return nil, fmt.Errorf("the probe for axis %d %w", axis, err)
		}
		row := dense.Matrix(probe, len(probe))
		result.values, err = dense.Multiply(report.Caller(), result.values, dense.Stride(t.shape, axis), row,
			blas.NoTrans)
		if err != nil {
			return nil, err
		}
	}
	return result, nil
}

// Permute reorders the axes: axis i of the result is axis order[i] of t.
// Swapping a relation's two argument axes gives its converse.
func (t *Tensor) Permute(order ...int) (*Tensor, error) {
	rest, err := t.otherAxes(order)
	if err != nil {
		return nil, err
	}
	if len(rest) > 0 {
		return nil, fmt.Errorf("the order %v leaves out axes %v; expected each axis once", order, rest)
	}
	ctx := report.Caller()
	if permuted := t.permute(ctx, order); ctx.Err() == nil {
		return permuted, nil
	}
	return nil, ctx.Err()
}

// permute leaves its result unfinished if ctx is cancelled.
func (t *Tensor) permute(ctx context.Context, order []int) *Tensor {
	if slices.IsSorted(order) {
		return t
	}
	result := &Tensor{t.sides(order), make([]float64, len(t.values))}
	strides := make([]int, len(order))
	for i, axis := range order {
		strides[i] = dense.Stride(t.shape, axis)
	}
	last := len(order) - 1
	indices := make([]int, last)
	for row := range slices.Chunk(result.values, result.shape[last]) {
		if ctx.Err() != nil {
			break
		}
		from := 0
		for i, index := range indices {
			from += index * strides[i]
		}
		for i := range row {
			row[i] = t.values[from+i*strides[last]]
		}
		dense.Next(result.shape[:last], indices)
	}
	return result
}

func (t *Tensor) sides(axes []int) []int {
	sides := make([]int, len(axes))
	for i, axis := range axes {
		sides[i] = t.shape[axis]
	}
	return sides
}

// otherAxes checks a list of axes and returns those that it leaves out.
func (t *Tensor) otherAxes(axes []int) ([]int, error) {
	if t.missing() {
		return nil, errNoTensor
	}
	var others []int
	for axis := range t.shape {
		if !slices.Contains(axes, axis) {
			others = append(others, axis)
		}
	}
	if len(others)+len(axes) != len(t.shape) {
		return nil, fmt.Errorf("got axes %v for a %s tensor; expected different axes from 0 to %d", axes,
			dense.Describe(t.shape), len(t.shape)-1)
	}
	return others, nil
}

// Product contracts two tensors, summing over axesA of a paired with axesB of
// b. The result has a's other axes and then b's. With no axes it is the outer
// product, and Product(ctx, a, b, []int{1}, []int{0}) multiplies matrices.
func Product(ctx context.Context, a, b *Tensor, axesA, axesB []int) (*Tensor, error) {
	restA, err := a.otherAxes(axesA)
	if err != nil {
		return nil, err
	}
	restB, err := b.otherAxes(axesB)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(a.sides(axesA), b.sides(axesB)) {
		return nil, fmt.Errorf("the paired axes have sides %v and %v; expected the same", a.sides(axesA),
			b.sides(axesB))
	}
	shape := append(a.sides(restA), b.sides(restB)...)
	if _, err := dense.Size(shape); err != nil {
		return nil, err
	}
	left, right := a.permute(ctx, slices.Concat(restA, axesA)), b.permute(ctx, slices.Concat(axesB, restB))
	values, err := dense.Multiply(ctx, left.values, 1, dense.Matrix(right.values, int(dense.Cells(b.sides(restB)))),
		blas.Trans)
	if err != nil {
		return nil, err
	}
	return &Tensor{shape, values}, nil
}

// WalshHadamard returns the tensor's inner product with every outer product of
// Hadamard vectors, in N log N steps: the result at (i, j, …) is the score of
// hᵢ⊗hⱼ⊗…. It is its own inverse. Every side must be a power of two.
func (t *Tensor) WalshHadamard(ctx context.Context) (*Tensor, error) {
	if t.missing() {
		return nil, errNoTensor
	}
	if bits.OnesCount(uint(len(t.values))) != 1 {
		return nil, fmt.Errorf("the tensor is %s; expected every side to be a power of two", dense.Describe(t.shape))
	}
	result := t.Scale(1 / math.Sqrt(float64(len(t.values))))
	if err := dense.Walsh(ctx, result.values, len(t.values), 1); err != nil {
		return nil, err
	}
	return result, nil
}
