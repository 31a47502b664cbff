package relation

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
