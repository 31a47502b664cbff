package fit

import "math"

const (
	offsetName = "offset"
	scaleName  = "scale"
)

// A timeMap turns a model's times into milliseconds.
type timeMap struct {
	scale   float64
	offsets []float64 // one, or one for each condition
}

func (m timeMap) offset(condition int) float64 { return m.offsets[min(condition, len(m.offsets)-1)] }

func (m timeMap) milliseconds(condition int, time float64) float64 {
	return m.offset(condition) + m.scale*time
}

// time inverts milliseconds.
func (m timeMap) time(condition int, ms float64) float64 {
	if m.scale == 0 {
		return math.Copysign(math.Inf(1), ms-m.offset(condition))
	}
	return (ms - m.offset(condition)) / m.scale
}

// A match is a model's time beside the observed time that it should become.
type match struct {
	condition        int
	time, ms, weight float64
}

// solve fits the clock's map by least squares. The scale is kept from going
// negative, which would credit a model for effects in the wrong direction.
func (c Clock) solve(matches []match, conditions int) timeMap {
	if c == Milliseconds {
		return timeMap{1, []float64{0}}
	}
	if c == Mapped {
		conditions = 1
	}
	centres := make([]match, conditions)
	for _, m := range matches {
		centre := &centres[min(m.condition, conditions-1)]
		centre.weight += m.weight
		centre.time += (m.time - centre.time) * (m.weight / centre.weight)
		centre.ms += (m.ms - centre.ms) * (m.weight / centre.weight)
	}
	var covariance, variance float64
	for _, m := range matches {
		centre := centres[min(m.condition, conditions-1)]
		covariance += m.weight * (m.time - centre.time) * (m.ms - centre.ms)
		variance += m.weight * (m.time - centre.time) * (m.time - centre.time)
	}
	var solved timeMap
	if covariance > 0 {
		solved.scale = covariance / variance
	}
	for _, centre := range centres {
		solved.offsets = append(solved.offsets, centre.ms-solved.scale*centre.time)
	}
	return solved
}
