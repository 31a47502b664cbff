package relation

import (
	"fmt"
	"runtime"
	"testing"

	"cogpad/models/tensor"
)

// BenchmarkLesionStudy draws and stores 500 facts at rank 5 and side 16,
// deletes 93.75% of the units, and finds the margin over all 2²⁰ tuples.
func BenchmarkLesionStudy(b *testing.B) {
	seed, margins := 0, 0.0
	for b.Loop() {
		seed++
		margins += study(b, tensor.Hadamard(16), 500, 5, Damage{Deleted: 0.9375, Seed: seed}).Margin
	}
	b.ReportMetric(margins/float64(seed), "margin")
}

func study(t testing.TB, code tensor.Code, count, rank int, damage Damage) Separation {
	t.Helper()
	mem := must(Options{Code: code}.Store(must(RandomFacts(count, rank, 16, damage.Seed))))
	return must(must(damage.Apply(t.Context(), mem)).Separation(t.Context()))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// knowledgeBase has ten facts for each symbol, under 100 relations.
func knowledgeBase(count int) []Fact {
	facts := make([]Fact, count)
	for i := range facts {
		facts[i] = New(fmt.Sprint("r", i%97), fmt.Sprint("s", i/10), fmt.Sprint("s", i*7919%(count/10)))
	}
	return facts
}

func BenchmarkStore(b *testing.B) {
	for _, count := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			facts := knowledgeBase(count)
			var mem *Memory
			before := heapInUse()
			for b.Loop() {
				mem = must(Store(facts))
			}
			b.ReportMetric((heapInUse()-before)/(1<<20), "MB-held")
			runtime.KeepAlive(mem)
			runtime.KeepAlive(facts)
		})
	}
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkAskAll asks for each place in turn of 30,000 facts among 100,000.
func BenchmarkAskAll(b *testing.B) {
	facts := knowledgeBase(100_000)
	mem, queries := must(Store(facts)), make([]string, 30_000)
	for i := range queries {
		symbols := []string{facts[i].Relation, facts[i].Args[0].Symbol, facts[i].Args[1].Symbol}
		symbols[i%3] = blank
		queries[i] = New(symbols[0], symbols[1:]...).String()
	}
	for b.Loop() {
		must(mem.AskAll(b.Context(), queries))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(queries)), "ns/query")
}

func BenchmarkAsk(b *testing.B) {
	for _, c := range []struct {
		name  string
		code  tensor.Code
		count int
	}{
		{"Hadamard", tensor.Hadamard(0), 100_000},
		{"Hadamard", tensor.Hadamard(0), 1_000_000},
		{"Random256", tensor.Random(256, 1), 100_000},
	} {
		b.Run(fmt.Sprint(c.name, "/", c.count), func(b *testing.B) {
			mem := must(Options{Code: c.code}.Store(knowledgeBase(c.count)))
			for b.Loop() {
				must(mem.Ask("r3(s10, ?)"))
			}
		})
	}
}
