package decision

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
	"cogpad/models/magnitude"
	"cogpad/models/trial"
)

var threeWay = trial.Choose("a", "b", "c").WithAnswer("b")

var full = Diffusion{
	Drift: 1.5, Separation: 1.3, NonDecision: 280, Start: 0.42, DriftSD: 1, StartRange: 0.4, NonDecisionRange: 120,
}

var specimens = []struct {
	name     string
	model    trial.Model
	stimulus trial.Stimulus
}{
	{"diffusion", Diffusion{Drift: -1, Separation: 1.6, NonDecision: 300, Start: 0.7}, twoSided},
	{"full diffusion", full, twoSided},
	{"collapsing", Collapsing{Drift: 0.8, Separation: 2.2, Collapse: 0.9, NonDecision: 250, Start: 0.4}, twoSided},
	{"LBA", LBA{Drift: 1.5, BaseDrift: 1, StartRange: 0.6, Gap: 0.5, NonDecision: 200}, threeWay},
	{"slow LBA", LBA{Drift: 1, BaseDrift: -2, Gap: 0.3, NonDecision: 200, OtherSD: 0.7}, threeWay},
	{"stalling LBA", LBA{Drift: 1, StartRange: 0.5, Gap: 0.4, NegativeRates: true}, twoSided},
	{"Wald", ShiftedWald{Drift: 2, Threshold: 0.9, Shift: 150, ErrorRate: 0.2}, threeWay},
	{"ex-Gaussian", ExGaussian{Mu: 400, Sigma: 80, Tau: 120, ErrorRate: 0.1}, twoSided},
	{"LCA", LCA{Drift: 1, BaseDrift: 1, Leak: 3, Inhibition: 3, Threshold: 0.8, NonDecision: 300}, threeWay},
}

func simulate(t testing.TB, model trial.Model, s trial.Stimulus, n int) []trial.Trial {
	return must(trial.Simulate(t.Context(), model, trial.Design{Stimuli: []trial.Stimulus{s}, Trials: n, Seed: 1}))
}

func timesOf(trials []trial.Trial, choice string) (times []float64) {
	for _, t := range trials {
		if t.Choice == choice {
			times = append(times, t.RT)
		}
	}
	slices.Sort(times)
	return times
}

func TestSimulationsFollowTheCDF(t *testing.T) {
	const n = 30_000
	for _, c := range specimens {
		cdf := trial.MethodsOf(c.model).CDF
		if cdf == nil {
			continue
		}
		trials := simulate(t, c.model, c.stimulus, n)
		for _, option := range c.stimulus.Options() {
			times := append(timesOf(trials, option), math.Inf(1))
			for i := len(times) - 1; i >= 0; i -= 200 {
				// Kolmogorov's distance exceeds this once in a thousand samples.
				got, expected := float64(i)/n, cdf(c.stimulus, option, times[i])
				if math.Abs(got-expected) > 1.95/math.Sqrt(n) {
					t.Fatalf("%s: %v of trials are %s by %v ms, expected %v", c.name, got, option, times[i], expected)
				}
			}
		}
	}
}

// sums checks that a model's density integrates to its CDF, and that its choices' probabilities add up.
func sums(t *testing.T, model trial.Model, s trial.Stimulus, from, to float64) {
	m, total, nodes := trial.MethodsOf(model), 0.0, 100
	if *long {
		nodes = 400
	}
	for _, option := range s.Options() {
		// The nodes crowd towards the start, where a density can rise steeply.
		integral := quad.Fixed(func(x float64) float64 {
			return 2 * x * (to - from) * math.Exp(m.LogLikelihood(done(s, option, from+x*x*(to-from))))
		}, 0, 1, nodes, nil, 1)
		if rise := m.CDF(s, option, to) - m.CDF(s, option, from); !(math.Abs(integral-rise) < 1e-5) {
			t.Fatalf("%+v: the density of %s integrates to %v, and its CDF rises by %v", model, option, integral, rise)
		}
		total += math.Exp(m.LogLikelihood(done(s, option, 0)))
	}
	if !(math.Abs(total-1) < 1e-5) {
		t.Fatalf("%+v: the choices' probabilities add up to %v", model, total)
	}
}

var long = flag.Bool("long", false, "try many more parameters")

func TestDensitiesIntegrateToTheCDF(t *testing.T) {
	rng, cases := rand.New(rand.NewPCG(1, 2)), 12
	if *long {
		cases = 300
	}
	draw := func(lo, hi float64) float64 { return lo + (hi-lo)*float64(rng.IntN(21))/20 }
	for range cases {
		from, to := draw(201, 400), draw(450, 1500)
		start := draw(0.2, 0.8)
		varying := Diffusion{
			Drift: draw(-8, 8), Separation: draw(0.5, 4), NonDecision: 200, Start: start, DriftSD: draw(0, 3),
			StartRange: draw(0, 1.9*min(start, 1-start)), NonDecisionRange: draw(0, 200),
		}
		if varying.NonDecisionRange > 0 { // its end puts a kink in the density
			sums(t, varying, twoSided, 200, 200+varying.NonDecisionRange)
		}
		sums(t, varying, twoSided, 201+varying.NonDecisionRange, to)
		closing := Collapsing{
			Drift: draw(-8, 8), Separation: draw(0.5, 4), Collapse: draw(0, 4), NonDecision: 200, Start: start,
		}
		sums(t, closing, twoSided, from, min(to, 200+1000/closing.Collapse))
		sums(t, LBA{
			Drift: draw(-2, 6), BaseDrift: draw(-3, 4), StartRange: draw(0, 3), Gap: draw(0.1, 2), NonDecision: 200,
			DriftSD: draw(0.3, 1.5), OtherSD: draw(0.3, 1.5),
		}, threeWay, from, to)
		sums(t, ShiftedWald{
			Drift: draw(0.1, 9), Threshold: draw(0.3, 3), Shift: 200, ErrorRate: draw(0, 1),
		}, threeWay, from, to)
		sums(t, ExGaussian{Mu: draw(0, 900), Sigma: draw(20, 200), Tau: draw(1, 400)}, threeWay, from, to)
	}
}

func nearMean(t *testing.T, what string, times []float64, expected float64) {
	t.Helper()
	mean, sd := stat.MeanStdDev(times, nil)
	if !(math.Abs(mean-expected) < 3.5*sd/math.Sqrt(float64(len(times)))) {
		t.Errorf("%s: the mean time is %v, expected %v", what, mean, expected)
	}
}

func TestMeanTimesMeetTheirFormulas(t *testing.T) {
	// Wald's identity: a walk's mean time is its mean displacement over its drift.
	const v, a, z = 1.2, 1.5, 0.45
	upper := (1 - math.Exp(-2*v*z)) / (1 - math.Exp(-2*v*a))
	trials := simulate(t, Diffusion{Drift: v, Separation: a, Start: z / a}, twoSided, 40_000)
	nearMean(t, "diffusion", append(timesOf(trials, "upper"), timesOf(trials, "lower")...), 1000*(upper*a-z)/v)

	// One accumulator is reflected at 0, so its mean time is 2∫₀ᵃ∫₀ʸ exp(U(x) − U(y)) dx dy, for U(x) = 2vx − leak·x².
	const leak, threshold = 3, 0.7
	potential := func(x float64) float64 { return 2*v*x - leak*x*x }
	expected := 2000 * quad.Fixed(func(y float64) float64 {
		return quad.Fixed(func(x float64) float64 { return math.Exp(potential(x) - potential(y)) }, 0, y, 20, nil, 1)
	}, 0, threshold, 20, nil, 1)
	trials = simulate(t, LCA{Drift: v, Leak: leak, Threshold: threshold}, trial.Choose("go"), 40_000)
	nearMean(t, "LCA", timesOf(trials, "go"), expected)
}

func TestInhibitionSlowsAndSharpensTheLCA(t *testing.T) {
	summary := func(inhibition float64) trial.Cell {
		m := LCA{Drift: 1, BaseDrift: 2, Leak: 2, Inhibition: inhibition, Threshold: 1}
		return must(trial.Summarize(simulate(t, m, threeWay, 5000)))[0]
	}
	free, inhibited := summary(0), summary(5)
	if inhibited.MeanRT < 1.2*free.MeanRT || inhibited.ErrorRate > free.ErrorRate-0.02 {
		t.Errorf("got %v with no inhibition, and %v with it", free, inhibited)
	}
}

func TestBoundsThatDoNotCollapseAreADiffusion(t *testing.T) {
	for _, ms := range []float64{310, 500, 3000} {
		one := done(twoSided, "lower", ms)
		got := Collapsing{Drift: 1, Separation: 1.5, NonDecision: 300, Start: 0.6}.LogLikelihood(one)
		expected := Diffusion{Drift: 1, Separation: 1.5, NonDecision: 300, Start: 0.6}.LogLikelihood(one)
		if !(math.Abs(got-expected) < 1e-12) {
			t.Errorf("at %v ms got %v, expected %v", ms, got, expected)
		}
	}
}

func TestATimeOutHasTheProbabilityOfNoResponseYet(t *testing.T) {
	late := 0.0
	for _, one := range simulate(t, full, twoSided, 10_000) {
		if one.RT > 800 {
			late += 1e-4
		}
	}
	if got := math.Exp(full.LogLikelihood(done(twoSided, "", 800))); math.Abs(got-late) > 0.015 {
		t.Errorf("got %v, and %v of trials are that late", got, late)
	}
}

func TestEvidenceSetsEveryModelsRate(t *testing.T) {
	s := trial.Choose("left", "right").With("left", 9).With("right", 4).WithAnswer("left")
	e, d := FromCode(magnitude.Thermometer(9)), math.Sqrt(2-2*math.Sqrt(4.0/9))
	for _, pair := range [][2]trial.Model{
		{Diffusion{Drift: 2, BaseDrift: 1, Separation: 1, Evidence: e}, Diffusion{Drift: 1 + 2*d, Separation: 1}},
		{
			Diffusion{Drift: 2, Separation: 1, Upper: "right", Evidence: e},
			Diffusion{Drift: -2 * d, Separation: 1, Upper: "right"},
		},
		{
			Collapsing{Drift: 2, Separation: 1, Collapse: 1, Evidence: e},
			Collapsing{Drift: 2 * d, Separation: 1, Collapse: 1},
		},
		{LBA{Drift: 2, BaseDrift: 1, Gap: 1, Evidence: e}, LBA{Drift: 2 * d, BaseDrift: 1, Gap: 1}},
		{LCA{Drift: 2, Threshold: 1, Evidence: e}, LCA{Drift: 2 * d, Threshold: 1}},
		{ShiftedWald{Drift: 2, Threshold: 1, Evidence: e}, ShiftedWald{Drift: 2 * d, Threshold: 1}},
		{ExGaussian{Mu: 500, Slope: -90, Sigma: 9, Tau: 9, Evidence: e}, ExGaussian{Mu: 500 - 90*d, Sigma: 9, Tau: 9}},
	} {
		if !slices.EqualFunc(simulate(t, pair[0], s, 20), simulate(t, pair[1], s, 20), func(a, b trial.Trial) bool {
			return a.Choice == b.Choice && math.Abs(a.RT-b.RT) < 1e-6
		}) {
			t.Errorf("%+v differs from %+v", pair[0], pair[1])
		}
	}
}

func TestBadModelsAreNamed(t *testing.T) {
	nan := func(trial.Stimulus, string) float64 { return math.NaN() }
	for expected, err := range map[string]error{
		"Separation is 0":         Diffusion{}.Check(twoSided),
		"StartRange 0.5":          Diffusion{Separation: 1, Start: 0.2, StartRange: 0.5}.Check(twoSided),
		"use decision.LBA":        Diffusion{Separation: 1}.Check(threeWay),
		"name that option as its": Diffusion{Separation: 1}.Check(trial.Choose("yes", "no")),
		`Upper is "top"`:          Collapsing{Separation: 1, Upper: "top"}.Check(twoSided),
		"has no options":          LBA{Gap: 1}.Check(trial.Choose()),
		"never positive":          LBA{Gap: 1, BaseDrift: -99}.Check(twoSided),
		`Evidence for "a"`:        LCA{Threshold: 1, Evidence: nan}.Check(threeWay),
		"is -1; expected a":       ShiftedWald{Drift: -1, Threshold: 1}.Check(threeWay),
		"Tau is NaN":              ExGaussian{Sigma: 1, Tau: math.NaN()}.Check(threeWay),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error with %q", err, expected)
		}
	}
}

func TestExtremeParametersGiveNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := func() float64 { return rapid.SampledFrom([]float64{1e-6, 0.01, 1, 30, 1000}).Draw(t, "size") }
		signed := func() float64 { return size() * float64(rapid.IntRange(-1, 1).Draw(t, "sign")) }
		start := rapid.SampledFrom([]float64{1e-6, 0.5, 0.999}).Draw(t, "start")
		for _, model := range []trial.Model{
			Diffusion{
				Drift: signed(), Separation: size(), Start: start,
				DriftSD: max(0, signed()), NonDecisionRange: max(0, signed()),
			},
			Collapsing{Drift: signed(), Separation: size(), Start: start, Collapse: max(0, signed())},
			LBA{Drift: size(), Gap: size(), StartRange: max(0, signed()), DriftSD: size()},
			ShiftedWald{Drift: size(), Threshold: size()},
			ExGaussian{Mu: size(), Sigma: size(), Tau: size()},
		} {
			m, ms := trial.MethodsOf(model), 1000*size()
			trials, err := trial.Simulate(t.Context(), model,
				trial.Design{Stimuli: []trial.Stimulus{twoSided}, Trials: 1})
			log, p := m.LogLikelihood(done(twoSided, "upper", ms)), m.CDF(twoSided, "upper", ms)
			if err != nil || !(log < math.Inf(1) && p >= 0 && p <= 1+1e-6) {
				t.Fatalf("%+v at %v ms gave %v, %v, %v and %v", model, ms, trials, err, log, p)
			}
		}
	})
}

// Published results rest on this: every digit is the same in every release, and on every processor.
func TestDigitsAreFixed(t *testing.T) {
	digest := sha256.New()
	for _, c := range specimens {
		m := trial.MethodsOf(c.model)
		for _, one := range simulate(t, c.model, c.stimulus, 300) {
			fmt.Fprintln(digest, one.Choice, one.RT)
			if m.CDF != nil {
				fmt.Fprintln(digest, m.LogLikelihood(one), m.CDF(c.stimulus, one.Choice, one.RT))
			}
		}
	}
	if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != "06d5381646f41356" {
		t.Errorf("got %s", got)
	}
}

func BenchmarkModels(b *testing.B) {
	for _, c := range specimens {
		b.Run(c.name+"/Respond", func(b *testing.B) { simulate(b, c.model, c.stimulus, b.N) })
		m, trials := trial.MethodsOf(c.model), simulate(b, c.model, c.stimulus, 1000)
		if m.CDF == nil {
			continue
		}
		b.Run(c.name+"/LogLikelihood", func(b *testing.B) {
			for i := range b.N {
				m.LogLikelihood(trials[i%len(trials)])
			}
		})
		b.Run(c.name+"/CDF", func(b *testing.B) {
			for i := range b.N {
				m.CDF(c.stimulus, trials[i%len(trials)].Choice, trials[i%len(trials)].RT)
			}
		})
	}
}
