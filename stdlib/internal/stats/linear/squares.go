package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Squares is a fit by ordinary least squares.
type Squares struct {
	Coefficients
	// R2, AdjustedR2 and F compare the model with its intercept alone, or with 0 if it has none.
	R2, AdjustedR2, F float64
	Sigma, AIC        float64
}

// LeastSquares fits y, which has more rows than b has columns.
func LeastSquares(b Basis, y []float64) Squares {
	residuals, along := b.Project(y)
	n, p := float64(len(y)), float64(len(along))
	explained, residual := n*b.Explained(along), floats.Dot(residuals, residuals)
	variance, slopes := residual/(n-p), p
	if b.Intercept {
		slopes--
	}
	covariance := mat.NewDiagDense(len(along), slices.Repeat([]float64{variance / n}, len(along)))
	return Squares{
		Coefficients: b.Coefficients(along, covariance, func([]float64) float64 { return n - p }),
		R2:           explained / (explained + residual),
		AdjustedR2:   1 - variance/((explained+residual)/(n-p+slopes)),
		F:            explained / slopes / variance,
		Sigma:        math.Sqrt(variance),
		AIC:          n*(1+math.Log(2*math.Pi*residual/n)) + 2*(p+1),
	}
}
