package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"cogpad/internal/report"
	_ "cogpad/internal/seeded"
	"cogpad/models/magnitude"
	"cogpad/models/trial"

	"pgregory.net/rapid"
)

// variants covers each way in which a network can be run.
var variants = map[string]func(*Params){
	"paper":   func(*Params) {},
	"squash":  func(p *Params) { p.Squash = math.Atan },
	"noisy":   func(p *Params) { p.NoisyEncoding, p.Squash = magnitude.UnitNoise(p.Encoding, 0.3), math.Tanh },
	"start":   func(p *Params) { p.Start = func(_ Pair, r *rand.Rand) Nodes { return Nodes{r.Float64() / 4, 0} } },
	"primed":  func(p *Params) { p.Input = Prime(Pair{9, 1}, 5) },
	"hurried": func(p *Params) { p.MaxCycles = 60 },
}

func TestBatchesGiveWhatRespondGives(t *testing.T) {
	design := Design{Pairs: digits, Trials: 5, Seed: 3}
	for name, change := range variants {
		batched := must(Simulate(t.Context(), trained(changed(change)), design))
		single := must(Simulate(t.Context(), modelFunc(trained(changed(change)).Respond), design))
		if !slices.Equal(batched, single) {
			t.Errorf("%s: the batch differs from single trials", name)
		}
		for i := 0; i < len(batched); i += 7 * design.Trials {
			if trace := must(trained(changed(change)).Trace(t.Context(), batched[i].Pair,
				3)); float64(len(trace)-1) != batched[i].RT {
				t.Errorf("%s: the trace of %v has %d cycles", name, batched[i], len(trace)-1)
			}
		}
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, model := range []Model{trained(Paper()), trained(changed(variants["noisy"])), Welford{400, 50, 80, 0.1}} {
		design := Design{Pairs: digits, Trials: 400, Workers: 1}
		want := must(Run(t.Context(), model, design))
		design.Workers = 3
		if !slices.Equal(must(Run(t.Context(), model, design)), want) ||
			!slices.Equal(Summarize(must(Simulate(t.Context(), model, design))), want) {
			t.Errorf("%v: three workers differ from one", model)
		}
	}
}

func TestATrialIgnoresTheRestOfTheDesign(t *testing.T) {
	net := trained(Paper())
	whole := must(Simulate(t.Context(), net, Design{Pairs: digits, Trials: 20, Seed: 5}))
	rapid.Check(t, func(t *rapid.T) {
		pairs := rapid.Permutation(digits).Draw(t, "order")[:rapid.IntRange(1, 12).Draw(t, "pairs")]
		trials := rapid.IntRange(1, 20).Draw(t, "trials")
		for i, got := range must(Simulate(context.Background(), net, Design{Pairs: pairs, Trials: trials, Seed: 5})) {
			if want := whole[20*slices.Index(digits, got.Pair)+i%trials]; got != want {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

var uniform = modelFunc(func(_ Pair, rng *rand.Rand) Response { return Response{Left, rng.Float64()} })

func TestEveryTrialHasItsOwnStream(t *testing.T) {
	seen := map[float64]bool{}
	for seed := range 3 {
		for _, trial := range must(Simulate(t.Context(), uniform, Design{
			Pairs: append(Pairs(1, 4), Pair{1, 2}), Trials: 50, Seed: seed,
			Participants: Numbered(3), Conditions: []Condition{{Name: "a"}, {Name: "b"}},
		})) {
			seen[trial.RT] = true
		}
	}
	if want := 3 * 13 * 50 * 3 * 2; len(seen) != want {
		t.Errorf("%d different draws, want %d", len(seen), want)
	}
}

// Published results rest on these: a seed gives the same numbers in every release.
func TestSeedsAreFixed(t *testing.T) {
	design := Design{Pairs: []Pair{{3, 7}}, Trials: 4, Seed: 1}
	var got []float64
	for _, model := range []Model{trained(Paper()), uniform} {
		for _, trial := range must(Simulate(t.Context(), model, design)) {
			got = append(got, trial.RT)
		}
	}
	if text := fmt.Sprintf("%.6g", got); text != "[61 44 54 66 0.896833 0.420607 0.38487 0.038035]" {
		t.Errorf("got %s", text)
	}
}

func TestConditionsHaveTheirOwnPairsModelAndGoal(t *testing.T) {
	cells := must(Run(t.Context(), uniform, Design{Pairs: []Pair{{2, 1}}, Trials: 10, Conditions: []Condition{
		{Name: "plain"},
		{Name: "smaller", Goal: Smaller},
		{Name: "formula", Goal: Smaller, Pairs: Against(2, 1, 3), Model: Welford{Intercept: 7}},
	}}))
	var got []string
	for _, c := range cells {
		got = append(got, fmt.Sprint(c.Condition, c.Pair, c.ErrorRate, c.MeanRT == 7))
	}
	if want := []string{"plain{2 1} 0 false", "smaller{2 1} 1 false", "formula{1 2} 0 true",
		"formula{3 2} 0 true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPairListedTwiceMakesOneCell(t *testing.T) {
	design := Design{Pairs: []Pair{{1, 2}, {1, 3}, {1, 2}}, Trials: 3, Participants: Numbered(2),
		Conditions: []Condition{{Name: "a"}, {Name: "b"}}}
	cells := must(Run(t.Context(), uniform, design))
	if len(cells) != 8 || cells[6].Trials != 6 || !slices.Equal(cells,
		Summarize(must(Simulate(t.Context(), uniform, design)))) {
		t.Errorf("got %v", cells)
	}
}

func TestTimeoutsAndTiesAreReported(t *testing.T) {
	ctx, warned := listening()
	cells := must(Run(ctx, trained(changed(func(p *Params) { p.Noise = 0 })), Design{Pairs: []Pair{{4, 4}, {1, 9}},
		Trials: 5}))
	if tie := cells[0]; tie.TimeoutRate != 1 || !math.IsNaN(tie.MeanRT) || !math.IsNaN(tie.ErrorRate) {
		t.Errorf("a tie with no noise gave %+v", tie)
	}
	if !strings.Contains(warned.text, "5 of 10 trials (50%) timed out") {
		t.Errorf("warned %q", warned.text)
	}
}

func TestCancellingStopsEveryKindOfRun(t *testing.T) {
	for _, workers := range []int{1, 2} {
		for name, model := range map[string]func(stop func()) Model{
			"model": func(stop func()) Model {
				return modelFunc(func(Pair, *rand.Rand) Response { stop(); return Response{} })
			},
			"cycle hook": func(stop func()) Model {
				return trained(changed(func(p *Params) { p.Stop = func(Moment) Choice { stop(); return None } }))
			},
			"trial hook": func(stop func()) Model {
				return trained(changed(func(p *Params) {
					p.Start = func(Pair,
						*rand.Rand) Nodes {
						stop()
						return Nodes{}
					}
				}))
			},
		} {
			ctx, cancel := context.WithCancel(t.Context())
			var calls atomic.Int64
			_, err := Run(ctx, model(func() { cancel(); calls.Add(1) }),
				Design{Pairs: digits, Trials: 1e9, Workers: workers})
			if !errors.Is(err, context.Canceled) || calls.Load() > int64(workers) {
				t.Errorf("%s: got %v after %d calls", name, err, calls.Load())
			}
		}
	}
}

func TestCallsWithNoContextHeedTheirCallers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	defer report.Serve(ctx)()
	many := slices.Repeat(trialsOf(Pair{1, 2}, Left, 500), 20_000)
	for _, call := range []func() error{
		func() error { return errorOf(Train(PaperUpTo(200), Pairs(1, 200))) },
		func() error { return errorOf(Quantiles(many, Overall)) },
		func() error { Summarize(many); return nil },
		func() error { return errorOf(magnitude.Similarity(magnitude.Bar(9), []float64{1, 2})) },
	} {
		refuses(t, "context canceled", call)
	}
	if _, err := Train(Paper(), digits); err != nil {
		t.Errorf("a short call, such as an interrupted fit makes, gave %v", err)
	}
}

func TestAsModelAndAsTrialsKeepWhatAModelDoes(t *testing.T) {
	walk := Diffusion{Drift: 3, Bound: 0.7, NonDecision: 320, Scale: Log}
	design := Design{Pairs: Against(5, 1, 9), Trials: 20, Goal: Smaller, Participants: Numbered(2)}
	trials := Correct(must(Simulate(t.Context(), walk, design)))
	general := AsTrials(trials)
	for i, log := range must(trial.LogLikelihoods(AsModel(walk, Smaller), general)) {
		if FromTrial(general[i]) != trials[i] || !general[i].Correct() || log != walk.LogLikelihood(trials[i]) {
			t.Fatalf("%v became %v, with a log likelihood of %v", trials[i], general[i], log)
		}
	}
	if back, ok := FromModel(AsModel(walk, Smaller)); !ok || back != walk || !general[0].Window().CorrectOnly {
		t.Errorf("got %v and %v", back, general[0].Window())
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	refuses(t, "panic: mine", func() error {
		model := modelFunc(func(Pair, *rand.Rand) Response { panic(errors.New("mine")) })
		return errorOf(Run(t.Context(), model, Design{Pairs: digits, Trials: 1000, Workers: 2}))
	})
}

func TestBadDesigns(t *testing.T) {
	net := trained(Paper())
	answering := func(r Response) Model { return modelFunc(func(Pair, *rand.Rand) Response { return r }) }
	for want, c := range map[string]struct {
		model  Model
		design Design
	}{
		"Trials is 0":                   {net, Design{Pairs: digits}},
		"has no Pairs":                  {net, Design{Trials: 1}},
		"model is nil":                  {nil, Design{Pairs: digits, Trials: 1}},
		"untrained":                     {(*Network)(nil), Design{Pairs: digits, Trials: 1}},
		"cannot represent 10":           {net, Design{Pairs: Pairs(1, 10), Trials: 1}},
		"NaN against 1":                 {net, Design{Pairs: []Pair{{math.NaN(), 1}}, Trials: 1}},
		"same Goal":                     {net, Design{Pairs: digits, Trials: 1, Goal: Smaller}},
		`participants are named "a"`:    {net, Design{Pairs: digits, Trials: 1, Participants: []string{"a", "a"}}},
		`condition "x": the design has`: {net, Design{Trials: 1, Conditions: []Condition{{Name: "x"}}}},
		"conditions' Goals differ": {net, Design{Pairs: digits, Trials: 1, Goal: Smaller,
			Conditions: []Condition{{Name: "a", Goal: Larger}, {Name: "b", Goal: Smaller}}}},
		"Run sums up any":                {net, Design{Pairs: digits, Trials: math.MaxInt}},
		"keeps at most":                  {net, Design{Pairs: digits, Trials: 1e6}},
		"left 1, right 2: the RT is NaN": {answering(Response{Left, math.NaN()}), Design{Pairs: digits, Trials: 1}},
		`the Choice is "7"`:              {answering(Response{Choice: 7}), Design{Pairs: digits, Trials: 1}},
		"parameter Bound is 0":           {Diffusion{Drift: 1}, Design{Pairs: digits, Trials: 1}},
		"numbers above 0; got 0 against": {LogANS{Weber: 0.2}, Design{Pairs: Pairs(0, 3), Trials: 1}},
	} {
		refuses(t, want, func() error { return errorOf(Simulate(t.Context(), c.model, c.design)) })
	}
	refuses(t, "range 9 to 1", func() error { Pairs(9, 1); return nil })
	refuses(t, "2 to 1000 numbers", func() error { Pairs(math.MinInt, math.MaxInt); return nil })
}
