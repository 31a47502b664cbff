package reasoning

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
	"cogpad/models/analogy"
	"cogpad/models/decision"
	"cogpad/models/fit"
	"cogpad/models/magnitude"
	"cogpad/models/relation"
	"cogpad/models/rolefiller"
	"cogpad/models/tensor"
	"cogpad/models/trial"
)

func must[T any](value T, err error) T {
	require(err)
	return value
}

func near(t rapid.TB, what string, got, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-expected) <= tolerance) {
		t.Errorf("%s is %v; expected %v ± %v", what, got, expected, tolerance)
	}
}

func run(t *testing.T, model trial.Model, s trial.Stimulus, trials int) trial.Cell {
	return must(trial.Run(t.Context(), model, trial.Design{Stimuli: []trial.Stimulus{s}, Trials: trials}))[0]
}

var (
	facts    = must(relation.Parse("mother(woman, baby) mother(mare, foal) eats(mare, hay)"))
	memory   = must(relation.Store(facts))
	question = Proportion("woman", "baby", "mare", "foal", "hay").WithAnswer("foal")
	chase    = must(Scene("chases(tom, mouse) cat(tom)", "chases(boy, girl) cat(felix)", "tom")).WithAnswer("boy")
)

func TestChooserByHand(t *testing.T) {
	model := Chooser{Ratings(memory), memory.Symbols(), Rule{Temperature: 0.5, Lapse: 0.1, Criterion: 0.25}}
	near(t, "with options", model.Probability(question, "foal"), 0.05+0.9/(1+math.Exp(-2)), 1e-12)
	near(t, "without", model.Probability(question.WithOptions(), "foal"), 0.02+0.9/(1+4*math.Exp(-2)), 1e-12)
	near(t, "with a column d", model.Probability(question.With("d", "foal"), "hay"), 0.05+0.9/(1+math.Exp(2)), 1e-12)
	for d, margin := range map[string]float64{"foal": 0.75, "hay": -0.25} {
		s := Judgement("woman", "baby", "mare", d)
		near(t, d, model.Probability(s, Valid), 0.05+0.9/(1+math.Exp(-2*margin)), 1e-12)
	}
}

func TestTimesAreLogNormalInTheEntropy(t *testing.T) {
	tied := Proportion("woman", "baby", "mare", "baby", "hay") // one bit, so two steps
	model := Chooser{Evidence: Ratings(memory), Rule: Rule{Step: 400, NonDecision: 250, Variation: 0.4}}
	times := distuv.LogNormal{Mu: math.Log(800), Sigma: 0.4}
	logLikelihood := func(choice string, rt float64) float64 {
		return model.LogLikelihood(trial.Trial{Stimulus: tied, Response: trial.Response{Choice: choice, RT: rt}})
	}
	near(t, "CDF", model.CDF(tied, "hay", 1250), times.CDF(1000)/2, 1e-12)
	near(t, "density", logLikelihood("hay", 1250), math.Log(times.Prob(1000)/2), 1e-12)
	near(t, "no time", logLikelihood("hay", 0), math.Log(0.5), 1e-12)
	near(t, "time-out", logLikelihood("", 1250), math.Log(times.Survival(1000)), 1e-12)
	near(t, "mean", run(t, model, tied, 10_000).MeanRT, 250+times.Mean(), 4*times.StdDev()/100)
}

func TestProbabilitiesAddUpAndFollowTheScores(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, score := trial.Choose("x", "y", "z"), rapid.Float64Range(-1e3, 1e3)
		s = s.With("x", score.Draw(t, "x")).With("y", score.Draw(t, "y")).With("z", score.Draw(t, "z"))
		rule := Rule{Temperature: math.Abs(score.Draw(t, "T")), Lapse: rapid.Float64Range(0, 1).Draw(t, "lapse")}
		model := Chooser{Evidence: trial.Stimulus.Number, Rule: rule}
		x, y := model.Probability(s, "x"), model.Probability(s, "y")
		near(t, "the sum", x+y+model.Probability(s, "z"), 1, 1e-12)
		if (x-y)*(s.Number("x")-s.Number("y")) < 0 {
			t.Errorf("%v gives x %v and y %v", s, x, y)
		}
	})
}

func TestEveryReasonerServes(t *testing.T) {
	offsets := analogy.Offsets{Vectors: tensor.Vectors{
		"woman": {1, 0, 1, 0}, "baby": {1, 0, 0, 1}, "mare": {0, 1, 1, 0}, "foal": {0, 1, 0, 1}, "hay": {0, 1, 1, 0.1},
	}}
	for _, model := range []relation.Reasoner{memory, must(rolefiller.Store(facts)), offsets} {
		near(t, "accuracy", Chooser{Evidence: Ratings(model)}.Probability(question, "foal"), 1, 0)
		race := decision.LBA{Evidence: Ratings(model), Drift: 8, BaseDrift: 1, StartRange: 0.5, Gap: 0.5}
		rates, byHand := must(model.Rate("woman", "baby", "mare", question.Options())), race
		byHand.Evidence = trial.Stimulus.Number
		near(t, "a race", race.CDF(question, "foal", 200),
			byHand.CDF(question.With("foal", rates[0]).With("hay", rates[1]), "foal", 200), 0)
		near(t, "errors in great noise",
			run(t, Noisy{Reasoner: model, Damage: relation.Damage{Noise: 100}}, question, 400).ErrorRate, 0.5, 0.1)
	}
}

func TestNoiseInTheTensor(t *testing.T) {
	// With one relation, noise of σ is on each score: foal wins if (1 + σz)(1 + σ√2·z′) > 0.
	one := must(relation.Options{Symbols: []string{"hay"}}.Store(facts[:2]))
	first, second := distuv.UnitNormal.CDF(1), distuv.UnitNormal.CDF(1/math.Sqrt2)
	near(t, "accuracy", run(t, Noisy{Reasoner: one, Damage: relation.Damage{Noise: 1}}, question, 2000).Share("foal"),
		first*second+(1-first)*(1-second), 0.04)
}

func TestTransitiveInferenceIsTernary(t *testing.T) {
	for place, expected := range []string{"Bob", "Tom", "Peter"} {
		s := must(Ordering("taller(Tom, Peter) taller(Bob, Tom)", 1+place))
		near(t, s.Answer(), run(t, SceneMapper{Matcher: analogy.Mapper{Capacity: 3}}, s, 50).Share(expected), 1, 0)
		errors := run(t, SceneMapper{Matcher: &analogy.Mapper{Capacity: 2}}, s, 300).ErrorRate
		if errors < 0.2 || errors > 0.8 {
			t.Errorf("a binary capacity errs on %v of place %d; expected guesses", errors, 1+place)
		}
	}
}

func TestAnUnlimitedMapperFindsAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		terms := rapid.Permutation(strings.Split("abcde", "")[:rapid.IntRange(2, 5).Draw(t, "terms")]).Draw(t, "order")
		var premises []string
		for i := 1; i < len(terms); i++ {
			premises = append(premises, relation.New("above", terms[i-1], terms[i]).String())
		}
		place := rapid.IntRange(1, len(terms)).Draw(t, "place")
		s := must(Ordering(strings.Join(rapid.Permutation(premises).Draw(t, "premises"), " "), place))
		if s.Answer() != terms[place-1] {
			t.Errorf("the answer to %v is %s", s, s.Answer())
		}
		near(t, "accuracy", Chooser{Evidence: Support(analogy.Mapper{})}.Probability(s, s.Answer()), 1, 0)
	})
}

type stalled struct{}

func (stalled) Map(context.Context, []relation.Fact, []relation.Fact) ([]analogy.Mapping, error) {
	return []analogy.Mapping{{Entities: map[string]string{"tom": "boy"}, CutShort: true}}, nil
}

func TestScenes(t *testing.T) {
	child := SceneMapper{Matcher: analogy.Mapper{Capacity: 1}}
	near(t, "distraction", run(t, child, chase, 20).Share("felix"), 1, 0)
	for _, matcher := range []analogy.Matcher{analogy.Mapper{}, analogy.NewACME()} {
		cycles := must(match(matcher, chase)).cycles
		cell := run(t, SceneMapper{matcher, Rule{Step: 10, Variation: 1e-9}}, chase, 20)
		near(t, "errors", cell.ErrorRate, 0, 0)
		near(t, "time", cell.MeanRT, 10*float64(1+cycles), 1e-3)
	}
	near(t, "the distractor's support", Support(analogy.Mapper{})(chase, "felix"), 0.25, 1e-12)
	near(t, "time-outs", run(t, SceneMapper{Matcher: stalled{}}, chase, 5).TimeoutRate, 1, 0)
	unlike := must(Scene("cat(tom)", "chases(boy, girl)", "tom"))
	near(t, "a guess", run(t, SceneMapper{Matcher: analogy.Mapper{}}, unlike, 400).Share("boy"), 0.5, 0.1)
}

func TestComparisonOnThermometers(t *testing.T) {
	var larger []relation.Fact
	for a := 1; a <= 9; a++ {
		for b := 1; b < a; b++ {
			larger = append(larger, relation.New("larger", strconv.Itoa(a), strconv.Itoa(b)))
		}
	}
	code := tensor.Magnitudes(magnitude.Thermometer(9))
	evidence := Comparison(must(relation.Options{Code: code}.Store(larger)), "larger")
	cosine := func(a, b float64) float64 { return min(a, b) / math.Sqrt(a*b) }
	expected := 0.0
	for a := 1.0; a <= 9; a++ {
		for b := 1.0; b < a; b++ {
			expected += cosine(a, 7) * cosine(b, 3)
		}
	}
	s := trial.Choose("left", "right").With("left", 3).With("right", 7)
	near(t, "larger(7, 3)", evidence(s, "right"), expected, 1e-9)
	near(t, "asked for the smaller", evidence(s.With("goal", "smaller"), "left"), expected, 1e-9)
	near(t, "by name", evidence(trial.Choose("7", "3"), "7"), expected, 1e-9)
}

func TestFitRecoversARule(t *testing.T) {
	evidence := Ratings(memory)
	model := fit.Model{
		Params: []fit.Param{fit.Free("temperature", 0.05, 2), fit.Free("criterion", 0, 1), fit.Free("step", 100, 2000)},
		Make: func(v fit.Values) (trial.Model, error) {
			rule := Rule{Temperature: v("temperature"), Criterion: v("criterion"), Step: v("step")}
			return Chooser{Evidence: evidence, Rule: rule}, nil
		},
	}
	truth := map[string]float64{"temperature": 0.3, "criterion": 0.4, "step": 700}
	stimuli := []trial.Stimulus{Judgement("woman", "baby", "mare", "foal"), Judgement("woman", "baby", "mare", "hay")}
	person := must(model.Make(func(name string) float64 { return truth[name] }))
	trials := must(trial.Simulate(t.Context(), person, trial.Design{Stimuli: stimuli, Trials: 300}))
	result := must(fit.Options{Starts: 1}.Run(t.Context(), model, trials))
	for name, value := range truth {
		near(t, name, result.Value(name), value, 3*result.Estimate(name).SE)
	}
}

func TestReliability(t *testing.T) {
	// Items are right 30% or 70% of the time: a true variance of .04, and an error variance of .21/20.
	var items []trial.Stimulus
	for i := range 300 {
		s := trial.Choose("x", "y").WithAnswer("x")
		items = append(items, s.With("item", i).With("x", i%2*2-1).With("y", 0))
	}
	person := Chooser{Evidence: trial.Stimulus.Number, Rule: Rule{Lapse: 0.6}}
	design := trial.Design{Stimuli: items, Trials: 1, Participants: trial.Numbered(20)}
	trials := must(trial.Simulate(t.Context(), person, design))
	near(t, "reliability", must(Reliability(trials, "item")), 0.04/(0.04+0.21/20), 0.04)
	if r := must(Reliability(trials[:300], "item")); !math.IsNaN(r) {
		t.Errorf("one person gives %v; expected NaN", r)
	}
}

func TestMistakes(t *testing.T) {
	ratings := Ratings(memory)
	if err := (Chooser{Evidence: ratings}).Check(question.WithOptions("foal", "oats")); err == nil {
		t.Error("an unknown word passed the Check")
	}
	for expected, mistake := range map[string]func(){
		`did you mean "tom"`:   func() { must(Scene("cat(tom)", "cat(felix)", "tomm")) },
		`target has no "rex"`:  func() { must(Scene("cat(tom)", "cat(felix)", "tom", "rex")) },
		"circle":               func() { must(Ordering("r(a, b) r(b, a)", 1)) },
		`["b" "c"] open`:       func() { must(Ordering("r(a, b) r(a, c)", 1)) },
		"a premise is s(b":     func() { must(Ordering("r(a, b) s(b, c)", 1)) },
		"the place is 3":       func() { must(Ordering("r(a, b)", 3)) },
		"SceneMapper":          func() { Support(analogy.Mapper{Capacity: 2}) },
		"before it was done":   func() { Support(stalled{})(chase, "boy") },
		"reasoning.Proportion": func() { ratings(chase, "boy") },
		`symbol "oats"`:        func() { ratings(question.WithOptions("oats"), "oats") },
		"not a candidate":      func() { ratings(question.WithOptions(), "oats") },
		"Vocabulary":           func() { require(Chooser{Evidence: ratings}.Check(question.WithOptions())) },
		"no Evidence":          func() { require(Chooser{}.Check(question)) },
		"Lapse is 2":           func() { require(Chooser{Evidence: ratings, Rule: Rule{Lapse: 2}}.Check(question)) },
		"no reasoner":          func() { require(Noisy{}.Check(question)) },
		"no matcher":           func() { require(SceneMapper{}.Check(chase)) },
		`covariate "item"`:     func() { must(Reliability([]trial.Trial{{Stimulus: question}}, "item")) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, expected) {
					t.Errorf("got %s; expected %s", got, expected)
				}
			}()
			mistake()
		}()
	}
}
