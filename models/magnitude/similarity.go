package magnitude

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Similarity returns the cosine between the codes of every two numbers. Row i
// and column j are those of numbers[i] and numbers[j].
//
//	magnitude.Similarity(magnitude.Bar(9), magnitude.Line{From: 1, To: 9}.Numbers())
func Similarity(code Encoding, numbers []float64) (*mat.Dense, error) {
	const maxNumbers = 1000
	if len(numbers) == 0 || len(numbers) > maxNumbers {
		return nil, fmt.Errorf("a similarity matrix takes 1 to %d numbers; got %d", maxNumbers, len(numbers))
	}
	rows, err := Patterns(code, numbers)
	if err != nil {
		return nil, err
	}
	directions := mat.NewDense(len(rows), len(rows[0]), nil)
	for i, row := range rows {
		length := floats.Norm(row, 2)
		if length == 0 {
			return nil, fmt.Errorf("the code of %v has no active unit, so its cosine with others is undefined", numbers[i])
		}
		floats.ScaleTo(directions.RawRowView(i), 1/length, row)
	}
	var cosines mat.Dense
	cosines.Mul(directions, directions.T())
	return &cosines, nil
}
