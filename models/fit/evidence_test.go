//go:build long

package fit

import (
	"flag"
	"math"
	"testing"

	"cogpad/models/compare"
	"cogpad/models/decision"
	"cogpad/models/trial"
)

var dataSets = flag.Int("datasets", 200, "how many simulated data sets each model is fitted to")

// byEase is a task of 400 trials, at four levels of ease.
func byEase(t testing.TB) []trial.Trial {
	stimuli := trial.Cross(trial.Choose("yes", "no").WithAnswer("yes"), trial.Levels("ease", 0, 1, 2, 3))
	model := decision.Diffusion{Drift: 1.5, Separation: 1.3, NonDecision: 300}
	return must(trial.Simulate(t.Context(), model, trial.Design{Stimuli: stimuli, Trials: 100}))
}

// TestRecoveryAndCoverage is the evidence in docs/fitting.md. Its limits are a bias of a third of the spread and a
// coverage of 90 to 98%, each widened by two of the simulation's own standard errors. It logs the figures themselves.
func TestRecoveryAndCoverage(t *testing.T) {
	type truth = map[string]float64
	sloped := func(m trial.Model) Model { return Decision(m).With(Formula("drift ~ ease")) }
	task, pairs := byEase(t), simulate(logDiffusion, compare.Against(5, 1, 9), 50)
	closePairs := simulate(logDiffusion, few[:4], 100)
	for _, c := range []struct {
		model  Model
		trials any
		truth  truth
		target Target
	}{
		{sloped(decision.Diffusion{}), task,
			truth{"drift (Intercept)": 0.5, "drift (ease)": 0.7, "separation": 1.4, "nondecision": 320}, 0},
		{sloped(decision.Diffusion{}).Named("diffusion by quantiles"), task,
			truth{"drift (Intercept)": 0.5, "drift (ease)": 0.7, "separation": 1.4, "nondecision": 320}, Quantiles},
		{sloped(decision.Diffusion{}).With(Formula("start ~ 1"), Formula("driftsd ~ 1"), Formula("startrange ~ 1"),
			Formula("nondecisionrange ~ 1")).Named("full diffusion"), task,
			truth{"drift (Intercept)": 0.5, "drift (ease)": 0.7, "separation": 1.4, "nondecision": 300, "start": 0.55,
				"driftsd": 0.8, "startrange": 0.3, "nondecisionrange": 120}, 0},
		{sloped(decision.Collapsing{}), task,
			truth{"drift (Intercept)": 0.5, "drift (ease)": 0.7, "separation": 1.8, "collapse": 0.4,
				"nondecision": 320}, 0},
		{sloped(decision.LBA{}), task,
			truth{"drift (Intercept)": 0.5, "drift (ease)": 0.6, "basedrift": 1.5, "startrange": 0.7, "gap": 0.6,
				"nondecision": 230}, 0},
		{sloped(decision.LCA{Leak: 3, Inhibition: 3}), task,
			truth{"drift (Intercept)": 0.6, "drift (ease)": 0.9, "basedrift": 2.5, "threshold": 1.1,
				"nondecision": 300}, 0},
		{sloped(decision.ShiftedWald{}), task,
			truth{"drift (Intercept)": 3, "drift (ease)": 0.5, "threshold": 1.1, "shift": 250, "errorrate": 0.08}, 0},
		{Decision(decision.ExGaussian{}).With(Formula("mu ~ ease")), task,
			truth{"mu (Intercept)": 480, "mu (ease)": -20, "sigma": 45, "tau": 140, "errorrate": 0.08}, 0},
		{Diffusion(compare.Log), pairs, truth{"drift": 3, "bound": 0.7, "nondecision": 320}, 0},
		{Welford(), pairs, truth{"intercept": 450, "slope": 90, "sd": 110, "guess": 0.1}, 0},
		{LinearANS(), pairs, truth{"weber": 0.25, "guess": 0.1}, 0},
		{LogANS(), pairs, truth{"weber": 0.25, "guess": 0.1}, 0},
		{Network(compare.Paper(), digits), closePairs,
			truth{"rate": 0.005, "inhibition": 3, "offset": 300, "scale": 4, "scatter": 40}, 0},
	} {
		t.Run(c.model.Name, func(t *testing.T) {
			r := must(Options{Target: c.target, Truth: c.truth, Replications: *dataSets}.Recover(t.Context(), c.model,
				c.trials))
			t.Logf("%d data sets, %d converged", r.DataSets, r.Converged)
			n := float64(r.DataSets)
			for _, p := range r.Parameters {
				t.Logf("%-20s true %7.4g  bias/spread %5.2f  spread %7.3g  SE %7.3g  coverage %.3f",
					p.Name, p.True, p.Bias/p.Spread, p.Spread, p.SE, p.Coverage)
				near(t, p.Name+" bias in spreads", p.Bias/p.Spread, 0, 1.0/3+2/math.Sqrt(n))
				near(t, p.Name+" coverage", p.Coverage, 0.94, 0.04+2*math.Sqrt(0.05*0.95/n))
			}
		})
	}
}
