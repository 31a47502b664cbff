package repl_test

import (
	"os"
	"path/filepath"
	"testing"
)

func (b *bench) write(name, text string) {
	path := filepath.Join(b.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		b.tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		b.tb.Fatal(err)
	}
}

func TestImportingAgainPicksUpEdits(t *testing.T) {
	b := newBench(t)
	b.write("units/units.go", "package units\nconst Scale = 2")
	b.write("codes/codes.go",
		"package codes\nimport \"../units\"\nvar loads int\nfunc init() { loads++ }\n"+
			"func Scaled(n int) int { return n * units.Scale * loads }")
	b.write("codes/codes_test.go", "this is not Go")
	wantOutput(t, b.must("import \"./codes\"\nimport \"./codes\"\ncodes.Scaled(5)"), "10\n")

	b.write("units/units.go", "\ufeffpackage units\r\nconst Scale = 3\r\n")
	wantOutput(t, b.must("codes.Scaled(5)\nimport \"./codes\"\ncodes.Scaled(5)"), "10\n15\n")

	b.write("units/units.go", "package units\n\nconst Scale = missing")
	stdout, reports := b.enter("import \"./codes\"\ncodes.Scaled(5)")
	wantOutput(t, stdout, "15\n")
	wantParts(t, reports, "units.go:3:15: undefined: missing")
}

func TestFaultsOfSourcePackages(t *testing.T) {
	b := newBench(t)
	b.write("a/a.go", "package a\nimport _ \"../b\"")
	b.write("b/b.go", "package b\nimport _ \"../a\"")
	b.write("c/c.go", "package c\n\nfunc First(xs []int) int { return xs[0] }\nfunc hidden() {}")
	for source, want := range map[string]string{
		`import "./a"`:                 "cycle",
		`import "./absent"`:            "absent",
		`import "../outside"`:          "allow",
		"import \"./c\"\nc.First(nil)": "c.go:3",
		"import \"./c\"\nc.hidden()":   "not exported",
	} {
		_, reports := b.enter(source)
		wantParts(t, reports, want)
	}
}
