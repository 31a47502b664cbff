package table

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"cogpad/stdlib/internal/column"
)

// A Correlation is Pearson's, as R's cor.test gives it.
type Correlation struct {
	// R is the coefficient.
	R float64
	// Low and High are its 95% interval, by Fisher's z. They need four rows.
	Low, High float64
	// T tests it against 0.
	T float64
	// DF is N − 2.
	DF int
	// P is two-sided.
	P float64
	// N counts the rows used, and Missing those left out for a missing value.
	N, Missing int
}

// Correlate gives Pearson's correlation of two columns, over the rows that have both.
func (t *Table) Correlate(x, y string) (Correlation, error) {
	columns, err := t.named([]string{x, y})
	if err != nil {
		return Correlation{}, err
	}
	columns = completeCases(t.Len(), columns)
	n := columns[0].Len()
	values, err := collect(2, func(j int) ([]float64, error) { return finiteNumbers(columns[j]) })
	if err != nil {
		return Correlation{}, err
	}
	if n < 3 {
		return Correlation{}, fmt.Errorf("a correlation needs 3 rows with both values; there are %d", n)
	}
	for j, c := range columns {
		if isConstant(values[j]) {
			return Correlation{}, fmt.Errorf("column %q is %v in every row, so it has no correlation", c.Name, values[j][0])
		}
	}
	r := max(-1, min(1, stat.Correlation(values[0], values[1], nil)))
	c := Correlation{R: r, Low: math.NaN(), High: math.NaN(), DF: n - 2, N: n, Missing: t.Len() - n}
	c.T = r * math.Sqrt(float64(c.DF)/((1-r)*(1+r)))
	c.P = tailOfF(c.T*c.T, 1, c.DF)
	if n > 3 {
		margin := distuv.UnitNormal.Quantile(0.975) / math.Sqrt(float64(n-3))
		c.Low, c.High = math.Tanh(math.Atanh(r)-margin), math.Tanh(math.Atanh(r)+margin)
	}
	return c, nil
}

// completeCases keeps the rows that have a value in every column.
func completeCases(n int, columns []column.Column) []column.Column {
	// Dropping rows may show that a column is numbers, and so that "null" in it is missing.
	for {
		columns = (&Table{columns: columns}).keep(completeRows(n, columns)).columns
		if n = columns[0].Len(); len(completeRows(n, columns)) == n {
			return columns
		}
	}
}

func finiteNumbers(c column.Column) ([]float64, error) {
	values, err := c.Numbers()
	if row := slices.IndexFunc(values, func(x float64) bool { return !(math.Abs(x) < 1e150) }); row >= 0 {
		return nil, c.Unexpected(row, "a finite number") // its square must be finite too
	}
	return values, err
}

func isConstant(values []float64) bool { return slices.Min(values) == slices.Max(values) }

// tailOfF is the chance of an F this large. Unlike 1 − CDF it keeps its digits when tiny.
func tailOfF(f float64, df1, df2 int) float64 {
	if math.IsNaN(f) {
		return f
	}
	a, b := float64(df1), float64(df2)
	return mathext.RegIncBeta(b/2, a/2, b/(b+a*f))
}
