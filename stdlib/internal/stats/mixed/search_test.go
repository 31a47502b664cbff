package mixed

import (
	"context"
	"math"
	"slices"
	"testing"
)

func ones(x []float64) []float64 { return slices.Repeat([]float64{1}, len(x)) }

// A deviance is even in θ, so its slope at 0 is 0 whether or not that is the minimum.
func TestSearchLeavesASaddle(t *testing.T) {
	o, err := minimise(context.Background(), func(x, gradient []float64) float64 {
		gradient[0], gradient[1] = 4*x[0]*(x[0]*x[0]-1), 2*x[1]
		return math.Pow(x[0]*x[0]-1, 2) + x[1]*x[1]
	}, []float64{0, 1}, ones)
	if err != nil || !o.converged || o.flat || math.Abs(math.Abs(o.x[0])-1) > 1e-6 {
		t.Errorf("found %+v, %v; expected convergence at ±1", o, err)
	}
	if variance := o.covariance.At(0, 0); math.Abs(variance-0.25) > 1e-4 {
		t.Errorf("the variance is %v; expected 2/8", variance)
	}
}

func TestSearchOwnsUpToAnEndlessSlope(t *testing.T) {
	o, err := minimise(context.Background(), func(x, gradient []float64) float64 {
		gradient[0] = -1 - math.Cos(x[0])/2
		return -x[0] - math.Sin(x[0])/2
	}, []float64{0}, ones)
	if err == nil && o.converged {
		t.Errorf("converged at %v", o.x)
	}
}
