package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"cogpad/models/compare"
)

func TestRecoversTheGeneratingModel(t *testing.T) {
	welford := compare.Welford{Intercept: 400, Slope: 90, SD: 80, Guess: 0.1}
	linear := compare.Diffusion{Drift: 0.6, Bound: 0.7, NonDecision: 320}
	formulas := []Model{Welford(), Diffusion(compare.Linear), Diffusion(compare.Log)}
	for expected, source := range map[string]compare.Model{"Welford": welford, "linear diffusion": linear,
		"log diffusion": logDiffusion} {
		ranks := must(Options{Target: Likelihood, Starts: 1, Folds: 2, Contaminants: 0.01}.Compare(t.Context(),
			simulate(source, few, 40), formulas...))
		if best, next := ranks[0], ranks[1]; best.Model != expected ||
			!(best.AIC < next.AIC && best.BIC < next.BIC && next.Behind > 0) {
			t.Errorf("data from %s gave %+v", expected, ranks)
		}
	}
	for expected, trials := range map[string][]compare.Trial{"network": networkTrials(unordered, 100),
		"Welford": simulate(welford, unordered, 100)} {
		ranks := must(Options{Target: MeanRT, Trials: 40, Starts: 1, Folds: 2}.Compare(t.Context(), trials, Welford(),
			Network(compare.Paper(), digits)))
		if ranks[0].Model != expected || !math.IsNaN(ranks[0].AIC) {
			t.Errorf("means from %s gave %+v", expected, ranks)
		}
	}
}

func TestHeldOutPairsAreNotFitted(t *testing.T) {
	// A constant fitted to two of the times 100, 200 and 600 misses the third by 300, 150 and 450.
	var trials []compare.Trial
	for i, rt := range []float64{100, 200, 600} {
		trials = append(trials, compare.Trial{Pair: few[i], Response: compare.Response{Choice: compare.Right, RT: rt}})
	}
	ranks := must(Options{Target: MeanRT, Folds: 3, HoldOut: SomePairs}.Compare(t.Context(), trials,
		Welford().With(Fixed("slope", 0))))
	near(t, "held-out error", ranks[0].HeldOut, 300, 0.01)
	near(t, "fitted error", ranks[0].Loss, math.Sqrt(140_000.0/3), 0.01)
}

func TestFoldsKeepParticipantsWholeAndSpreadTrials(t *testing.T) {
	trials := twoConditions(10)
	counts := func(h HoldOut, key func(compare.Trial) string) map[string][5]int {
		all := map[string][5]int{}
		for i, fold := range must(must(Options{HoldOut: h}.prepare(t.Context(), Options.readTrials, trials,
			Welford()))[0].deal()) {
			count := all[key(trials[i])]
			count[fold]++
			all[key(trials[i])] = count
		}
		return all
	}
	for name, c := range counts(SomeParticipants, func(t compare.Trial) string { return t.Participant }) {
		if max(c[0], c[1], c[2], c[3], c[4]) != 60 {
			t.Errorf("participant %s is spread as %v", name, c)
		}
	}
	for name, c := range counts(SomeTrials, func(t compare.Trial) string { return t.Condition }) {
		if c != [5]int{60, 60, 60, 60, 60} {
			t.Errorf("condition %s is spread as %v", name, c)
		}
	}
}

func TestAnInterruptKeepsTheFinishedModels(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	stopper := own(0, 1, func(x float64, pair compare.Pair, rng *rand.Rand) compare.Response {
		if calls++; calls > 100 {
			cancel()
			panic("interrupted")
		}
		return power(x, pair, rng)
	})
	if ranks := must(quick.Compare(ctx, twoConditions(1), Welford(), stopper)); len(ranks) != 1 ||
		ranks[0].Model != "Welford" {
		t.Errorf("got %+v", ranks)
	}
}

// BenchmarkFit fits the network's rate and inhibition to 36 pair means, with the default options.
func BenchmarkFit(b *testing.B) {
	cells := compare.Summarize(networkTrials(unordered, 1000))
	for b.Loop() {
		b.ReportMetric(float64(must(Means(b.Context(), Network(compare.Paper(), digits), cells)).Evaluations),
			"evaluations")
	}
}
