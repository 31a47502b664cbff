package fit

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"cogpad/models/decision"
	"cogpad/models/trial"
)

var (
	yesOrNo = trial.Choose("yes", "no").WithAnswer("yes")
	person  = decision.Diffusion{Drift: 1.5, Separation: 1.4, NonDecision: 320}
	plain   = Decision(decision.Diffusion{})
	once    = Options{Starts: 1}
)

func run(model trial.Model, trials, seed int, stimuli ...trial.Stimulus) []trial.Trial {
	return must(trial.Simulate(context.Background(), model, trial.Design{Stimuli: stimuli, Trials: trials, Seed: seed}))
}

// holds checks that a fit converged, and that each generating value is within three and a half standard errors.
func holds(t *testing.T, r Result, truth map[string]float64) {
	t.Helper()
	in := individual(r)
	for label, value := range truth {
		near(t, fmt.Sprint(r.Model, " to ", r.Target, ": ", label), in.Values[label], value, 3.5*in.SE[label])
		if !(in.Low[label] < in.Values[label] && in.Values[label] < in.High[label] &&
			in.SE[label] < math.Abs(value)/2) {
			t.Errorf("%s has no useful interval in %v", label, r)
		}
	}
	if !r.Converged {
		t.Errorf("%v, with the notes %q", r, r.Notes)
	}
}

var personsValues = map[string]float64{"drift": 1.5, "separation": 1.4, "nondecision": 320}

// A wait is an exponential time after 200 ms, and always right.
type wait struct{ mean float64 }

func (w wait) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	return trial.Response{Choice: s.Options()[0], RT: 200 + w.mean*rng.ExpFloat64()}
}

// A knownWait has a likelihood, which may be off by a factor and in its mean.
type knownWait struct {
	wait
	factor, stretch float64
}

func (w knownWait) LogLikelihood(t trial.Trial) float64 {
	if t.RT < 200 {
		return math.Inf(-1)
	}
	return math.Log(w.factor/(w.mean*w.stretch)) - (t.RT-200)/(w.mean*w.stretch)
}

func waiting(factor, stretch float64) Model {
	return Model{Name: "wait", Params: []Param{Free("mean", 10, 3000)}, Make: func(v Values) (trial.Model, error) {
		return knownWait{wait{v("mean")}, factor, stretch}, nil
	}}
}

var press = trial.Choose("press")

func TestAnExponentialsEstimateAndIntervalAreTheTextbooks(t *testing.T) {
	trials, sum := run(wait{300}, 50, 1, press), 0.0
	for _, t := range trials {
		sum += t.RT - 200
	}
	r, mean := must(Options{Contaminants: NoContaminants}.Run(t.Context(), waiting(1, 1), trials)), sum/50
	e := r.Estimate("mean")
	near(t, "mean", e.Value, mean, 0.1)
	near(t, "SE", e.SE, mean/math.Sqrt(50), 0.1)
	near(t, "AIC", r.AIC, 100*(math.Log(mean)+1)+2, 1e-4)
	for _, limit := range []float64{e.Low, e.High} {
		near(t, "the deviance's rise at a limit", 100*(math.Log(limit/mean)+mean/limit-1), 3.841, 0.06)
	}
	says(t, r, "fitted to likelihood")
}

func TestADeadlineGivesTheCensoredEstimate(t *testing.T) {
	trials, exposure, responses := run(wait{300}, 200, 1, press), 0.0, 0.0
	for i := range trials {
		if exposure += min(trials[i].RT, 600) - 200; trials[i].RT > 600 {
			trials[i].Response = trial.Response{RT: 600}
		} else {
			responses++
		}
	}
	r := must(once.Run(t.Context(), waiting(1, 1), trials))
	near(t, "mean", r.Value("mean"), exposure/responses, 0.1)
	near(t, "time-outs", r.Predictions[0].FittedTimeoutRate, math.Exp(-400/r.Value("mean")), 0.03)
}

func TestEveryTargetAllowsForEveryWindow(t *testing.T) {
	all := run(person, 1500, 1, yesOrNo)
	for _, w := range []trial.Window{
		{MinRT: 450, MaxRT: 1100}, {Deadline: 800}, {MinRT: 420, Deadline: 900}, {MaxRT: 1200, CorrectOnly: true},
	} {
		trials, model := must(trial.Trim(all, w)), plain
		truth := personsValues
		if w.CorrectOnly { // correct times alone say little of the drift
			model, truth = plain.With(Fixed("drift", 1.5)), map[string]float64{"separation": 1.4, "nondecision": 320}
		}
		for _, target := range []Target{Likelihood, Quantiles} {
			r := must(Options{Target: target, Starts: 1}.Run(t.Context(), model, trials))
			holds(t, r, truth)
			near(t, fmt.Sprint(w, " mean time"), r.Predictions[0].FittedRT, r.Predictions[0].MeanRT, 8)
		}
	}
	trimmed := must(trial.Trim(run(wait{300}, 1500, 2, press), trial.Window{MinRT: 250, MaxRT: 800}))
	for _, target := range []Target{Likelihood, Quantiles, MeanRT} { // by integration, and then by simulation
		holds(t, must(Options{Target: target, Starts: 1}.Run(t.Context(), waiting(1, 1), trimmed)),
			map[string]float64{"mean": 300})
	}
}

func TestGuessesAndLapsesAreFoundOnlyWhereTheyAre(t *testing.T) {
	trials := run(person, 600, 3, yesOrNo)
	clean := must(Run(t.Context(), plain, trials))
	strict := must(Options{Contaminants: NoContaminants}.Run(t.Context(), plain, trials))
	near(t, "deviance of clean data", clean.Loss, strict.Loss, 1e-3)
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 48 {
		trials[i].Response = trial.Response{Choice: yesOrNo.Options()[i%2], RT: 100 + 200*rng.Float64()}
	}
	trials[50].RT = 40_000
	for _, target := range []Target{Likelihood, Quantiles} {
		r := must(Options{Target: target}.Run(t.Context(), plain, trials))
		holds(t, r, personsValues)
		near(t, fmt.Sprint(target, " fast guesses"), r.Contaminants.Fast, 0.09, 0.04)
	}
}

func TestAnOwnModelIsCheckedAgainstItsSimulations(t *testing.T) {
	trials := run(wait{300}, 60, 1, press)
	says(t, errorOf(once.Run(t.Context(), waiting(1000, 1), trials)), "density per second")
	says(t, errorOf(once.Run(t.Context(), waiting(0.5, 1), trials)), "disagrees with its Respond")
	says(t, errorOf(once.Run(t.Context(), waiting(1, 1.5), trials)), "disagrees with its Respond")
	says(t, must(once.Run(t.Context(), waiting(1, 1.13), trials)).Notes, "disagrees with its Respond")
	seconds := Model{Params: []Param{Free("mean", 0.1, 2)}, Make: func(v Values) (trial.Model, error) {
		return respond(func(_ trial.Stimulus, rng *rand.Rand) trial.Response {
			return trial.Response{Choice: "press", RT: 0.2 + v("mean")*rng.ExpFloat64()}
		}), nil
	}}
	says(t, errorOf(Options{Starts: 1, Trials: 40}.Run(t.Context(), seconds, trials)), "Clock: fit.Mapped")
}

type respond func(trial.Stimulus, *rand.Rand) trial.Response

func (f respond) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response { return f(s, rng) }

// A chooser picks the answer with some probability, and else any other option. It has no times.
type chooser struct{ accuracy float64 }

func (c chooser) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	others := slices.DeleteFunc(slices.Clone(s.Options()), func(o string) bool { return o == s.Answer() })
	if rng.Float64() < c.accuracy {
		return trial.Response{Choice: s.Answer()}
	}
	return trial.Response{Choice: others[rng.IntN(len(others))]}
}

type knownChooser struct{ chooser }

func (c knownChooser) LogLikelihood(t trial.Trial) float64 {
	if t.Correct() {
		return math.Log(c.accuracy)
	}
	return math.Log((1 - c.accuracy) / float64(len(t.Options())-1))
}

var (
	oneOfFour = trial.Choose("a", "b", "c", "d").WithAnswer("c")
	choosing  = Model{Params: []Param{Free("accuracy", 0, 1)}, Make: func(v Values) (trial.Model, error) {
		return knownChooser{chooser{v("accuracy")}}, nil
	}}
)

func TestChoicesAmongFourWithNoTimes(t *testing.T) {
	trials := run(chooser{0.6}, 400, 1, oneOfFour)
	share := float64(len(trial.Correct(trials))) / 400
	se := math.Sqrt(share * (1 - share) / 400)
	exact := must(Run(t.Context(), choosing, trials))
	near(t, "accuracy", exact.Value("accuracy"), share, 1e-4)
	near(t, "SE", exact.Estimate("accuracy").SE, se, 1e-4)
	near(t, "a wrong option's share", exact.Predictions[0].FittedShares["a"], (1-share)/3, 1e-4)
	simulated := choosing
	simulated.Make = func(v Values) (trial.Model, error) { return chooser{v("accuracy")}, nil }
	r := must(once.Run(t.Context(), simulated, trials))
	near(t, "simulated accuracy", r.Value("accuracy"), share, se)
	near(t, "simulated SE", r.Estimate("accuracy").SE, 1.05*se, 0.2*se)
	if r.Target != Choices || !math.IsNaN(r.AIC) || math.IsNaN(exact.AIC) {
		t.Errorf("%v\n%v", exact, r)
	}
}

func TestAFormulaGivesTheContrastsOfItsCells(t *testing.T) {
	var trials []trial.Trial
	shares := map[string]float64{}
	for i, cue := range []string{"valid", "invalid"} {
		own := run(chooser{0.8 - 0.3*float64(i)}, 200, i, oneOfFour.With("cue", cue).With("load", 7))
		trials, shares[cue] = append(trials, own...), float64(len(trial.Correct(own)))/200
	}
	r := must(Run(t.Context(), choosing.With(Formula("accuracy ~ Cue")), trials))
	near(t, "intercept", r.Value("accuracy", "Intercept"), shares["invalid"], 1e-4)
	contrast := r.Estimate("accuracy", "cue=valid")
	near(t, "contrast", contrast.Value, shares["valid"]-shares["invalid"], 1e-4)
	near(t, "its SE", contrast.SE,
		math.Sqrt((shares["valid"]*(1-shares["valid"])+shares["invalid"]*(1-shares["invalid"]))/200), 1e-4)
	logged := must(Run(t.Context(), choosing.With(Free("accuracy", 0.01, 1), Formula("log(accuracy) ~ cue")), trials))
	near(t, "log ratio", logged.Value("accuracy", "cue=valid"), math.Log(shares["valid"]/shares["invalid"]), 1e-3)

	made := must(r.Make())
	near(t, "the made model's likelihood", must(trial.LogLikelihoods(made, trial.Correct(trials)[:1]))[0],
		math.Log(shares["valid"]), 1e-3)
	for formula, expected := range map[string]string{
		"accuracy ~ ceu": `did you mean "cue"`, "acuracy ~ cue": `did you mean "accuracy"`,
		"~ cue":                 "names no parameter",
		"accuracy ~ cue + load": "load of", "accuracy ~ (1 | Participant)": "random effects",
		"log(accuracy) ~ cue": "no logarithm",
	} {
		says(t, errorOf(Run(t.Context(), choosing.With(Formula(formula)), trials)), expected)
	}
}

func TestACovariatesUnitChangesOnlyItsCoefficient(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var small, large []trial.Trial
	for i := range 150 {
		x, m := rng.Float64(), person
		m.Drift = 0.5 + 2*x
		one := run(m, 1, i, yesOrNo.With("x", x))[0]
		small = append(small, one)
		one.Stimulus = yesOrNo.With("x", 1e6*x+5e6)
		large = append(large, one)
	}
	a, b := must(once.Run(t.Context(), slopedDiffusion, small)), must(once.Run(t.Context(), slopedDiffusion, large))
	holds(t, a, map[string]float64{"drift (x)": 2})
	near(t, "slope", 1e6*b.Value("drift", "x"), a.Value("drift", "x"), 0.005)
	near(t, "SE", 1e6*b.Estimate("drift", "x").SE, a.Estimate("drift", "x").SE, 0.005)
	if rows := must(a.Agreement()); len(slices.CompactFunc(rows, func(a, b Agreement) bool {
		return a.Group == b.Group
	})) != 6 {
		t.Errorf("150 values of x were not cut into 6 groups: %v", rows)
	}
}

// A learner chooses "left" as often as it expects that to pay, and follows what does pay at some rate.
type learner struct{ rate float64 }

func (learner) chance(s trial.Stimulus) float64 { return 0.5 + 0.45*s.Memory("value", 1)[0] }

func (l learner) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	if rng.Float64() < l.chance(s) {
		return trial.Response{Choice: "left"}
	}
	return trial.Response{Choice: "right"}
}

func (l learner) Learn(t trial.Trial) {
	value := t.Memory("value", 1)
	value[0] += l.rate * (t.Number("pays") - value[0])
}

type knownLearner struct{ learner }

func (l knownLearner) LogLikelihood(t trial.Trial) float64 {
	if t.Choice == "left" {
		return math.Log(l.chance(t.Stimulus))
	}
	return math.Log(1 - l.chance(t.Stimulus))
}

func TestAModelThatLearnsAlongEachParticipantsTrials(t *testing.T) {
	stimuli := trial.Cross(trial.Choose("left", "right"), trial.Levels("pays", -1, 1))
	trials := must(trial.Simulate(t.Context(), learner{0.6},
		trial.Design{Stimuli: stimuli, Trials: 50, Participants: trial.Numbered(3)}))
	model := Model{Params: []Param{Free("rate", 0, 1)}, Make: func(v Values) (trial.Model, error) {
		return knownLearner{learner{v("rate")}}, nil
	}}
	exact := must(once.Run(t.Context(), model, trials))
	holds(t, exact, map[string]float64{"rate": 0.6})
	deviance := 0.0
	for _, l := range must(trial.LogLikelihoods(must(exact.Make()), trials)) {
		deviance -= 2 * l
	}
	near(t, "deviance", exact.Loss, deviance, 1e-4)
	still := model.With(Fixed("rate", 0)).Named("still")
	if ranks := must(Options{Starts: 1, Folds: 2}.Compare(t.Context(), trials, still,
		model)); ranks[1].Model != "still" {
		t.Errorf("%+v", ranks)
	} else {
		near(t, "a coin's held-out deviance", ranks[1].HeldOut, 600*math.Ln2, 1e-4)
	}
	model.Make = func(v Values) (trial.Model, error) { return learner{v("rate")}, nil }
	r := must(Options{Starts: 1, Trials: 40}.Run(t.Context(), model, trials))
	near(t, "rate by simulation", r.Value("rate"), exact.Value("rate"), exact.Estimate("rate").SE)
}

func TestASimulatedFitEndsBelowTheLossOfTheGeneratingValues(t *testing.T) {
	simulator := plain
	simulator.Make = func(v Values) (trial.Model, error) {
		m := decision.ShiftedWald{Drift: 2 + math.Abs(v("drift")), Threshold: v("separation"), Shift: v("nondecision"),
			ErrorRate: 0.1}
		return respond(m.Respond), nil
	}
	simulator = simulator.With(Free("drift", 0, 10))
	for seed := range 3 {
		trials := run(decision.ShiftedWald{Drift: 3.5, Threshold: 1.4, Shift: 320, ErrorRate: 0.1}, 400, seed, yesOrNo)
		loss := func(drift, threshold, shift float64) float64 { // with no simulation error
			exact := Decision(decision.ShiftedWald{}).With(Fixed("drift", drift), Fixed("threshold", threshold),
				Fixed("shift", shift), Fixed("errorrate", 0.1))
			return must(Options{Target: Quantiles}.Run(t.Context(), exact, trials)).Loss
		}
		r := must(Options{Starts: 1, Seed: seed}.Run(t.Context(), simulator, trials))
		found := loss(2+r.Value("drift"), r.Value("separation"), r.Value("nondecision"))
		if generating := loss(3.5, 1.4, 320); !r.Converged || found > generating+1.5 || len(r.TradeOffs) == 0 {
			t.Errorf("G² is %v, and %v at the generating values: %v", found, generating, r)
		}
	}
}

func TestQuantilesAreUnbiasedAtOneTrialForEachStimulus(t *testing.T) {
	var items []trial.Stimulus
	for i := range 400 {
		items = append(items, yesOrNo.With("item", i))
	}
	holds(t, must(Options{Target: Quantiles, Starts: 1}.Run(t.Context(), plain, run(person, 1, 1, items...))),
		personsValues)
}

func TestAgreementHoldsTheDatasAndTheModelsFigures(t *testing.T) {
	trials := must(trial.Trim(run(wait{300}, 500, 1, press), trial.Window{MaxRT: 800}))
	r := must(Run(t.Context(), waiting(1, 1).With(Fixed("mean", 300)), trials))
	rows := must(r.Agreement())
	median := rows[slices.IndexFunc(rows, func(a Agreement) bool { return a.Measure == "0.5" })]
	near(t, "the model's median", median.Model, 200-300*math.Log(1-(1-math.Exp(-2))/2), 15)
	faster := slices.DeleteFunc(slices.Clone(trials), func(t trial.Trial) bool { return t.RT >= median.Data })
	near(t, "trials below the data's median", float64(len(faster)), float64(len(trials))/2, 1)
	says(t, errorOf(r.Agreement("cue")), `no covariate "cue"`)
}
