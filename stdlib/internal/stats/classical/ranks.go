package classical

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cogpad/stdlib/internal/stats/tail"
)

// exactBelow is the sample size from which, as in R, a rank test uses the normal approximation.
const exactBelow = 50

// A Rank is one of Wilcoxon's tests.
type Rank struct {
	// Statistic is R's V or W, and Z its normal approximation, corrected for continuity and ties.
	Statistic, Z, P float64
	// R is the rank-biserial correlation: the share of the ranks or pairs in favour, less the share against.
	R     float64
	Exact bool
	// Zeros counts the values that the signed-rank test left out.
	Zeros int
}

// Ranks numbers x from 1. Each value has a slack, by which rounding may have moved it. Values that are equal but
// for that share their mean rank, and ties is Σ(t³ − t) over such sets of t values.
func Ranks(x, slack []float64) (ranks []float64, ties float64) {
	ranks, places := make([]float64, len(x)), order(x)
	for from, to := 0, 1; from < len(x); to++ {
		if to < len(x) && x[places[to]]-x[places[from]] <= max(slack[places[to]], slack[places[from]]) {
			continue
		}
		for _, i := range places[from:to] {
			ranks[i] = float64(from+1+to) / 2
		}
		t := float64(to - from)
		ties, from = ties+t*t*t-t, to
	}
	return ranks, ties
}

// SignedRank tests whether x lies symmetrically about 0. V is the sum of the ranks of |x| where x is positive.
func SignedRank(x, slack []float64) Rank {
	var kept, sizes, slacks []float64
	for i := range x {
		if size := math.Abs(x[i]); size > slack[i] {
			kept, sizes, slacks = append(kept, x[i]), append(sizes, size), append(slacks, slack[i])
		}
	}
	ranks, ties := Ranks(sizes, slacks)
	v, n := 0.0, float64(len(kept))
	for i, rank := range ranks {
		if kept[i] > 0 {
			v += rank
		}
	}
	r := approximate(v, n*(n+1)/2, n*(n+1)*(2*n+1)/24-ties/48)
	if r.Zeros = len(x) - len(kept); len(kept) < exactBelow && ties == 0 && r.Zeros == 0 {
		ways := make([]float64, len(kept)*(len(kept)+1)/2+1) // to reach each sum
		ways[0] = 1
		for rank := 1; rank <= len(kept); rank++ {
			for sum := len(ways) - 1; sum >= rank; sum-- {
				ways[sum] += ways[sum-rank]
			}
		}
		r.count(ways)
	}
	return r
}

// RankSum tests whether x tends to exceed y. W counts the pairs in which it does, and half of those that tie.
// slack is for x and then y.
func RankSum(x, y, slack []float64) Rank {
	ranks, ties := Ranks(slices.Concat(x, y), slack)
	m, n := float64(len(x)), float64(len(y))
	r := approximate(floats.Sum(ranks[:len(x)])-m*(m+1)/2, m*n, m*n/12*(m+n+1-ties/((m+n)*(m+n-1))))
	if max(len(x), len(y)) < exactBelow && ties == 0 {
		// ways[i][w] counts the orders of i values of x and j of y that give w. The largest value is either
		// one of x, which beats all j, or one of y, which adds nothing.
		ways := make([][]float64, len(x)+1)
		for i := range ways {
			ways[i] = make([]float64, len(x)*len(y)+1)
			ways[i][0] = 1
		}
		for j := 1; j <= len(y); j++ {
			for i := 1; i <= len(x); i++ {
				floats.Add(ways[i][j:i*j+1], ways[i-1][:(i-1)*j+1])
			}
		}
		r.count(ways[len(x)])
	}
	return r
}

// approximate tests a statistic that runs from 0 to most.
func approximate(statistic, most, variance float64) Rank {
	excess := statistic - most/2
	if excess != 0 {
		excess -= math.Copysign(0.5, excess)
	}
	z := excess / math.Sqrt(variance)
	return Rank{Statistic: statistic, Z: z, P: tail.Z(z), R: 2*statistic/most - 1}
}

// count takes p from the number of ways to reach each value of the statistic, which are symmetrical.
func (r *Rank) count(ways []float64) {
	nearer := min(int(r.Statistic), len(ways)-1-int(r.Statistic))
	r.P, r.Exact = min(1, 2*floats.Sum(ways[:nearer+1])/floats.Sum(ways)), true
}
