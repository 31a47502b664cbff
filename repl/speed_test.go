package repl_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cogpad/repl"
	"cogpad/repl/internal/machine"
)

// BenchmarkScript times one turn of a loop, for each kind of work that scripts do.
func BenchmarkScript(b *testing.B) {
	for _, work := range []struct{ name, setUp, turn string }{
		{"arithmetic", "sum := 0.0", "sum += float64(i%7) * 0.5"},
		{"session variable", "", "total += step * 0.5"},
		{"slice", "xs := make([]float64, 1024)", "xs[i&1023] += xs[(i+1)&1023]"},
		{"append", "var xs []int", "if xs = append(xs, i); len(xs) > 1000 { xs = xs[:0] }"},
		{"map", "counts := map[int]int{}", "counts[i&255]++"},
		{"call", "next := func(n int) int { return n + 1 }; n := 0", "n = next(n)"},
		{"method", "var s shape = square{2}; sum := 0.0", "sum += s.area()"},
		{"library", "sum := 0.0", "sum += math.Sqrt(float64(i))"},
		{"gonum callback", "", "quad.Fixed(func(x float64) float64 { return x * x }, 0, 1, 1, nil, 0)"},
		{"fib(10)", "", "fib(10)"},
	} {
		b.Run(work.name, func(b *testing.B) {
			s := newBench(b)
			s.must(`total, step := 0.0, 1.0
				type shape interface{ area() float64 }
				type square struct{ side float64 }
				func (s square) area() float64 { return s.side * s.side }
				func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }`)
			s.must(fmt.Sprintf("func work(turns int) {\n%s\nfor i := range turns {\n%s\n}\n}\nwork(1)",
				work.setUp, work.turn))
			b.ResetTimer()
			s.must(fmt.Sprintf("work(%d)", b.N))
		})
	}
}

// BenchmarkAccumulator runs a script's own model through a compiled package, for profiles.
func BenchmarkAccumulator(b *testing.B) {
	source, err := os.ReadFile("../tools/speed/work/lca.cog")
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		newBench(b).must(strings.Replace(string(source), `Param("trials", 200)`, "2000", 1))
	}
}

// BenchmarkFirstTurn times an entry whose loop is too short to repay compiling it, in each engine.
func BenchmarkFirstTurn(b *testing.B) {
	for name, policy := range map[string]machine.Policy{"interpreted": machine.CompileNone, "compiled": machine.CompileHot} {
		b.Run(name, func(b *testing.B) {
			s := newBenchFor(b, policy)
			s.must("xs, total := []float64{1, 2, 3}, 0.0")
			for b.Loop() {
				s.must("for i, x := range xs { total += x; fmt.Println(i, total) }")
			}
		})
	}
}

// BenchmarkLongSession compares the cost of an entry early and late in a session.
func BenchmarkLongSession(b *testing.B) {
	for _, entries := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(entries), func(b *testing.B) {
			const window = 200
			var first, last time.Duration
			for b.Loop() {
				s := newBench(b)
				s.must("total := 0; total++; total")
				for i := range entries {
					start := time.Now()
					s.must(fmt.Sprintf([]string{
						"x%d := total + 1",
						"func f%d(n int) int { return n * total }",
						"total = f%[2]d(x%[3]d) %% 7",
						"type t%d struct{ n int }",
						"t%[2]d{total}",
					}[i%5]+"\n//%[1]d %[2]d %[3]d", i, i-1, i-2))
					if i < window {
						first += time.Since(start)
					} else if i >= entries-window {
						last += time.Since(start)
					}
				}
			}
			b.ReportMetric(first.Seconds()*1e6/window/float64(b.N), "µs/early-entry")
			b.ReportMetric(last.Seconds()*1e6/window/float64(b.N), "µs/late-entry")
		})
	}
}

// BenchmarkModels runs the programs that tools/speed races against compiled Go, for profiles.
func BenchmarkModels(b *testing.B) {
	paths, _ := filepath.Glob("../tools/speed/work/models/*.go")
	for _, path := range paths {
		b.Run(filepath.Base(path), func(b *testing.B) {
			source, err := os.ReadFile(path)
			for err == nil && b.Loop() {
				err = newBench(b).RunProgram(b.Context(), repl.Entry{Source: string(source)})
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
