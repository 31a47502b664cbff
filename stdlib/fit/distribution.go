package fit

import (
	"slices"

	"cogpad/models/compare"
)

// A distribution is a sample of times, read as a continuous one. Equal times
// count half below their value and half above, with straight lines between
// values, so that whole cycles do not make a loss jump.
type distribution struct {
	size          int
	times, counts []float64 // each distinct time, and how many lie below it
}

func distributionsOf(trials []compare.Trial) (d [2]distribution) {
	var times [2][]float64
	for _, t := range trials {
		if t.Choice != compare.None {
			times[outcome(t)] = append(times[outcome(t)], t.RT)
		}
	}
	return [2]distribution{newDistribution(times[correct]), newDistribution(times[wrong])}
}

// newDistribution takes times over.
func newDistribution(times []float64) distribution {
	slices.Sort(times)
	d := distribution{size: len(times), times: times[:0]}
	for from, to := 0, 0; from < len(times); from = to {
		for to < len(times) && times[to] == times[from] {
			to++
		}
		d.times, d.counts = append(d.times, times[from]), append(d.counts, float64(from+to)/2)
	}
	return d
}

// below is how many times lie below t.
func (d distribution) below(t float64) float64 {
	switch {
	case d.size == 0 || t < d.times[0]:
		return 0
	case t > d.times[len(d.times)-1]:
		return float64(d.size)
	}
	return interpolate(d.times, d.counts, t)
}

func (d distribution) quantile(p float64) float64 {
	return interpolate(d.counts, d.times, p*float64(d.size))
}

// interpolate follows the line through rising xs, and is level beyond its ends.
func interpolate(xs, ys []float64, x float64) float64 {
	i, _ := slices.BinarySearch(xs, x)
	if i == 0 || i == len(xs) {
		return ys[min(i, len(xs)-1)]
	}
	return ys[i-1] + (ys[i]-ys[i-1])*(x-xs[i-1])/(xs[i]-xs[i-1])
}

var (
	fiveShares = []float64{0.1, 0.3, 0.5, 0.7, 0.9}
	oneShare   = []float64{0.5}
)

// shares lists the quantiles that a sample of this size can bear.
func (d distribution) shares() []float64 {
	switch {
	case d.size >= 20:
		return fiveShares
	case d.size >= 4:
		return oneShare
	}
	return nil
}
