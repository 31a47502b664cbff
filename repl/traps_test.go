package repl_test

import (
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"cogpad/repl"
	"cogpad/stdlib"
)

func TestANoteNamesWhatHoldsAnOldFunction(t *testing.T) {
	const (
		first = "func code(n float64) []float64 { return []float64{n} }\ntype box struct{ f func(float64) []float64 }\n"
		again = "\nfunc code(n float64) []float64 { return []float64{2 * n} }"
	)
	for source, holders := range map[string]string{
		"p := compare.Paper()\np.Encoding = code" + again: "p.Encoding may still hold the old code",

		"b := box{code}\nall := map[int]box{}\nall[1] = b" + again:                                 "all[1] and b may",
		"func fresh() box { return box{code} }\nb := fresh()" + again:                              "b may",
		"var b box\nfunc keep(f func(float64) []float64) { b.f = f }\nkeep(code)" + again:          "b may",
		"func (b *box) set(f func(float64) []float64) { b.f = f }\nvar b box\nb.set(code)" + again: "b may",
		"f := code\nfunc code() {}": "f may",

		"func (box) size() {}\nf := box{}.size\nfunc (box) size() { _ = 2 }": "f may still hold the old box.size",

		"b := box{code}\nb = box{}" + again:                               "",
		"b := box{code}" + again + "; b = box{code}":                      "",
		"xs := code(1)\nf := func() []float64 { return code(1) }" + again: "",
		"b := box{code}\n" + first:                                        "",
	} {
		b := newBench(t)
		b.must(first + source)
		notes := b.stderr.take()
		if holders == "" && notes != "" || holders != "" && !strings.Contains(notes, "note: "+holders) {
			t.Errorf("%s\nexpected %q in the notes %q", source, holders, notes)
		}
	}
}

func TestADistributionWithoutItsScaleIsRefused(t *testing.T) {
	for source, field := range map[string]string{
		"distuv.StudentsT{Nu: 9}.CDF(2)":                                "Sigma",
		"distuv.Normal{}.Quantile(0.975)":                               "Sigma",
		"d := distuv.Gamma{Alpha: 2}\nd.Rand()":                         "Beta",
		"var d distuv.Exponential\nfor range 2 { d.Rand() }":            "Rate",
		"func p() float64 { d := distuv.F{D1: 2}; return d.CDF(1) }":    "D2",
		"d := distuv.Logistic{S: 1}\nd = distuv.Logistic{}\nf := d.CDF": "S",
		"distuv.Uniform{Min: 2}.Rand()":                                 "Max",
	} {
		stdout, reports := newBench(t).enter(source)
		wantOutput(t, stdout, "")
		wantParts(t, reports, "no default for "+field+",")
	}
	b := newBench(t)
	b.must("ds := []distuv.Normal{{Mu: 1}}")
	wantParts(t, b.stderr.take(), "warning", "Sigma")
	for _, source := range []string{
		"distuv.Normal{Mu: 1, Sigma: 0}.Rand(); distuv.Normal{0, 1, nil}.Rand(); distuv.Uniform{Min: -1}.Rand()",
		"var d distuv.Normal\nd.Fit([]float64{1, 2}, nil)\nd.Rand()",
		"d := distuv.Normal{Mu: 1}\nd.Sigma = 2\nd.Rand()",
		"d := distuv.Normal{Mu: 1}\nd := distuv.UnitNormal\nd.Rand()",
		"var d distuv.Normal\nfunc draw() float64 { return d.Rand() }\nfunc f(d distuv.Normal) { d.Rand() }",
		"var d distuv.Normal\nfunc prepare() { d = distuv.UnitNormal }\nprepare(); d.Rand()",
		"var d distuv.Normal\nfor _, d := range []distuv.Normal{{Sigma: 1}} { d.Rand() }",
	} {
		b := newBench(t)
		b.must(source)
		wantOutput(t, b.stderr.take(), "")
	}
}

func TestJSONPastItsDepthIsRefusedWithinAWorkersStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	b := newBench(t)
	b.must("type link struct{ Next *link }\nvar chain *link\nfor range 20_000 { chain = &link{chain} }")
	b.must("{ _, _ = json.Marshal(chain) }")
	_, reports := b.enter("{ _, _ = json.Marshal(link{&link{chain}}) }")
	wantParts(t, reports, "20000 deep", "slice")
}

func TestConstantsHaveThisSystemsValues(t *testing.T) {
	all := stdlib.Packages()
	windows := all[slices.IndexFunc(all, func(p stdlib.Package) bool { return p.Name == "filepath" })]
	if windows.Constants()["ListSeparator"] == nil {
		t.Fatal("the separators are fixed when bindings are made")
	}
	windows.Constants = func() map[string]any { return map[string]any{"Separator": int64('\\')} }
	b := newBenchWith(t, repl.Options{Packages: []stdlib.Package{windows}})
	wantOutput(t, b.must(`fmt.Printf("%s %T", string(filepath.Separator), filepath.Separator)`), `\ int32`)
}

func TestScriptsKeepTheirVersionOfGo(t *testing.T) {
	b := newBench(t)
	wantOutput(t, b.must("*new(3)"), "3\n")
	if _, reports := b.enter("type t int\nfunc (t) generic[T any]() {}"); reports == "" {
		t.Error("a method has type parameters, which came with Go 1.27")
	}
}

func TestShowTreatsACallsErrorAsABareCallDoes(t *testing.T) {
	b := newBench(t)
	wantOutput(t, b.must("for range 1 { Show(strconv.Atoi(`7`)) }"), "7\n")
	stdout, reports := b.enter("func f() { Show(strconv.Atoi(`x`)) }\nf()")
	wantOutput(t, stdout, "")
	wantParts(t, reports, "invalid syntax", "in f")
}
