package mixed

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// An objective gives a deviance at x, or +Inf where it has none, and sets its gradient.
type objective func(x, gradient []float64) float64

// An optimum is where a search ended.
type optimum struct {
	x        []float64
	deviance float64
	// covariance is that of x: twice the inverse of the Hessian, leaving out the directions in which it is flat.
	covariance      *mat.SymDense
	converged, flat bool
}

var errBreakdown = errors.New("the mixed model did not converge: its likelihood has no maximum, as when the random " +
	"effects explain the outcome exactly")

// minimise descends by BFGS, and then asks the Hessian whether that is a minimum. θ has no bounds, since the sign
// of a column of Λ changes nothing; so a singular fit is an ordinary minimum, and a false one is a saddle.
// The last call of f is at the optimum.
func minimise(ctx context.Context, f objective, start []float64, units func([]float64) []float64) (optimum, error) {
	o, gradient := optimum{x: start}, make([]float64, len(start))
	for round := 0; round < 6 && !o.converged; round++ {
		o.x = descend(ctx, f, o.x)
		unit := units(o.x)
		curvatures, directions, err := curvature(ctx, f, o.x, unit)
		if err != nil {
			return o, err
		}
		o.deviance = f(o.x, gradient)
		o.covariance, o.converged, o.flat = mat.NewSymDense(len(start), nil), true, false
		level := 1e-4 + 1e-10*slices.Max(curvatures)
		newton, gain := slices.Clone(o.x), 0.0
		for i, direction := range directions {
			slope := floats.Dot(gradient, direction)
			if curvatures[i] > level {
				o.covariance.SymRankOne(o.covariance, 2/curvatures[i], mat.NewVecDense(len(direction), direction))
				floats.AddScaled(newton, -slope/curvatures[i], direction)
				gain += slope * slope / curvatures[i] / 2
			} else if o.flat = true; o.converged && (curvatures[i] < -level || math.Abs(slope) > 1e-3) {
				o.converged = !o.slide(f, direction, slope)
			}
		}
		if o.converged {
			if deviance := f(newton, gradient); deviance <= o.deviance+1e-7 {
				o.x, o.deviance = newton, deviance
			} else {
				f(o.x, gradient)
			}
			if o.converged = gain < 1e-5; o.converged {
				return o, nil
			}
		}
	}
	f(o.x, gradient)
	return o, nil
}

// slide moves downhill along a direction that has no upward curve, and reports whether that gained anything.
func (o *optimum) slide(f objective, direction []float64, slope float64) bool {
	x, gradient := make([]float64, len(o.x)), make([]float64, len(o.x))
	for size := math.Copysign(2, -slope); math.Abs(size) > 0.005; size /= 3 {
		if deviance := f(floats.AddScaledTo(x, o.x, size, direction), gradient); deviance < o.deviance-1e-6 {
			o.x, o.deviance = x, deviance
			return true
		}
	}
	return false
}

func descend(ctx context.Context, f objective, start []float64) []float64 {
	var at []float64
	gradient := make([]float64, len(start))
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			at = append(at[:0], x...)
			return f(x, gradient)
		},
		Grad: func(into, x []float64) {
			if slices.Equal(x, at) {
				copy(into, gradient)
			} else {
				f(x, into)
			}
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := &optimize.Settings{
		GradientThreshold: 1e-5,
		Converger:         &optimize.FunctionConverge{Absolute: 1e-8, Relative: 1e-12, Iterations: 2},
		FuncEvaluations:   200 + 30*len(start),
	}
	// A line search that fails has usually met rounding error at the minimum, which the caller judges.
	result, _ := optimize.Minimize(problem, start, settings, &optimize.BFGS{})
	if result == nil || math.IsInf(result.F, 1) {
		return start
	}
	return result.X
}

// curvature gives the eigenvalues and eigenvectors of the Hessian, with each parameter measured in its own unit.
func curvature(ctx context.Context, f objective, x, units []float64) ([]float64, [][]float64, error) {
	const step = 1e-4
	n := len(x)
	hessian, moved, gradient := mat.NewSymDense(n, nil), slices.Clone(x), make([]float64, n)
	for j := range n {
		for _, sign := range []float64{-1, 1} {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			moved[j] = x[j] + sign*step*units[j]
			if math.IsInf(f(moved, gradient), 1) || floats.HasNaN(gradient) {
				return nil, nil, errBreakdown
			}
			for i := range j + 1 {
				hessian.SetSym(i, j, hessian.At(i, j)+sign*gradient[i]*units[i]/(2*step))
			}
		}
		moved[j] = x[j]
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(hessian, true) {
		return nil, nil, errBreakdown
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	directions := make([][]float64, n)
	for j := range directions {
		directions[j] = mat.Col(nil, j, &vectors)
		floats.Mul(directions[j], units)
	}
	return eigen.Values(nil), directions, nil
}
