package relation

import (
	"maps"
	"slices"
)

// A weightTally follows the least positive weight as facts come and go.
type weightTally struct {
	counts  map[float64]int
	minimum float64 // 0 if there is none
}

func (w *weightTally) least() float64 {
	if w.minimum == 0 {
		return 1
	}
	return w.minimum
}

// replace notes a changed weight. A run of them ends with settle.
func (w *weightTally) replace(old, weight float64) {
	if weight > 0 {
		w.counts[weight]++
		w.lower(weight)
	}
	if old > 0 {
		if w.counts[old]--; w.counts[old] == 0 {
			delete(w.counts, old)
		}
	}
}

func (w *weightTally) lower(weight float64) {
	if w.minimum == 0 || weight < w.minimum {
		w.minimum = weight
	}
}

func (w *weightTally) settle() {
	if w.counts[w.minimum] == 0 {
		w.minimum = 0
		for weight := range w.counts {
			w.lower(weight)
		}
	}
}

// levels lists the different positive weights, from the least up.
func (w *weightTally) levels() []float64 { return slices.Sorted(maps.Keys(w.counts)) }

// nearest cleans a score up to the nearest of the levels, as a query cleans a vector up to a symbol.
func nearest(levels []float64, score float64) float64 {
	if len(levels) == 0 {
		return 1
	}
	i, _ := slices.BinarySearch(levels, score)
	if i == len(levels) || i > 0 && score-levels[i-1] < levels[i]-score {
		i--
	}
	return levels[i]
}
