package relation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cogpad/internal/report"
	"cogpad/models/magnitude"
	"cogpad/models/tensor"
)

func TestWeightsSurviveEveryOperation(t *testing.T) {
	const text = "p(a, b) = 0.8 p(a, c) = 1.3 q(a, b) = 0.9 q(b, d) = 2 q(c, d) = 0.4"
	mem, ctx := stored(t, text), t.Context()
	expectFacts(t, must(mem.Recall(ctx)), text)
	expectFacts(t, must(mem.Converse(ctx, "r", "p")), "r(b, a) = 0.8 r(c, a) = 1.3")
	expectFacts(t, must(mem.Union(ctx, "r", "p", "q")), "r(a, b) = 0.9 r(a, c) = 1.3 r(b, d) = 2 r(c, d) = 0.4")
	expectFacts(t, must(mem.Compose(ctx, "r", "p", "q")), "r(a, d) = 0.8")
	rules := " implies(and(p(?x, ?y), q(?y, ?z)), r(?x, ?z)) implies(r(?x, ?y), s(?y)) = 0.5"
	expectFacts(t, must(stored(t, text+rules).Infer(ctx)), "r(a, d) = 0.8 s(d) = 0.4")
}

func TestLawsAgreeWithInference(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var links []Fact
		for _, pair := range rapid.SliceOfNDistinct(rapid.IntRange(0, 24), 1, 8, rapid.ID).Draw(r, "pairs") {
			weight := rapid.SampledFrom([]float64{0.2, 0.5, 1, 3}).Draw(r, "weight")
			links = append(links, New("r", strconv.Itoa(pair/5), strconv.Itoa(pair%5)).Weighted(weight))
		}
		// Floyd and Warshall's algorithm gives the strongest chains.
		var strength [5][5]float64
		laws := Laws{Transitive: []string{"r"}}
		if rapid.Bool().Draw(r, "symmetric") {
			laws.Symmetric = laws.Transitive
		}
		stated := map[string]bool{}
		for _, f := range links {
			a, b := must(strconv.Atoi(f.Args[0].Symbol)), must(strconv.Atoi(f.Args[1].Symbol))
			strength[a][b], stated[fmt.Sprint(a, b)] = max(strength[a][b], f.Weight()), true
			if laws.Symmetric != nil {
				strength[b][a] = max(strength[b][a], f.Weight())
			}
		}
		for i := range 125 {
			via, a, b := i/25, i/5%5, i%5
			strength[a][b] = max(strength[a][b], min(strength[a][via], strength[via][b]))
		}
		expected := strings.Trim(fmt.Sprint(links), "[]")
		for i := range 25 {
			if a, b := i/5, i%5; a != b && strength[a][b] > 0 && !stated[fmt.Sprint(a, b)] {
				expected += fmt.Sprintf(" r(%d, %d) = %v", a, b, strength[a][b])
			}
		}
		expectFacts(t, must(laws.Close(t.Context(), links)), expected)
	})
}

func TestLawsAndDenials(t *testing.T) {
	laws := Laws{Symmetric: []string{"wed"}}
	expectFacts(t, must(laws.Close(t.Context(), mustParse(t, "not(wed(a, b))"))), "not(wed(a, b)) not(wed(b, a))")
	for text, expected := range map[string]string{
		"wed(a, b) not(wed(b, a))": "the facts deny it", "wed(a, b) wed(b, a) = -1": "the facts deny it",
		"weds(a, b)": `did you mean "weds"`, "wed(a, b, c)": "has 3 arguments",
	} {
		expectError(t, errorOf(laws.Close(t.Context(), mustParse(t, text))), expected)
	}
}

func TestCutoffsSuitCorrelatedVectors(t *testing.T) {
	features := map[string][]string{}
	for name := range strings.FieldsSeq("cat mouse dog fox owl vole hawk hare stoat") {
		features[name] = []string{"animal", name}
	}
	const text = `chases(cat, mouse) chases(dog, fox) chases(owl, vole) chases(hawk, hare) chases(stoat, cat)
		fears(vole, hawk) cause(chases(cat, mouse), fears(vole, hawk))`
	mem := must(Options{Code: tensor.Features(features)}.Store(mustParse(t, text)))
	expectFacts(t, must(mem.Recall(t.Context())), text)
	expectAnswers(t, mem, map[string]string{"chases(dog, ?)": "fox 2", "?(vole, hawk)": "fears 1"})
	if s := must(mem.Separation(t.Context())); s.Misses+s.FalseAlarms > 0 ||
		must(mem.CutoffOf("chases")) <= mem.Cutoff() {
		t.Errorf("got %+v at a cut-off of %v", s, mem.Cutoff())
	}
	must(0, mem.Remove(mustParse(t, "chases(dog, fox) chases(owl, vole) chases(hawk, hare)")...))
	expectAnswers(t, mem, map[string]string{"chases(cat, ?)": "mouse 1.25"})
}

func TestCutoffsOfALargeCorrelatedMemoryComeFromASample(t *testing.T) {
	code := tensor.Func(func(symbol string) []float64 {
		vector := make([]float64, 501)
		vector[0], vector[must(strconv.Atoi(symbol))] = 0.5, 1
		return vector
	})
	var facts []Fact
	for i := range 250 {
		facts = append(facts, New("r", strconv.Itoa(2*i+1), strconv.Itoa(2*i+2)))
	}
	near(t, "the accuracy", must(Accuracy(t.Context(), must(Options{Code: code}.Store(facts)), facts[:20])), 1, 0)
}

func TestAWeakFactCausesNoFlood(t *testing.T) {
	facts := must(RandomFacts(60, 4, 16, 1))
	facts[0], facts[1] = facts[0].Weighted(0.1), New("lone", "s1", "s2", "s3").Weighted(0.05)
	intact := must(Store(facts))
	if s := must(intact.Separation(t.Context())); s.Misses+s.FalseAlarms > 0 {
		t.Errorf("undamaged: %+v", s)
	}
	for _, mem := range []*Memory{must(intact.Lesion(0.9, 1)),
		must(Options{Code: tensor.Random(256, 1)}.Store(facts))} {
		if s := must(mem.Separation(t.Context())); s.Misses > 2 || s.FalseAlarms > 5 {
			t.Errorf("%v: %+v", mem, s)
		}
	}
}

func TestYesToEverythingScoresNothing(t *testing.T) {
	sizes := strings.Fields("1 2 3 4 5")
	larger := Define("larger", func(x ...string) bool { return x[0] > x[1] }, sizes, sizes)
	everything := Define("larger", func(...string) bool { return true }, sizes, sizes)
	near(t, "the true memory's accuracy", must(Accuracy(t.Context(), must(Store(larger)), larger)), 1, 0)
	near(t, "that of yes to everything", must(Accuracy(t.Context(), must(Store(everything)), larger)), 0, 0)
}

func TestAContiguousLesionOwnsUpToSpareUnits(t *testing.T) {
	for _, c := range []struct {
		code              tensor.Code
		symbols, warnings int
	}{{tensor.Code{}, 16, 0}, {tensor.Code{}, 17, 1}, {tensor.Hadamard(32), 17, 0}, {tensor.Orthonormal(0, 1), 17, 0}} {
		var ring []Fact
		for i := range c.symbols {
			ring = append(ring, New("next", strconv.Itoa(i), strconv.Itoa((i+1)%c.symbols)))
		}
		var heard warnings
		ctx, mem := report.With(t.Context(), &heard), must(Options{Code: c.code}.Store(ring))
		must(Damage{Deleted: 0.5}.Apply(ctx, mem))
		must(Damage{Deleted: 0.5, Pattern: Contiguous}.Apply(ctx, mem))
		if len(heard) != c.warnings {
			t.Errorf("%d symbols on %v: warned %q", c.symbols, c.code, heard)
		}
	}
}

func TestCallsWithoutAContextStopWithTheirCaller(t *testing.T) {
	mem := stored(t, "r(a, b)")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	defer report.Serve(ctx)()
	for i, err := range []error{errorOf(mem.Lesion(0.5, 1)), errorOf(mem.Ask("r(?, ?)")),
		errorOf(mem.Rate("a", "b", "a", nil))} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d gave %v", i+1, err)
		}
	}
}

// Unit thermometers have the cosine √(smaller/larger), from which each score follows.
func TestMagnitudesFillPlaces(t *testing.T) {
	digits := strings.Fields("1 2 3 4 5")
	larger := Define("larger", func(x ...string) bool { return x[0] > x[1] }, digits, digits)
	mem := must(Options{Code: tensor.Magnitudes(magnitude.Thermometer(5))}.Store(larger))
	cosine := func(a, b int) float64 { return math.Sqrt(float64(min(a, b)) / float64(max(a, b))) }
	expected := 0.0
	for a := 1; a <= 5; a++ {
		for b := 1; b < a; b++ {
			expected += cosine(a, 4) * cosine(b, 2)
		}
	}
	near(t, "larger(4, 2)", must(mem.Score("larger(4, 2)")), expected, 1e-9)
	expectError(t, mem.AddSymbols("ten"), "not a number")
}
