// Package diagnose judges draws from a posterior: whether chains have converged, and how well a model predicts each
// observation that is left out. Its tests hold it to R's packages posterior and loo.
package diagnose

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Summary describes the draws of one quantity. RHat and the effective sample sizes are NaN if all are equal.
type Summary struct {
	Mean, SD         float64
	Low, High        float64 // the 2.5% and 97.5% quantiles
	RHat             float64 // rank-normalised and split: the larger of that of the draws and of the folded draws
	BulkESS, TailESS float64
}

// Summarize takes chains of equal length, at least 8.
func Summarize(chains [][]float64) Summary {
	sorted := slices.Sorted(slices.Values(slices.Concat(chains...)))
	s := Summary{Low: Quantile(sorted, 0.025), High: Quantile(sorted, 0.975)}
	s.Mean, s.SD = stat.MeanStdDev(sorted, nil)
	median := Quantile(sorted, 0.5)
	bulk := normalScores(halves(chains, func(x float64) float64 { return x }))
	folded := normalScores(halves(chains, func(x float64) float64 { return math.Abs(x - median) }))
	s.RHat, s.BulkESS, s.TailESS = max(rHat(bulk), rHat(folded)), effectiveSize(bulk), math.Inf(1)
	for _, share := range []float64{0.05, 0.95} {
		edge := Quantile(sorted, share)
		s.TailESS = min(s.TailESS, effectiveSize(halves(chains, func(x float64) float64 {
			if x <= edge {
				return 1
			}
			return 0
		})))
	}
	return s
}

// Quantile interpolates in sorted values, as R does by default.
func Quantile(sorted []float64, share float64) float64 {
	whole, part := math.Modf(share * float64(len(sorted)-1))
	low := sorted[int(whole)]
	if part == 0 {
		return low
	}
	return low + part*(sorted[int(whole)+1]-low)
}

// halves cuts each chain in two, so that a drift within one counts as a disagreement, and applies f to the draws.
func halves(chains [][]float64, f func(float64) float64) (split [][]float64) {
	for _, chain := range chains {
		for _, half := range [][]float64{chain[:len(chain)/2], chain[len(chain)-len(chain)/2:]} {
			mapped := make([]float64, len(half))
			for i, x := range half {
				mapped[i] = f(x)
			}
			split = append(split, mapped)
		}
	}
	return split
}

// normalScores replaces each of the S draws by Φ⁻¹((rank − ⅜) / (S + ¼)), where ties share their mean rank.
func normalScores(chains [][]float64) [][]float64 {
	type draw struct {
		value float64
		place *float64
	}
	all := make([]draw, 0, len(chains)*len(chains[0]))
	for _, chain := range chains {
		for i := range chain {
			all = append(all, draw{chain[i], &chain[i]})
		}
	}
	slices.SortFunc(all, func(a, b draw) int { return cmp.Compare(a.value, b.value) })
	for from, to := 0, 0; from < len(all); from = to {
		for to = from + 1; to < len(all) && all[to].value == all[from].value; {
			to++
		}
		score := distuv.UnitNormal.Quantile((float64(from+to+1)/2 - 0.375) / (float64(len(all)) + 0.25))
		for _, d := range all[from:to] {
			*d.place = score
		}
	}
	return chains
}

// variances are W, the mean variance within a chain, and V = (n − 1)/n · W + the variance of the chains' means.
func variances(chains [][]float64) (within, total float64, means []float64) {
	for _, chain := range chains {
		mean, variance := stat.MeanVariance(chain, nil)
		within, means = within+variance/float64(len(chains)), append(means, mean)
	}
	n := float64(len(chains[0]))
	return within, (n-1)/n*within + stat.Variance(means, nil), means
}

// rHat is √(V / W).
func rHat(chains [][]float64) float64 {
	within, total, _ := variances(chains)
	return math.Sqrt(total / within)
}

// effectiveSize is S / τ, with τ = −1 + 2 Σ (ρ₂ₜ + ρ₂ₜ₊₁) and ρₜ = 1 − (W − autocovariance at lag t) / V.
// The sum ends at the first pair that is not positive, and no pair may exceed the one before (Geyer's rule).
func effectiveSize(chains [][]float64) float64 {
	within, total, means := variances(chains)
	n := len(chains[0])
	size := float64(n * len(chains))
	correlation := func(lag int) float64 {
		var sum float64
		for c, chain := range chains {
			for i, x := range chain[lag:] {
				sum += (x - means[c]) * (chain[i] - means[c])
			}
		}
		return 1 - (within-sum/size)/total
	}
	tau, even, pair, largest := -1.0, 1.0, 1+correlation(1), math.Inf(1)
	for lag := 2; pair > 0 && lag < n-3; lag += 2 {
		largest = min(largest, pair)
		tau += 2 * largest
		even = correlation(lag)
		pair = even + correlation(lag+1)
	}
	if math.IsNaN(pair) {
		return math.NaN()
	}
	return size / max(tau+max(even, 0), 1/math.Log10(size))
}
