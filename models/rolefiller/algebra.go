package rolefiller

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"cogpad/models/internal/stream"
)

// An algebra binds and adds vectors, which it keeps in some form V.
type algebra[V any] interface {
	// adopt puts a random unitary vector into that form.
	adopt(s spectrum) V
	// bind joins two or more vectors, from left to right, into one of length 1.
	bind(parts ...V) (V, error)
	// add returns sum + weight·v, and may overwrite sum. The zero V is a sum of nothing.
	add(sum V, weight float64, v V) V
	dot(a, b V) float64
	size(v V) int
	units(v V) []float64
	fromUnits(units []float64) V
}

// A spectrum is the lower half of a real vector's Fourier transform, in which circular convolution,
// (a ⊛ b)[k] = Σⱼ a[j]·b[(k − j) mod n], is multiplication term by term.
type spectrum []complex128

// unitary draws a real vector whose frequencies all have magnitude 1.
func unitary(length, seed int, name string, numbers ...int) spectrum {
	rng := stream.New(seed, name, numbers...)
	s := make(spectrum, length/2+1)
	for k := range s {
		if k == 0 || 2*k == length {
			s[k] = complex(float64(1-2*rng.IntN(2)), 0)
		} else {
			sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
			s[k] = complex(cos, sin)
		}
	}
	return s
}

// convolution binds vectors of the given length by circular convolution.
type convolution struct{ length int }

func (convolution) adopt(s spectrum) spectrum { return s }

func (convolution) bind(parts ...spectrum) (spectrum, error) {
	whole := slices.Clone(parts[0])
	for _, part := range parts[1:] {
		cmplxs.Mul(whole, part)
	}
	return whole, nil
}

func (convolution) add(sum spectrum, weight float64, v spectrum) spectrum {
	if sum == nil {
		sum = make(spectrum, len(v))
	}
	cmplxs.AddScaled(sum, complex(weight, 0), v)
	return sum
}

// dot follows Parseval's theorem.
func (c convolution) dot(a, b spectrum) float64 {
	sum := 2*real(cmplxs.Dot(a, b)) - real(a[0])*real(b[0])
	if c.length%2 == 0 {
		sum -= real(a[c.length/2]) * real(b[c.length/2])
	}
	return sum / float64(c.length)
}

func (c convolution) size(spectrum) int { return c.length }

func (c convolution) units(s spectrum) []float64 {
	units := fourier.NewFFT(c.length).Sequence(nil, s)
	floats.Scale(1/float64(c.length), units)
	return units
}

func (c convolution) fromUnits(units []float64) spectrum {
	return fourier.NewFFT(c.length).Coefficients(nil, units)
}

// ownBinding binds by a researcher's function. Its results may differ in length, as outer
// products of different rank do, and the shorter of two then has zeros for the units that it lacks.
type ownBinding struct {
	length   int
	operator func(a, b []float64) []float64
}

func (o ownBinding) adopt(s spectrum) []float64 { return convolution{o.length}.units(s) }

func (o ownBinding) bind(parts ...[]float64) ([]float64, error) {
	whole := slices.Clone(parts[0])
	for _, part := range parts[1:] {
		// The operator may change its arguments, or reuse its result.
		if whole = slices.Clone(o.operator(whole, slices.Clone(part))); len(whole) == 0 {
			return nil, errors.New("Options.Bind returned no units; expected the vector that binds its two arguments")
		}
	}
	size := floats.Norm(whole, 2)
	if math.IsNaN(size) || math.IsInf(size, 0) || size == 0 {
		return nil, fmt.Errorf("Options.Bind returned a vector of length %v; expected finite numbers, not all 0", size)
	}
	floats.Scale(1/size, whole)
	return whole, nil
}

func (ownBinding) add(sum []float64, weight float64, v []float64) []float64 {
	sum = append(sum, make([]float64, max(0, len(v)-len(sum)))...)
	floats.AddScaled(sum[:len(v)], weight, v)
	return sum
}

func (ownBinding) dot(a, b []float64) float64 {
	n := min(len(a), len(b))
	return floats.Dot(a[:n], b[:n])
}

func (ownBinding) size(v []float64) int                { return len(v) }
func (ownBinding) units(v []float64) []float64         { return v }
func (ownBinding) fromUnits(units []float64) []float64 { return units }
