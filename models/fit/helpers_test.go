package fit

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	_ "cogpad/internal/seeded"
	"cogpad/models/compare"
)

var (
	digits    = compare.Pairs(1, 9)
	unordered = slices.DeleteFunc(compare.Pairs(1, 9), func(p compare.Pair) bool { return p.Left > p.Right })
	few       = []compare.Pair{{Left: 1, Right: 2}, {Left: 1, Right: 8}, {Left: 3, Right: 5}, {Left: 4, Right: 9},
		{Left: 5, Right: 6}, {Left: 8, Right: 9}}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func simulate(model compare.Model, pairs []compare.Pair, trials int) []compare.Trial {
	return must(compare.Simulate(context.Background(), model, compare.Design{Pairs: pairs, Trials: trials, Seed: 1}))
}

// networkTrials come from a network with known parameters, at 300 ms + 4 ms a cycle.
func networkTrials(pairs []compare.Pair, n int) []compare.Trial {
	p := compare.Paper()
	p.Rate, p.Inhibition = 0.005, 3
	trials := simulate(must(compare.Train(p, digits)), pairs, n)
	for i := range trials {
		trials[i].RT = 300 + 4*trials[i].RT
	}
	return trials
}

type modelFunc func(compare.Pair, *rand.Rand) compare.Response

func (f modelFunc) Respond(pair compare.Pair, rng *rand.Rand) compare.Response { return f(pair, rng) }

// own is a model of one parameter, "x", that only a simulation can evaluate.
func own(lo, hi float64, respond func(x float64, pair compare.Pair, rng *rand.Rand) compare.Response) Model {
	return Model{Name: "own", Clock: Mapped, Params: []Param{Free("x", lo, hi)},
		Build: func(v Values) (compare.Model, error) {
			x := v("x")
			return modelFunc(func(pair compare.Pair, rng *rand.Rand) compare.Response {
				return respond(x, pair, rng)
			}), nil
		}}
}

// power takes the split to the power x.
func power(x float64, pair compare.Pair, _ *rand.Rand) compare.Response {
	return compare.Response{Choice: compare.Larger.Answer(pair), RT: math.Pow(math.Abs(pair.Left-pair.Right), x)}
}

func near(t *testing.T, what string, got, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-expected) <= tolerance) {
		t.Errorf("%s = %v, expected %v ± %v", what, got, expected, tolerance)
	}
}

func recovers(t *testing.T, r Result, share float64, expected map[string]float64) {
	t.Helper()
	for name, value := range expected {
		near(t, fmt.Sprint(r.Model, " to ", r.Target, ": ", name), r.Value(name), value, share*value)
	}
	if !r.Converged {
		t.Errorf("%v", r)
	}
}

func says[T any](t *testing.T, got T, expected string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), expected) {
		t.Errorf("got %v, expected %q", got, expected)
	}
}
