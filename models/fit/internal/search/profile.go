package search

import "math"

// Z is the normal deviate of a 95% interval.
const Z = 1.959963984540054

// Gradient is the slope of a quantity along each axis.
func Gradient(quantity func([]float64) float64, x []float64) []float64 {
	gradient := make([]float64, len(x))
	for i := range x {
		up, down := inside(along(x, 1e-6, unit(len(x), i))), inside(along(x, -1e-6, unit(len(x), i)))
		gradient[i] = (quantity(up) - quantity(down)) / (up[i] - down[i])
	}
	return gradient
}

// Limit returns the end of a quantity's profile interval on one side, +1 or −1:
// the value at which the least loss that it allows has risen by Z², or the
// furthest that the cube lets it go. Lowest is the lowest place that it met,
// which is m unless m was only the floor of a side valley.
func (m Minimum) Limit(f Exact, quantity func([]float64) float64, side float64) (limit float64, lowest Minimum) {
	start, lowest := quantity(m.X), m
	beyond := func(x []float64) float64 { return side * (quantity(x) - start) }
	gradient := Gradient(beyond, m.X)
	trend := m.curvature.Solve(gradient)
	se := math.Sqrt(2 * Dot(gradient, trend))
	if !(se > 0) {
		return start, m
	}
	// near and far bracket the limit. Each is a distance, and the root of the rise there.
	near, far := [2]float64{0, 0}, [2]float64{math.Inf(1), math.Inf(1)}
	from, aim := m, float64(Z*se)
	for range 10 {
		reached := from.holdAt(f, beyond, aim)
		if reached.Loss < lowest.Loss {
			lowest = reached
		}
		point := [2]float64{beyond(reached.X), math.Sqrt(max(0, reached.Loss-m.Loss))}
		switch {
		case math.IsInf(point[1], 1):
			far = [2]float64{aim, point[1]}
		case math.Abs(point[1]-Z) < 0.1:
			return start + float64(side*point[0]*Z/point[1]), lowest
		case point[1] > Z:
			far = point
		case point[0]-near[0] < 0.02*(aim-near[0]):
			return start + float64(side*max(point[0], near[0])), lowest // a face or a wall is in the way
		default:
			near, from = point, reached
		}
		aim = nextAim(near, far)
	}
	return start + float64(side*min(aim, far[0])), lowest
}

func nextAim(near, far [2]float64) float64 {
	if math.IsInf(far[0], 1) {
		return float64(near[0] * min(4, Z/near[1]))
	}
	share := min(0.9, max(0.2, (Z-near[1])/(far[1]-near[1])))
	return near[0] + float64(share*(far[0]-near[0]))
}

// holdAt returns the least loss at which a quantity is close to aim. A stiff
// spring holds the quantity, so that it need not be one of the axes.
func (m Minimum) holdAt(f Exact, quantity func([]float64) float64, aim float64) Minimum {
	gradient := Gradient(quantity, m.X)
	gap := aim - quantity(m.X)
	stiffness := 400 / (aim * aim)
	stretch := func(x []float64) float64 {
		miss := quantity(x) - aim
		return float64(stiffness * miss * miss)
	}
	held := Exact(func(points [][]float64) []float64 {
		losses := f(points)
		for i, x := range points {
			losses[i] += stretch(x)
		}
		return losses
	})
	next := m
	next.curvature = m.curvature.plusOuter(2*stiffness, gradient)
	step, _ := NewtonStep(next.curvature, scaled(-2*stiffness*gap, gradient), m.X)
	next.Loss += stretch(m.X)
	for _, t := range []float64{1, 0.5} {
		x := inside(along(m.X, t, step))
		if loss := held.at(x); loss < next.Loss {
			next.X, next.Loss = x, loss
			break
		}
	}
	next = next.descend(held, 0.02, 10+2*len(m.X))
	next.Loss -= stretch(next.X)
	// The spring is taken off again, but not what the descent learnt of the rest.
	next.curvature = next.curvature.plusOuter(-2*stiffness, Gradient(quantity, next.X)).
		withEigenvalues(func(bend float64) float64 { return max(flattest, math.Abs(bend)) })
	return next
}

// Derivatives measures how some values change along each axis: a row for each.
// It is nil if both sides of an axis are ruled out.
func (m Minimum) Derivatives(values func(x []float64) []float64) Matrix {
	rows := make(Matrix, len(m.X))
	for i, h := range m.nudges {
		var ends [2][]float64
		var at [2]float64
		for k, sign := range []float64{1, -1} {
			x := inside(along(m.X, sign*h, unit(len(m.X), i)))
			if ends[k], at[k] = values(x), x[i]; ends[k] == nil {
				ends[k], at[k] = values(m.X), m.X[i]
			}
		}
		if ends[0] == nil || ends[1] == nil || at[0] == at[1] {
			return nil
		}
		rows[i] = scaled(1/(at[0]-at[1]), along(ends[0], -1, ends[1]))
	}
	return rows
}

// LeastSquares is (J·Jᵀ)⁻¹ for a row of derivatives along each axis.
func LeastSquares(derivatives Matrix) Matrix {
	return derivatives.gram().plus(flattest/2, diagonal(len(derivatives), 1)).Inverse()
}
