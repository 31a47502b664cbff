package table

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// BenchmarkGrowth shows how each operation's cost for a row changes with ten times the rows.
func BenchmarkGrowth(b *testing.B) {
	type trial struct {
		Who, Distance int
		Cue           string
		RT            float64
	}
	s := newSession(b)
	for _, rows := range []int{100_000, 1_000_000} {
		rng := rand.New(rand.NewPCG(1, 2))
		trials := make([]trial, rows)
		for i := range trials {
			trials[i] = trial{i / 1000, 1 + rng.IntN(8), []string{"valid", "invalid"}[rng.IntN(2)],
				float64(3000+rng.IntN(9000)) / 10}
		}
		t := must(From(trials))
		people := must(t.Count("who"))
		for _, operation := range []struct {
			name string
			run  func()
		}{
			{"From", func() { must(From(trials)) }},
			{"Where", func() { must(t.Head(rows).Where(s.Host, "cue", "valid")) }},
			{"Sort", func() { must(t.Sort("rt")) }},
			{"Summarize", func() { must(t.Summarize("rt", "who", "cue")) }},
			{"Means", func() { must(t.Means("rt", "who", "cue")) }},
			{"Join", func() { must(t.Join(s.Host, people, "who")) }},
			{"Regress", func() { must(t.Regress("rt", "distance", "cue")) }},
		} {
			b.Run(fmt.Sprintf("%s/rows=%d", operation.name, rows), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					operation.run()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
			})
		}
	}
}
