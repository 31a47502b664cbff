package fit

import (
	"math"
	"slices"
	"sort"
)

// A sample is sorted times, read as a continuous distribution. Equal times
// count half below their value and half above, with straight lines between
// values, so that whole cycles or a coarse clock do not make a loss jump.
type sample []float64

// newSample takes times over.
func newSample(times []float64) sample {
	slices.Sort(times)
	return times
}

// rank is how many times count as below the ith.
func (s sample) rank(i int) float64 {
	from, to := i, i+1
	if i > 0 && s[i-1] == s[i] {
		from, _ = slices.BinarySearch(s, s[i])
	}
	if to < len(s) && s[to] == s[i] {
		to = sort.Search(len(s), func(j int) bool { return s[j] > s[i] })
	}
	return float64(from+to) / 2
}

// below is how many times lie below t.
func (s sample) below(t float64) float64 {
	i, found := slices.BinarySearch(s, t)
	switch {
	case found:
		return s.rank(i)
	case i == 0 || i == len(s):
		return float64(i)
	}
	return s.rank(i-1) + (s.rank(i)-s.rank(i-1))*(t-s[i-1])/(s[i]-s[i-1])
}

// quantile undoes below, and is level beyond the sample's ends.
func (s sample) quantile(share float64) float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	rank := float64(share * float64(len(s)))
	i := sort.Search(len(s), func(i int) bool { return s.rank(i) >= rank })
	if i == 0 || i == len(s) {
		return s[min(i, len(s)-1)]
	}
	return s[i-1] + (s[i]-s[i-1])*(rank-s.rank(i-1))/(s.rank(i)-s.rank(i-1))
}

// gapNear is a time close to a quantile that lies halfway between two of the sample's.
func (s sample) gapNear(share float64) float64 {
	i, _ := slices.BinarySearch(s, s.quantile(share))
	return (s[max(0, i-1)] + s[i]) / 2
}
