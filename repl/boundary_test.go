package repl_test

import (
	"slices"
	"testing"

	"cogpad/repl"
	"cogpad/stdlib"
	"cogpad/stdlib/host"
)

func TestWhatCannotCrossIsRefusedByName(t *testing.T) {
	for source, want := range map[string][]string{
		"type scaled struct{ *mat.Dense }\n" +
			"func (s scaled) At(i, j int) float64 { return 2 }\n" +
			"mat.Sum(scaled{mat.NewDense(1, 1, nil)})": {"scaled", "RawMatrix", "named field"},
		"type info struct{ os.FileInfo }\nvar i os.FileInfo = info{}": {"info", "FileInfo", "interface of your own"},
		`import "unsafe"`:  {"unsafe"},
		`import "reflect"`: {"reflect"},
	} {
		stdout, reports := newBench(t).enter(source)
		wantOutput(t, stdout, "")
		wantParts(t, reports, want...)
	}
}

func TestUnknownCodeIsNeverGivenAScriptsValueAsAny(t *testing.T) {
	// Package fmt under another path has none of the replacements that make it safe.
	stranger := stdlib.Packages()[slices.IndexFunc(stdlib.Packages(), func(p stdlib.Package) bool {
		return p.Path == "fmt"
	})]
	stranger.Name, stranger.Path, stranger.Compiled = "stranger", "example.org/stranger", "example.org/stranger"
	h, err := host.New(host.Config{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	b := &bench{tb: t, Session: repl.New(h, repl.Options{Packages: []stdlib.Package{stranger}})}
	b.must("type level int\n" +
		"Check(stranger.Sprint([]any{1, map[string]any{`a`: 2.5}}) == `[1 map[a:2.5]]`, `plain values pass`)")
	for _, value := range []string{"level(1)", "[]level{1}", "[]any{map[string]any{`a`: new(level)}}"} {
		_, reports := b.enter("stranger.Sprint(" + value + ")")
		wantParts(t, reports, "stranger.Sprint takes any value", "level")
	}
}
