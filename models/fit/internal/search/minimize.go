package search

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Explore descends from a start until the loss is within about 0.01 of its valley's floor.
func Explore(f Exact, start []float64) Minimum {
	m := Minimum{X: start, Loss: f.at(start)}
	if math.IsInf(m.Loss, 1) {
		return m
	}
	return m.descend(f, 0.003, 40+10*len(start))
}

// settled is a fall in the loss that moves no estimate by a three-hundredth of its standard error.
const settled = 1e-5

// Minimize finishes a descent, which may have followed a smoother version of
// the loss. It has converged when the measured curvature promises no further
// fall, or, on a loss with steps or walls, when a cloud of points has closed.
func Minimize(f Exact, m Minimum, rng *rand.Rand) Minimum {
	if m.Loss, m.Converged = f.at(m.X), false; math.IsInf(m.Loss, 1) {
		return m
	}
	if m = m.polish(f); m.Converged {
		return m
	}
	// A cloud can close too soon against a wall, so it must fail to gain twice running.
	for round, idle := 0, 0; round < 8 && idle < 2; round++ {
		before := m.Loss
		if idle++; !m.enclose(f, rng) {
			return m
		}
		if before-m.Loss > 300*settled {
			idle = 0
		}
		m.Converged = idle == 2
	}
	polished := m.polish(f)
	polished.Converged = polished.Converged || m.Converged
	return polished
}

// enclose moves to the best point that a cloud finds, and reports whether the cloud closed on it.
func (m *Minimum) enclose(f Exact, rng *rand.Rand) bool {
	spread := m.curvature.withEigenvalues(func(bend float64) float64 { return min(0.01, max(1e-8, 2/math.Abs(bend))) })
	c := newCloud(m.X, spread, rng)
	for range 60 + 30*len(m.X) {
		points := c.draw()
		losses := f(points)
		best := slices.Index(losses, slices.Min(losses))
		if losses[best] < m.Loss {
			m.X, m.Loss = points[best], losses[best]
		}
		if c.move(points, losses)-losses[best] < 100*settled {
			return true
		}
	}
	return false
}

func (m Minimum) polish(f Exact) Minimum {
	m = m.descend(f, settled, 40+10*len(m.X))
	for range 6 {
		if !m.measureCurvature(f) {
			break
		}
		next := m.descend(f, settled/10, 20+5*len(m.X)).leaveFaces(f)
		if m.Loss-next.Loss < 10*settled && m.sameFaces(next) {
			gradient, _ := next.slopes(f)
			_, fall := NewtonStep(m.curvature, gradient, next.X)
			next.curvature, next.Converged = m.curvature, fall < 100*settled
			return next
		}
		m = next
	}
	m.Converged = false
	return m
}

func (m Minimum) sameFaces(other Minimum) bool {
	for i := range m.X {
		if m.OnFace(i) != other.OnFace(i) {
			return false
		}
	}
	return true
}

// leaveFaces looks inwards from each face. A standard deviation of 0 has no
// slope, whether or not a larger one would fit better.
func (m Minimum) leaveFaces(f Exact) Minimum {
	var points [][]float64
	for i, x := range m.X {
		for _, distance := range []float64{0.003, 0.02, 0.1} {
			if m.OnFace(i) {
				points = append(points, along(m.X, math.Copysign(distance, 0.5-x), unit(len(m.X), i)))
			}
		}
	}
	for i, loss := range f(points) {
		if loss < m.Loss-settled {
			m.X, m.Loss = points[i], loss
		}
	}
	return m
}

// Spread returns a Latin hypercube: on each axis, one point in each of count equal parts.
func Spread(count, axes int, rng *rand.Rand) [][]float64 {
	columns := make(Matrix, axes)
	for i := range columns {
		for _, part := range rng.Perm(count) {
			columns[i] = append(columns[i], (float64(part)+float64(rng.Float64()))/float64(count))
		}
	}
	return columns.transposed()
}
