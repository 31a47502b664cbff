package table

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cogpad/stdlib/internal/stats/classical"
)

// A Difference is a mean or a difference of two means, tested against 0 by t.
type Difference struct {
	// Name is such as "incongruent - congruent", or the outcome's for one mean.
	Name string
	// Estimate is the second level less the first, and SE its standard error.
	Estimate, SE float64
	// Low and High are its 95% interval.
	Low, High float64
	// T has DF degrees of freedom, and P is two-sided.
	T, DF, P float64
	// D is Cohen's: the Estimate over the SD of people's values or differences, or over two groups' pooled SD.
	D float64
}

// A TTest is a one-sample, paired or Welch t test.
type TTest struct {
	// Method says which.
	Method string
	Difference
	// N counts the rows used, and Missing those left out for a missing value.
	N, Missing int
	Sample
}

// TTest compares the two levels of a factor, after averaging each person's rows:
// t.TTest("rt", "participant", "congruency").
//
// The test is paired if people have both levels, and Welch's if each has one. With no factor it tests the mean against
// 0. The outcome may be arithmetic, such as "correct - 0.5" or "after - before". With "" as the participant, it is
// the column that plainly names them, and if there is none, each row counts as a person.
func (t *Table) TTest(outcome, participant string, factor ...string) (TTest, error) {
	c, pair, err := t.onePair(outcome, participant, factor)
	if err != nil {
		return TTest{}, err
	}
	difference, err := pair.tTest()
	if err != nil {
		return TTest{}, err
	}
	method := "Paired t test"
	if len(factor) == 0 {
		method = "One-sample t test"
	} else if pair.less != nil {
		method = "Welch's t test"
	}
	return TTest{method + " of " + c.outcome, difference, c.rows, c.missing, c.Sample}, nil
}

// Report is a line for a paper.
func (d Difference) Report() string { return apaT(d.T, d.DF, d.P) + ", d = " + apaNumber(d.D) }

// Summary is how the result is shown.
func (t TTest) Summary() (tables []any, lines []string) {
	return []any{[]Difference{t.Difference}}, t.lines(t.Method, t.N, t.Missing, t.Report())
}

// A contrast is people's values or differences, or else those of two groups.
type contrast struct {
	name         string
	values, less []float64
	slack        []float64 // of values and then of less
}

func (t *Table) onePair(outcome, who string, factor []string) (*conditions, contrast, error) {
	if len(factor) > 1 {
		return nil, contrast{}, fmt.Errorf("found %d factors; expected one at most. For several, use ANOVA",
			len(factor))
	}
	c, err := t.conditions(outcome, who, factor)
	if err != nil {
		return nil, contrast{}, err
	}
	if len(factor) == 0 {
		return c, contrast{name: c.outcome, values: c.values(0, 0), slack: c.slack[0]}, nil
	}
	if f := c.factors[0]; len(f.Levels) != 2 {
		return nil, contrast{}, fmt.Errorf("%q has %d levels (%s); expected 2. "+
			"Choose two with Where, or use ANOVA or Pairwise", f.name, len(f.Levels), listed(f.Levels))
	}
	return c, c.contrast(0, 0, 0, 1), nil
}

// values are the means of one group in one condition.
func (c *conditions) values(group, condition int) []float64 {
	return Map(c.groups[group], func(means []float64) float64 { return means[condition] })
}

// contrast compares two levels of the first factor, from a group and a condition that have its first level.
func (c *conditions) contrast(group, condition, first, second int) contrast {
	f := c.factors[0]
	name := f.Levels[second] + " - " + f.Levels[first]
	if !f.within {
		a, b := group+second*f.stride, group+first*f.stride
		return contrast{name, c.values(a, condition), c.values(b, condition), slices.Concat(c.slack[a], c.slack[b])}
	}
	differences := c.values(group, condition+second*f.stride)
	floats.Sub(differences, c.values(group, condition+first*f.stride))
	return contrast{name: name, values: differences, slack: c.slack[group]}
}

func (c contrast) tTest() (Difference, error) {
	tolerance := slices.Max(c.slack)
	same := func(values []float64) bool {
		return values == nil || slices.Max(values)-slices.Min(values) <= tolerance
	}
	if len(c.values) < 2 || len(c.less) == 1 {
		return Difference{}, fmt.Errorf("%s: a t test needs 2 participants in each group, and one has 1", c.name)
	}
	if same(c.values) && same(c.less) {
		return Difference{}, fmt.Errorf("%s does not vary from person to person, so it has no t", c.name)
	}
	test, d := classical.OneSample(c.values)
	if c.less != nil {
		test, d = classical.Welch(c.values, c.less)
	}
	return Difference{c.name, test.Estimate, test.SE, test.Low, test.High, test.T, test.DF, test.P, d}, nil
}
