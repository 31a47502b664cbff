package repl_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"cogpad/repl"
	"cogpad/repl/internal/machine"
	"cogpad/repl/script"
	"cogpad/stdlib/host"
)

// An output collects what a session's goroutines write.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) take() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.text.Reset()
	return o.text.String()
}

// A bench is a session in a folder of its own.
type bench struct {
	*repl.Session
	tb             testing.TB
	dir            string
	stdout, stderr output
}

func newBench(tb testing.TB) *bench { return newBenchWith(tb, repl.Options{}) }

func newBenchWith(tb testing.TB, options repl.Options) *bench {
	dir, err := os.MkdirTemp("", "session")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { os.RemoveAll(dir) }) // TempDir would fail the test under Wine, where RemoveAll does not work
	b := &bench{tb: tb, dir: dir}
	h, err := host.New(host.Config{Dir: b.dir, Stdout: &b.stdout, Stderr: &b.stderr, Seed: 1})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { h.Close() })
	b.Session = repl.New(h, options)
	return b
}

// inEachEngine runs a test with no function compiled, and with every function compiled.
func inEachEngine(t *testing.T, test func(t *testing.T, b *bench)) {
	t.Run("interpreted", func(t *testing.T) { test(t, newBenchFor(t, machine.CompileNone)) })
	t.Run("compiled", func(t *testing.T) {
		b := newBenchFor(t, machine.CompileAll)
		test(t, b)
		if lines := b.Interpreted(); lines != nil {
			t.Error(lines)
		}
	})
}

// enginesAgree compares what run returns when functions are interpreted, compiled once hot, and compiled at once.
func enginesAgree(t *testing.T, source string, run func(b *bench) string) (interpreted string) {
	t.Helper()
	interpreted = run(newBenchFor(t, machine.CompileNone))
	for name, policy := range map[string]machine.Policy{"hot": machine.CompileHot, "all": machine.CompileAll} {
		b := newBenchFor(t, policy)
		if changes := diff.Diff("interpreted", []byte(interpreted), name, []byte(run(b))); changes != nil {
			t.Fatalf("%s\n%s", source, changes)
		} else if lines := b.Interpreted(); lines != nil {
			t.Fatal(source, lines)
		}
	}
	return interpreted
}

func newBenchFor(tb testing.TB, policy machine.Policy) *bench {
	if policy != machine.CompileNone && !repl.CanCompile() {
		tb.Skip("there is no machine code for this system or this version of Go")
	}
	b := newBench(tb)
	b.SetPolicy(policy)
	return b
}

// enter runs entries as a pipe would, and returns their output and their errors' reports.
func (b *bench) enter(source string) (stdout, reports string) {
	for _, entry := range script.Split(source) {
		if err := b.Eval(context.Background(), repl.Entry{Source: entry.Source, Line: entry.Line}); err != nil {
			reports += err.Error() + "\n"
		}
	}
	return b.stdout.take(), reports
}

// must runs entries that are expected to succeed.
func (b *bench) must(source string) string {
	b.tb.Helper()
	stdout, reports := b.enter(source)
	if reports != "" {
		b.tb.Fatalf("%s\nfailed:\n%s", source, reports)
	}
	return stdout
}

func causeOf(err error) repl.Cause {
	if failure, ok := errors.AsType[*repl.Error](err); ok {
		return failure.Cause
	}
	return 0
}
