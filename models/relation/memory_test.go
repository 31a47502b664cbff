package relation

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"cogpad/internal/report"
	_ "cogpad/internal/seeded"
	"cogpad/models/tensor"
)

func errorOf[T any](_ T, err error) error { return err }

func stored(t testing.TB, text string) *Memory { return must(Store(mustParse(t, text))) }

// summary writes answers as "symbol score", with = for a tie.
func summary(answers []Answer) string {
	var parts []string
	for _, a := range answers {
		parts = append(parts, fmt.Sprintf("%s %.3g", a.Symbol, a.Score))
		if a.Tied {
			parts[len(parts)-1] += "="
		}
	}
	return strings.Join(parts, "; ")
}

func expectAnswers(t *testing.T, mem *Memory, cases map[string]string) {
	t.Helper()
	for query, expected := range cases {
		if got := summary(must(mem.Ask(query))); got != expected {
			t.Errorf("%s: got %q, expected %q", query, got, expected)
		}
	}
}

func expectFacts(t *testing.T, got []Fact, expected string) {
	t.Helper()
	texts := func(facts []Fact) (all []string) {
		for _, f := range facts {
			all = append(all, f.String())
		}
		return slices.Sorted(slices.Values(all))
	}
	if !slices.Equal(texts(got), texts(mustParse(t, expected))) {
		t.Errorf("got %v, expected %s", got, expected)
	}
}

func TestAnyPlaceCanBeAsked(t *testing.T) {
	mem := stored(t, `loves(John, Mary) loves(Tom, Wendy) loves(Tom, Tom) knows(John, Mary) = 0.2
		gives(John, Mary, book) tall(Tom) rains()`)
	expectAnswers(t, mem, map[string]string{
		"loves(?, Wendy)":     "Tom 1",
		"loves(Tom, ?)":       "Tom 1=; Wendy 1=",
		"?(John, Mary)":       "loves 1; knows 0.2",
		"gives(?, ?, book)":   "John, Mary 1",
		"loves(?x, ?x)":       "Tom 1",
		"?(Tom)":              "tall 1",
		"?()":                 "rains 1",
		"loves(Mary, ?)":      "",
		"?(?, Mary, ?what)":   "gives, John, book 1",
		"loves(?, tall(Tom))": "",
	})
	if score := must(mem.Score("loves(John, Wendy)")); score != 0 {
		t.Errorf("loves(John, Wendy) scores %v", score)
	}
	must(0, mem.SetCutoff(0.5))
	expectAnswers(t, mem, map[string]string{"?(John, Mary)": "loves 1"})
	must(0, mem.SetCutoff(math.Inf(-1)))
	expectAnswers(t, mem, map[string]string{"tall(?)": "Tom 1; John 0=; Mary 0=; Wendy 0=; book 0="})
}

func TestMistakesAreExplained(t *testing.T) {
	mem := stored(t, "loves(John, Mary)")
	wide := must(Store(must(RandomFacts(500, 6, 100, 1))))
	for expected, err := range map[string]error{
		`unknown symbol "Jhon" in place 1 of loves; did you mean "John"?`: errorOf(mem.Ask("loves(Jhon, ?)")),
		`unknown relation "lovs"; did you mean "loves"?`:                  errorOf(mem.Score("lovs(John, Mary)")),
		"loves(?) has 1 argument, but loves has 2":                        errorOf(mem.Ask("loves(?)")),
		"has no blank":       errorOf(mem.Ask("loves(John, Mary)")),
		"has a blank":        errorOf(mem.Score("loves(John, ?)")),
		"line 1, column 6":   errorOf(mem.Ask("loves(John, ?")),
		"query 2: loves(?)":  errorOf(mem.AskAll(t.Context(), []string{"loves(?, ?)", "loves(?)"})),
		"it is not stored":   mem.Remove(New("loves", "Mary", "John")),
		"such as 0.9375":     errorOf(mem.Lesion(93.75, 1)),
		"cannot be changed":  must(mem.Lesion(0.5, 1)).Add(New("a", "b")),
		"TB; the limit is":   errorOf(wide.Lesion(0.5, 1)),
		"128×128×128×128":    errorOf(wide.Tensor(t.Context(), 5)),
		"use RelationVector": errorOf(mem.Vector("loves")),
		"nil or empty":       errorOf(new(Memory).Ask("a(?)")),
	} {
		expectError(t, err, expected)
	}
}

func TestFactsComeAndGo(t *testing.T) {
	mem := stored(t, "likes(a, b)")
	before := mem.Clone()
	must(0, mem.Add(New("likes", "a", "b"), New("likes", "a", "Zoe\u0301").Weighted(0.1)))
	expectAnswers(t, mem, map[string]string{"likes(a, ?)": "b 2; Zoé 0.1"})
	must(0, mem.Set(New("likes", "a", "b").Weighted(3)))
	must(0, mem.Remove(New("likes", "a", "Zoé")))
	must(0, mem.AddSymbols("d"))
	expectAnswers(t, mem, map[string]string{"likes(a, ?)": "b 3", "likes(d, ?)": ""})
	expectFacts(t, mem.Facts(), "likes(a, b) = 3")
	expectFacts(t, before.Facts(), "likes(a, b)")
	if mem.Cutoff() != 1.5 {
		t.Errorf("the cut-off is %v, expected half the least weight", mem.Cutoff())
	}
}

func TestAFailedAddChangesNothing(t *testing.T) {
	mem := must(Options{Code: tensor.Hadamard(4)}.Store(mustParse(t, "r(a, b)")))
	expected := mem.Clone()
	expectError(t, mem.Add(mustParse(t, "r(b, a) s(r(a, c), r(c, a))")...), "room for only 4")
	if !reflect.DeepEqual(mem.Symbols(), expected.Symbols()) || len(mem.Relations()) != 1 || len(mem.chunks.ids) != 0 {
		t.Errorf("symbols %v and relations %v were left behind", mem.Symbols(), mem.Relations())
	}
	expectFacts(t, mem.Facts(), "r(a, b)")
}

func TestDefine(t *testing.T) {
	digits := []string{"1", "2", "3", "2"}
	expectFacts(t, Define("less", func(x ...string) bool { return x[0] < x[1] }, digits, digits),
		"less(1, 2) less(1, 3) less(2, 3)")
	expectFacts(t, Define("none", func(...string) bool { return true }, digits, nil), "")
}

var codes = []tensor.Code{
	{}, tensor.Hadamard(16), tensor.OneHot(0), tensor.Orthonormal(0, 1), tensor.Orthonormal(12, 2), tensor.Random(3, 3),
	tensor.Func(func(symbol string) []float64 { return []float64{1, float64(symbol[0] % 3), float64(symbol[0] % 2)} }),
}

func drawFacts(t *rapid.T) []Fact {
	term := rapid.SampledFrom([]Term{{Symbol: "a"}, {Symbol: "b"}, {Symbol: "c"}, {Symbol: "d"}, {Symbol: "e"},
		{Fact: new(New("p", "a"))}})
	arity := rapid.IntRange(1, 3).Draw(t, "arity")
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Fact {
		fact := Fact{Relation: rapid.SampledFrom([]string{"p", "q", "r"}).Draw(t, "relation"),
			Args: rapid.SliceOfN(term, arity, arity).Draw(t, "args")}
		return fact.Weighted(rapid.SampledFrom([]float64{1, 0.25, -2}).Draw(t, "weight"))
	}), 1, 8).Draw(t, "facts")
}

func outerProduct(mem *Memory, f Fact) *tensor.Tensor {
	vectors := [][]float64{must(mem.RelationVector(f.Relation))}
	for _, arg := range f.Args {
		if arg.Fact != nil {
			vectors = append(vectors, must(mem.Chunk(arg.String())))
		} else {
			vectors = append(vectors, must(mem.Vector(arg.Symbol)))
		}
	}
	return must(tensor.Outer(vectors...))
}

func TestFactoredFormIsTheLiteralTensor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts, ctx := drawFacts(t), t.Context()
		options := Options{Code: rapid.SampledFrom(codes).Draw(t, "code"),
			RelationCode: rapid.SampledFrom(codes).Draw(t, "relation code"), Cutoff: math.Inf(-1)}
		mem := must(options.Store(facts))
		var terms []*tensor.Tensor
		for _, fact := range facts {
			terms = append(terms, outerProduct(mem, fact).Scale(fact.Weight()))
		}
		literal, arity := must(tensor.Sum(terms...)), len(facts[0].Args)
		if got := must(mem.Tensor(ctx, arity)); !floats.EqualApprox(got.Values(), literal.Values(), 1e-9) {
			t.Fatalf("the units are %v, expected %v", got, literal)
		}
		if len(mem.chunks.terms) == 0 && rapid.Bool().Draw(t, "damaged") { // damage changes what chunks stand for
			mem = must(Damage{Deleted: 0.5, Noise: 0.1, Seed: 1}.Apply(ctx, mem))
			literal = must(mem.Tensor(ctx, arity))
		}
		query := Fact{Relation: facts[0].Relation, Args: slices.Clone(facts[0].Args)}
		for _, axis := range rapid.SliceOfN(rapid.IntRange(0, arity), 1, 2).Draw(t, "blanks") {
			if axis == 0 {
				query.Relation = blank
			} else {
				query.Args[axis-1] = Term{Symbol: blank}
			}
		}
		all, above := must(mem.Ask(query.String())), 0
		for _, answer := range all {
			expected := must(tensor.Dot(literal, outerProduct(mem, answer.Fact)))
			if math.Abs(answer.Score-expected) > 1e-9 {
				t.Fatalf("%v scores %v, expected %v", answer.Fact, answer.Score, expected)
			}
			if expected > 0.123 {
				above++
			}
		}
		must(0, mem.SetCutoff(0.123))
		if got := must(mem.Ask(query.String())); len(all) == 0 || summary(got) != summary(all[:above]) {
			t.Fatalf("above the cut-off: got %s, expected %s", summary(got), summary(all[:above]))
		}
	})
}

func TestOrderOfFactsDoesNotMatterEvenToALesion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts := drawFacts(t)
		units := func(facts []Fact) []float64 {
			return must(must(must(Store(facts)).Lesion(0.5, 1)).Tensor(t.Context(), len(facts[0].Args))).Values()
		}
		if !slices.Equal(units(facts), units(rapid.Permutation(facts).Draw(t, "order"))) {
			t.Fatal("the units differ")
		}
	})
}

// The shares were computed independently, in Python.
func TestRandomVectorsInterfereLessAsTheyLengthen(t *testing.T) {
	for length, expected := range map[int][2]float64{16: {0.35, 0.1}, 64: {0.96, 0.04}, 256: {1, 0.005}} {
		mean := 0.0
		for seed := range 20 {
			facts := must(RandomFacts(50, 3, 16, seed))
			mean += must(Accuracy(t.Context(), must(Options{Code: tensor.Random(length, seed)}.Store(facts)),
				facts)) / 20
		}
		if math.Abs(mean-expected[0]) > expected[1] {
			t.Errorf("length %d: accuracy %v, expected about %v", length, mean, expected[0])
		}
	}
}

func TestAlgebra(t *testing.T) {
	mem, ctx := stored(t, "father(a, b) father(a, c) mother(m, b) father(b, d) mother(c, d) parent(a, b) tall(a)"),
		t.Context()
	expectFacts(t, must(mem.Union(ctx, "u", "mother", "parent", "mother")), "u(m, b) u(c, d) u(a, b)")
	expectFacts(t, must(mem.Converse(ctx, "child", "mother")), "child(b, m) child(d, c)")
	must(0, mem.Set(must(mem.Union(ctx, "parent", "mother", "father"))...))
	expectFacts(t, must(mem.Compose(ctx, "grandfather", "father", "parent")), "grandfather(a, d)")
	expectError(t, errorOf(mem.Union(ctx, "u", "father", "tall")), "tall has 1 argument")
}

func TestABatchIsItsQueriesInOrder(t *testing.T) {
	facts := must(RandomFacts(1500, 3, 40, 1))
	mem := must(Options{Code: tensor.Random(64, 1)}.Store(facts))
	var queries []string
	for _, fact := range facts {
		queries = append(queries, New(fact.Relation, fact.Args[0].Symbol, "?").String())
	}
	for i, got := range must(mem.AskAll(t.Context(), queries)) {
		if expected := must(mem.Ask(queries[i])); !reflect.DeepEqual(got, expected) {
			t.Fatalf("%s gave %v, expected %v", queries[i], got, expected)
		}
	}
	queries[1201], queries[1202] = "r1(nobody, ?)", "nothing(s1, ?)"
	var heard warnings
	answers := must(mem.AskAll(report.With(t.Context(), &heard), queries))
	if len(answers[1201])+len(answers[1202]) > 0 || len(answers[1203]) == 0 ||
		len(heard) != 1 || !strings.Contains(heard[0], "2 of the 1500 queries went unasked") {
		t.Errorf("got %v and the warnings %q", answers[1201:1204], heard)
	}
	queries[0] = "r1("
	if answers, err := mem.AskAll(t.Context(), queries); err == nil || len(answers[1203]) == 0 {
		t.Errorf("a malformed query gave the error %v; expected one, with the other answers", err)
	}
}
