package relation

import (
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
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
}
