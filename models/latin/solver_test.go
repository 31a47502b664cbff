package latin

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"cogpad/models/fit"
	"cogpad/models/relation"
	"cogpad/models/tensor"
	"cogpad/models/trial"
)

func near(t rapid.TB, what string, got, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-expected) <= tolerance) {
		t.Errorf("%s is %v; expected %v ± %v", what, got, expected, tolerance)
	}
}

func TestCapacityMeansComplexity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, complexity := drawPuzzle(t)
		for capacity := range 6 {
			accuracy := Solver{Capacity: float64(capacity)}.Probability(s, s.Answer())
			if enough := capacity == 0 || capacity >= int(complexity); enough != (accuracy == 1) {
				t.Errorf("a capacity of %d has an accuracy of %v on %v", capacity, accuracy, s)
			}
		}
		near(t, "steps", Solver{}.Steps(s), float64(complexity-1), 0)
		near(t, "a ternary guess", Solver{Capacity: 3}.Probability(s, s.Answer()),
			1/float64(len(must(Allowed(s.Text("grid"))))), 1e-12)
	})
}

func TestByHand(t *testing.T) {
	// The capacity is 4 half the time, and otherwise nothing is barred. Every symbol shown is an A.
	model := Solver{Capacity: 3.5, Spread: 1, Familiarity: 0.5, Temperature: 0.5}
	expected := 0.5/(1+3*math.Exp(-3)) + 0.5/(1+3*math.Exp(-1))
	near(t, "P(A)", model.Probability(must(Puzzle(quaternary)), "A"), expected, 1e-12)
}

func TestUnitsAreTheOuterProduct(t *testing.T) {
	vectors := must(tensor.Hadamard(4).Vectors(symbols...))
	outer := must(tensor.Outer(vectors["B"], vectors["D"], vectors["C"]))
	units := make([]float64, 64)
	units[1*16+3*4+2] = 1
	if hadamard(units); !slices.Equal(units, outer.Values()) {
		t.Errorf("got %v; expected %v", units, outer.Values())
	}
}

func TestDamageIsGraded(t *testing.T) {
	puzzles, last := must(Generate(Ternary, 200, 1)), 2.0
	for _, deleted := range []float64{0, 0.4, 0.8, 1} {
		accuracy := 0.0
		for seed, s := range puzzles {
			accuracy += Solver{Damage: relation.Damage{Deleted: deleted, Seed: seed}}.Probability(s, s.Answer()) / 200
		}
		if !(accuracy < last) {
			t.Errorf("deleting %v gives %v; expected less than %v", deleted, accuracy, last)
		}
		last = accuracy
	}
	near(t, "accuracy with no units", last, 0.25, 1e-9)
}

func TestRespondFollowsTheFormulas(t *testing.T) {
	model := Solver{Capacity: 3, Spread: 1, Familiarity: 0.5, Temperature: 0.3, Step: 800, NonDecision: 300}
	for _, grid := range []string{binary, ternary, quaternary} {
		s := must(Puzzle(grid))
		trials := must(trial.Simulate(t.Context(), model, trial.Design{Stimuli: []trial.Stimulus{s}, Trials: 20_000}))
		for _, symbol := range symbols {
			for _, ms := range []float64{1000, 2000, 20_000} {
				share := 0.0
				for _, one := range trials {
					if one.Choice == symbol && one.RT <= ms {
						share += 1 / 20_000.0
					}
				}
				near(t, "the simulated share", share, model.CDF(s, symbol, ms), 0.014) // four standard errors at most
				near(t, "the integral", quad.Fixed(func(rt float64) float64 {
					response := trial.Response{Choice: symbol, RT: rt}
					return math.Exp(model.LogLikelihood(trial.Trial{Stimulus: s, Response: response}))
				}, 300, ms, 200, nil, 0), model.CDF(s, symbol, ms), 1e-6)
			}
		}
	}
}

func TestCheck(t *testing.T) {
	s := must(Puzzle(binary))
	for expected, err := range map[string]error{
		"Temperature is -1": Solver{Temperature: -1}.Check(s),
		"Capacity is NaN":   Solver{Capacity: math.NaN()}.Check(s),
		"no Step":           Solver{NonDecision: 300}.Check(s),
		"fraction deleted":  Solver{Damage: relation.Damage{Deleted: 2}}.Check(s),
		`covariate "grid"`:  Solver{}.Check(trial.Choose()),
		"the options":       Solver{}.Check(s.WithOptions("correct", "error")),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v; expected %s", err, expected)
		}
	}
}

var family = fit.Model{
	Params: []fit.Param{
		fit.Free("capacity", 1, 7), fit.Free("spread", 0.1, 3), fit.Free("familiarity", -1, 3),
		fit.Free("temperature", 0.02, 2),
	},
	Make: func(v fit.Values) (trial.Model, error) {
		return Solver{
			Capacity: v("capacity"), Spread: v("spread"), Familiarity: v("familiarity"), Temperature: v("temperature"),
		}, nil
	},
}

// simulatedStudy has the size of the published one.
func simulatedStudy(ctx context.Context) []trial.Trial {
	var puzzles []trial.Stimulus
	for complexity := Binary; complexity <= Quaternary; complexity++ {
		puzzles = append(puzzles, must(Generate(complexity, 36, 1))...)
	}
	person := Solver{Capacity: 3.3, Spread: 0.6, Familiarity: 0.6, Temperature: 0.2}
	design := trial.Design{Stimuli: puzzles, Trials: 1, Participants: trial.Numbered(40)}
	return must(trial.Simulate(ctx, person, design))
}

func TestFitRecovers(t *testing.T) {
	result := must(fit.Options{Starts: 1}.Run(t.Context(), family, simulatedStudy(t.Context())))
	truths := map[string]float64{"capacity": 3.3, "spread": 0.6, "familiarity": 0.6, "temperature": 0.2}
	for name, truth := range truths {
		near(t, name, result.Value(name), truth, 3*result.Estimate(name).SE)
	}
}

func TestPredictsPeopleOnUnseenFamilies(t *testing.T) {
	puzzles, odd := map[string]trial.Stimulus{}, map[string]bool{}
	for i, row := range sharedRows(t, "items.csv") {
		puzzles[row["item"]], odd[row["item"]] = must(Puzzle(row["grid"])), i/3%2 == 1
	}
	halves, accuracy := map[bool][]trial.Trial{}, map[string]float64{}
	for _, row := range sharedRows(t, "trials.csv") {
		one := trial.Trial{Stimulus: puzzles[row["item"]], Response: trial.Response{Choice: row["response"]}}
		if halves[odd[row["item"]]] = append(halves[odd[row["item"]]], one); one.Correct() {
			accuracy[row["item"]] += 1.0 / 40
		}
	}
	var observed, predicted []float64
	for half, trials := range halves {
		model := must(must(fit.Options{Starts: 1}.Run(t.Context(), family, trials)).Make()).(Solver)
		for item, s := range puzzles {
			if odd[item] != half {
				observed = append(observed, accuracy[item])
				predicted = append(predicted, model.Probability(s, s.Answer()))
			}
		}
	}
	// That is what the complexity labels reach with nothing held out.
	if r := stat.Correlation(observed, predicted, nil); !(r > 0.8604) {
		t.Errorf("r is %v; expected more than 0.8604", r)
	}
}

func BenchmarkFit(b *testing.B) {
	trials := simulatedStudy(b.Context())
	for b.Loop() {
		must(fit.Run(b.Context(), family, trials))
	}
}
