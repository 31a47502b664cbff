package relation

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"cogpad/internal/report"
	"cogpad/models/tensor"
)

func TestChunksKeepOrderAndDepth(t *testing.T) {
	mem := stored(t, "implies(greater(a, b), less(b, a)) knows(a, not(greater(b, a)))")
	expectAnswers(t, mem, map[string]string{
		"implies(greater(a, b), ?)":        "less(b, a) 1",
		"implies(greater(b, a), ?)":        "",
		"implies(?(?x, ?y), less(?y, ?x))": "greater, a, b 1",
		"implies(?(?x, ?y), less(?x, ?y))": "",
		"knows(?, not(greater(?, a)))":     "a, b 1",
		"greater(?, ?)":                    "", // mentioning a fact does not assert it
	})
	mixture := must(mem.Chunk("less(b, a)"))
	floats.AddScaled(mixture, 0.7, must(mem.Chunk("not(greater(b, a))")))
	if got := summary(must(mem.Unchunk(t.Context(), mixture))); got != "less(b, a) 1; not(greater(b, a)) 0.7" {
		t.Errorf("unchunked %s", got)
	}
	deep := strings.Repeat("not(", maxDepth) + "a" + strings.Repeat(")", maxDepth)
	expectFacts(t, must(stored(t, deep).Recall(t.Context())), deep)
}

func TestInfer(t *testing.T) {
	for text, expected := range map[string]string{
		"implies(greater(?a, ?b), less(?b, ?a)) greater(whale, dolphin) greater(x, y) less(y, x)": "" +
			"less(dolphin, whale)",
		"implies(and(symmetric(?r), ?r(?a, ?b)), ?r(?b, ?a)) symmetric(near) near(x, y) on(x, y)": "near(y, x)",
		"implies(knows(?who, ?fact), and(true(?fact), wise(?who))) knows(x, red(y))": "" +
			"true(red(y)) wise(x)",
		"implies(rains(), wet(grass)) implies(wet(?x), shiny(?x)) implies(a(), b()) rains()": "" +
			"wet(grass) shiny(grass)",
		"IMPLIES(>(?a, ?b), <(?b, ?a)) >(whale, dolphin)":                                       "<(dolphin, whale)",
		"implies(and(or(p(?x), q(?x)), OR(r(?x), s(?x))), t(?x)) p(a) s(a) q(b) r(b) p(c) q(c)": "t(a) t(b)",
		"implies(and(bird(?x), not(big(?x))), flies(?x)) bird(wren) bird(emu) not(big(wren))":   "flies(wren)",
	} {
		expectFacts(t, must(stored(t, text).Infer(t.Context())), expected)
	}
	chain := "implies(and(before(?a, ?b), before(?b, ?c)), before(?a, ?c))"
	for i := range 19 {
		chain += fmt.Sprintf(" before(%d, %d)", i, i+1)
	}
	if got := len(must(stored(t, chain).Infer(t.Context()))); got != 20*19/2-19 {
		t.Errorf("the transitive closure of 20 items added %d facts", got)
	}
	expectError(t, errorOf(stored(t, "implies(n(?x), n(s(?x))) n(0)").Infer(t.Context())), "without end")
	wide := "implies(and(" + strings.Repeat("or(a(), b()), ", 11) + "c()), d())"
	expectError(t, errorOf(stored(t, wide).Infer(t.Context())), "more than 1024 ways")
}

type warnings []string

func (w *warnings) Progress(string, int, int) {}
func (w *warnings) Warn(message string)       { *w = append(*w, message) }

func TestInferSaysWhyARuleNeverApplies(t *testing.T) {
	for text, expected := range map[string]string{
		"implies(parent(X, Y), child(Y, X)) parent(Ann, Bob)":        `a variable starts with "?"`,
		"implies(and(bird(?x), not(big(?x))), flies(?x)) bird(wren)": "a missing fact does not count as false",
		"implies(or(p(?x), q(?y)), r(?x)) p(a)":                      "do not always bind ?x",
		"implies(p(?x), q(?x)) r(a)":                                 "",
		"implies(rains(), wet(grass)) rains()":                       "",
	} {
		var heard warnings
		must(stored(t, text).Infer(report.With(t.Context(), &heard)))
		if all := strings.Join(heard, "\n"); !strings.Contains(all, expected) || expected == "" && all != "" {
			t.Errorf("%s: warned %q, expected %q", text, all, expected)
		}
	}
}

func TestNestedFactsSufferAsFlatOnesDo(t *testing.T) {
	const seeds = 30
	inner := must(RandomFacts(10, 3, 6, 1))
	var outer []Fact
	for _, fact := range inner {
		outer = append(outer, Nest("r1", fact))
	}
	options := Options{Code: tensor.Hadamard(16), Cutoff: math.Inf(-1)}
	flat, nested := must(options.Store(inner)), must(options.Store(outer))
	whole := func(deleted float64) (share float64) {
		for seed := range seeds {
			damaged := must(nested.Lesion(deleted, seed))
			for _, fact := range inner {
				if _, err := damaged.Chunk(fact.String()); err == nil {
					share += 1.0 / seeds / float64(len(inner))
				}
			}
			expectFacts(t, damaged.Facts(), strings.Trim(fmt.Sprint(outer), "[]"))
		}
		return share
	}
	near(t, "the share of chunks left whole by a slight lesion", whole(0.5), 1, 1e-9)
	// A flat fact is whole if it beats every non-fact that differs from it in one place.
	flatShare := 0.0
	for seed := range seeds {
		damaged := must(flat.Lesion(0.99, seed))
		for _, fact := range inner {
			own, beaten := must(damaged.Score(fact.String())), false
			r, a, b := fact.Relation, fact.Args[0].Symbol, fact.Args[1].Symbol
			for _, query := range []Fact{New("?", a, b), New(r, "?", b), New(r, a, "?")} {
				for _, rival := range must(damaged.Ask(query.String())) {
					beaten = beaten || rival.Score >= own && must(flat.Score(rival.Fact.String())) == 0
				}
			}
			if !beaten && own > 0.5 {
				flatShare += 1.0 / seeds / float64(len(inner))
			}
		}
	}
	if got := whole(0.99); flatShare > 0.8 || math.Abs(got-flatShare) > 0.15 {
		t.Errorf("a heavy lesion leaves %.2f of nested facts whole, and %.2f of flat ones", got, flatShare)
	}
}

func TestALostChunkIsAMissAndIsNeverRecalled(t *testing.T) {
	mem := must(Options{Code: tensor.OneHot(0)}.Store(mustParse(t, "knows(a, likes(b, c)) knows(b, not(likes(c, a)))")))
	recalls := 0
	for seed := range 100 {
		damaged := must(mem.Lesion(0.5, seed))
		recalled := must(damaged.Recall(t.Context()))
		if s := must(damaged.Separation(t.Context())); s.Misses != 2-len(recalled) || s.FalseAlarms != 0 {
			t.Fatalf("recalled %v, with %+v", recalled, s)
		}
		recalls += len(recalled)
	}
	// Each level has one unit, which survives half the time: ¼ + ⅛ facts a seed.
	near(t, "the facts recalled", float64(recalls), 37.5, 12)
}

func TestMessagesNameTheLikelySlip(t *testing.T) {
	mem := stored(t, `"capital of"(Rome, Italy)`)
	expectError(t, errorOf(mem.Ask("capital of(?, Italy)")), "a relation with spaces needs quotes")
	expectError(t, errorOf(mem.Ask(`"capital of"(_, Italy)`)), `a blank is written "?"`)
	expectError(t, errorOf(Parse("child(X, Y) :- parent(Y, X).")), "found a Prolog rule")
	code := tensor.Lookup(tensor.Vectors{"man": {1, 0}, "boy": {1, 1}})
	expectError(t, errorOf(must(Options{Code: code}.Store([]Fact{New("tall", "man")})).Score("tall(boy)")),
		"AddSymbols")
}
