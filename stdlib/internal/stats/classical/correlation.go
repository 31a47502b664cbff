package classical

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"cogpad/stdlib/internal/stats/tail"
)

// Pearson tests the correlation of independent pairs. Its interval is by Fisher's z = atanh r, and needs four pairs.
func Pearson(x, y []float64) T {
	r, df := max(-1, min(1, stat.Correlation(x, y, nil))), float64(len(x)-2)
	test := Student(r, math.Sqrt((1-r)*(1+r)/df), df)
	if test.Low, test.High = math.NaN(), math.NaN(); df > 1 {
		margin := tail.Critical(math.Inf(1)) / math.Sqrt(df-1)
		test.Low, test.High = math.Tanh(math.Atanh(r)-margin), math.Tanh(math.Atanh(r)+margin)
	}
	return test
}

// Within correlates x and y after centring both on each person's own means: r = Σxy / √(Σx²·Σy²).
//
// People differ in their slopes, so the test counts people and not pairs. The standard error of atanh r is the
// jackknife's, from leaving out each person in turn, and has one degree of freedom fewer than there are people.
func Within(x, y [][]float64) T {
	type sums struct{ xx, yy, xy float64 }
	var all sums
	people := make([]sums, len(x))
	for i := range people {
		n := float64(len(x[i]) - 1)
		p := sums{n * stat.Variance(x[i], nil), n * stat.Variance(y[i], nil), n * stat.Covariance(x[i], y[i], nil)}
		people[i], all = p, sums{all.xx + p.xx, all.yy + p.yy, all.xy + p.xy}
	}
	without := func(p sums) float64 {
		return max(-1, min(1, (all.xy-p.xy)/math.Sqrt(all.xx-p.xx)/math.Sqrt(all.yy-p.yy)))
	}
	zs := make([]float64, len(people))
	for i, p := range people {
		zs[i] = math.Atanh(without(p))
	}
	r, n := without(sums{}), float64(len(people))
	if 1-math.Abs(r) < 1e-14 {
		return Student(math.Round(r), 0, n-1)
	}
	test := Student(math.Atanh(r), stat.StdDev(zs, nil)*(n-1)/math.Sqrt(n), n-1)
	test.Estimate, test.Low, test.High = r, math.Tanh(test.Low), math.Tanh(test.High)
	return test
}
