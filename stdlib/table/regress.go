package table

import (
	"cmp"
	"fmt"
	"math"

	"cogpad/stdlib/internal/stats/linear"
	"cogpad/stdlib/internal/stats/mixed"
	"cogpad/stdlib/internal/stats/tail"
)

// A Regression is a least-squares fit, as R's lm gives it, or a linear mixed model, as lmerTest gives it.
type Regression struct {
	// Terms are the intercept and then the predictors.
	Terms []Term
	// R2 is the share of variance that the Terms explain. AdjustedR2 allows for their number, and is NaN for a
	// mixed model.
	R2, AdjustedR2 float64
	// Sigma is the residuals' standard deviation.
	Sigma float64
	// F tests all the predictors together.
	F float64
	// ModelDF and DF are its degrees of freedom. A mixed model's DF is rounded.
	ModelDF, DF int
	// P is the chance of so large an F.
	P float64
	// N counts the rows used, and Missing those left out for a missing value.
	N, Missing int
	// REML is a mixed model's restricted deviance, and otherwise NaN.
	REML  float64 `recorded:"-"`
	Model `recorded:"-"`
}

// Regress fits a linear model to the rows that have every value: t.Regress("rt", "distance", "size").
//
// The outcome and each predictor may be any part of an R formula, such as "log(rt)", "distance * congruency" or
// "(1 + distance | participant)". A column of text is a category, whose levels are compared with the first in the
// order of Levels. Random effects are fitted by restricted maximum likelihood, with Satterthwaite's degrees of
// freedom.
//
// One person's trials are not independent. So if a column plainly names the participants, and the predictors do
// not mention it, each person gets a random intercept, and a random slope for whatever varies within people.
// If that fit is singular, a simpler one that fits as well takes its place, and Notes says so.
// To take the rows as independent, Drop that column.
func (t *Table) Regress(outcome string, predictors ...string) (Regression, error) {
	d, err := t.newDesign(`Regress("rt", "distance", "size")`, outcome, predictors, (*design).measured)
	if err != nil {
		return Regression{}, err
	}
	r := Regression{N: d.data.Len(), Missing: t.Len() - d.data.Len(), Model: d.model, REML: math.NaN()}
	slopes := len(d.fixed.Names)
	if d.basis.Intercept {
		slopes--
	}
	var coefficients linear.Coefficients
	df, kind := float64(len(d.y)-len(d.fixed.Names)), leastSquares
	if len(d.random) == 0 {
		fit := linear.LeastSquares(d.basis, d.y)
		coefficients, r.R2, r.AdjustedR2, r.Sigma, r.F = fit.Coefficients, fit.R2, fit.AdjustedR2, fit.Sigma, fit.F
		r.AIC = fit.AIC
	} else {
		fit, err := d.fitMixed(mixed.Linear)
		if err != nil {
			return Regression{}, err
		}
		if r.Model = d.model; d.added != nil && d.added.atZero {
			// With an SD at 0, Satterthwaite's method counts trials, though only people can show that the SD is small.
			fit.Coefficients = fit.WithDFAtMost(d.added.people - 1)
			r.note("No test was given more degrees of freedom than the people less one.")
		}
		coefficients, r.R2, r.AdjustedR2, r.Sigma, r.F = fit.Coefficients, fit.R2, math.NaN(), fit.Sigma, math.NaN()
		r.REML, kind = fit.Deviance, linearMixed
		r.describe(d, fit)
		r.Random = append(r.Random, Variation{"Residual", "", "", fit.Sigma, math.NaN()})
		if slopes > 0 {
			r.F, df = fit.Joint(len(d.fixed.Names)-slopes, len(d.fixed.Names))
		}
	}
	if r.ModelDF, r.P = slopes, tail.F(r.F, float64(slopes), df); df > 0 {
		r.DF, r.jointDF = int(math.Round(df)), df
	}
	r.Terms, r.Factors = d.terms(coefficients, kind), d.factors(coefficients)
	return r, nil
}

// measured reads an outcome that is any number.
func (d *design) measured() (err error) {
	d.y, err = d.data.numbers(d.formula.Response)
	return err
}

// Term finds a term by name.
func (r Regression) Term(name string) (Term, error) { return findCoefficient(r.Terms, name) }

// Report is a line for a paper, about all the predictors together. Each Term has its own.
func (r Regression) Report() string {
	if r.ModelDF == 0 {
		return r.Terms[0].Report()
	}
	share := "R²"
	if len(r.Random) > 0 {
		share = "marginal R²"
	}
	test := apaF(r.F, float64(r.ModelDF), cmp.Or(r.jointDF, float64(r.DF)), r.P)
	return fmt.Sprintf("%s, %s = %s", test, share, apaShare(r.R2, 2))
}

// Summary is how the result is shown.
func (r Regression) Summary() (tables []any, lines []string) {
	method := "Least squares"
	if len(r.Random) > 0 {
		method = "Linear mixed model (REML, Satterthwaite's degrees of freedom)"
	}
	tables, lines = r.summary(method, r.Terms, r.N, r.Missing)
	if r.ModelDF > 0 {
		lines = append(lines, "All predictors: "+r.Report())
	}
	return tables, lines
}
