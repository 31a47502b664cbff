package magnitude

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"cogpad/internal/report"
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
			return nil, fmt.Errorf("the code of %v has no active unit, so its cosine with others is undefined",
				numbers[i])
		}
		floats.ScaleTo(directions.RawRowView(i), 1/length, row)
	}
	// Taking some rows at a time lets Ctrl-C in between.
	const block = 64
	cosines := mat.NewDense(len(rows), len(rows), nil)
	for from := 0; from < len(rows); from += block {
		if err := report.Caller().Err(); err != nil {
			return nil, err
		}
		to := min(from+block, len(rows))
		some := cosines.Slice(from, to, 0, len(rows)).(*mat.Dense)
		some.Mul(directions.Slice(from, to, 0, len(rows[0])), directions.T())
	}
	return cosines, nil
}

// A Likeness is a row of SimilarityTable.
type Likeness struct {
	First  float64 // a number
	Second float64 // another, or the same
	Cosine float64 // between their codes
}

// SimilarityTable is Similarity with a row for every two numbers, so that a
// chart or a file is labelled by the numbers and not by their places.
//
//	chart.Heat(Must(magnitude.SimilarityTable(code, numbers)), "First", "Second", "Cosine")
func SimilarityTable(code Encoding, numbers []float64) ([]Likeness, error) {
	cosines, err := Similarity(code, numbers)
	if err != nil {
		return nil, err
	}
	rows := make([]Likeness, 0, len(numbers)*len(numbers))
	for i, first := range numbers {
		for j, second := range numbers {
			rows = append(rows, Likeness{first, second, cosines.At(i, j)})
		}
	}
	return rows, nil
}
