package script

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func sources(entries []Entry) []string {
	var texts []string
	for _, entry := range entries {
		texts = append(texts, entry.Source)
	}
	return texts
}

// wholeEntries each end at their last line, and leave nothing open.
var wholeEntries = []string{
	"x := 1", "x++", "x := 1; y := 2;", ":help", "  :doc x {",
	"total := 1 +\n\t2*\n3", "words := strings.\n\tFields(text)", "label :=\n\"total\"",
	"f(\n1,\n\n// )\n2,\n)", "m := map[string]int{\n\"}\": '}',\n}",
	"s := `a {\n\n:help\n// no`", "s := `\n` + `\n`", "x += /* a\nb */ 5", "/* a\n*/ x := 1", "x := 1 /*/\n*/",
	"outer:\nfor {\nbreak outer\n}", "if a {\n} else\n{\n}", "for i := 0;\ni < 3;\ni++ {\n}",
	"if v, ok := f(a,\nb); ok {\n}", "defer f(1,\n2)", "defer x.\nClose()", "func f(a int, b,\nc string) {\n}",
	"x := 1; func f(a int,\nb int) {}", "func f() interface{} {\nreturn 1\n}",
	"var f func(int) int", "type F = func()", "type T struct\n{\n}", "import (\n\"fmt\"\n)",

	// Lines that can never parse fail alone.
	"n = = 4", "n = =", "}", ")", `fmt.Println("n is" n)`, `fmt.Println("open)`, "fmt.Println(1", "f(1 2,",
	"x := []int{1, 2", "x := [1, 2", "f([]int{1, 2)", "for i in range(3):", "else:", "# it's R", "x <- c(1, 2",
	`if x { fmt.Println("a) }`, "if x > 3",

	// A typo fails its whole block.
	"for i := 0; i < 3; i+++ {\nlaunch()\n}", "func f() {\ng(1\nlaunch()\n}", "func f() {\ng())\nlaunch()\n}",
	"if s == \"abc {\nlaunch()\n}", "while x < 3 {\nlaunch()\n}", "var (\na = = 1\nb = 2\n)", "f(\na b,\nlaunch()\n)",
	"func f() int\n{\nlaunch()\n}", "f := func()\n\n{\nlaunch()\n}", "else {\nlaunch()\n}",
}

func TestEntriesEndWhereTheyShould(t *testing.T) {
	for _, entry := range wholeEntries {
		if got, want := sources(Split(entry+"\nnext()\n")), []string{entry, "next()"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestJoinedEntriesSplitAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.SampledFrom(wholeEntries)).Draw(t, "entries")
		gap := rapid.SampledFrom([]string{"\n", "\n\n", "\n// {\n", "\n/* (\n*/\n"}).Draw(t, "gap")
		source := strings.Join(want, gap)
		if rapid.Bool().Draw(t, "windows") {
			source = "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n")
		}
		if got := sources(Split(source)); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestBlockBelowItsHeaderNeverRunsAlone(t *testing.T) {
	for _, header := range []string{"if x > 3", "for _, x := range []int{1}", "else if x"} {
		entries := Split(header + "\n{\nlaunch()\n}")
		if last := entries[len(entries)-1]; last.Line != 1 || !strings.HasPrefix(last.Source, header) {
			t.Errorf("after %q the block stands alone: %+v", header, last)
		}
	}
	if got := sources(Split("if x {}\n{\n}")); !slices.Equal(got, []string{"if x {}", "{\n}"}) {
		t.Errorf("a block after a whole statement: got %q", got)
	}
}

func TestLinesAndComments(t *testing.T) {
	got := Split("#!/usr/bin/env cogpad\n// one\n\nf(\n)\n/* two */\ng()\n/* open")
	want := []Entry{
		{Source: "f(\n)", Line: 4, Above: "#!/usr/bin/env cogpad\n// one\n\n"},
		{Source: "g()", Line: 7, Above: "/* two */\n"},
		{Source: "/* open", Line: 8},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLimits(t *testing.T) {
	nest := func(n int) string { return strings.Repeat("(", n) + "1" + strings.Repeat(")", n) }
	for _, c := range []struct{ source, refusal string }{
		{nest(MaxNesting), ""},
		{nest(MaxNesting + 1), "deeper than"},
		{strings.Repeat("(", 100_000), "deeper than"},
		{"{\n" + strings.Repeat("launch(`"+strings.Repeat("x", 1000)+"`)\n", 1100) + "}", "longer than"},
	} {
		entries := Split(c.source + "\nnext()")
		if len(entries) != 2 || entries[1].Source != "next()" {
			t.Fatalf("%.20q gave %d entries", c.source, len(entries))
		}
		if got := entries[0].Refusal; (got == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(got), c.refusal) {
			t.Errorf("%.20q: refusal %v, want %q", c.source, got, c.refusal)
		}
	}
}

// Go's parser is the independent judge of where statements end.
func TestStatementsOfRealGoAreSingleEntries(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "go", "types", "*.go"))
	if len(paths) == 0 {
		t.Skip("no Go sources here")
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		check := func(node ast.Node) {
			text := string(source[files.Position(node.Pos()).Offset:files.Position(node.End()).Offset])
			if got := sources(Split(text + "\nnext()")); len(got) != 2 || got[1] != "next()" {
				t.Errorf("%v: %d entries from\n%s", files.Position(node.Pos()), len(got), text)
			}
		}
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				if function.Body == nil {
					continue
				}
				for _, statement := range function.Body.List {
					check(statement)
				}
			}
			check(decl)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, entry := range wholeEntries {
		f.Add(entry + "\nnext()")
	}
	f.Fuzz(func(t *testing.T, source string) {
		lines := strings.Split(strings.TrimPrefix(source, "\uFEFF"), "\n")
		for _, entry := range Split(source) {
			if entry.Refusal != nil {
				continue
			}
			for i, line := range strings.Split(entry.Source, "\n") {
				if want := strings.TrimRight(lines[entry.Line-1+i], "\r"); line != want {
					t.Fatalf("line %d is %q, want %q", entry.Line+i, line, want)
				}
			}
		}
	})
}

func BenchmarkSplit(b *testing.B) {
	for _, lines := range []int{5_000, 50_000} {
		source := "x := []int{\n" + strings.Repeat("1, 2, 3,\n", lines) + "}\n"
		b.Run(fmt.Sprint(lines, "lines"), func(b *testing.B) {
			b.SetBytes(int64(len(source)))
			for b.Loop() {
				Split(source)
			}
		})
	}
}
