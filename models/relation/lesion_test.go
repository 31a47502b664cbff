package relation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"cogpad/models/tensor"
)

// Every expected value in this file was computed independently, in Python.

func near(t *testing.T, what string, got, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-expected) <= tolerance) {
		t.Errorf("%s is %.10g, expected %.10g ± %g", what, got, expected, tolerance)
	}
}

func TestExactFixture(t *testing.T) {
	state := uint64(1)
	draw := func(count int) (indices []int) { // splitmix64, without repeats
		for seen := map[int]bool{}; len(indices) < count; {
			state += 0x9E3779B97F4A7C15
			z := (state ^ state>>30) * 0xBF58476D1CE4E5B9
			z = (z ^ z>>27) * 0x94D049BB133111EB
			if index := int((z ^ z>>31) % (1 << 20)); !seen[index] {
				seen[index], indices = true, append(indices, index)
			}
		}
		return indices
	}
	var facts []Fact
	for _, index := range draw(100) {
		digits := strings.Split(fmt.Sprintf("%05x", index), "")
		facts = append(facts, New(digits[0], digits[1:]...))
	}
	hex := strings.Split("0123456789abcdef", "")
	mem := must(Options{Symbols: hex, Relations: hex}.Store(facts))
	damaged := must(Damage{Kept: draw(65536)}.Apply(t.Context(), mem))
	s := must(damaged.Separation(t.Context()))
	near(t, "the first fact", must(damaged.Score("2(5, c, c, 1)")), 0.9252624512, 1e-9)
	near(t, "the lowest fact", s.LowestFact, 0.8810119629, 1e-9)
	near(t, "the highest non-fact", s.HighestNonFact, 0.1773986816, 1e-9)
	near(t, "the original's first fact", must(mem.Score("2(5, c, c, 1)")), 1, 0)
	if recalled := must(damaged.Recall(t.Context())); len(recalled) != 100 || s.NonFacts != 1<<20-100 ||
		damaged.Units() != 65536 {
		t.Errorf("recalled %d facts from %v; %+v", len(recalled), damaged, s)
	}
}

func TestRankFiveUnderLoad(t *testing.T) {
	for _, c := range []struct {
		code           tensor.Code
		facts          int
		deleted        float64
		dPrime, margin float64
	}{
		{tensor.Hadamard(16), 100, 0.9375, 26.8, 0.73},
		{tensor.Hadamard(16), 500, 0.9375, 11.8, 0.34},
		{tensor.Hadamard(16), 1000, 0.9375, 8.4, 0},
		{tensor.Hadamard(16), 2000, 0.9375, 5.9, -0.43},
		{tensor.Hadamard(16), 500, 0.5, 45.8, 0.83},
		{tensor.Orthonormal(16, 1), 500, 0.9375, math.NaN(), 0.25},
	} {
		const seeds = 6
		var dPrime, margin, sd float64
		for seed := range seeds {
			s := study(t, c.code, c.facts, 5, Damage{Deleted: c.deleted, Seed: seed})
			dPrime, margin, sd = dPrime+s.DPrime/seeds, margin+s.Margin/seeds, sd+s.NonFactSD/seeds
		}
		what := fmt.Sprintf("with %d facts on %v, ", c.facts, c.code)
		near(t, what+"the margin", margin, c.margin, 0.06)
		if !math.IsNaN(c.dPrime) { // the law is for Hadamard vectors
			law := math.Sqrt(float64(c.facts) * c.deleted / ((1 - c.deleted) * (1 << 20)))
			near(t, what+"the sd", sd, law, 0.03*law)
			near(t, what+"d′", dPrime, c.dPrime, 0.05*c.dPrime)
		}
	}
}

func TestOtherDamage(t *testing.T) {
	block := study(t, tensor.Hadamard(16), 100, 5, Damage{Deleted: 0.9375, Pattern: Contiguous, Seed: 1})
	near(t, "d′ after a contiguous lesion", block.DPrime, 37, 0.5)
	if block.FalseAlarms != 1500 || block.Margin != 0 {
		t.Errorf("a contiguous lesion gave %+v", block)
	}
	local := study(t, tensor.OneHot(16), 2000, 4, Damage{Deleted: 0.9375, Seed: 1})
	near(t, "the share of one-hot facts kept", 1-float64(local.Misses)/2000, 0.0625, 0.02)
	near(t, "the sd under noise", study(t, tensor.Hadamard(16), 100, 4, Damage{Noise: 0.1}).NonFactSD, 0.1, 0.002)
	if whole := study(t, tensor.Orthonormal(16, 1), 100, 3, Damage{}); !math.IsInf(whole.DPrime, 1) {
		t.Errorf("no damage gave %+v", whole)
	}
	if gone := study(t, tensor.Hadamard(16), 100, 3, Damage{Deleted: 1}); gone.DPrime != 0 || gone.Misses != 100 {
		t.Errorf("deleting everything gave %+v", gone)
	}
}

func TestLesionsAccumulate(t *testing.T) {
	twice := must(must(must(Store(must(RandomFacts(200, 4, 16, 1)))).Lesion(0.5, 1)).Lesion(0.5, 1))
	near(t, "the units left", twice.Units(), 1<<14, 0)
	near(t, "the sd", must(twice.Separation(t.Context())).NonFactSD, math.Sqrt(200*0.75/(1<<14)), 0.003)
}

func TestLongCallsStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	mem := stored(t, "r(a, b) implies(r(?a, ?b), r(?b, ?a))")
	for i, err := range []error{
		errorOf(Damage{}.Apply(ctx, mem)), errorOf(mem.Separation(ctx)), errorOf(mem.Recall(ctx)),
		errorOf(mem.Infer(ctx)),
		errorOf(mem.Tensor(ctx, 2)), errorOf(mem.AskAll(ctx, []string{"r(a, ?)"})),
		errorOf(mem.Compose(ctx, "s", "r", "r")),
		errorOf(Accuracy(ctx, mem, mem.Facts()[:1])),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d gave %v", i+1, err)
		}
	}
}

func TestAFixedLoadIsClearerAtHigherRanks(t *testing.T) {
	for rank, expected := range map[int]float64{3: 1.7, 4: 6.7} {
		const seeds = 20
		dPrime := 0.0
		for seed := range seeds {
			dPrime += study(t, tensor.Hadamard(16), 100, rank, Damage{Deleted: 0.9375, Seed: seed}).DPrime / seeds
		}
		near(t, fmt.Sprint("d′ at rank ", rank), dPrime, expected, 0.05*expected)
	}
}
