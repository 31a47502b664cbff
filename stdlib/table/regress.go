package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"cogpad/internal/suggest"
	"cogpad/stdlib/internal/column"
)

const (
	mostTerms       = 500
	mostDesignCells = 100_000_000
	// collinear is the share of a predictor's length that others must leave unexplained.
	collinear = 1e-7
)

// A Regression is a least-squares fit, as R's lm gives it.
type Regression struct {
	// Terms are the intercept and then the predictors.
	Terms []Term
	// R2 is the share of variance explained; AdjustedR2 allows for the number of terms.
	R2, AdjustedR2 float64
	// Sigma is the residuals' standard deviation.
	Sigma float64
	// F tests all the predictors together.
	F float64
	// ModelDF and DF are its degrees of freedom. DF also serves each term's T.
	ModelDF, DF int
	// P is the chance of so large an F.
	P float64
	// N counts the rows used, and Missing those left out for a missing value.
	N, Missing int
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
}

// Term finds a term by name.
func (r Regression) Term(name string) (Term, error) {
	names := Map(r.Terms, func(term Term) string { return term.Name })
	if i := slices.Index(names, name); i >= 0 {
		return r.Terms[i], nil
	}
	if clause := suggest.Clause(name, names); clause != "" {
		return Term{}, fmt.Errorf("no term %q%s", name, clause)
	}
	return Term{}, fmt.Errorf("no term %q; the regression has %s", name, listed(names))
}

// Regress fits a column by ordinary least squares, with an intercept, over the
// rows that have every value: t.Regress("rt", "distance", "size").
//
// A column of text is a category: each level is compared with the first in the
// order of Levels. "a:b" is the interaction of two predictors that are also
// listed. The intervals take the rows as independent, which one person's trials
// are not. The limit is 500 terms.
func (t *Table) Regress(outcome string, predictors ...string) (Regression, error) {
	if len(predictors) == 0 {
		return Regression{}, errors.New(`expected an outcome and its predictors, as in Regress("rt", "distance", "size")`)
	}
	interactions := Filter(predictors, func(name string) bool { return strings.Contains(name, ":") && !t.Has(name) })
	plain := Filter(predictors, func(name string) bool { return !slices.Contains(interactions, name) })
	columns, err := t.named(append([]string{outcome}, plain...))
	if err != nil {
		return Regression{}, err
	}
	if slices.ContainsFunc(columns[1:], func(c column.Column) bool { return c.Name == columns[0].Name }) {
		return Regression{}, fmt.Errorf("%q is both the outcome and a predictor", columns[0].Name)
	}
	columns = completeCases(t.Len(), columns)
	y, err := finiteNumbers(columns[0])
	if err != nil {
		return Regression{}, err
	}
	design, err := buildDesign(columns[1:], interactions, len(y))
	if err != nil {
		return Regression{}, err
	}
	if isConstant(y) {
		return Regression{}, fmt.Errorf("column %q is %v in every row, so there is nothing to explain", columns[0].Name, y[0])
	}
	r, err := leastSquares(design, y)
	r.Missing = t.Len() - len(y)
	return r, err
}

// A regressor is one column of the design matrix.
type regressor struct {
	name   string
	values []float64
}

func buildDesign(columns []column.Column, interactions []string, n int) ([]regressor, error) {
	var design []regressor
	room := func(more int) error {
		switch terms := len(design) + more + 1; {
		case terms > mostTerms || terms*n > mostDesignCells:
			return fmt.Errorf("%d terms over %d rows are too many; the limits are %d terms and %d million terms times rows", terms, n, mostTerms, mostDesignCells/1_000_000)
		case n <= terms:
			return fmt.Errorf("a regression with %d terms needs %d rows with every value; there are %d", terms, terms+1, n)
		}
		return nil
	}
	coded := make([][]regressor, len(columns))
	for j, c := range columns {
		var err error
		if coded[j], err = code(c, room); err != nil {
			return nil, err
		}
		design = append(design, coded[j]...)
	}
	listedPredictors := &Table{columns: columns}
	for _, interaction := range interactions {
		var product []regressor
		for _, name := range strings.Split(interaction, ":") {
			j, err := listedPredictors.position(strings.TrimSpace(name))
			if err != nil {
				return nil, fmt.Errorf("the interaction %q needs %q as a predictor too", interaction, name)
			}
			if err := room(max(len(product), 1) * len(coded[j])); err != nil {
				return nil, err
			}
			product = multiply(product, coded[j])
		}
		design = append(design, product...)
	}
	return design, nil
}

// code gives a column of numbers as it is, and a category as one indicator for
// each level but the first.
func code(c column.Column, room func(terms int) error) ([]regressor, error) {
	if c.Kind() != column.Text {
		values, err := finiteNumbers(c)
		if err != nil {
			return nil, err
		}
		return []regressor{{c.Name, values}}, room(1)
	}
	if err := checkForBadCell(c); err != nil {
		return nil, err
	}
	levels := groupRows(c.Len(), []column.Column{c})
	if err := room(max(len(levels)-1, 1)); err != nil {
		return nil, fmt.Errorf("with the %s of %q, %w", column.Counted(len(levels), "level"), c.Name, err)
	}
	if len(levels) == 1 {
		return nil, fmt.Errorf("column %q is %s in every row, so it explains nothing", c.Name, column.Quote(c.Text(0)))
	}
	return Map(levels[1:], func(rows []int32) regressor {
		indicator := make([]float64, c.Len())
		for _, row := range rows {
			indicator[row] = 1
		}
		return regressor{c.Name + "=" + c.Text(int(rows[0])), indicator}
	}), nil
}

func multiply(left, right []regressor) []regressor {
	if left == nil {
		return right
	}
	var products []regressor
	for _, b := range right {
		for _, a := range left {
			products = append(products, regressor{a.name + ":" + b.name, floats.MulTo(make([]float64, len(a.values)), a.values, b.values)})
		}
	}
	return products
}

// leastSquares takes the QR decomposition of the centred predictors beside the
// centred outcome. Its triangle holds the coefficients and both sums of squares.
func leastSquares(design []regressor, y []float64) (Regression, error) {
	n, p := len(y), len(design)
	a := mat.NewDense(n, p+1, nil)
	means, lengths := make([]float64, p+1), make([]float64, p+1)
	centred := make([]float64, n)
	for j, x := range append(design[:p:p], regressor{values: y}) {
		if isConstant(x.values) {
			return Regression{}, fmt.Errorf("%q is %v in every row, so it explains nothing", x.name, x.values[0])
		}
		means[j] = stat.Mean(x.values, nil)
		copy(centred, x.values)
		floats.AddConst(-means[j], centred)
		lengths[j] = floats.Norm(centred, 2)
		a.SetCol(j, centred)
	}
	// mat.QR would not give the triangle without room for all n rows again.
	tau, size := make([]float64, p+1), []float64{0}
	lapack64.Geqrf(a.RawMatrix(), tau, size, -1)
	lapack64.Geqrf(a.RawMatrix(), tau, make([]float64, int(size[0])), int(size[0]))
	for j, x := range design {
		if math.Abs(a.At(j, j)) <= collinear*lengths[j] {
			return Regression{}, fmt.Errorf("%q follows exactly from the predictors before it, so their effects cannot be told apart; leave one out", x.name)
		}
	}
	projection, residual := mat.Col(nil, p, a)[:p], a.At(p, p)*a.At(p, p)
	triangle := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: p, Data: a.RawMatrix().Data, Stride: p + 1}
	solve := func(transpose blas.Transpose, right []float64) []float64 {
		x := slices.Clone(right)
		blas64.Trsv(transpose, triangle, blas64.Vector{N: p, Data: x, Inc: 1})
		return x
	}

	explained, df := floats.Dot(projection, projection), n-p-1
	variance := residual / float64(df)
	r := Regression{R2: explained / (explained + residual), Sigma: math.Sqrt(variance), F: explained / float64(p) / variance, ModelDF: p, DF: df, N: n}
	r.AdjustedR2, r.P = 1-variance/((explained+residual)/float64(n-1)), tailOfF(r.F, p, df)
	critical := criticalT(df)
	add := func(name string, estimate, se float64) {
		t := estimate / se
		r.Terms = append(r.Terms, Term{name, estimate, se, estimate - critical*se, estimate + critical*se, t, tailOfF(t*t, 1, df)})
	}
	slopes, leverage := solve(blas.NoTrans, projection), solve(blas.Trans, means[:p])
	add("Intercept", means[p]-floats.Dot(slopes, means[:p]), r.Sigma*math.Sqrt(1/float64(n)+floats.Dot(leverage, leverage)))
	for j, x := range design {
		unit := make([]float64, p)
		unit[j] = 1
		add(x.name, slopes[j], r.Sigma*floats.Norm(solve(blas.Trans, unit), 2))
	}
	return r, nil
}
