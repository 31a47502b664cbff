package rolefiller

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"cogpad/models/relation"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

var couples = must(relation.Parse("loves(John, Mary) loves(Tom, Wendy)"))

func TestOnlyTheSumsConfuseJohnAndWendy(t *testing.T) {
	for scheme, confusion := range map[Scheme]float64{TensorSum: 1, ConvolutionSum: 1, Bound: 0, Separate: 0} {
		var mem relation.Retriever = must(Options{Scheme: scheme, Seed: 1}.Store(couples))
		for fact, expected := range map[string]float64{"loves(John, Mary)": 1, "loves(John, Wendy)": confusion,
			"loves(Mary, John)": 0} {
			if got := must(mem.Score(fact)); math.Abs(got-expected) > 0.2 {
				t.Errorf("%v: %s scores %v, expected about %v", scheme, fact, got, expected)
			}
		}
		if got := must(mem.Ask("loves(John, ?)")); len(got) != 1+int(confusion) {
			t.Errorf("%v: John loves %v", scheme, got)
		}
		if got := must(mem.Ask("?(Tom, Wendy)")); len(got) != 1 || got[0].Symbol != "loves" {
			t.Errorf("%v: Tom and Wendy are related by %v", scheme, got)
		}
	}
}

func TestSwappingPartnersLeavesTheSumUnchanged(t *testing.T) {
	swapped := must(relation.Parse("loves(John, Wendy) loves(Tom, Mary)"))
	for _, scheme := range []Scheme{TensorSum, ConvolutionSum} {
		options := Options{Scheme: scheme, Cutoff: math.Inf(-1)}
		a, b := must(must(options.Store(couples)).Ask("loves(?, ?)")),
			must(must(options.Store(swapped)).Ask("loves(?, ?)"))
		for i := range 16 {
			if a[i].Symbol != b[i].Symbol || math.Abs(a[i].Score-b[i].Score) > 1e-9 {
				t.Errorf("%v: %v differs from %v", scheme, a[i], b[i])
			}
		}
	}
}

func TestSpectraAreCircularConvolution(t *testing.T) {
	for _, length := range []int{7, 8} {
		units := func(s spectrum) []float64 {
			vector := fourier.NewFFT(length).Sequence(nil, s)
			floats.Scale(1/float64(length), vector)
			return vector
		}
		c := must(Options{Scheme: ConvolutionSum, Length: length}.Store(couples)).trace.(*superposed[spectrum])
		fact := tupleOf(couples[0])
		role, filler, expected := units(c.roles[fact.role(0)]), units(c.fillers[fact.fillers[0]][0]),
			make([]float64, length)
		for i := range length {
			for j := range length {
				expected[(i+j)%length] += role[i] * filler[j]
			}
		}
		binding := must(c.bindings(fact))[0]
		if !floats.EqualApprox(units(binding), expected, 1e-12) ||
			math.Abs(c.algebra.dot(binding, c.vectors[0])-floats.Dot(expected, units(c.vectors[0]))) > 1e-12 {
			t.Errorf("length %d: got %v, expected %v", length, units(binding), expected)
		}
	}
}

func TestBoundNoiseFollowsItsLaw(t *testing.T) {
	facts := must(relation.RandomFacts(100, 3, 12, 1))
	exact, mem := must(relation.Store(facts)),
		must(Options{Scheme: Bound, Length: 2048, Cutoff: math.Inf(-1)}.Store(facts))
	answers, variance := must(mem.Ask("?(?, ?)")), 0.0
	for _, a := range answers {
		variance += math.Pow(a.Score-must(exact.Score(a.Fact.String())), 2) / float64(len(answers))
	}
	if law := math.Sqrt(100.0 / 2048); math.Abs(math.Sqrt(variance)-law) > 0.1*law {
		t.Errorf("the noise is %v, expected about %v", math.Sqrt(variance), law)
	}
}

func TestRefusals(t *testing.T) {
	mem := must(Store(couples))
	for expected, err := range map[string]error{
		`did you mean "John"`: errorOf(mem.Ask("loves(Jhon, ?)")),
		"loves has 2":         errorOf(mem.Score("loves(John)")),
		`only a plain "?"`:    errorOf(mem.Ask("loves(?x, ?x)")),
		"leave Length at 0":   errorOf(Options{Length: 64}.Store(couples)),
		"no argument":         errorOf(Store([]relation.Fact{relation.New("rains")})),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error with %q", err, expected)
		}
	}
}

func TestOwnBindingByConvolutionIsTheBuiltInOne(t *testing.T) {
	convolve := func(a, b []float64) []float64 {
		c := make([]float64, len(a))
		for i := range a {
			for j := range b {
				c[(i+j)%len(a)] += a[i] * b[j]
			}
		}
		return c
	}
	for _, scheme := range []Scheme{ConvolutionSum, Bound, Separate} {
		options := Options{Scheme: scheme, Length: 31, Seed: 2}
		builtIn := must(must(options.Store(couples)).Lesion(0.3, 1))
		options.Bind = convolve
		own := must(must(options.Store(couples)).Lesion(0.3, 1))
		got, expected := must(own.Rate("John", "Mary", "Tom", own.Symbols())),
			must(builtIn.Rate("John", "Mary", "Tom", own.Symbols()))
		if !floats.EqualApprox(got, expected, 1e-9) {
			t.Errorf("%v: got %v, expected %v", scheme, got, expected)
		}
	}
	if _, err := (Options{Bind: func(a, b []float64) []float64 { return nil }}).Store(couples); err == nil {
		t.Error("an operator that returns nothing was accepted")
	}
}

// Keeping a share p of N units adds noise of variance ‖trace‖²·(1 − p)/(p·N) to a score.
func TestLesionNoiseFollowsItsLaw(t *testing.T) {
	facts := must(relation.RandomFacts(30, 2, 12, 1))
	for _, options := range []Options{{Scheme: TensorSum}, {Scheme: Bound, Length: 512}} {
		options.Cutoff = math.Inf(-1)
		mem, variance := must(options.Store(facts)), 0.0
		seeds := 20_000 / int(mem.Units())
		for seed := range seeds {
			damaged := must(must(mem.Lesion(0.5, seed)).Lesion(0.5, seed))
			if math.Abs(damaged.Units()-mem.Units()/4) > 1 {
				t.Fatalf("two halvings left %v of %v units", damaged.Units(), mem.Units())
			}
			answers := must(damaged.Ask("?(?)"))
			for _, a := range answers {
				variance += math.Pow(a.Score-must(mem.Score(a.Fact.String())), 2) / float64(seeds*len(answers))
			}
		}
		if law := 30 * 3 / mem.Units(); math.Abs(variance-law) > 0.15*law {
			t.Errorf("%v: the variance is %v, expected about %v", options.Scheme, variance, law)
		}
	}
}

func TestAWeakFactCausesNoFlood(t *testing.T) {
	facts := must(relation.RandomFacts(20, 3, 8, 1))
	facts[0] = facts[0].Weighted(0.05)
	if got := len(must(must(Options{Scheme: Bound, Seed: 1}.Store(facts)).Ask("?(?, ?)"))); got < 19 || got > 22 {
		t.Errorf("20 facts gave %d answers", got)
	}
}
