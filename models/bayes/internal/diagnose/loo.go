package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// LeftOut judges the prediction of one observation from the others, by Pareto-smoothed importance sampling.
// Given its log likelihood lₛ under each of S nearly independent draws, with weights wₛ ∝ exp(−lₛ),
//
//	elpd = log(Σ wₛ exp(lₛ) / Σ wₛ)      penalty = log(Σ exp(lₛ) / S) − elpd
//
// The largest weights are replaced by quantiles of a generalised Pareto distribution that is fitted to them.
// Its shape k says how far elpd can be trusted: well up to 0.7.
func LeftOut(logLikelihoods []float64) (elpd, penalty, k float64) {
	logs := slices.Sorted(slices.Values(logLikelihoods)) // so the largest weight comes first
	draws := float64(len(logs))
	weights := make([]float64, len(logs))
	for i, l := range logs {
		weights[i] = math.Exp(logs[0] - l)
	}
	k = smooth(weights, int(math.Ceil(min(0.2*draws, 3*math.Sqrt(draws)))))
	terms := make([]float64, len(logs))
	for i, l := range logs {
		terms[i] = math.Log(weights[i]) + l
	}
	elpd = floats.LogSumExp(terms) - math.Log(floats.Sum(weights))
	return elpd, floats.LogSumExp(logs) - math.Log(draws) - elpd, k
}

// smooth replaces the first n of the descending weights, none by more than the first, and returns their shape.
func smooth(weights []float64, n int) (k float64) {
	base := weights[n]
	excesses := make([]float64, n)
	for i := range excesses {
		excesses[i] = weights[n-1-i] - base
	}
	if excesses[n-1] < 1e-9 {
		return 0 // the draws all but agree on this observation, so there is no tail
	}
	k, scale := fitPareto(excesses)
	if math.IsNaN(k) {
		return math.Inf(1)
	}
	for i := range n {
		above := (float64(i) + 0.5) / float64(n)
		weights[i] = min(1, base+scale*math.Expm1(-k*math.Log(above))/k)
	}
	return k
}

// fitPareto estimates θ = −k/scale from ascending values as its mean over a grid, weighted by the profile likelihood
// n·(log(−θ/k) − k − 1) with k = mean log(1 − θx). It then draws k towards ½, with the weight of ten values.
func fitPareto(x []float64) (k, scale float64) {
	n := float64(len(x))
	shape := func(theta float64) (k float64) {
		for _, value := range x {
			k += math.Log1p(-theta*value) / n
		}
		return k
	}
	grid := make([]float64, 30+int(math.Sqrt(n)))
	profile := make([]float64, len(grid))
	quartile := x[int(n/4+0.5)-1]
	for j := range grid {
		grid[j] = 1/x[len(x)-1] + (1-math.Sqrt(float64(len(grid))/(float64(j)+0.5)))/(3*quartile)
		k := shape(grid[j])
		profile[j] = n * (math.Log(-grid[j]/k) - k - 1)
	}
	theta, whole := 0.0, floats.LogSumExp(profile)
	for j := range grid {
		theta += grid[j] * math.Exp(profile[j]-whole)
	}
	k = shape(theta)
	return (k*n + 5) / (n + 10), -k / theta
}
