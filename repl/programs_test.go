package repl_test

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"cogpad/repl"
)

// A runner is one way to give a session a whole program.
type runner func(t *testing.T, b *bench, source string)

func asFile(t *testing.T, b *bench, source string) {
	if err := b.RunProgram(t.Context(), repl.Entry{Source: source, File: "program.go"}); err != nil {
		t.Error(err)
	}
}

// asEntries enters each declaration as soon as it compiles, and then calls main.
func asEntries(t *testing.T, b *bench, source string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	var waiting []string
	for _, decl := range file.Decls {
		waiting = append(waiting, source[decl.Pos()-1:decl.End()-1])
	}
	enters := func(entry string) bool { return b.Eval(t.Context(), repl.Entry{Source: entry}) == nil }
	for i := slices.IndexFunc(waiting, enters); i >= 0; i = slices.IndexFunc(waiting, enters) {
		waiting = slices.Delete(waiting, i, i+1)
	}
	// Those that refer to each other share an entry.
	if err := b.Eval(t.Context(), repl.Entry{Source: strings.Join(append(waiting, "main()"), "\n")}); err != nil {
		t.Error(err)
	}
}

// printsAlike runs a program as a file and as entries, in each engine.
func printsAlike(t *testing.T, source, expected string) {
	for name, run := range map[string]runner{"file": asFile, "entries": asEntries} {
		if name == "entries" && strings.Contains(source, "\nfunc init()") { // the prompt has no func init
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inEachEngine(t, func(t *testing.T, b *bench) {
				run(t, b, source)
				if changes := diff.Diff("go", []byte(expected), "cogpad", []byte(b.stdout.take())); changes != nil {
					t.Errorf("%s", changes)
				}
			})
		})
	}
}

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
			printsAlike(t, string(source), string(want))
		})
	}
}
