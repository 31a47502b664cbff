package repl_test

import (
	"strings"
	"testing"

	"cogpad/repl"
	"cogpad/repl/script"
)

// runScript runs entries as "cogpad run" does: up to the first failure, and then the end.
func (b *bench) runScript(source string) (stdout, reports string) {
	for _, entry := range script.Split(source) {
		err := b.Eval(b.tb.Context(), repl.Entry{Source: entry.Source, File: "s.cog", Line: entry.Line})
		if err != nil {
			reports = err.Error() + "\n"
			break
		}
	}
	if err := b.End(b.tb.Context()); err != nil {
		reports += err.Error() + "\n"
	}
	return b.stdout.take(), reports
}

// dawdle is a deferred call that gives other goroutines time to finish the script.
const dawdle = "defer func() { for range 20000 {} }(); "

func TestAGoroutinesPanicFailsItsScriptEveryTime(t *testing.T) {
	const start = "var wg sync.WaitGroup; wg.Add(1); done := make(chan bool)\ngo func() { " + dawdle
	for name, source := range map[string]string{
		"later entry": "defer wg.Done(); panic(`lost`) }()\nwg.Wait()\nfmt.Print(`sum`)",
		"same entry":  "defer wg.Done(); panic(`lost`) }(); wg.Wait(); fmt.Print(`sum`)",
		"closed":      "defer close(done); panic(`lost`) }()\nfor range done {}\nfmt.Print(`sum`)",
		"sent":        "defer func() { done <- true }(); panic(`lost`) }()\n_ = <-done",
		"sent later":  "defer func() { done <- true }(); defer wg.Done(); panic(`lost`) }()\nwg.Wait()\n_ = <-done",
		"raised anew": "defer func() { r := recover(); wg.Done(); panic(r) }(); panic(`lost`) }()\nwg.Wait()",
		"a Check":     "defer wg.Done(); Check(false, `lost`) }()\nwg.Wait()\nfmt.Print(`sum`)",
	} {
		for range map[bool]int{true: 1, false: 10}[strings.HasPrefix(name, "sent")] { // a blocked call is waited for
			b := newBench(t)
			stdout, reports := b.runScript(start + source)
			if stdout != "" || strings.Count(reports+b.stderr.take(), "(in a goroutine)") != 1 || reports == "" {
				t.Fatalf("%s: printed %q and reported %q", name, stdout, reports)
			}
		}
	}
}

func TestARecoveredPanicFailsNothing(t *testing.T) {
	stdout, reports := newBench(t).runScript("var wg sync.WaitGroup; wg.Add(1)\n" +
		"go func() { defer func() { fmt.Print(recover()) }(); " + dawdle +
		"defer wg.Done(); panic(`kept`) }()\nwg.Wait()")
	wantOutput(t, stdout+reports, "kept")
}

func TestAPanicBetweenTypedEntriesFailsTheEnd(t *testing.T) {
	b := newBench(t)
	_, reports := b.enter("var wg sync.WaitGroup; wg.Add(1)\ngo func() { defer wg.Done(); panic(`lost`) }()\nwg.Wait()")
	if err := b.End(t.Context()); (err == nil) == (reports == "") {
		t.Errorf("expected one failure, of an entry (%q) or of the end (%v)", reports, err)
	}
}

func TestTopLevelDefers(t *testing.T) {
	const open = "w := bufio.NewWriter(os.Stdout)\n"
	for source, expected := range map[string]string{
		"defer fmt.Print(1)\ndefer fmt.Print(2)\nfmt.Print(3)":                           "321",
		"n := 1\ndefer fmt.Print(n)\ndefer func() { fmt.Print(n) }()\nn = 2":             "21",
		"for i := range 2 { defer fmt.Print(i) }\nfmt.Print(`x`)":                        "x10",
		"for i := range slices.Values([]int{1, 2}) { defer fmt.Print(i) }\nfmt.Print(0)": "021",
		"defer fmt.Print(1); fmt.Print(2)\nfmt.Print(3)":                                 "213",
		"defer fmt.Print(1); type t int; fmt.Print(2)\nfmt.Print(3)":                     "213",
		"defer func() { fmt.Print(recover()) }(); panic(1)\nfmt.Print(2)":                "12",
		"func f() { defer fmt.Print(1) }\nf()\nfmt.Print(2)":                             "12",
		open + "if true { defer w.Flush() }\nfmt.Fprint(w, 1)":                           "1",
		open + "defer w.Flush(); fmt.Fprint(w, 1)\nfmt.Print(2)\nfmt.Fprint(w, 3)":       "123",
		"f := Must(os.Create(`a`)); defer f.Close(); fmt.Fprint(f, 1)\n" +
			"_ = Must(f.WriteString(`2`))\nfmt.Print(string(Must(os.ReadFile(`a`))))": "12",
	} {
		if stdout, reports := newBench(t).runScript(source); stdout+reports != expected {
			t.Errorf("%s\nprinted %q, expected %q", source, stdout+reports, expected)
		}
	}
	b := newBench(t)
	stdout, reports := b.runScript("defer fmt.Print(1)\ndefer panic(`second`)\npanic(`first`)")
	wantOutput(t, stdout, "1")
	wantParts(t, reports, "first", "second")
	if err := b.End(t.Context()); err != nil || b.stdout.take() != "" {
		t.Errorf("ending again did something: %v", err)
	}
}
