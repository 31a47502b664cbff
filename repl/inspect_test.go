package repl_test

import (
	"slices"
	"strings"
	"testing"

	"cogpad/repl"
)

func TestCompletion(t *testing.T) {
	b := newBench(t)
	b.must("type walk struct{ bound float64 }\nfunc (w walk) bounce() {}\n" +
		"walker, walks := walk{}, []*walk{nil}\np := compare.Paper()")
	for source, want := range map[string][]string{
		"walk":                                {"walk", "walker", "walks"},
		"magnit":                              {"magnitude"},
		"math.Sqrt(2) + math.Log1":            {"Log10", "Log10E", "Log1p"},
		"walker.bo":                           {"bounce", "bound"},
		"walks[0].bo":                         {"bounce", "bound"},
		"compare.Paper().Noise":               {"Noise"},
		"compare.Design{Seed: 1, Tria":        {"Trials: "},
		"for _, each := range walks { each.b": {"bounce", "bound"},
		`fmt.Println("walk`:                   nil,
		"func (w walk) f(pair compare.Pair) {\nif math.Abs(pair.Le": {"Left"},
		"for _, pair := range compare.Pairs(1, 9) {\nif pair.Rig":   {"Right"},
		"nothing.": nil,
	} {
		start, got := b.Complete(source, len(source))
		if !slices.Equal(got, want) || len(got) > 0 && !strings.HasPrefix(got[0], source[start:]) {
			t.Errorf("%s: got %q from %d, want %q", source, got, start, want)
		}
	}
}

func TestDocAndFind(t *testing.T) {
	b := newBench(t)
	b.must("p := compare.Paper()\n// half halves.\nfunc half(x float64) float64 { return x / 2 }")
	for name, want := range map[string]string{
		"compare.Run": "func Run(ctx context.Context", "strings.Fields": "white space",
		"mat.Dense.Mul": "matrix product",
		"slices.Sort":   "ascending order", "p.Noise": "Noise", "Must": "func Must[",
		"half": "func half(x float64) float64", "packages": "distuv",
	} {
		got, err := b.Doc(name)
		if err != nil {
			t.Error(err)
		}
		wantParts(t, got, want)
	}
	if _, err := b.Doc("compare.Rnu"); err == nil || !strings.Contains(err.Error(), `"Run"`) {
		t.Errorf("got %v", err)
	}
	wantParts(t, strings.Join(b.Find("mean")[:10], "\n"), "stat.Mean ")
	wantParts(t, strings.Join(b.Find("standard deviation"), "\n"), "stat.StdDev")
}

func TestTypeOfRunsNothing(t *testing.T) {
	b := newBench(t)
	b.must("calls := 0\nfunc next() []float64 { calls++; return nil }\nconst limit = 3")
	if got, err := b.TypeOf("next()"); got != "[]float64" {
		t.Errorf("got %q, %v", got, err)
	}
	want := []repl.Name{
		{Name: "calls", Kind: "var", Type: "int", Value: "0"},
		{Name: "limit", Kind: "const", Type: "untyped int", Value: "3"},
		{Name: "next", Kind: "func", Type: "func() []float64"},
	}
	if got := b.Names(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
