package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"cogpad/stdlib/internal/figure"
)

const (
	usualBins = 80 // the most that are chosen unasked
	mostBins  = 5000
)

// binEdges chooses the bins that all of a plot's histograms share.
func (b *builder) binEdges(samples [][]sample) ([]float64, error) {
	var xs []float64 // as the axis spaces them
	least, most := math.Inf(1), math.Inf(-1)
	width, histograms, whole := 0.0, 0, !b.x.log
	for i, l := range b.layers {
		if l.kind != histogram {
			continue
		}
		width = cmp.Or(width, l.binWidth)
		for _, s := range samples[i] {
			histograms++
			for _, r := range s.rows {
				if !b.x.fixed || r.x >= min(b.x.from, b.x.to) && r.x <= max(b.x.from, b.x.to) {
					xs, whole = append(xs, b.x.forward(r.x)), whole && r.x == math.Trunc(r.x)
					least, most = min(least, r.x), max(most, r.x)
				} else {
					b.outside++
				}
			}
		}
	}
	if histograms == 0 {
		return nil, nil
	}
	if len(xs) == 0 {
		return nil, fmt.Errorf("no value lies within XRange(%v, %v)", b.x.from, b.x.to)
	}
	slices.Sort(xs)
	low, high, shift := xs[0], xs[len(xs)-1], 0.0
	if !finite(high - low) {
		return nil, errTooWide
	}
	if width == 0 && b.x.log && tooClose(least, most) {
		width = 0.1
	} else if width == 0 {
		if width = usualWidth(xs, histograms); whole && width <= 1 {
			width, shift = 1, -0.5 // a bin for each whole number, centred on it
		}
	}
	first := math.Floor((low-shift)/width) - 1 // a spare bin at each end allows for rounding
	bins := math.Floor((high-shift)/width) - first + 2
	if !(bins <= mostBins+2) || tooClose(b.x.back(high), b.x.back(high+width)) {
		return nil, fmt.Errorf("bins %v wide are too narrow for values from %v to %v; the limit is %d bins",
			width, b.x.back(low), b.x.back(high), mostBins)
	}
	edges := make([]float64, int(bins)+1)
	for i := range edges {
		edges[i] = figure.Tidy(b.x.back((first+float64(i))*width + shift))
	}
	from, to := binOf(least, edges), binOf(most, edges)+2
	if !finite(edges[len(edges)-1]-edges[0]) || from < 0 || to > len(edges) {
		return nil, errTooWide
	}
	return edges[from:to], nil
}

// binOf finds a value's bin. One within rounding error of an edge counts as on it.
func binOf(x float64, edges []float64) int {
	i, onEdge := slices.BinarySearch(edges, x+1e-13*math.Abs(x))
	if onEdge {
		return i
	}
	return i - 1
}

// usualWidth is the round number nearest the width of Freedman and Diaconis, or
// of Sturges if that is narrower, for sorted values shared among some histograms.
func usualWidth(xs []float64, histograms int) float64 {
	low, high := xs[0], xs[len(xs)-1]
	if tooClose(low, high) {
		return figure.RoundStep(cmp.Or(math.Abs(low)/10, 1))
	}
	n := max(float64(len(xs))/float64(histograms), 1)
	width := (high - low) / (math.Log2(n) + 1)
	if spread := xs[len(xs)*3/4] - xs[len(xs)/4]; spread > 0 {
		width = min(width, 2*spread/math.Cbrt(n))
	}
	return figure.RoundStep(max(width/1.5, (high-low)/usualBins))
}

func count(rows []row, edges []float64) []figure.Point {
	bins := make([]figure.Point, len(edges)-1)
	for i := range bins {
		bins[i] = figure.Point{X: (edges[i] + edges[i+1]) / 2, From: edges[i], To: edges[i+1], Low: math.NaN(),
			High: math.NaN()}
	}
	for _, r := range rows {
		if i := binOf(r.x, edges); i >= 0 && i < len(bins) {
			bins[i].Y++
		}
	}
	return bins
}
