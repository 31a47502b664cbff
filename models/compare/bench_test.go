package compare

import (
	"fmt"
	"math"
	"testing"
)

func benchmarkCycles(b *testing.B, net *Network, design Design) {
	b.ReportAllocs()
	var all Summary
	for b.Loop() {
		all = overall(must(Run(b.Context(), net, design)))
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/(all.MeanRT*float64(all.Trials)), "ns/cycle")
}

// BenchmarkNetwork times all of Run on the paper's 72 pairs.
func BenchmarkNetwork(b *testing.B) {
	for _, cores := range []int{1, 2} {
		b.Run(fmt.Sprint("cores=", cores), func(b *testing.B) {
			benchmarkCycles(b, trained(Paper()), Design{Pairs: digits, Trials: 10_000, Seed: 1, Workers: cores})
		})
	}
}

func BenchmarkHooks(b *testing.B) {
	for name, change := range map[string]func(*Params){
		"Squash": func(p *Params) { p.Squash = func(x float64) float64 { return math.Tanh(2 * x) } },
		"Input":  func(p *Params) { p.Input = Prime(Pair{1, 9}, 5) },
	} {
		b.Run(name, func(b *testing.B) {
			benchmarkCycles(b, trained(changed(change)), Design{Pairs: digits, Trials: 1000})
		})
	}
}

// BenchmarkGrowth shows that memory follows the cells and time the cycles.
func BenchmarkGrowth(b *testing.B) {
	for _, size := range []struct{ largest, trials int }{{9, 1000}, {9, 10_000}, {9, 100_000}, {99, 10}, {990, 10}} {
		b.Run(fmt.Sprintf("numbers=%d/trials=%d", size.largest, size.trials), func(b *testing.B) {
			pairs := Pairs(1, size.largest)
			benchmarkCycles(b, must(Train(PaperUpTo(size.largest), pairs)), Design{Pairs: pairs, Trials: size.trials})
		})
	}
}
