package repl_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"cogpad/repl"
)

func TestProgramsPrintWhatCompiledGoPrints(t *testing.T) {
	paths, _ := filepath.Glob("testdata/programs/*.go")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want, err := os.ReadFile(strings.TrimSuffix(path, ".go") + ".out")
			if err != nil {
				t.Fatal(err)
			}
			b := newBench(t)
			if err := b.RunProgram(t.Context(), repl.Entry{Source: string(source), File: path}); err != nil {
				t.Error(err)
			}
			if changes := diff.Diff("go", want, "cogpad", []byte(b.stdout.take())); changes != nil {
				t.Errorf("%s", changes)
			}
		})
	}
}
