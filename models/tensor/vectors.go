package tensor

import "fmt"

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
