package table

import (
	"errors"
	"fmt"
	"strings"

	"cogpad/stdlib/internal/stats/classical"
)

// Comparisons are t tests between every two levels of a factor.
type Comparisons struct {
	// Method says which tests they are.
	Method string
	// Pairs have Holm's correction in P. Their intervals are not corrected.
	Pairs []Comparison
	// N counts the rows used, and Missing those left out for a missing value.
	N, Missing int
	Sample
}

// A Comparison is one of a family of t tests.
type Comparison struct {
	Difference
	// UncorrectedP is what P would be for this test alone.
	UncorrectedP float64
}

// Pairwise follows up an ANOVA with a t test between every two levels of the first factor, on the same people:
// t.Pairwise("rt", "participant", "congruency"). With further factors, it does so at each combination of their
// levels. Every P has Holm's correction for all the tests together.
func (t *Table) Pairwise(outcome, participant string, factors ...string) (Comparisons, error) {
	const mostPairs = 10_000
	if len(factors) == 0 {
		return Comparisons{}, errors.New(`expected a factor, as in Pairwise("rt", "participant", "congruency")`)
	}
	c, err := t.conditions(outcome, participant, factors)
	if err != nil {
		return Comparisons{}, err
	}
	f, method := c.factors[0], "Welch's"
	if n := c.count(true) * c.count(false) * (len(f.Levels) - 1) / 2; n > mostPairs {
		return Comparisons{}, fmt.Errorf("there would be %d pairs; the limit is %d", n, mostPairs)
	}
	// The first factor changes slowest, so its first level comes with every combination of the others.
	groups, conditions := f.stride, c.count(true)
	if f.within {
		groups, conditions, method = c.count(false), f.stride, "Paired"
	}
	others := *c
	others.factors = c.factors[1:]
	var pairs []Comparison
	for cell := range groups * conditions {
		group, condition := cell/conditions, cell%conditions
		at := strings.Trim(others.label(false, group)+", "+others.label(true, condition), ", ")
		for first := range f.Levels {
			for second := first + 1; second < len(f.Levels); second++ {
				pair := c.contrast(group, condition, first, second)
				if at != "" {
					pair.name += " at " + at
				}
				difference, err := pair.tTest()
				if err != nil {
					return Comparisons{}, err
				}
				pairs = append(pairs, Comparison{difference, difference.P})
			}
		}
	}
	for i, p := range classical.Holm(Map(pairs, func(pair Comparison) float64 { return pair.P })) {
		pairs[i].P = p
	}
	method = fmt.Sprintf("%s t tests of %s, with Holm's correction", method, c.outcome)
	return Comparisons{method, pairs, c.rows, c.missing, c.Sample}, nil
}

// Pair finds a comparison by its name, such as "incongruent - congruent".
func (c Comparisons) Pair(name string) (Comparison, error) {
	return findTerm("pair", name, "family", c.Pairs, func(pair Comparison) string { return pair.Name })
}

// Summary is how the result is shown.
func (c Comparisons) Summary() (tables []any, lines []string) {
	reports := Map(c.Pairs, func(pair Comparison) string { return pair.Name + ": " + pair.Report() })
	differences := Map(c.Pairs, func(pair Comparison) Difference { return pair.Difference })
	return []any{differences}, c.lines(c.Method, c.N, c.Missing, reports...)
}
