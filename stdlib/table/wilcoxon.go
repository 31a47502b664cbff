package table

import (
	"fmt"
	"math"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/stats/classical"
)

// A RankTest is Wilcoxon's signed-rank test, or his rank-sum test, which is also Mann and Whitney's.
type RankTest struct {
	// Method says which, and Name what was compared, such as "incongruent - congruent".
	Method, Name string
	// Statistic is V, the sum of the positive differences' ranks, or W, the number of pairs of people in which the
	// second level's is the higher.
	Statistic float64
	// Z is its normal approximation, corrected for continuity and ties.
	Z float64
	// P is two-sided.
	P float64
	// R is the rank-biserial correlation, from −1 to 1.
	R float64
	// Exact says that P is exact, as it is with no ties or zeros and fewer than 50 people in each group.
	Exact bool
	// Zeros counts the people whose difference is 0, and so has no rank.
	Zeros int
	// N counts the rows used, and Missing those left out for a missing value.
	N, Missing int
	Sample

	symbol string
}

// Wilcoxon is TTest's counterpart in ranks, and takes the same arguments. It is the signed-rank test for one sample
// or if people have both levels, and the rank-sum test if each has one.
func (t *Table) Wilcoxon(outcome, participant string, factor ...string) (RankTest, error) {
	c, pair, err := t.onePair(outcome, participant, factor)
	if err != nil {
		return RankTest{}, err
	}
	var test classical.Rank
	method, symbol := "signed-rank", "V"
	if pair.less == nil {
		test = classical.SignedRank(pair.values, pair.slack)
	} else {
		test, method, symbol = classical.RankSum(pair.values, pair.less, pair.slack), "rank-sum", "W"
	}
	if math.IsNaN(test.Z) && pair.less != nil {
		return RankTest{}, fmt.Errorf("%s is the same for everyone, so there is nothing to rank", c.outcome)
	} else if math.IsNaN(test.Z) {
		return RankTest{}, fmt.Errorf("%s is 0 for everyone, so there is nothing to rank", pair.name)
	}
	if test.Zeros > 0 {
		c.note("Left out of the ranks: %s of exactly 0.", column.Counted(test.Zeros, "difference"))
	}
	how := "by the normal approximation"
	if test.Exact {
		how = "exact"
	}
	method = fmt.Sprintf("Wilcoxon's %s test of %s, %s", method, c.outcome, how)
	return RankTest{method, pair.name, test.Statistic, test.Z, test.P, test.R, test.Exact, test.Zeros,
		c.rows, c.missing, c.Sample, symbol}, nil
}

// Report is a line for a paper.
func (r RankTest) Report() string {
	z := ""
	if !r.Exact {
		z = ", z = " + apaNumber(r.Z)
	}
	return fmt.Sprintf("%s = %s%s, %s, rank-biserial r = %s", r.symbol, column.Format(r.Statistic), z, apaP(r.P),
		apaShare(r.R, 2))
}

// Summary is how the result is shown.
func (r RankTest) Summary() (tables []any, lines []string) {
	type row struct {
		Name               string
		Statistic, Z, P, R float64
	}
	return []any{[]row{{r.Name, r.Statistic, r.Z, r.P, r.R}}}, r.lines(r.Method, r.N, r.Missing, r.Report())
}
