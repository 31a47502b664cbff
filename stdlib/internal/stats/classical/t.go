// Package classical has the tests that take one value for each person and condition: t tests, rank tests,
// analysis of variance and correlations. Every test is two-sided, and every interval is 95%.
package classical

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"cogpad/stdlib/internal/stats/tail"
)

// A T is an estimate, tested against 0 by Student's t.
type T struct {
	Estimate, SE, Low, High float64
	T, DF, P                float64
}

// Student tests an estimate against 0.
func Student(estimate, se, df float64) T {
	margin := tail.Critical(df) * se
	return T{estimate, se, estimate - margin, estimate + margin, estimate / se, df, tail.T(estimate/se, df)}
}

// OneSample tests the mean of x, and gives Cohen's d = mean / SD.
func OneSample(x []float64) (test T, d float64) {
	mean, sd := stat.MeanStdDev(x, nil)
	n := float64(len(x))
	return Student(mean, sd/math.Sqrt(n), n-1), mean / sd
}

// Welch tests the mean of x less that of y, whose variances may differ, and gives d over the pooled SD.
// With a and b the two means' variances, df = (a + b)² / (a²/(m − 1) + b²/(n − 1)).
func Welch(x, y []float64) (test T, d float64) {
	meanX, varianceX := stat.MeanVariance(x, nil)
	meanY, varianceY := stat.MeanVariance(y, nil)
	m, n := float64(len(x)), float64(len(y))
	total := varianceX/m + varianceY/n
	a, b := varianceX/m/total, varianceY/n/total
	pooled := math.Sqrt(((m-1)*varianceX + (n-1)*varianceY) / (m + n - 2))
	return Student(meanX-meanY, math.Sqrt(total), 1/(a*a/(m-1)+b*b/(n-1))), (meanX - meanY) / pooled
}

// Holm corrects a family of p values: the smallest is multiplied by their number, the next by one less, and so on,
// and none falls below a smaller one's.
func Holm(ps []float64) []float64 {
	corrected, least := make([]float64, len(ps)), 0.0
	for place, i := range order(ps) {
		least = max(least, min(1, float64(len(ps)-place)*ps[i]))
		corrected[i] = least
	}
	return corrected
}

// order lists the places of x from its smallest value to its largest.
func order(x []float64) []int {
	places := make([]int, len(x))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(i, j int) int { return cmp.Compare(x[i], x[j]) })
	return places
}
