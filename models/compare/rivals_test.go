package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
)

func TestRivalFormulas(t *testing.T) {
	near(t, "Welford", Welford{Intercept: 400, Slope: 100}.MeanRT(Pair{6, 8}), 538.6294, 1e-4)
	// These Weber fractions put 1 against 2 at z = 1, where Φ is 0.841345.
	near(t, "linear ANS", LinearANS{Weber: 1 / math.Sqrt(5), Guess: 0.2}.Accuracy(Pair{2, 1}), 0.773076, 1e-6)
	near(t, "log ANS", LogANS{Weber: math.Ln2 / math.Sqrt2}.Accuracy(Pair{4, 8}), 0.841345, 1e-6)
	d := Diffusion{Drift: 1, Bound: 0.5, NonDecision: 300}
	near(t, "diffusion accuracy", d.Accuracy(Pair{3, 5}), 0.880797, 1e-6)
	near(t, "diffusion time", d.MeanRT(Pair{3, 5}), 490.3985, 1e-4)
}

func TestRivalsSimulateTheirClosedForms(t *testing.T) {
	const n = 10_000
	for _, model := range []interface {
		Model
		Accuracy(Pair) float64
	}{Welford{400, 80, 120, 0.1}, LinearANS{0.3, 0.1}, LogANS{0.3, 0}, Diffusion{0.5, 0.7, 300, Linear, 0},
		Diffusion{4, 1, 200, Log, 0.3}} {
		for _, c := range must(Run(t.Context(), model, Design{Pairs: []Pair{{8, 9}, {7, 2}}, Trials: n})) {
			what, p := fmt.Sprintf("%T%v on %v", model, model, c.Pair), model.Accuracy(c.Pair)
			near(t, what, 1-c.ErrorRate, p, 4*math.Sqrt(p*(1-p)/n)+1.0/n)
			if timed, ok := model.(interface{ MeanRT(Pair) float64 }); ok {
				near(t, what, c.MeanRT, timed.MeanRT(c.Pair), 4*c.SDRT/math.Sqrt(n))
			}
			if w, ok := model.(Welford); ok {
				near(t, what, c.SDRT, w.SD, 4)
			}
		}
	}
}

func TestDiffusionMatchesAWalkInSmallSteps(t *testing.T) {
	const step = 0.001
	d := Diffusion{Drift: 1.2, Bound: 0.6}
	walk := modelFunc(func(_ Pair, rng *rand.Rand) Response {
		var x, time float64
		// A walk in steps overshoots by 0.5826 of a step's deviation, on average.
		for ; math.Abs(x) < d.Bound-0.5826*math.Sqrt(step); time += 1000 * step {
			x += d.Drift*step + math.Sqrt(step)*rng.NormFloat64()
		}
		return Response{Larger.Answer(Pair{0, x}), time}
	})
	design := Design{Pairs: []Pair{{1, 2}}, Trials: 20_000}
	want := must(Quantiles(must(Simulate(t.Context(), walk, design)), Overall))
	for i, got := range must(Quantiles(must(Simulate(t.Context(), d, design)), Overall)) {
		near(t, fmt.Sprint("quantile ", got.P), got.RT, want[i].RT, 0.035*got.RT)
	}
}

func TestLikelihoodsAreDensities(t *testing.T) {
	for _, model := range []interface {
		LogLikelihood(Trial) float64
		Accuracy(Pair) float64
	}{Welford{400, 80, 120, 0.1}, Diffusion{0.5, 0.7, 300, Linear, 0}} {
		pair := Pair{4, 6}
		for choice, want := range map[Choice]float64{
			Left: model.Accuracy(pair), Right: 1 - model.Accuracy(pair), None: 0,
		} {
			mass := quad.Fixed(func(rt float64) float64 {
				return math.Exp(model.LogLikelihood(Trial{Goal: Smaller, Pair: pair, Response: Response{choice, rt}}))
			}, 0, 8000, 3000, nil, 1)
			near(t, fmt.Sprintf("%T's mass on %v", model, choice), mass, want, 1e-6)
		}
	}
}
