package trial

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var (
	grid    = Cross(Choose("a", "b").WithAnswer("a"), Levels("x", []int{1, 2}, 3), Levels("cue", "on", "off"))
	uniform = modelFunc(func(s Stimulus, rng *rand.Rand) Response {
		return Response{s.Options()[rng.IntN(2)], 1000 * rng.Float64()}
	})
)

// A counter takes as long as the number of "a"s that it has chosen, and a fraction.
type counter struct{}

func (counter) Respond(s Stimulus, rng *rand.Rand) Response {
	return Response{s.Options()[rng.IntN(2)], s.Memory("a", 1)[0] + rng.Float64()}
}
func (counter) LogLikelihood(t Trial) float64 { return t.Memory("a", 1)[0] }
func (counter) Learn(t Trial)                 { t.Memory(t.Choice, 1)[0]++ }

// A hoarder keeps its state where the next participant would find it.
type hoarder struct{ trials float64 }

func (h *hoarder) Respond(Stimulus, *rand.Rand) Response { return Response{"a", h.trials} }
func (h *hoarder) Learn(Trial)                           { h.trials++ }

// A repeater is faster when the last stimulus was the same, which it notes in a field. It also counts its calls.
type repeater struct {
	saving, last float64
	calls        int
}

func (r *repeater) Respond(s Stimulus, _ *rand.Rand) Response {
	response := Response{"a", 500}
	if r.calls++; r.last == s.Number("x") {
		response.RT -= r.saving
	}
	r.last = s.Number("x")
	return response
}

func TestStateInFieldsIsRefusedWhereItWouldLeak(t *testing.T) {
	design := Design{Stimuli: grid, Trials: 300, Participants: Numbered(2), Workers: 1}
	refuses(t, "in its own fields", func() error { return errorOf(Run(t.Context(), &repeater{saving: 30}, design)) })
	must(Run(t.Context(), &repeater{saving: 0}, design))
	design.InOrder = true
	design.Person = func(string, *rand.Rand) (Model, error) { return &repeater{saving: 30}, nil }
	prints(t, must(Summarize(must(Simulate(t.Context(), nil, design)), "Answer"))[0].MeanRT, "485")
}

func TestWorkersChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, model := range []Model{uniform, counter{}} {
		design := Design{Stimuli: grid, Trials: 100, Participants: Numbered(5), Workers: 1}
		one := must(Simulate(t.Context(), model, design))
		if design.Workers = 3; !slices.Equal(must(Simulate(t.Context(), model, design)), one) {
			t.Errorf("%T: three workers differ from one", model)
		}
	}
}

func TestATrialIgnoresTheRestOfTheDesign(t *testing.T) {
	whole := must(Simulate(t.Context(), uniform, Design{Stimuli: grid, Trials: 5, Participants: Numbered(3)}))
	if times := slices.Compact(slices.Sorted(slices.Values(outcomes(whole)))); len(times) != len(whole) {
		t.Errorf("%d trials had only %d streams", len(whole), len(times))
	}
	rapid.Check(t, func(t *rapid.T) {
		design := Design{
			Stimuli: rapid.Permutation(grid).Draw(t, "order")[:3], Participants: []string{"2"},
			Trials: rapid.IntRange(1, 5).Draw(t, "trials"), InOrder: rapid.Bool().Draw(t, "in order"),
		}
		for i, got := range must(Simulate(t.Context(), uniform, design)) {
			if !slices.Contains(whole, got) || design.InOrder && got.Stimulus != design.Stimuli[i%3] {
				t.Fatalf("trial %d is %v", i, got)
			}
		}
	})
}

func TestALearnerStartsAfreshForEachParticipant(t *testing.T) {
	trials := must(Simulate(t.Context(), counter{}, Design{
		Stimuli: grid, Trials: 4, Participants: Numbered(2), Conditions: []Condition{{Name: "early"}, {Name: "late"}},
	}))
	counts, logs := map[string]float64{}, must(LogLikelihoods(counter{}, trials))
	var orders [2]string
	for i, one := range trials {
		if n := counts[one.Participant]; math.Floor(one.RT) != n || logs[i] != n ||
			(one.Condition == "late") != (i%48 >= 24) {
			t.Fatalf("trial %d is %v with a log likelihood of %v, after %v choices of a", i, one, logs[i], n)
		}
		if orders[i/48] += one.Stimulus.String(); one.Choice == "a" {
			counts[one.Participant]++
		}
	}
	if orders[0] == orders[1] {
		t.Error("both participants had one order")
	}
}

func TestADesignLikePeoplesTrials(t *testing.T) {
	people := must(Simulate(t.Context(), uniform, Design{Stimuli: grid, Trials: 50, Participants: Numbered(2),
		Deadline: 800}))
	for _, model := range []Model{uniform, counter{}} {
		again := must(Simulate(t.Context(), model, Design{Like: people, Seed: 1}))
		if !slices.EqualFunc(people, again, func(a, b Trial) bool {
			return a.Participant == b.Participant && a.Stimulus == b.Stimulus && b.RT <= 800 &&
				b.Window().Deadline == 800
		}) {
			t.Errorf("%T did other trials", model)
		}
	}
	trimmed := must(Trim(people, Window{MinRT: 200, MaxRT: 600}))
	again := must(Simulate(t.Context(), uniform, Design{Like: trimmed, Trials: 20}))
	if share := float64(len(again)) / float64(20*len(trimmed)); math.Abs(share-0.4) > 0.03 {
		t.Errorf("%v of the simulated trials were kept, expected 0.4", share)
	}
}

func TestEachPersonOrRowMayHaveItsOwnModel(t *testing.T) {
	taking := func(ms float64) Model {
		return modelFunc(func(Stimulus, *rand.Rand) Response { return Response{"a", ms} })
	}
	design := Design{Stimuli: grid[:2], Trials: 2, Participants: Numbered(2)}
	design.Person = func(_ string, rng *rand.Rand) (Model, error) { return taking(rng.Float64()), nil }
	cells := must(Run(t.Context(), nil, design))
	design.Participants = []string{"2"}
	alone := must(Run(t.Context(), nil, design))
	if cells[0].MeanRT != cells[1].MeanRT || cells[1].MeanRT == cells[2].MeanRT || cells[2].MeanRT != alone[0].MeanRT {
		t.Errorf("got %v and %v", cells, alone)
	}
	design.Person, design.ModelFor = nil, func(row int, _ Trial) (Model, error) { return taking(float64(row + 1)), nil }
	prints(t, outcomes(must(Simulate(t.Context(), nil, design))), "[a/a@1 a/a@1 a/a@2 a/a@2]")
}

func TestRunSumsUpWhatSimulateGives(t *testing.T) {
	design := Design{Stimuli: append(grid[:6:6], grid[0].With("x", 1.0)), Trials: 30, Deadline: 900}
	cells := must(Run(t.Context(), uniform, design))
	if !slices.EqualFunc(cells, must(Summarize(must(Simulate(t.Context(), uniform, design)), "x", "cue")),
		func(a, b Cell) bool {
			return a.Summary == b.Summary && a.Share("b") == b.Share("b")
		}) || cells[0].Trials != 60 {
		t.Errorf("got %v", cells)
	}
}

func rowOf(columns func(func(string, any) bool)) (text string) {
	for name, value := range columns {
		text += fmt.Sprintf("%s=%v ", name, value)
	}
	return text
}

func TestSummariesAndTheirColumns(t *testing.T) {
	s := Choose("up", "down")
	trials := []Trial{
		{Participant: "z", Stimulus: s.With("x", 2), Response: Response{"up", 400}},
		{Participant: "z", Stimulus: s.With("x", -1), Response: Response{"up", 300}},
		{Participant: "y", Stimulus: s.With("x", -1), Response: Response{"down", 500}},
		{Participant: "y", Stimulus: s.With("x", -1), Response: Response{"down", 700}},
		{Participant: "y", Stimulus: s.With("x", -1)},
	}
	prints(t, rowOf(must(Summarize(trials, "x"))[0].Columns),
		"x=-1 Trials=4 MeanRT=500 SDRT=200 Share.up=0.25 Share.down=0.5 TimeoutRate=0.25 ")
	prints(t, must(Summarize(trials, "Participant", "x"))[1].MeanRT, "400")
	trials[0].Stimulus = trials[0].WithAnswer("down").With("RT", true)
	prints(t, rowOf(trials[0].Columns),
		"Participant=z x=2 Stimulus.RT=true Answer=down Choice=up Correct=false RT=400 ")
}

func TestCancellingStopsARun(t *testing.T) {
	for _, inOrder := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		model := modelFunc(func(Stimulus, *rand.Rand) Response { cancel(); calls++; return Response{} })
		if _, err := Run(ctx, model, Design{Stimuli: grid, Trials: 1000, InOrder: inOrder}); !errors.Is(err,
			context.Canceled) || calls > 1 {
			t.Errorf("got %v after %d calls", err, calls)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	once := Design{Stimuli: grid, Trials: 1}
	doing := func(f func(s Stimulus)) Model {
		return modelFunc(func(s Stimulus, _ *rand.Rand) Response { f(s); return Response{Choice: "c"} })
	}
	for expected, c := range map[string]struct {
		model  Model
		design Design
	}{
		"has no Stimuli":      {uniform, Design{Trials: 1}},
		"model is nil":        {nil, once},
		"trials in all":       {uniform, Design{Stimuli: grid, Trials: math.MaxInt}},
		"leave those out":     {uniform, Design{Stimuli: grid, Like: []Trial{{}}}},
		`answer to x 1`:       {uniform, Design{Stimuli: []Stimulus{grid[0].WithAnswer("z")}, Trials: 1}},
		`the Choice is "c"`:   {doing(func(Stimulus) {}), once},
		`did you mean "cue"?`: {doing(func(s Stimulus) { s.Text("Cue") }), once},
		`is the text "on"`:    {doing(func(s Stimulus) { s.Number("cue") }), once},
		"have a method Learn": {doing(func(s Stimulus) { s.Memory("a", 1) }), once},
		"in its own fields":   {new(hoarder), once},
	} {
		refuses(t, expected, func() error { return errorOf(Simulate(t.Context(), c.model, c.design)) })
	}
	refuses(t, "one number, string or bool", func() error { Choose().With("x", []int{1}); return nil })
}

func BenchmarkNumber(b *testing.B) {
	s := grid[0].With("distance", 1).With("frequency", 2)
	for b.Loop() {
		s.Number("frequency")
	}
}
