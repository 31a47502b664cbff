package repl_test

import "testing"

func TestWhatCannotCrossIsRefusedByName(t *testing.T) {
	for source, want := range map[string][]string{
		"type scaled struct{ *mat.Dense }\nfunc (s scaled) At(i, j int) float64 { return 2 }\nmat.Sum(scaled{mat.NewDense(1, 1, nil)})": {"scaled", "RawMatrix", "named field"},
		`import "unsafe"`:  {"unsafe"},
		`import "reflect"`: {"reflect"},
	} {
		stdout, reports := newBench(t).enter(source)
		wantOutput(t, stdout, "")
		wantParts(t, reports, want...)
	}
}
