package repl_test

import (
	"strings"
	"testing"

	"cogpad/repl"
)

func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

func TestHabitsGetHints(t *testing.T) {
	for source, hint := range map[string]string{
		"x <- 1":                      "x := 1",
		"2 ** 3":                      "math.Pow",
		"1.5 ^ 2":                     "math.Pow",
		"ok := True":                  "use true",
		"x = 1":                       "x := …",
		"n := 3; math.Sqrt(n)":        "float64(n)",
		"mean([]float64{1})":          "stat.Mean",
		"for x in xs { }":             "range xs",
		"if 1 > 2: fmt.Println()":     "braces",
		"'text'":                      "double quotes",
		"xs := []int{1}; xs * 2":      "not vectorised",
		"xs := []int{1}; xs[1]":       "from 0 to len(xs)-1",
		"n := strconv.Atoi(`1`)":      "Must(…)",
		"compare.Pair(1, 9)":          "compare.Pair{…}",
		"math := 3\nmath.Sqrt(2)":     "hides the package math",
		"var m map[int]int; m[0] = 1": "made before use",
		"Must(compare.Pairs(1, 9))":   "needs no Must",
		"y\u00a0:= 1":                 "special space",
		"compare.Run(ctx, compare.Paper(), compare.Design{})": "train it first",
		"var trials []compare.Trial = compare.Imported{}":     "field Trials",
		"compare.Effects([]compare.Trial{})":                  "Summarize",
		"var trials []compare.Trial = []compare.Cell{}":       "Simulate",
		"var m fit.Model = &compare.Network{}":                "family of models",
		"for i := range 2 { i * 2 }":                          "Show(…)",
		"var t *table.Table\nt[`rt`]":                         "t.Floats(`rt`)",
		"var t *table.Table\nstat.Mean(t.rt, nil)":            `t.Floats("rt")`,
		"var t *table.Table\nt[1:3]":                          "t.Slice(from, to)",
		"var t *table.Table\nx := t[0]":                       "t.Slice(from, to)",
		"var t *table.Table\nc := `rt`\nt[c] = 1":             "t.Floats(c)",
		"var m fit.Model = decision.Diffusion{}":              "fit.Decision(decision.Diffusion{…})",
		"fit.Model{Build: fit.Model{}.Make}":                  "goes in Make",
		"import numpy as np":                                  "loaded already",
		"def half(x): return x / 2":                           "func half",
		"type t int\na := t(1)\ntype t uint\nvar b t = a":     "declared again",
	} {
		_, reports := newBench(t).enter(source)
		_, got, _ := strings.Cut(reports, "\nhint: ")
		if !strings.Contains(got, hint) {
			t.Errorf("%s: no hint with %q in:\n%s", source, hint, reports)
		}
	}
}

func TestSpellingsAreSuggested(t *testing.T) {
	for source, meant := range map[string]string{
		"compare.Paris(1, 9)":                        "Pairs",
		"compare.Paper().Nois":                       "Noise",
		"compare.Design{Trails: 1}":                  "Trials",
		"weights := 1\nwieghts":                      "weights",
		"func jitter(int) {}\njiter(3)":              "jitter",
		"func f() { jiter(3) }; func jitter(int) {}": "jitter",
		"tables := []int{}\ntablez[0]":               "tables",
		"stats := compare.Paper()\nstatz.Noise":      "stats",
		"magnitde.Thermometer(9)":                    "magnitude",
	} {
		_, reports := newBench(t).enter(source)
		wantParts(t, reports, `did you mean "`+meant+`"?`)
	}
}

func TestWarnings(t *testing.T) {
	const setUp = "n, total, xs := 3, 0.0, []float64{1, 2}\ncells := []compare.Cell{{}}\n"
	for _, c := range []struct{ mistake, warning, intended string }{
		{"total = float64(n / 2)", "divides integers", "total = float64(n) / 2"},
		{"total = 1 / 2", "divides integers", "total = 4 / 2"},
		{"1 / 2", "divides integers", "n / 2"},
		{"n = n ^ 2", "not a power", "n = n ^ 0x55"},
		{"for x := range xs { total += float64(x) }", "is the index", "for i := range xs { total += xs[i] }"},
		{"for _, c := range cells { c.MeanRT = 1 }", "is a copy",
			"for _, c := range cells { c.MeanRT = 1; total += c.MeanRT }"},
		{"a := append(xs, 1)\nb := append(xs, 2)", "both append", "xs = append(xs, 1)\nb := append(xs, 2)"},
		{"v, _ := strconv.Atoi(`x`)", "is discarded", "v, err := strconv.Atoi(`x`)"},
		{"for range 1 { os.Remove(`none`) }", "is discarded", "for range 1 { fmt.Println() }"},
		{"print(xs)", "fmt.Println", "print(n, ``)"},
	} {
		b := newBench(t)
		b.must(setUp + c.intended)
		if got := b.stderr.take(); strings.Contains(got, "warning") {
			t.Errorf("%s: %s", c.intended, got)
		}
		b.must(setUp + c.mistake)
		wantParts(t, b.stderr.take(), "warning: line ", c.warning)
		b.SetWarnings(false)
		if b.must(setUp + c.mistake); strings.Contains(b.stderr.take(), "warning") {
			t.Errorf("%s warns when warnings are off", c.mistake)
		}
	}
}

func TestCompileErrorsPointAtTheUsersText(t *testing.T) {
	err := newBench(t).Eval(t.Context(), repl.Entry{
		Source: "for range 2 {\n\tgröße := nothing\n}", File: "study.cog", Line: 10,
	})
	const want = "study.cog:11:11: undefined: nothing\n    größe := nothing\n             ^"
	if causeOf(err) != repl.Rejected || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestBacktraces(t *testing.T) {
	b := newBench(t)
	_, reports := b.enter("func pick(xs []int, i int) int {\n\treturn xs[i]\n}\n" +
		"func last(xs []int) int { return pick(xs, 7) }\n" +
		"slices.SortFunc([]int{1, 2}, func(a, b int) int { return last(nil) })")
	wantParts(t, reports, "line 2, column 11: panic: runtime error: index out of range [7] with length 0",
		"in pick, line 2", "in last, line 4", "in func literal, line 5", "at the top level, line 5")

	_, reports = b.enter("func even(n int) bool { return odd(n - 1) }; " +
		"func odd(n int) bool { return even(1/n*0 + n - 1) }\neven(1001)")
	if wantParts(t, reports, "divide by zero", "more calls"); strings.Count(reports, "\n") > 15 ||
		strings.Contains(reports, "goroutine") {
		t.Errorf("the backtrace is not cut:\n%s", reports)
	}
}
