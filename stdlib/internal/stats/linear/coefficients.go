package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Coefficients are a model's estimates and their uncertainty.
type Coefficients struct {
	Estimates  []float64
	Covariance *mat.Dense

	df func(contrast []float64) float64
}

// Asymptotic is the degrees of freedom of Wald's tests, which take estimates as normal.
func Asymptotic([]float64) float64 { return math.Inf(1) }

// WithDFAtMost limits every test's degrees of freedom.
func (c Coefficients) WithDFAtMost(most float64) Coefficients {
	df := c.df
	c.df = func(contrast []float64) float64 { return min(df(contrast), most) }
	return c
}

// SE is the standard error of coefficient j.
func (c Coefficients) SE(j int) float64 { return math.Sqrt(c.Covariance.At(j, j)) }

// DF is the degrees of freedom of coefficient j's t.
func (c Coefficients) DF(j int) float64 {
	contrast := make([]float64, len(c.Estimates))
	contrast[j] = 1
	return c.df(contrast)
}

// Joint tests whether the q coefficients from from up to to are all 0: F = β′V⁻¹β / q.
//
// F is the mean of q independent t², along V's eigenvectors. Its second degrees of freedom are those of the
// F distribution with the same mean: with E = Σ ν/(ν − 2) over those t, df = 2E/(E − q).
func (c Coefficients) Joint(from, to int) (f, df float64) {
	q := to - from
	covariance, correlation, t := mat.NewSymDense(q, nil), mat.NewSymDense(q, nil), mat.NewVecDense(q, nil)
	for i := range q {
		t.SetVec(i, c.Estimates[from+i]/c.SE(from+i))
		for j := range i + 1 {
			covariance.SetSym(i, j, c.Covariance.At(from+i, from+j))
			correlation.SetSym(i, j, covariance.At(i, j)/c.SE(from+i)/c.SE(from+j))
		}
	}
	var factor mat.Cholesky
	var eigen mat.EigenSym
	var solved mat.VecDense
	if floats.HasNaN(correlation.RawSymmetric().Data) || !factor.Factorize(correlation) ||
		factor.SolveVecTo(&solved, t) != nil || !eigen.Factorize(covariance, true) {
		return math.NaN(), math.NaN()
	}
	f = mat.Dot(t, &solved) / float64(q)

	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	dfs, excess := make([]float64, q), 0.0 // E − q
	for i := range q {
		contrast := make([]float64, len(c.Estimates))
		mat.Col(contrast[from:to], i, &vectors)
		dfs[i] = c.df(contrast)
		excess += 2 / (dfs[i] - 2)
	}
	if least := slices.Min(dfs); least <= 2 || least == slices.Max(dfs) {
		return f, least
	}
	return f, 2 + 2*float64(q)/excess
}
