// Package vocab gives symbols their vectors.
package vocab

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"cogpad/models/internal/stream"
)

// A Kind is a family of vectors.
type Kind int

// The kinds. Unset behaves as Hadamard.
const (
	Unset Kind = iota
	Hadamard
	OneHot
	Orthonormal
	Random
	Own
)

var kindNames = [...]string{"Hadamard", "Hadamard", "one-hot", "random orthonormal", "random", "own"}

const (
	maxLength            = 1 << 20
	maxOrthonormalLength = 1024 // making the vectors takes cubic time
)

// A Code is a recipe for vectors.
type Code struct {
	kind   Kind
	length int // 0 fits the symbols
	seed   int
	own    func(symbol string) ([]float64, error)
}

// Generated returns a code whose vectors are made here.
func Generated(kind Kind, length, seed int) Code { return Code{kind: kind, length: length, seed: seed} }

// Supplied returns a code whose vectors come from own.
func Supplied(own func(symbol string) ([]float64, error)) Code { return Code{kind: Own, own: own} }

// Kind returns the code's family.
func (c Code) Kind() Kind { return c.kind }

// Fits reports whether the length is left to grow with the symbols.
func (c Code) Fits() bool { return c.length == 0 && c.kind < Random }

// String names the code and its length, if that is fixed.
func (c Code) String() string {
	if c.length == 0 {
		return kindNames[c.kind] + " vectors"
	}
	return fmt.Sprintf("%s vectors of length %d", kindNames[c.kind], c.length)
}

func (c Code) validate() error {
	switch {
	case c.length < 0 || c.length > maxLength:
		return fmt.Errorf("%v: expected a length from 1 to %d", c, maxLength)
	case c.kind == Random && c.length == 0:
		return errors.New("random vectors of length 0: expected a length of 1 or more")
	case c.kind == Hadamard && bits.OnesCount(uint(c.length)) > 1:
		return fmt.Errorf("%v: expected a power of two, such as %d", c, powerOfTwo(c.length))
	}
	return nil
}

func powerOfTwo(atLeast int) int { return 1 << bits.Len(uint(max(atLeast, 1)-1)) }

func (c Code) gaussian(name string, length int) []float64 {
	rng := stream.New(c.seed, name)
	vector := make([]float64, length)
	for i := range vector {
		vector[i] = rng.NormFloat64()
	}
	return vector
}

// Unit returns a copy of a symbol's vector scaled to length 1.
func Unit(symbol string, vector []float64) ([]float64, error) {
	for i, x := range vector {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, fmt.Errorf("the vector of %q has %v at index %d; expected finite numbers", symbol, x, i)
		}
	}
	norm := floats.Norm(vector, 2)
	if math.IsInf(1/norm, 0) || math.IsInf(norm, 0) {
		return nil, fmt.Errorf("the vector of %q is empty, all zeros or out of range; expected a direction", symbol)
	}
	return floats.ScaleTo(make([]float64, len(vector)), 1/norm, vector), nil
}
