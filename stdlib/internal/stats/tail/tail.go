// Package tail gives p values and critical values. Unlike 1 − CDF, the p values keep their digits when tiny.
// Degrees of freedom may be fractions, and infinite ones give the normal and chi-squared limits.
package tail

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// F is the chance of an F this large.
func F(f, df1, df2 float64) float64 {
	switch {
	case !(f >= 0 && df1 > 0 && df2 > 0):
		return math.NaN()
	case math.IsInf(f, 1):
		return 0
	case math.IsInf(df2, 1):
		return mathext.GammaIncRegComp(df1/2, f*df1/2)
	}
	return mathext.RegIncBeta(df2/2, df1/2, df2/(df2+df1*f))
}

// T is the chance of a t this far from 0, on either side.
func T(t, df float64) float64 { return F(t*t, 1, df) }

// Z is the chance of a standard normal value this far from 0, on either side.
func Z(z float64) float64 { return math.Erfc(math.Abs(z) / math.Sqrt2) }

// ChiSquared is the chance of a χ² this large.
func ChiSquared(x, df float64) float64 { return F(x/df, df, math.Inf(1)) }

// Critical is the half-width of a 95% interval, in standard errors.
func Critical(df float64) float64 {
	switch {
	case !(df > 0):
		return math.NaN()
	case math.IsInf(df, 1):
		return distuv.UnitNormal.Quantile(0.975)
	}
	return distuv.StudentsT{Sigma: 1, Nu: df}.Quantile(0.975)
}
