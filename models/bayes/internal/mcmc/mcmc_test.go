package mcmc

import (
	"context"
	"math"
	"testing"

	"cogpad/models/bayes/internal/diagnose"
)

// sample returns the summaries of the first mean and the first spread.
func sample(t *testing.T, m Model, steps int) (mean, spread diagnose.Summary) {
	s, err := New(t.Context(), m, 4, 1, 2, func(int, int) {})
	for i, window := range s.WarmUp() {
		if err == nil {
			err = s.Adapt(t.Context(), window, i < len(s.WarmUp())-1, func() {})
		}
	}
	means, spreads := make([][]float64, 4), make([][]float64, 4)
	if err == nil {
		err = s.Run(t.Context(), steps, func(chain int, state State) {
			means[chain], spreads[chain] = append(means[chain], state.Means[0]),
				append(spreads[chain], state.Spreads[0])
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return diagnose.Summarize(means), diagnose.Summarize(spreads)
}

func check(t *testing.T, name string, got diagnose.Summary, mean, sd float64) {
	t.Helper()
	if !(math.Abs(got.Mean-mean) < 4*sd/math.Sqrt(got.BulkESS) && math.Abs(got.SD/sd-1) < 0.06 && got.BulkESS > 2000) {
		t.Errorf("%s: got %+v, want a mean of %v and an SD of %v", name, got, mean, sd)
	}
}

// The exact values are by quadrature. The spread's posterior reaches down to 0.
func TestEightSchools(t *testing.T) {
	m := Model{Means: []Normal{{0, 5}}, Spreads: []Spread{{Scale: 5, Cauchy: true}}}
	errors := []float64{15, 10, 16, 11, 9, 11, 10, 18}
	for j, y := range []float64{28, 8, -3, 7, -1, 1, 18, 12} {
		m.People = append(m.People, Person{[][]float64{{1}}, func(_ context.Context, theta []float64) (float64, error) {
			return -math.Pow((y-theta[0])/errors[j], 2) / 2, nil
		}})
	}
	mean, spread := sample(t, m, 8000)
	check(t, "mu", mean, 4.396821, 3.317704)
	check(t, "tau", spread, 3.597705, 3.219958)
}

// Each likelihood is flat up to a wall, which no quadratic resembles. With θ integrated out it is Φ((wall − m)/s), or
// the rest of that, so a grid gives the exact posterior.
func TestWalls(t *testing.T) {
	m := Model{Means: []Normal{{0, 2}}, Spreads: []Spread{{Scale: 1}}}
	walls, sides := []float64{-1, 0.5, 1, 0.2, 2}, []float64{-1, 1, 1, -1, 1}
	for j, wall := range walls {
		m.People = append(m.People, Person{[][]float64{{1}}, func(_ context.Context, theta []float64) (float64, error) {
			if sides[j]*(wall-theta[0]) < 0 {
				return math.Inf(-1), nil
			}
			return 0, nil
		}})
	}
	var whole, mu, mu2, tau, tau2 float64
	for x := -8.0; x < 8; x += 0.01 {
		for s := 0.005; s < 6; s += 0.01 {
			weight := math.Exp(-x*x/8 - s*s/2)
			for j, wall := range walls {
				weight *= math.Erfc(sides[j] * (x - wall) / s / math.Sqrt2)
			}
			whole, mu, mu2, tau, tau2 = whole+weight, mu+weight*x, mu2+weight*x*x, tau+weight*s, tau2+weight*s*s
		}
	}
	mu, tau = mu/whole, tau/whole
	mean, spread := sample(t, m, 8000)
	check(t, "mean", mean, mu, math.Sqrt(mu2/whole-mu*mu))
	check(t, "spread", spread, tau, math.Sqrt(tau2/whole-tau*tau))
}
