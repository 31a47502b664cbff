package table

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"cogpad/internal/formula"
	"cogpad/stdlib/internal/stats/classical"
)

// A Correlation is Pearson's or Spearman's.
type Correlation struct {
	// R is the coefficient.
	R float64
	// Low and High are its 95% interval, by Fisher's z. Over rows or people's means they need four.
	Low, High float64
	// T tests it against 0.
	T float64
	// DF is 2 less than the rows or the people's means, or for a correlation within people, People − 1.
	DF int
	// P is two-sided.
	P float64
	// N counts the rows used, and Missing those left out for a missing value.
	N, Missing int
	// Within says that it is the correlation within people.
	Within bool `recorded:"-"`
	Sample `recorded:"-"`

	x, y   string
	ranked bool
}

// Correlate gives Pearson's correlation of two columns, over the rows that have both.
//
// One person's trials are not independent. So if a column plainly names the participants, and both columns vary
// within people, it is their correlation within people, with a test that counts people. If either has one value for
// each person, it is the correlation of people's means. To take the rows as independent, Drop that column.
func (t *Table) Correlate(x, y string) (Correlation, error) { return t.correlate(x, y, false) }

// Spearman is Correlate on the values' ranks. Its p is by the t approximation.
func (t *Table) Spearman(x, y string) (Correlation, error) { return t.correlate(x, y, true) }

func (t *Table) correlate(x, y string, ranked bool) (Correlation, error) {
	columns, err := t.named([]string{x, y})
	if err != nil {
		return Correlation{}, err
	}
	c := Correlation{x: columns[0].Name, y: columns[1].Name, ranked: ranked}
	who, repeated := c.findPeople(t, columns)
	if repeated {
		columns = append(columns, t.columns[t.index[who]])
	}
	columns = completeCases(t.Len(), columns)
	c.N, c.Missing = columns[0].Len(), t.Len()-columns[0].Len()
	values, err := collect(2, func(j int) ([]float64, error) { return finiteNumbers(columns[j]) })
	if err != nil {
		return Correlation{}, err
	}
	var test classical.T
	if repeated {
		test, err = c.overPeople(levelsOf(columns[2]), values[0], values[1])
	} else {
		test, err = c.overPairs("row", values[0], values[1])
	}
	if err != nil {
		return Correlation{}, err
	}
	c.R, c.Low, c.High, c.T, c.DF, c.P = test.Estimate, test.Low, test.High, test.T, int(test.DF), test.P
	return c, nil
}

func (c *Correlation) overPairs(unit string, x, y []float64) (classical.T, error) {
	if len(x) < 3 {
		return classical.T{}, fmt.Errorf("a correlation needs 3 %ss with both values; there are %d", unit, len(x))
	}
	for j, values := range [][]float64{x, y} {
		if isConstant(values) {
			return classical.T{}, fmt.Errorf("column %q is %v in every %s, so it has no correlation",
				[]string{c.x, c.y}[j], values[0], unit)
		}
	}
	if !c.ranked {
		return classical.Pearson(x, y), nil
	}
	test := classical.Pearson(rankShares(x), rankShares(y))
	// The z of a rank correlation has the larger variance (1 + r²/2)/(n − 3).
	if z := math.Atanh(test.Estimate); !math.IsInf(z, 0) {
		margin := (math.Atanh(test.High) - z) * math.Sqrt(1+test.Estimate*test.Estimate/2)
		test.Low, test.High = math.Tanh(z-margin), math.Tanh(z+margin)
	}
	return test, nil
}

func (c *Correlation) overPeople(people formula.Column, x, y []float64) (classical.T, error) {
	xs, ys := byLevel(people, x), byLevel(people, y)
	var single []string
	var withinX, withinY [][]float64
	bothVary := 0
	for i := range xs {
		if len(xs[i]) == 1 {
			single = append(single, people.Levels[i])
			continue
		}
		withinX, withinY = append(withinX, xs[i]), append(withinY, ys[i])
		if !isConstant(xs[i]) && !isConstant(ys[i]) {
			bothVary++
		}
	}
	if bothVary < 2 || len(single) > len(withinX) {
		c.note("People have several rows each, so this is the correlation of their means.")
		return c.overPairs("participant", Map(xs, exactMean), Map(ys, exactMean))
	}
	c.Within, c.People, c.N = true, len(withinX), c.N-len(single)
	c.Excluded, c.ExcludedRows = append(c.Excluded, single...), len(single)
	c.note("People have several rows each, so this is the correlation within people, and its test counts people.")
	if c.ranked {
		withinX, withinY = Map(withinX, rankShares), Map(withinY, rankShares)
	}
	test := classical.Within(withinX, withinY)
	if math.IsNaN(test.T) {
		return test, fmt.Errorf("%d people with so few rows cannot test a correlation within people", c.People)
	}
	return test, nil
}

// rankShares are ranks between 0 and 1, so that every row weighs the same however many its person has.
func rankShares(values []float64) []float64 {
	ranks, _ := classical.Ranks(values, Map(values, func(x float64) float64 { return 1e-15 * math.Abs(x) }))
	floats.Scale(1/float64(len(values)+1), ranks)
	return ranks
}

// Report is a line for a paper.
func (c Correlation) Report() string {
	symbol := "r"
	if c.ranked {
		symbol = "rs"
	}
	r, interval := apaShare(c.R, 2), ""
	if !math.IsNaN(c.Low) {
		interval = fmt.Sprintf(", 95%% CI [%s, %s]", apaShare(c.Low, 2), apaShare(c.High, 2))
	}
	if c.Within {
		return fmt.Sprintf("within-person %s = %s%s, %s", symbol, r, interval, apaT(c.T, float64(c.DF), c.P))
	}
	return fmt.Sprintf("%s(%d) = %s%s, %s", symbol, c.DF, r, interval, apaP(c.P))
}

// Summary is how the result is shown.
func (c Correlation) Summary() (tables []any, lines []string) {
	method := "Pearson's"
	if c.ranked {
		method = "Spearman's"
	}
	method = fmt.Sprintf("%s correlation of %s and %s", method, c.x, c.y)
	type row struct {
		R, Low, High, T float64
		DF              int
		P               float64
		N, Missing      int
	}
	return []any{[]row{{c.R, c.Low, c.High, c.T, c.DF, c.P, c.N, c.Missing}}},
		c.lines(method, c.N, c.Missing, c.Report())
}
