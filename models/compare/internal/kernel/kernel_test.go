package kernel

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

var paper = Dynamics{Tau: 0.01, Inhibition: 2.5, Noise: 0.01, Threshold: 0.5, Slope: 2, MaxCycles: 10_000}

func randomTrials(rng *rand.Rand, count int, reach float32) []Trial {
	signed := func() float32 { return 2*rng.Float32() - 1 }
	trials := make([]Trial, count)
	for i := range trials {
		trials[i] = Trial{
			Drive:      Nodes{reach * signed(), reach * signed()},
			Activation: Nodes{signed() / 8, signed() / 8},
		}
		trials[i].Stream.Seed(rng.Uint64(), rng.Uint64())
	}
	return trials
}

func bitsOf(n Nodes) [2]uint32 { return [2]uint32{math.Float32bits(n.Left), math.Float32bits(n.Right)} }

func TestEveryKernelGivesTheSameBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := Dynamics{
			Tau:        rapid.Float32Range(0.0001, 1).Draw(t, "tau"),
			Inhibition: rapid.Float32Range(0, 8).Draw(t, "inhibition"),
			Noise:      rapid.SampledFrom([]float32{0, 0.01, 0.1, 1}).Draw(t, "noise"),
			Threshold:  rapid.Float32Range(0.01, 2).Draw(t, "threshold"),
			Slope:      rapid.Float32Range(0.1, 50).Draw(t, "slope"),
			MaxCycles:  rapid.Int32Range(1, 200).Draw(t, "cycles"),
		}
		if rapid.Bool().Draw(t, "tabulated") {
			d.Table, _ = d.Table.Cover(t.Context(), math.Atan, -3-d.Inhibition, 3)
		}
		want := randomTrials(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)),
			rapid.IntRange(0, 300).Draw(t, "trials"), 3)
		fresh := slices.Clone(want)
		for i := range want {
			d.finish(&want[i])
		}
		for _, v := range versions {
			trials := slices.Clone(fresh)
			if err := v.run(&d, t.Context(), trials); err != nil {
				t.Fatal(err)
			}
			for i, got := range trials {
				if bitsOf(got.Activation) != bitsOf(want[i].Activation) || got.Cycles != want[i].Cycles {
					t.Fatalf("trial %d: the %s kernel gave %+v, and the trial alone %+v", i, v.name, got, want[i])
				}
			}
		}
	})
}

// The digest was recorded from the AVX2 code. It fails on any processor where
// the compiler fuses an operation of the portable code.
func TestBitsAreFixed(t *testing.T) {
	trials := randomTrials(rand.New(rand.NewPCG(1, 2)), 500, 1)
	for _, v := range versions {
		got := slices.Clone(trials)
		if err := v.run(&paper, t.Context(), got); err != nil {
			t.Fatal(err)
		}
		var digest uint32
		for _, trial := range got {
			digest = digest*31 + math.Float32bits(trial.Activation.Left) ^ math.Float32bits(trial.Activation.Right) +
				uint32(trial.Cycles)
		}
		if digest != 0x95b55c3d {
			t.Errorf("the %s kernel's digest is %#x", v.name, digest)
		}
	}
}

func TestCancelledRunStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, v := range versions {
		if err := v.run(&paper, ctx, make([]Trial, 100)); !errors.Is(err, context.Canceled) {
			t.Errorf("the %s kernel gave %v", v.name, err)
		}
	}
}

func TestSquashError(t *testing.T) {
	worst := 0.0
	for bits := math.Float32bits(1e-6); bits < math.Float32bits(100); bits += 101 {
		x := math.Float32frombits(bits)
		worst = max(worst, math.Abs(float64(paper.Squash(x))-(2/(1+math.Exp(-4*float64(x)))-1)))
		if paper.Squash(-x) != -paper.Squash(x) {
			t.Fatalf("σ is not odd at %v", x)
		}
	}
	if worst > 4e-7 {
		t.Errorf("σ is off by up to %v", worst)
	}
}

func TestTableErrorAndGrowth(t *testing.T) {
	calls := 0
	f := func(x float64) float64 { calls++; return math.Tanh(2 * x) }
	narrow, _ := (*Table)(nil).Cover(t.Context(), f, -1, 1)
	wide, _ := narrow.Cover(t.Context(), f, -4, 2)
	if want := 6*pointsPerUnit + 2 + 6*pointsPerUnit/checkEvery + 1; calls != want {
		t.Errorf("%d calls, expected %d: one for each point, and a second for some", calls, want)
	}
	for x := float32(-1); x <= 1; x += 0.0003 {
		if wide.at(x) != narrow.at(x) || math.Abs(float64(wide.at(x))-f(float64(x))) > 2e-6 {
			t.Fatalf("at %v the tables give %v and %v, expected %v", x, narrow.at(x), wide.at(x), f(float64(x)))
		}
	}
}

func BenchmarkKernel(b *testing.B) {
	tabulated := paper
	tabulated.Table, _ = tabulated.Table.Cover(b.Context(), func(x float64) float64 { return math.Tanh(2 * x) }, -4, 2)
	fresh := randomTrials(rand.New(rand.NewPCG(1, 2)), 8192, 0.6)
	for i := range fresh {
		fresh[i].Drive = Nodes{fresh[i].Drive.Left + 0.9, fresh[i].Drive.Right + 0.9}
	}
	measure := func(v version, d *Dynamics) func(*testing.B) {
		return func(b *testing.B) {
			trials, cycles := slices.Clone(fresh), 0
			for b.Loop() {
				copy(trials, fresh)
				if err := v.run(d, b.Context(), trials); err != nil {
					b.Fatal(err)
				}
				for i := range trials {
					cycles += int(trials[i].Cycles)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(cycles), "ns/cycle")
		}
	}
	for _, v := range versions {
		b.Run(v.name, measure(v, &paper))
		b.Run(v.name+"/tabulated", measure(v, &tabulated))
	}
}
