package tensor

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/models/internal/vocab"
	"cogpad/models/magnitude"
)

// A Code says how symbols get their vectors. Every vector is scaled to length
// 1, so that a stored fact adds its weight to its own score. The zero Code is
// Hadamard(0).
type Code vocab.Code

// Hadamard gives the i-th symbol hᵢ[j] = (−1)^popcount(i AND j)/√length. The
// vectors are orthonormal and use every unit alike. The length is a power of
// two, or 0 for the least that fits the symbols.
func Hadamard(length int) Code { return Code(vocab.Generated(vocab.Hadamard, length, 0)) }

// OneHot gives each symbol a unit of its own. A length of 0 fits the symbols.
func OneHot(length int) Code { return Code(vocab.Generated(vocab.OneHot, length, 0)) }

// Orthonormal gives random orthonormal vectors. A length of 0 fits the symbols.
// Past a length of 1,024 they can be used in a memory but not written out.
func Orthonormal(length, seed int) Code {
	return Code(vocab.Generated(vocab.Orthonormal, length, seed))
}

// Random gives any number of symbols independent Gaussian directions. They are
// only nearly orthogonal, so stored facts interfere.
func Random(length, seed int) Code { return Code(vocab.Generated(vocab.Random, length, seed)) }

// Func takes each symbol's vector from f, which a memory calls once a symbol.
func Func(f func(symbol string) []float64) Code {
	return Code(vocab.Supplied(func(symbol string) ([]float64, error) {
		if f == nil {
			return nil, errors.New("tensor.Func was given nil; expected a function from a symbol to its vector")
		}
		return f(symbol), nil
	}))
}

// Lookup takes each symbol's vector from a table, such as word vectors.
func Lookup(vectors Vectors) Code {
	return Code(vocab.Supplied(func(symbol string) ([]float64, error) {
		vector, ok := vectors[symbol]
		if !ok {
			advice := suggest.Clause(symbol, slices.Collect(maps.Keys(vectors)))
			return nil, fmt.Errorf("there is no vector for %q%s", symbol, advice)
		}
		return vector, nil
	}))
}

// Magnitudes reads each symbol as a number, such as 7 or 2.5, and gives it that number's units under a
// magnitude code: tensor.Magnitudes(magnitude.Thermometer(9)). Numbers are then similar as far as the code makes them.
func Magnitudes(code magnitude.Encoding) Code {
	return Code(vocab.Supplied(func(symbol string) ([]float64, error) {
		n, err := strconv.ParseFloat(symbol, 64)
		if err != nil {
			return nil, fmt.Errorf("the symbol %q is not a number; expected one such as 7 under tensor.Magnitudes",
				symbol)
		}
		return magnitude.Encode(code, n)
	}))
}

// Features gives each feature a unit, in alphabetical order, and each symbol
// the units of its features. Symbols are similar as far as they share features.
func Features(features map[string][]string) Code {
	var units []string
	for _, list := range features {
		units = append(units, list...)
	}
	slices.Sort(units)
	units = slices.Compact(units)
	return Code(vocab.Supplied(func(symbol string) ([]float64, error) {
		if len(features[symbol]) == 0 {
			advice := suggest.Clause(symbol, slices.Collect(maps.Keys(features)))
			return nil, fmt.Errorf("%q has no features%s", symbol, advice)
		}
		vector := make([]float64, len(units))
		for _, feature := range features[symbol] {
			if unit, found := slices.BinarySearch(units, feature); found {
				vector[unit] = 1
			}
		}
		return vector, nil
	}))
}

// Vectors writes out the code's vectors for the symbols, in the order given.
func (c Code) Vectors(symbols ...string) (Vectors, error) {
	words, err := vocab.New(vocab.Code(c), "symbol")
	if err != nil {
		return nil, err
	}
	for _, symbol := range symbols {
		if symbol == "" {
			return nil, errors.New("a symbol cannot be empty")
		}
		if _, err := words.Add(symbol); err != nil {
			return nil, err
		}
	}
	matrix, err := words.Matrix(report.Caller())
	if err != nil {
		return nil, err
	}
	vectors := Vectors{}
	for id := range words.Count() {
		vectors[words.Name(id)] = slices.Clip(matrix.Data[id*matrix.Cols:][:matrix.Cols])
	}
	return vectors, nil
}

// String names the code.
func (c Code) String() string { return vocab.Code(c).String() }
