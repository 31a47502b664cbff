package relation

import (
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"cogpad/internal/report"
	"cogpad/models/tensor"
)

func TestChunksKeepOrderAndDepth(t *testing.T) {
	mem := stored(t, "implies(greater(a, b), less(b, a)) knows(a, not(greater(b, a)))")
	wantAnswers(t, mem, map[string]string{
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
	wantFacts(t, must(stored(t, deep).Recall(t.Context())), deep)
}

func TestInfer(t *testing.T) {
	for text, want := range map[string]string{
		"implies(greater(?a, ?b), less(?b, ?a)) greater(whale, dolphin) greater(x, y) less(y, x)": "less(dolphin, whale)",
		"implies(and(symmetric(?r), ?r(?a, ?b)), ?r(?b, ?a)) symmetric(near) near(x, y) on(x, y)": "near(y, x)",
		"implies(knows(?who, ?fact), and(true(?fact), wise(?who))) knows(x, red(y))":              "true(red(y)) wise(x)",
		"implies(rains(), wet(grass)) implies(wet(?x), shiny(?x)) implies(a(), b()) rains()":      "wet(grass) shiny(grass)",
		"IMPLIES(>(?a, ?b), <(?b, ?a)) >(whale, dolphin)":                                         "<(dolphin, whale)",
		"implies(and(or(p(?x), q(?x)), OR(r(?x), s(?x))), t(?x)) p(a) s(a) q(b) r(b) p(c) q(c)":   "t(a) t(b)",
		"implies(and(bird(?x), not(big(?x))), flies(?x)) bird(wren) bird(emu) not(big(wren))":     "flies(wren)",
	} {
		wantFacts(t, must(stored(t, text).Infer(t.Context())), want)
	}
	chain := "implies(and(before(?a, ?b), before(?b, ?c)), before(?a, ?c))"
	for i := range 19 {
		chain += fmt.Sprintf(" before(%d, %d)", i, i+1)
	}
	if got := len(must(stored(t, chain).Infer(t.Context()))); got != 20*19/2-19 {
		t.Errorf("the transitive closure of 20 items added %d facts", got)
	}
	wantError(t, errorOf(stored(t, "implies(n(?x), n(s(?x))) n(0)").Infer(t.Context())), "without end")
	wide := "implies(and(" + strings.Repeat("or(a(), b()), ", 11) + "c()), d())"
	wantError(t, errorOf(stored(t, wide).Infer(t.Context())), "more than 1024 ways")
}

type warnings []string

func (w *warnings) Progress(string, int, int) {}
func (w *warnings) Warn(message string)       { *w = append(*w, message) }

func TestInferSaysWhyARuleNeverApplies(t *testing.T) {
	for text, want := range map[string]string{
		"implies(parent(X, Y), child(Y, X)) parent(Ann, Bob)":        `a variable starts with "?"`,
		"implies(and(bird(?x), not(big(?x))), flies(?x)) bird(wren)": "a missing fact does not count as false",
		"implies(or(p(?x), q(?y)), r(?x)) p(a)":                      "do not always bind ?x",
		"implies(p(?x), q(?x)) r(a)":                                 "",
		"implies(rains(), wet(grass)) rains()":                       "",
	} {
		var heard warnings
		must(stored(t, text).Infer(report.With(t.Context(), &heard)))
		if all := strings.Join(heard, "\n"); !strings.Contains(all, want) || want == "" && all != "" {
			t.Errorf("%s: warned %q, want %q", text, all, want)
		}
	}
}

func TestRecallWarnsOfChunksInFalseMemories(t *testing.T) {
	for _, c := range []struct {
		text     string
		deleted  float64
		warnings int
	}{{"cause(hits(a, b), fears(b, a))", 0.95, 1}, {"cause(hits(a, b), fears(b, a))", 0.1, 0}, {"hits(a, b) fears(b, c) sees(c, d)", 0.95, 0}} {
		var heard warnings
		must(must(stored(t, c.text).Lesion(c.deleted, 1)).Recall(report.With(t.Context(), &heard)))
		if len(heard) != c.warnings {
			t.Errorf("%+v: warned %q", c, heard)
		}
	}
}

func TestMessagesNameTheLikelySlip(t *testing.T) {
	mem := stored(t, `"capital of"(Rome, Italy)`)
	wantError(t, errorOf(mem.Ask("capital of(?, Italy)")), "a relation with spaces needs quotes")
	wantError(t, errorOf(mem.Ask(`"capital of"(_, Italy)`)), `a blank is written "?"`)
	wantError(t, errorOf(Parse("child(X, Y) :- parent(Y, X).")), "found a Prolog rule")
	code := tensor.Lookup(tensor.Vectors{"man": {1, 0}, "boy": {1, 1}})
	wantError(t, errorOf(must(Options{Code: code}.Store([]Fact{New("tall", "man")})).Score("tall(boy)")), "AddSymbols")
}
