package tensor

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
)

// Vectors gives each symbol a vector of the researcher's own, such as word
// vectors from a file. All must have the same length.
type Vectors map[string][]float64

// String gives the number of vectors and their length.
func (v Vectors) String() string {
	length := 0
	for _, vector := range v {
		length = max(length, len(vector))
	}
	return fmt.Sprintf("%d vectors of length %d", len(v), length)
}

// Cosine is the similarity of two symbols' vectors, from −1 to 1.
func (v Vectors) Cosine(a, b string) (float64, error) {
	unit, err := Lookup(v).Vectors(a, b)
	if err != nil {
		return 0, err
	}
	return floats.Dot(unit[a], unit[b]), nil
}
