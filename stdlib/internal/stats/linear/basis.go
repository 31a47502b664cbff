// Package linear fits least-squares and logistic regressions, and tests the coefficients of any linear model.
package linear

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// collinear is the share of a predictor's length that others must leave unexplained.
const collinear = 1e-7

// A Basis is a design matrix X made orthogonal, Q = XT. Models are fitted to Q, so that no unit, origin or
// correlation of the predictors costs digits or slows a search.
type Basis struct {
	Names []string
	// Columns are those of Q. Each has a mean square of 1.
	Columns [][]float64
	// Back is T, which is upper triangular. It turns coefficients of Q into coefficients of X.
	Back *mat.Dense
	// Intercept says that the first column of X is constant.
	Intercept bool
}

// NewBasis orthogonalises at least one column, by Gram and Schmidt's method. It refuses a rank-deficient design.
func NewBasis(names []string, columns [][]float64) (Basis, error) {
	p := len(columns)
	b := Basis{Names: names, Back: mat.NewDense(p, p, nil), Intercept: isConstant(columns[0])}
	for j, x := range columns {
		if isConstant(x) && (j > 0 && b.Intercept || x[0] == 0) {
			return b, fmt.Errorf("%q is %v in every row, so it explains nothing and the design is rank deficient",
				names[j], x[0])
		}
		q, along, length := b.split(x)
		left := rootMeanSquare(q)
		if left <= collinear*length {
			return b, fmt.Errorf("%q follows exactly from the predictors before it, so their effects cannot be told "+
				"apart (the design is rank deficient); leave one out", names[j])
		}
		floats.Scale(1/left, q)
		b.Columns = append(b.Columns, q)
		for i := range j {
			b.Back.Set(i, j, -floats.Dot(b.Back.RawRowView(i)[:j], along)/left)
		}
		b.Back.Set(j, j, 1/left)
	}
	return b, nil
}

func isConstant(x []float64) bool { return slices.Min(x) == slices.Max(x) }

func rootMeanSquare(x []float64) float64 { return floats.Norm(x, 2) / math.Sqrt(float64(len(x))) }

// split gives x = Q·along + rest, and the root mean square of x about any intercept.
func (b Basis) split(x []float64) (rest, along []float64, length float64) {
	rest, along = slices.Clone(x), make([]float64, len(b.Columns))
	length = rootMeanSquare(x)
	for pass := range 2 { // the second removes what rounding left
		for i, q := range b.Columns {
			share := floats.Dot(q, rest) / float64(len(x))
			floats.AddScaled(rest, -share, q)
			if along[i] += share; pass == 0 && i == 0 && b.Intercept {
				length = rootMeanSquare(rest)
			}
		}
	}
	return rest, along, length
}

// Project gives the residuals of y, and its least-squares coefficients on Q.
func (b Basis) Project(y []float64) (residuals, along []float64) {
	residuals, along, _ = b.split(y)
	return residuals, along
}

// Explained is the mean square of Q·along, about the mean if there is an intercept.
func (b Basis) Explained(along []float64) float64 {
	if b.Intercept {
		along = along[1:]
	}
	return floats.Dot(along, along)
}

// Predict sets into to Q·along.
func (b Basis) Predict(into, along []float64) {
	clear(into)
	for j, q := range b.Columns {
		floats.AddScaled(into, along[j], q)
	}
}

// Coefficients turns what was found for Q into what holds for X. df takes a contrast of Q's coefficients.
func (b Basis) Coefficients(along []float64, covariance mat.Matrix, df func(contrast []float64) float64) Coefficients {
	c := Coefficients{Estimates: times(b.Back, along), Covariance: &mat.Dense{}}
	c.Covariance.Product(b.Back, covariance, b.Back.T())
	c.df = func(contrast []float64) float64 { return df(times(b.Back.T(), contrast)) }
	return c
}

func times(m mat.Matrix, x []float64) []float64 {
	var product mat.VecDense
	product.MulVec(m, mat.NewVecDense(len(x), x))
	return product.RawVector().Data
}
