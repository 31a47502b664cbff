package script

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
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

func TestIndent(t *testing.T) {
	var s Splitter
	for _, c := range []struct {
		line string
		want int
	}{{"if a {", 1}, {"f([]int{", 2}, {"1,", 2}, {"}, `", 0}, {"`)", 1}, {"} else {", 1}, {"}", 0}} {
		if s.Feed(c.line); s.Indent() != c.want {
			t.Errorf("after %q: got %d, want %d", c.line, s.Indent(), c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(n int) string { return strings.Repeat("(", n) + "1" + strings.Repeat(")", n) }
	for _, c := range []struct{ source, refusal string }{
		{nest(MaxNesting), ""},
		{nest(MaxNesting + 1), "deeper than"},
		{strings.Repeat("(", 100_000), "deeper than"},
		{strings.Repeat("!", MaxChain-1) + "x", ""},
		{strings.Repeat("!", MaxChain) + "x", "an expression"},
		{strings.Repeat("1 +\n", MaxChain) + "1", "an expression"},
		{"x" + strings.Repeat(".f(1, 2)", MaxChain), "an expression"},
		{strings.Repeat(strings.Repeat("^", 100)+"(", 150) + "1" + strings.Repeat(")", 150), "an expression"},
		{strings.Repeat("if a, b := f(); a {\n} else ", MaxChain) + "{}", "an expression"},
		{"[]int{" + strings.Repeat("-1, ", 2*MaxChain) + "}", ""},
		{"{\n" + strings.Repeat("if a {\n} else {\n}\n", 2*MaxChain) + "}", ""},
		{"switch {\n" + strings.Repeat("case a:\n", MaxChain) + "}", ""},
		{strings.Repeat("x++; ", MaxChain), ""},
		{"{\n" + strings.Repeat("launch(`"+strings.Repeat("x", 1000)+"`)\n", 1100) + "}", "longer than"},
	} {
		entries := Split(c.source + "\nnext()")
		if len(entries) != 2 || entries[1].Source != "next()" {
			t.Fatalf("%.20q gave %d entries", c.source, len(entries))
		}
		if got := entries[0].Refusal; (got == nil) != (c.refusal == "") ||
			!strings.Contains(fmt.Sprint(got), c.refusal) {
			t.Errorf("%.20q: refusal %v, want %q", c.source, got, c.refusal)
		}
	}
}

// Go's parser is the independent judge of where statements end.
func TestStatementsOfRealGoAreSingleEntries(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "go", "types", "*.go"))
	if len(paths) == 0 {
		t.Fatal("the Go installation has no sources")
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

// FuzzSplit checks that no line is lost, changed or misnumbered, and that only comments lie between entries.
func FuzzSplit(f *testing.F) {
	for _, entry := range wholeEntries {
		f.Add(entry + "\nnext()")
	}
	f.Fuzz(func(t *testing.T, source string) {
		var want, got []string
		for line := range strings.Lines(source) {
			want = append(want, strings.TrimRight(line, "\r\n"))
		}
		if len(want) > 0 {
			want[0] = strings.TrimPrefix(want[0], "\uFEFF")
		}
		addComments := func(comments string) {
			for line := range strings.Lines(comments) {
				got = append(got, strings.TrimSuffix(line, "\n"))
			}
			if hasCode(comments) && !strings.HasPrefix(comments, "#!") {
				t.Fatalf("%q is taken for comments", comments)
			}
		}
		entries, below := split(source)
		for _, entry := range entries {
			if entry.Refusal != nil {
				return // the input is past a limit
			}
			addComments(entry.Above)
			if entry.Line-1 > len(got) {
				t.Fatalf("%q starts at line %d, after only %d", entry.Source, entry.Line, len(got))
			}
			// A block repeats the header that lost it.
			got = append(got[:entry.Line-1], strings.Split(entry.Source, "\n")...)
		}
		if addComments(below); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func hasCode(source string) bool {
	var lexer scanner.Scanner
	source = strings.ReplaceAll(source, "\uFEFF", "")
	lexer.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	_, tok, _ := lexer.Scan()
	return tok != token.EOF
}

// FuzzValidGoIsNeverCut checks against Go's parser that the entries of valid statements are each valid.
func FuzzValidGoIsNeverCut(f *testing.F) {
	for _, entry := range wholeEntries {
		f.Add(entry + "\nnext()")
	}
	valid := func(source string) bool {
		// A stray brace could close the function that parses wraps around source.
		return parses(source) && parses("func() {"+source+"\n}()") && !strings.Contains(source, "line ")
	}
	f.Fuzz(func(t *testing.T, source string) {
		if !valid(source) {
			return
		}
		for _, entry := range Split(source) {
			var s shape
			for line := range strings.SplitSeq(entry.Source, "\n") {
				s.scan(line)
			}
			if s.inHeader {
				return // Go lets a line end stand for the semicolon of a header; here "if x > 3" fails at once
			}
			if entry.Refusal == nil && !entry.IsCommand() && !parses(entry.Source) {
				t.Fatalf("%q is cut into %q", source, sources(Split(source)))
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
