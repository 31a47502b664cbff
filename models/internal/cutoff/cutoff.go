// Package cutoff chooses the score that separates a memory's facts from its non-facts.
package cutoff

import (
	"math"
	"slices"

	"cogpad/models/internal/ranking"
)

// A Sample has the scores of stored facts, and of other tuples.
type Sample struct{ Facts, Others []float64 }

// AboveNoise returns the candidate with the fewest misses and false alarms, and of equals the lowest.
// The candidates are in rising order.
func (s Sample) AboveNoise(candidates []float64) float64 {
	return s.best(candidates, func(hits, alarms int) float64 { return float64(hits - alarms) })
}

// Separating returns the usual cut-off unless another, midway between two scores, separates better by
//
//	F₁ = 2·hits / (2·hits + misses + false alarms)
//
// Counting errors would not do: where facts are few and overlap the rest, it favours rejecting everything.
func (s Sample) Separating(usual float64) float64 {
	all := slices.Sorted(slices.Values(slices.Concat(s.Facts, s.Others)))
	candidates := []float64{usual}
	for _, score := range s.Facts {
		below, _ := slices.BinarySearch(all, score-2*ranking.Tolerance*math.Abs(score))
		lower := 0.0
		if below > 0 {
			lower = max(0, all[below-1])
		}
		if score > 0 {
			candidates = append(candidates, (score+lower)/2)
		}
	}
	slices.Sort(candidates)
	f1 := func(hits, alarms int) float64 { return 2 * float64(hits) / float64(hits+len(s.Facts)+alarms) }
	best := s.best(candidates, f1)
	if f1(above(s.Facts, best), above(s.Others, best)) > f1(above(s.Facts, usual), above(s.Others, usual)) {
		return best
	}
	return usual
}

func (s Sample) best(candidates []float64, merit func(hits, alarms int) float64) float64 {
	hits, alarms := passing(s.Facts, candidates), passing(s.Others, candidates)
	best := 0
	for i := range candidates {
		if merit(hits[i], alarms[i]) > merit(hits[best], alarms[best]) {
			best = i
		}
	}
	return candidates[best]
}

func above(scores []float64, cutoff float64) int { return passing(scores, []float64{cutoff})[0] }

// passing counts the scores that exceed each cut-off by more than rounding.
func passing(scores, cutoffs []float64) []int {
	counts := make([]int, len(cutoffs))
	for _, score := range scores {
		if passed, _ := slices.BinarySearch(cutoffs, score*(1-ranking.Tolerance)); passed > 0 {
			counts[passed-1]++
		}
	}
	for i := len(counts) - 1; i > 0; i-- {
		counts[i-1] += counts[i]
	}
	return counts
}
