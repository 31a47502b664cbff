package table

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cogpad/internal/report"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/stats/linear"
	"cogpad/stdlib/internal/stats/mixed"
)

// A LogisticRegression is a model of the log odds of an outcome, as R's glm or lme4's glmer gives it.
type LogisticRegression struct {
	// Terms are the intercept and then the predictors, in log odds, with Wald's tests.
	Terms []Term
	// Deviance is −2 times the log likelihood. NullDeviance is that of one chance for every row.
	Deviance, NullDeviance float64
	// N counts the rows used, and Missing those left out for a missing value.
	N, Missing int
	Model
}

// Logistic fits the log odds that an outcome is 1 or true: t.Logistic("correct", "distance").
// For an outcome of two words, they are the odds of the second in the order of Levels.
//
// Predictors and participants are treated as in Regress. Random effects are fitted by Laplace's approximation.
// It is an error if predictors separate the outcomes, since their estimates are then infinite.
func (t *Table) Logistic(outcome string, predictors ...string) (LogisticRegression, error) {
	d, err := t.newDesign(`Logistic("correct", "distance")`, outcome, predictors, (*design).binary)
	if err != nil {
		return LogisticRegression{}, err
	}
	r := LogisticRegression{N: d.data.Len(), Missing: t.Len() - d.data.Len(), Model: d.model}
	events, n := floats.Sum(d.y), float64(len(d.y))
	r.NullDeviance = -2 * (events*math.Log(events/n) + (n-events)*math.Log(1-events/n))
	var coefficients linear.Coefficients
	if len(d.random) == 0 {
		fit, err := linear.Logistic(report.Caller(), d.basis, d.y)
		if err != nil {
			return LogisticRegression{}, err
		}
		coefficients, r.Deviance, r.AIC = fit.Coefficients, fit.Deviance, fit.Deviance+2*float64(len(fit.Estimates))
	} else {
		fit, err := d.fitMixed(mixed.Logistic)
		if err != nil {
			return LogisticRegression{}, err
		}
		r.Model = d.model
		coefficients, r.Deviance = fit.Coefficients, fit.Deviance
		if r.describe(d, fit); d.added != nil {
			// Wald's z takes the people as countless, and with two dozen rejects 7% of true nulls.
			coefficients = coefficients.WithDFAtMost(d.added.df)
			r.note("Wald's tests are referred to t, with degrees of freedom that count people.")
		}
	}
	r.Terms, r.Factors = d.terms(coefficients, logOdds), d.factors(coefficients)
	return r, nil
}

// binary reads an outcome that is 1 or 0.
func (d *design) binary() error {
	response := d.formula.Response
	c, err := response.Values(d.data)
	if err != nil {
		return d.data.placed(err)
	}
	if c.IsFactor() {
		if len(c.Levels) != 2 {
			return fmt.Errorf("the outcome %q has %s (%s); expected two", response.Name(),
				column.Counted(len(c.Levels), "level"), listed(c.Levels))
		}
		d.model.note("The odds are those of %s against %s.", column.Quote(c.Levels[1]), column.Quote(c.Levels[0]))
		c.Numbers = Map(c.Codes, func(code int32) float64 { return float64(code) })
	}
	if row := slices.IndexFunc(c.Numbers, func(y float64) bool { return y != 0 && y != 1 }); row >= 0 {
		return fmt.Errorf("%s: the outcome %q is %v; expected a row for each trial, with 1 or 0, or true or false",
			d.data.columns[0].Place(row), response.Name(), c.Numbers[row])
	}
	d.y = c.Numbers
	return nil
}

// Term finds a term by name.
func (r LogisticRegression) Term(name string) (Term, error) { return findCoefficient(r.Terms, name) }

// Summary is how the result is shown.
func (r LogisticRegression) Summary() (tables []any, lines []string) {
	method := "Logistic regression"
	if len(r.Random) > 0 {
		method = "Logistic mixed model (Laplace's approximation)"
	}
	return r.summary(method, r.Terms, r.N, r.Missing)
}
