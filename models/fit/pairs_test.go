package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cogpad/internal/report"
	"cogpad/models/compare"
)

func TestRecoversTheNetworkFromMeans(t *testing.T) {
	r := must(Options{Target: MeanRT, Trials: 400, Starts: 1}.Run(t.Context(), Network(compare.Paper(), digits),
		networkTrials(unordered, 1000)))
	recovers(t, r, 0.12, map[string]float64{"rate": 0.005, "inhibition": 3, "offset": 300, "scale": 4})
	if r.Free != 4 || r.R2 < 0.99 || !math.IsNaN(r.AIC) {
		t.Errorf("%v", r)
	}
}

func TestRecoversTheNetworkFromQuantiles(t *testing.T) {
	r := must(Options{Target: Quantiles, Starts: 2}.Run(t.Context(), Network(compare.Paper(), digits),
		networkTrials(few, 2000)))
	recovers(t, r, 0.1, map[string]float64{"rate": 0.005, "inhibition": 3, "offset": 300, "scale": 4})
}

var logDiffusion = compare.Diffusion{Drift: 3, Bound: 0.7, NonDecision: 320, Scale: compare.Log}

func TestRecoversTheFormulas(t *testing.T) {
	drifting, settings := simulate(logDiffusion, few, 400),
		map[string]float64{"drift": 3, "bound": 0.7, "nondecision": 320}
	recovers(t, must(Options{Target: Likelihood, Starts: 1}.Run(t.Context(), Diffusion(compare.Log), drifting)), 0.06,
		settings)
	recovers(t, must(Options{Target: Quantiles, Starts: 1}.Run(t.Context(), Diffusion(compare.Log), drifting)), 0.1,
		settings)
	recovers(t, must(Options{Target: Choices}.Run(t.Context(), LinearANS(),
		simulate(compare.LinearANS{Weber: 0.2, Guess: 0.1}, few, 5000))),
		0.1, map[string]float64{"weber": 0.2, "guess": 0.1})
	recovers(t, must(Options{Target: Likelihood, Starts: 1}.Run(t.Context(), Welford(),
		simulate(compare.Welford{Intercept: 400, Slope: 90, SD: 60, Guess: 0.4}, few, 300))),
		0.1, map[string]float64{"intercept": 400, "slope": 90, "sd": 60, "guess": 0.4})
}

func TestWelfordsFitIsTheRegression(t *testing.T) {
	cells := compare.Summarize(networkTrials(digits, 50))
	r, line := must(Means(t.Context(), Welford(), cells)), must(compare.Effects(cells)).Welford
	recovers(t, r, 1e-4, map[string]float64{"intercept": line.Intercept, "slope": line.Slope})
	near(t, "R²", r.R2, line.R2, 1e-8)
	if r.Free != 2 || !math.IsNaN(r.Value("sd")) || len(r.Notes) > 0 || len(r.Predictions) != 36 {
		t.Errorf("%v, with notes %q", r, r.Notes)
	}
}

func TestInformationCriteriaOfACoin(t *testing.T) {
	// 80 of 100 correct: −2·(80·ln 0.8 + 20·ln 0.2) = 100.0805.
	r := must(Options{Target: Choices}.Means(t.Context(), Welford(),
		[]compare.Cell{{Pair: few[0], Trials: 100, ErrorRate: 0.2}}))
	near(t, "guess", r.Value("guess"), 0.4, 1e-4)
	near(t, "AIC", r.AIC, 102.0805, 1e-3)
	near(t, "BIC", r.BIC, 104.6857, 1e-3)
}

func TestContaminantsAbsorbAFastGuess(t *testing.T) {
	trials := simulate(logDiffusion, few, 100)
	trials[0].RT = 50
	fitted := func(share float64) float64 {
		return must(Options{Target: Likelihood, Starts: 1, Contaminants: share}.Run(t.Context(),
			Diffusion(compare.Log), trials)).Value("nondecision")
	}
	near(t, "with contaminants", fitted(0.02), 320, 15)
	near(t, "by default", fitted(0), 320, 15)
	near(t, "without", fitted(NoContaminants), 25, 25)
}

func twoConditions(participants int) []compare.Trial {
	return must(compare.Simulate(context.Background(), nil, compare.Design{Pairs: few, Trials: 5,
		Participants: compare.Numbered(participants), Conditions: []compare.Condition{
			{Name: "easy", Model: compare.Welford{Intercept: 400, Slope: 50}},
			{Name: "hard", Model: compare.Welford{Intercept: 470, Slope: 50}, Goal: compare.Smaller},
		}}))
}

func TestPerConditionAndPerParticipant(t *testing.T) {
	trials := twoConditions(2)
	for i := range trials[len(trials)/2:] {
		trials[len(trials)/2+i].RT *= 2
	}
	model := Welford().With(PerCondition("intercept", 100, 2000), Fixed("sd", 10), Fixed("guess", 0))
	people := must(quick.Each(t.Context(), model, trials))
	for i, person := range people {
		for name, expected := range map[string]float64{"intercept (easy)": 400, "intercept (hard)": 470, "slope": 50} {
			near(t, person.Participant+"'s "+name, person.Values[name], expected*float64(i+1), 0.01)
		}
	}
	if len(people) != 2 {
		t.Errorf("%d people", len(people))
	}
	model = Welford().With(Fixed("intercept", 1), Fixed("slope", 1), Fixed("sd", 0), Fixed("guess", 0))
	model.Clock = MappedPerCondition
	r := must(quick.Run(t.Context(), model, twoConditions(1)))
	near(t, "scale", r.Value("scale"), 50, 1e-3)
	near(t, "offsets' difference", r.Value("offset", "hard")-r.Value("offset", "easy"), 70, 1e-3)
}

func TestKeepSidesFindsASideBias(t *testing.T) {
	biased := func(x float64, pair compare.Pair, _ *rand.Rand) compare.Response {
		return compare.Response{Choice: compare.Larger.Answer(pair), RT: 500 + x*(pair.Left-pair.Right)}
	}
	model := own(-20, 20, biased)
	model.Clock = Milliseconds
	trials := simulate(must(model.Build(func(string) float64 { return -7 })), compare.Pairs(1, 3), 1)
	near(t, "bias", must(Options{Target: MeanRT, Trials: 20, KeepSides: true}.Run(t.Context(), model,
		trials)).Value("x"), -7, 0.01)
}

var quick = Options{Target: MeanRT, Trials: 20}

func powerTrials() []compare.Trial {
	return simulate(modelFunc(func(p compare.Pair, r *rand.Rand) compare.Response { return power(-0.5, p, r) }), few, 5)
}

func TestTimeoutsCountAgainstAFit(t *testing.T) {
	// Below −0.3 it gives up on one trial in five, though its other times are perfect at −0.5.
	model := own(-1, 0, func(x float64, pair compare.Pair, rng *rand.Rand) compare.Response {
		if x < -0.3 && rng.Float64() < 0.2 {
			return compare.Response{}
		}
		return power(x, pair, rng)
	})
	near(t, "x", must(quick.Run(t.Context(), model, powerTrials())).Value("x"), -0.3, 0.01)
	says(t, must(quick.Run(t.Context(), model.With(Fixed("x", -0.5)), powerTrials())).Notes, "time out")
}

type lastWarning struct{ text string }

func (*lastWarning) Progress(string, int, int) {}
func (w *lastWarning) Warn(message string)     { w.text = message }

func TestNotes(t *testing.T) {
	w := new(lastWarning)
	ctx, trials := report.With(t.Context(), w), powerTrials()
	notes := func(o Options, m Model) []string { return must(o.Run(ctx, m, trials)).Notes }
	says(t, notes(quick, own(-0.4, -0.1, power)), "x is at its lower bound")
	says(t, notes(Options{Target: MeanRT, Trials: 20, MaxEvaluations: 3}, own(-2, 0, power)), "did not converge")
	says(t, notes(Options{Trials: 20, Target: Choices}, LogANS()), "hold no errors")
	says(t, notes(quick, own(-1, 1, func(x float64, p compare.Pair, r *rand.Rand) compare.Response {
		return power(-math.Abs(x), p, r)
	})), "very different x")
	unseeded := rand.New(rand.NewPCG(1, 2))
	says(t, notes(quick, own(-2, 0, func(x float64, p compare.Pair, _ *rand.Rand) compare.Response {
		return power(x+unseeded.Float64(), p, nil)
	})), "only from rng")
	if got := notes(quick, own(-2, 0, func(x float64, p compare.Pair, r *rand.Rand) compare.Response {
		return power(x+r.Float64(), p, nil)
	})); strings.Contains(fmt.Sprint(got), "rng") {
		t.Errorf("a model that draws from rng got the notes %q", got)
	}
	says(t, notes(quick, own(1, 2, power)), "do not rise")
	says(t, notes(quick, own(1, 2, power)), "no parameter changes the loss")
	says(t, w.text, "own: ")
}

func TestAnInterruptGivesTheBestSoFar(t *testing.T) {
	trials := powerTrials()
	for _, after := range []int{600, 5000, 15_000} {
		for _, panics := range []bool{false, true} {
			ctx, cancel := context.WithCancel(t.Context())
			calls := 0
			r := must(quick.Run(ctx, own(-2, 0, func(x float64, pair compare.Pair, rng *rand.Rand) compare.Response {
				if calls++; calls == after {
					if cancel(); panics {
						panic("interrupted")
					}
				}
				return power(x, pair, rng)
			}), trials))
			cancel()
			if !r.Interrupted || r.Converged || calls != after || !finite(r.Loss) {
				t.Errorf("after %d of %d calls: %v", after, calls, r)
			}
		}
	}
}

func TestAScriptsPanicReachesTheCaller(t *testing.T) {
	defer func() { says(t, recover(), "mine") }()
	calls := 0
	quick.Run(t.Context(), own(-2, 0, func(x float64, pair compare.Pair, rng *rand.Rand) compare.Response {
		if calls++; calls > 5000 { // by now the optimizer's goroutine is calling
			panic("mine")
		}
		return power(x, pair, rng)
	}), powerTrials())
}

func TestTheSameSeedGivesTheSameFit(t *testing.T) {
	trials := networkTrials(few, 50)
	fitted := func(o Options) string {
		o.Trials, o.Starts, o.MaxEvaluations = 20, 1, 10
		return fmt.Sprint(must(o.Run(t.Context(), Network(compare.Paper(), digits), trials)).Estimates)
	}
	if expected := fitted(Options{}); fitted(Options{Workers: 1}) != expected || fitted(Options{Seed: 2}) == expected {
		t.Error("the fit does not follow its seed")
	}
}

func TestBadFits(t *testing.T) {
	ctx, trials := t.Context(), powerTrials()
	failing := Model{Params: []Param{Free("x", 0, 1)}, Build: func(Values) (compare.Model, error) {
		return nil, errors.New("never")
	}}
	for expected, err := range map[string]error{
		`did you mean "drift"?`:    errorOf(Run(ctx, Diffusion(compare.Log).With(Fixed("drfit", 1)), trials)),
		"has the bounds 2 and 1":   errorOf(Run(ctx, own(2, 1, power), trials)),
		"parameter Bound is -1":    errorOf(Run(ctx, Diffusion(compare.Log).With(Fixed("bound", -1)), trials)),
		"no Make or Build":         errorOf(Run(ctx, Model{}, trials)),
		"first with: never":        errorOf(Run(ctx, failing, trials)),
		"no responses":             errorOf(Run(ctx, Welford(), nil)),
		"trials[0]: its pair is 0": errorOf(Run(ctx, Welford(), []compare.Trial{{Response: trials[0].Response}})),
		"says nothing of times":    errorOf(quick.Run(ctx, LogANS(), trials)),
		"needs times":              errorOf(quick.Run(ctx, Welford(), simulate(compare.LogANS{Weber: 1}, few, 2))),
		"has no likelihood":        errorOf(Options{Target: Likelihood}.Run(ctx, own(0, 1, power), trials)),
		"needs the trials": errorOf(Options{Target: Quantiles}.Means(ctx, Welford(),
			compare.Summarize(trials))),
		"cells[0] has Trials 0":     errorOf(Means(ctx, Welford(), []compare.Cell{{Pair: few[0], MeanRT: 500}})),
		"option Starts is -1":       errorOf(Options{Starts: -1}.Run(ctx, Welford(), trials)),
		"name no participant":       errorOf(Each(ctx, Welford(), trials)),
		"tell them apart":           errorOf(Compare(ctx, trials, Welford(), Welford())),
		"as many participants to":   errorOf(Options{HoldOut: SomeParticipants}.Compare(ctx, trials, Welford())),
		"cannot represent 8: it ho": errorOf(Run(ctx, Network(compare.PaperUpTo(5), compare.Pairs(1, 5)), trials)),
	} {
		says(t, err, expected)
	}
}

func TestTheNetworkFollowsEachConditionsGoal(t *testing.T) {
	larger, smaller := compare.PaperCrossed(), compare.PaperCrossed()
	smaller.Goal = compare.Smaller
	trials := must(compare.Simulate(t.Context(), must(compare.Train(larger, digits)),
		compare.Design{Pairs: few, Trials: 1000, Conditions: []compare.Condition{
			{Name: "larger"}, {Name: "smaller", Goal: compare.Smaller, Model: must(compare.Train(smaller, digits))},
		}}))
	model := Network(larger, digits).With(Fixed("rate", larger.Rate), Fixed("inhibition", larger.Inhibition))
	r := must(Run(t.Context(), model, trials))
	if near(t, "scale", r.Value("scale"), 1, 0.05); r.R2 < 0.99 {
		t.Errorf("%v", r)
	}
	near(t, "errors", must(compare.Run(t.Context(), must(r.Build("smaller")),
		compare.Design{Pairs: few[1:2], Trials: 100, Goal: compare.Smaller}))[0].ErrorRate, 0, 0.1)
	says(t, errorOf(r.Build()), "name one of")
	says(t, must(quick.Run(t.Context(), own(-2, 0, power), trials[len(trials)/2:])).Notes, "v.Goal()")
}

func TestAResultBuildsTheFittedModel(t *testing.T) {
	r := must(quick.Run(t.Context(), Welford().With(PerCondition("intercept", 100, 2000)), twoConditions(1)))
	near(t, "intercept", must(r.Build("hard")).(compare.Welford).Intercept, 470, 0.01)
	says(t, errorOf(r.Build("herd")), `expected one of ["easy" "hard"]`)
	says(t, errorOf(Result{}.Build()), "nothing to build")
	if len(r.Notes) > 0 {
		t.Errorf("notes: %q", r.Notes)
	}
	says(t, must(quick.Run(t.Context(), Welford(), twoConditions(1))).Notes, "lies between conditions")
}

func TestAnEstimateOnItsBoundIsTheBound(t *testing.T) {
	r := must(quick.Run(t.Context(), Welford(), simulate(compare.Welford{Intercept: 500, Slope: -20}, few, 1)))
	near(t, "slope", r.Value("slope"), 0, 0)
}

func TestClosedFormsAndSimulationsGiveOneG2(t *testing.T) {
	trials := simulate(compare.Diffusion{Drift: 2, Bound: 0.6, NonDecision: 340, Scale: compare.Log}, few, 100)
	for _, model := range []compare.Model{logDiffusion,
		compare.Welford{Intercept: 500, Slope: 90, SD: 200, Guess: 0.3}} {
		loss := func(m compare.Model) float64 {
			fixed := Model{Clock: Milliseconds, Build: func(Values) (compare.Model, error) { return m, nil }}
			return must(Options{Target: Quantiles, Trials: 5000}.Run(t.Context(), fixed, trials)).Loss
		}
		exact := loss(model)
		near(t, fmt.Sprintf("%T", model), loss(modelFunc(model.Respond)), exact, 0.05*exact)
	}
}

type progressLog struct {
	lastWarning
	shares []float64
}

func (l *progressLog) Progress(_ string, done, total int) {
	l.shares = append(l.shares, float64(done)/float64(total))
}

func TestProgressRisesWithTheEvaluations(t *testing.T) {
	log := new(progressLog)
	r := must(quick.Run(report.With(t.Context(), log), own(-2, 0, power), powerTrials()))
	if n := len(log.shares); n < r.Evaluations/2 || !slices.IsSorted(log.shares) || slices.Index(log.shares, 1) != n-1 {
		t.Errorf("%d evaluations reported %v", r.Evaluations, log.shares)
	}
}
