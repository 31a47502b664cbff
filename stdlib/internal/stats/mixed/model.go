// Package mixed fits linear and logistic mixed models.
//
// The predictor is η = Xβ + ZΛu. The u are independent and normal, and Λ, which is lower triangular and the same
// for every level of a group, gives the random effects their SDs and correlations. Its free entries are θ.
// Both models rest on the sparse matrix A = Λ′Z′WZΛ + I, and have exact gradients from those entries of A⁻¹
// that lie where A has its own.
package mixed

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"cogpad/stdlib/internal/stats/linear"
)

const (
	mostParameters = 300
	// boundary is the SD, relative to the residual's or in log odds, below which a random effect is absent.
	boundary = 1e-4
)

// Effects are the random effects of one term, such as (1 + distance | participant).
type Effects struct {
	// Group names the grouping. Terms of one Group have the same Codes, which run from 0 to Levels − 1.
	Group  string
	Levels int
	Codes  []int32
	// Names and Columns are a design matrix.
	Names       []string
	Columns     [][]float64
	Independent bool
}

// A Fit is a fitted mixed model.
type Fit struct {
	linear.Coefficients
	// Covariances has a matrix for each of the Effects.
	Covariances []*mat.Dense
	// Singular says, for each, that some combination of its effects does not vary: an SD is 0 or a correlation ±1.
	Singular []bool
	// Deviance is −2 times the log likelihood, which for a linear model is the restricted one.
	Deviance float64
	// Parameters counts β, θ and any residual SD.
	Parameters int
	// Sigma is a linear model's residual SD, and R2 the share of its variance that the fixed effects explain.
	Sigma, R2 float64
	// Converged says that the search ended at a maximum, and Flat that other θ fit as well.
	Converged, Flat bool
}

// A group is a set of levels, each of which has the effects from from up to to in a row.
type group struct {
	name     string
	levels   int
	codes    []int32
	from, to int
}

// A term is where one of the Effects lies in a row, and how its columns were made orthogonal.
type term struct {
	from int
	back *mat.Dense
}

// An entry is a place in Λ.
type entry struct{ row, column int }

// A model is the random effects, side by side.
type model struct {
	groups  []group // those with the most levels first, which keeps the factor of A sparse
	terms   []term
	columns [][]float64
	entries []entry // one for each θ
}

func newModel(effects []Effects) (*model, error) {
	m := &model{terms: make([]term, len(effects))}
	order := make([]int, len(effects))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(effects[j].Levels-effects[i].Levels, cmp.Compare(effects[i].Group, effects[j].Group))
	})
	for _, i := range order {
		e, from := effects[i], len(m.columns)
		columns, back, err := e.standardised()
		if err != nil {
			return nil, fmt.Errorf("among the random effects of %s, %w", e.Group, err)
		}
		m.terms[i], m.columns = term{from, back}, append(m.columns, columns...)
		if len(m.groups) == 0 || m.groups[len(m.groups)-1].name != e.Group {
			m.groups = append(m.groups, group{name: e.Group, levels: e.Levels, codes: e.Codes, from: from})
		}
		m.groups[len(m.groups)-1].to = len(m.columns)
		for row := from; row < len(m.columns); row++ {
			for column := from; column <= row; column++ {
				if column == row || !e.Independent {
					m.entries = append(m.entries, entry{row, column})
				}
			}
		}
	}
	if len(m.entries) > mostParameters {
		return nil, fmt.Errorf("the random effects have %d SDs and correlations; the limit is %d", len(m.entries),
			mostParameters)
	}
	for _, g := range m.groups {
		if g.levels < 2 {
			return nil, fmt.Errorf("%s is the same in every row; random effects need at least 2 levels", g.name)
		}
		if most := MostRows(g.codes, g.levels); most <= g.to-g.from {
			return nil, fmt.Errorf("no level of %s has more rows than its random effects (%d), so they cannot be told "+
				"from the residuals; leave some out, or use the trials and not their means", g.name, g.to-g.from)
		}
	}
	return m, nil
}

// MostRows is the number of rows of the level that has the most. A group's random effects must be fewer.
func MostRows(codes []int32, levels int) int {
	counts := make([]int, levels)
	for _, code := range codes {
		counts[code]++
	}
	return slices.Max(counts)
}

// standardised gives columns with a mean square of 1, orthogonal too where that leaves the model the same.
func (e Effects) standardised() (columns [][]float64, back *mat.Dense, err error) {
	if !e.Independent {
		b, err := linear.NewBasis(e.Names, e.Columns)
		return b.Columns, b.Back, err
	}
	back = mat.NewDense(len(e.Columns), len(e.Columns), nil)
	for j := range e.Columns {
		b, err := linear.NewBasis(e.Names[j:j+1], e.Columns[j:j+1])
		if err != nil {
			return nil, nil, err
		}
		columns = append(columns, b.Columns[0])
		back.Set(j, j, b.Back.At(0, 0))
	}
	return columns, back, nil
}

// start is a first guess at θ, away from the saddle at 0.
func (m *model) start() []float64 {
	theta := make([]float64, len(m.entries))
	for i, e := range m.entries {
		if e.row == e.column {
			theta[i] = 0.6
		}
	}
	return theta
}

// units gives the size of a large change in each parameter: in θ, the SD of its effect. Any others follow θ.
func (m *model) units(x []float64) []float64 {
	variances, units := make([]float64, len(m.columns)), slices.Repeat([]float64{1}, len(x))
	for i, e := range m.entries {
		variances[e.row] += x[i] * x[i]
	}
	for i, e := range m.entries {
		units[i] = max(math.Sqrt(variances[e.row]), 0.1)
	}
	return units
}

// scale sets the random part of into to Λ′z.
func (m *model) scale(into, z, theta []float64) {
	clear(into[:len(m.columns)])
	for i, e := range m.entries {
		into[e.column] += theta[i] * z[e.row]
	}
}

// addSlopes adds to each θ's slope its entry of weight·z·r′.
func (m *model) addSlopes(gradient []float64, weight float64, z, r []float64) {
	for i, e := range m.entries {
		gradient[i] += weight * z[e.row] * r[e.column]
	}
}

// fit describes the random effects at an optimum, where the u have the SD sigma.
func (m *model) fit(o optimum, sigma float64) Fit {
	f := Fit{Converged: o.converged, Flat: o.flat}
	lambda := mat.NewDense(len(m.columns), len(m.columns), nil)
	for i, e := range m.entries {
		lambda.Set(e.row, e.column, o.x[i])
	}
	for i := range m.columns {
		if row := lambda.RawRowView(i); floats.Norm(row, 2) < boundary {
			clear(row)
		}
	}
	for _, t := range m.terms {
		k, _ := t.back.Dims()
		own := lambda.Slice(t.from, t.from+k, t.from, t.from+k)
		var factor, covariance mat.Dense
		factor.Mul(t.back, own)
		factor.Scale(sigma, &factor)
		covariance.Mul(&factor, factor.T())
		var svd mat.SVD
		singular := svd.Factorize(own, mat.SVDNone) && slices.Min(svd.Values(nil)) < boundary
		f.Covariances, f.Singular = append(f.Covariances, &covariance), append(f.Singular, singular)
	}
	return f
}
