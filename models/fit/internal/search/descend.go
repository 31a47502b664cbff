package search

import (
	"math"
	"slices"
)

// An Exact loss gives its value at each of some points, and +Inf where one is
// ruled out. It may work on them at the same time.
type Exact func(points [][]float64) []float64

func (f Exact) at(x []float64) float64 { return f([][]float64{x})[0] }

// A Minimum is where a descent stands.
type Minimum struct {
	X         []float64
	Loss      float64
	Converged bool // no step from here promises a fall that matters

	curvature Matrix    // the loss's second derivatives, or a guess at them
	nudges    []float64 // for each axis, the distance over which its slope is measured
}

const (
	// flattest is the least curvature: a standard error is at most a few sides of the cube.
	flattest = 0.2
	// longestStep keeps a descent from leaping into another valley.
	longestStep = 0.25
)

// slopes measures the gradient and the second derivative along each axis, and
// sets the next nudges to a thirtieth of a standard error.
func (m *Minimum) slopes(f Exact) (gradient, bends []float64) {
	n := len(m.X)
	points, offsets := make([][]float64, 0, 2*n), make([][2]float64, n)
	for i, h := range m.nudges {
		switch offsets[i] = [2]float64{h, -h}; {
		case m.X[i] < h:
			offsets[i] = [2]float64{h, 2 * h}
		case m.X[i] > 1-h:
			offsets[i] = [2]float64{-h, -2 * h}
		}
		points = append(points, along(m.X, offsets[i][0], unit(n, i)), along(m.X, offsets[i][1], unit(n, i)))
	}
	losses := f(points)
	gradient, bends, m.nudges = make([]float64, n), make([]float64, n), slices.Clone(m.nudges)
	for i, h := range offsets {
		a, b := (losses[2*i]-m.Loss)/h[0], (losses[2*i+1]-m.Loss)/h[1]
		if math.IsInf(a, 0) || math.IsInf(b, 0) {
			for _, slope := range []float64{a, b} {
				if !math.IsInf(slope, 0) {
					gradient[i] = slope
				}
			}
			bends[i], m.nudges[i] = math.Abs(gradient[i]/h[0]), max(m.nudges[i]/8, 1e-9)
			continue
		}
		bends[i] = 2 * (a - b) / (h[0] - h[1])
		gradient[i] = a - float64(bends[i]*h[0]/2)
		m.nudges[i] = min(1e-3, max(1e-9, math.Sqrt(0.002/math.Abs(bends[i]))))
	}
	return gradient, bends
}

// guessCurvature ignores how the axes trade off.
func guessCurvature(gradient, bends []float64) Matrix {
	guess := diagonal(len(bends), 0)
	for i := range guess {
		guess[i][i] = max(math.Abs(bends[i]), math.Abs(gradient[i])/longestStep, flattest)
	}
	return guess
}

// descend takes BFGS steps until the next promises a fall below the tolerance.
func (m Minimum) descend(f Exact, tolerance float64, steps int) Minimum {
	if m.nudges == nil {
		m.nudges = slices.Repeat([]float64{1e-4}, len(m.X))
	}
	gradient, bends := m.slopes(f)
	guessed := m.curvature == nil
	if guessed {
		m.curvature = guessCurvature(gradient, bends)
	}
	m.Converged = false
	for range steps {
		step, fall := NewtonStep(m.curvature, gradient, m.X)
		if m.Converged = math.Abs(fall) < tolerance; m.Converged {
			break
		}
		x, loss := m.lineSearch(f, step, fall)
		if !(loss < m.Loss) {
			if guessed {
				break
			}
			gradient, bends = m.slopes(f)
			m.curvature, guessed = guessCurvature(gradient, bends), true
			continue
		}
		moved, before := along(x, -1, m.X), gradient
		m.X, m.Loss, guessed = x, loss, false
		gradient, _ = m.slopes(f)
		m.learn(moved, along(gradient, -1, before))
	}
	return m
}

// lineSearch shortens a step that overshoots, and lengthens one that does better than it promised.
func (m Minimum) lineSearch(f Exact, step []float64, fall float64) (x []float64, loss float64) {
	if !(fall > 0) {
		return m.X, m.Loss
	}
	try := func(t float64) ([]float64, float64) {
		x := inside(along(m.X, t, step))
		return x, f.at(x)
	}
	t := min(1, longestStep/longest(step))
	x, loss = try(t)
	for m.Loss-loss > 1.3*t*fall && 2*t*longest(step) < longestStep {
		further, lower := try(2 * t)
		if !(lower < loss) {
			break
		}
		x, loss, t = further, lower, 2*t
	}
	for tries := 0; !(m.Loss-loss > 0.01*t*fall) && tries < 10; tries++ {
		t *= 0.3
		x, loss = try(t)
	}
	return x, loss
}

// learn is the BFGS update, with Powell's damping to keep the curvature positive.
func (m *Minimum) learn(moved, change []float64) {
	expected := m.curvature.Apply(moved)
	assumed, met := Dot(moved, expected), Dot(moved, change)
	if !(assumed > 0) {
		return
	}
	if met < 0.2*assumed {
		change = along(expected, 0.8*assumed/(assumed-met), along(change, -1, expected))
	}
	m.curvature = m.curvature.plusOuter(-1/assumed, expected).plusOuter(1/Dot(moved, change), change)
}

// OnFace reports whether an axis is at an end of its range, as far as the loss can tell.
func (m Minimum) OnFace(axis int) bool { return min(m.X[axis], 1-m.X[axis]) < m.nudges[axis] }

// measureCurvature replaces the guess with second differences. They are taken
// along the guess's own axes, a twentieth of a standard error each way, which
// keeps a narrow ridge from vanishing in the rounding.
func (m *Minimum) measureCurvature(f Exact) bool {
	var free []int
	for i := range m.X {
		if !m.OnFace(i) {
			free = append(free, i)
		}
	}
	basis := m.curvature.part(free).principal(func(bend float64) float64 {
		return min(0.01, math.Sqrt(0.005/math.Abs(bend)))
	})
	for k, direction := range basis {
		room := 1.0
		for j, i := range free {
			room = min(room, min(m.X[i], 1-m.X[i])/math.Abs(2*direction[j]))
		}
		basis[k] = scaled(room, direction)
	}
	measured := m.secondDifferences(f, free, basis)
	if measured == nil {
		basis = basis.scaled(0.125)
		if measured = m.secondDifferences(f, free, basis); measured == nil {
			return false
		}
	}
	inCube := measured.withEigenvalues(math.Abs).seenFrom(basis.dual()).plus(flattest, diagonal(len(free), 1))
	curvature := diagonal(len(m.X), 0)
	for i := range curvature {
		curvature[i][i] = max(flattest, m.curvature[i][i])
	}
	for j, i := range free {
		for k, other := range free {
			curvature[i][other] = inCube[j][k]
		}
	}
	m.curvature = curvature
	return true
}

// secondDifferences is nil if a point is ruled out.
func (m Minimum) secondDifferences(f Exact, free []int, basis Matrix) Matrix {
	var points [][]float64
	for j := range basis {
		for k := range j + 1 {
			move := make([]float64, len(m.X))
			for at, i := range free {
				if move[i] = basis[j][at]; k < j {
					move[i] += basis[k][at]
				}
			}
			points = append(points, inside(along(m.X, 1, move)), inside(along(m.X, -1, move)))
		}
	}
	losses, second := f(points), diagonal(len(basis), 0)
	if slices.Contains(losses, math.Inf(1)) {
		return nil
	}
	for j := range basis {
		for k := range j + 1 {
			second[j][k], losses = (losses[0]-m.Loss)+(losses[1]-m.Loss), losses[2:]
		}
		for k := range j {
			second[j][k] = (second[j][k] - second[j][j] - second[k][k]) / 2
			second[k][j] = second[j][k]
		}
	}
	return second
}

// Covariance is that of the axes that are not on a face, from the curvature.
func (m Minimum) Covariance() Matrix {
	covariance := m.curvature.Inverse().scaled(2)
	for i := range covariance {
		if m.OnFace(i) {
			covariance[i][i] = 0
		}
	}
	return covariance
}
