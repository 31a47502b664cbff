package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cogpad/internal/formula"
	"cogpad/stdlib/internal/stats/classical"
	"cogpad/stdlib/internal/stats/linear"
	"cogpad/stdlib/internal/stats/mixed"
	"cogpad/stdlib/internal/stats/tail"
)

// A Model is what linear and logistic regressions both say of themselves.
type Model struct {
	// Formula is what was fitted, with any random effects that were added for the participants.
	Formula string
	// Factors test each category or interaction of several Terms as a whole, unless it is part of a larger one.
	Factors []JointTest
	// Random are the SDs and correlations of the random effects, if there are any.
	Random []Variation
	// AIC is Akaike's criterion. A linear mixed model's compares only models with the same Terms.
	AIC float64
	// Singular says that some random effects have an SD of 0 or are perfectly correlated.
	Singular bool
	// Converged says that the estimates are at a maximum of the likelihood.
	Converged bool
	Sample

	jointDF float64 // of the test of all predictors, not rounded
}

// A Term is one coefficient of a regression.
type Term struct {
	// Name is "Intercept", a column's name, or "column=level" for a category.
	Name string
	// Estimate is the coefficient, and SE its standard error.
	Estimate, SE float64
	// Low and High are its 95% interval.
	Low, High float64
	// T tests it against 0, and P is two-sided.
	T, P float64
	// DF is T's degrees of freedom. Where it is infinite, T is Wald's z.
	DF float64

	kind modelKind
}

type modelKind int

const (
	leastSquares modelKind = iota
	linearMixed
	logOdds
)

// A JointTest asks whether several Terms are all 0.
type JointTest struct {
	Name string
	// F has DF and ErrorDF degrees of freedom. Where ErrorDF is infinite, F times DF is Wald's χ².
	F, DF, ErrorDF, P float64
}

// A Variation is the SD of a random effect, or the correlation of two.
type Variation struct {
	// Group is such as "participant", or "Residual".
	Group string
	// Name is the effect, and With is the other one in a correlation.
	Name, With string
	// One of SD and Correlation is NaN.
	SD, Correlation float64
}

// Columns names the figures that suit the term's model.
func (t Term) Columns(yield func(name string, value any) bool) {
	names, values := []string{"Estimate", "SE", "Low", "High"}, []float64{t.Estimate, t.SE, t.Low, t.High}
	switch {
	case math.IsInf(t.DF, 1):
		names, values = append(names, "Z", "P"), append(values, t.T, t.P)
	case t.kind != leastSquares:
		names, values = append(names, "T", "DF", "P"), append(values, t.T, t.DF, t.P)
	default:
		names, values = append(names, "T", "P"), append(values, t.T, t.P)
	}
	if t.kind == logOdds {
		names, values = append(names, "OddsRatio"), append(values, math.Exp(t.Estimate))
	}
	for i, more := 0, yield("Name", t.Name); more && i < len(names); i++ {
		more = yield(names[i], values[i])
	}
}

// Report is a line for a paper.
func (t Term) Report() string {
	decimals := apaDecimals(t.SE)
	return fmt.Sprintf("b = %s, 95%% CI [%s, %s], %s", apaFixed(t.Estimate, decimals), apaFixed(t.Low, decimals),
		apaFixed(t.High, decimals), apaT(t.T, t.DF, t.P))
}

// Report is a line for a paper.
func (j JointTest) Report() string { return apaF(j.F, j.DF, j.ErrorDF, j.P) }

func findCoefficient(terms []Term, name string) (Term, error) {
	return findTerm("term", name, "regression", terms, func(t Term) string { return t.Name })
}

func (d *design) terms(c linear.Coefficients, kind modelKind) []Term {
	terms := make([]Term, len(d.fixed.Names))
	for j, name := range d.fixed.Names {
		t := classical.Student(c.Estimates[j], c.SE(j), c.DF(j))
		terms[j] = Term{name, t.Estimate, t.SE, t.Low, t.High, t.T, t.P, t.DF, kind}
	}
	return terms
}

// factors leaves out a term that is part of an interaction, since its test would depend on the coding.
func (d *design) factors(c linear.Coefficients) (tests []JointTest) {
	list := d.formula.Fixed.List
	for i, term := range list {
		from, to := slices.Index(d.fixed.Terms, i), slices.Index(d.fixed.Terms, i+1)
		if to < 0 {
			to = len(d.fixed.Terms)
		}
		if to-from > 1 && !slices.ContainsFunc(list[i+1:],
			func(larger formula.Term) bool { return larger.Includes(term) }) {
			f, df := c.Joint(from, to)
			tests = append(tests, JointTest{term.Name(), f, float64(to - from), df, tail.F(f, float64(to-from), df)})
		}
	}
	return tests
}

// describe records a mixed model's random effects, and names its troubles.
func (m *Model) describe(d *design, fit mixed.Fit) {
	m.AIC, m.Converged = fit.Deviance+2*float64(fit.Parameters), fit.Converged
	for i, e := range d.random {
		covariance := fit.Covariances[i]
		sd := func(j int) float64 { return math.Sqrt(covariance.At(j, j)) }
		for j, name := range e.Names {
			m.Random = append(m.Random, Variation{e.Group, name, "", sd(j), math.NaN()})
		}
		for j, name := range e.Names {
			for k := j + 1; k < len(e.Names) && !e.Independent; k++ {
				r := max(-1, min(1, covariance.At(j, k)/sd(j)/sd(k)))
				m.Random = append(m.Random, Variation{e.Group, name, e.Names[k], math.NaN(), r})
			}
		}
		if fit.Singular[i] {
			m.Singular = true
			say := m.warn
			if d.added != nil && i >= d.added.from {
				say = m.note // simpler effects have been tried, so there is nothing to put right
			}
			say("The fit is singular: in %v, an SD is 0 or the effects are perfectly correlated.", d.formula.Random[i])
		}
	}
	if !fit.Converged {
		m.warn("The fit did not converge, so do not report it; try fewer random effects.")
	} else if fit.Flat && !m.Singular {
		m.warn("The data cannot tell the random effects apart: other SDs and correlations fit as well.")
	}
}

func (m Model) summary(method string, terms []Term, rows, missing int) (tables []any, lines []string) {
	if tables = []any{terms}; len(m.Random) > 0 {
		tables = append(tables, m.spreads())
	}
	for _, term := range terms {
		if term.Name != formula.Intercept || len(terms) == 1 {
			lines = append(lines, term.Name+": "+term.Report())
		}
	}
	for _, test := range m.Factors {
		lines = append(lines, test.Name+": "+test.Report())
	}
	return tables, m.lines(method+": "+m.Formula, rows, missing, lines...)
}

// A spread is a row of the table of random effects.
type spread struct {
	Variation
	correlations []string // with the effects above it
}

func (s spread) Columns(yield func(name string, value any) bool) {
	_ = yield("Group", s.Group) && (s.Name == "" || yield("Effect", s.Name)) && yield("SD", s.SD) &&
		(s.correlations == nil || yield("Correlations", strings.Join(s.correlations, ", ")))
}

func (m Model) spreads() (rows []spread) {
	for _, v := range m.Random {
		if v.With == "" {
			rows = append(rows, spread{Variation: v})
			continue
		}
		i := len(rows) - 1
		for rows[i].Name != v.With {
			i--
		}
		rows[i].correlations = append(rows[i].correlations, apaShare(v.Correlation, 2))
	}
	return rows
}
