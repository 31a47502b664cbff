package fit

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestQuantilesAndCountsAreInverses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSample(rapid.SliceOfN(rapid.SampledFrom([]float64{1, 2, 3, 5, 8.5}), 1, 40).Draw(t, "times"))
		share := rapid.Float64Range(0, 1).Draw(t, "share")
		expected := min(max(share*float64(len(s)), s.below(s[0])), s.below(s[len(s)-1]))
		if got := s.below(s.quantile(share)); math.Abs(got-expected) > 1e-9 {
			t.Fatalf("%v times lie below, expected %v", got, expected)
		}
	})
}

func TestNoOtherSharesOfContaminantsAreMoreLikely(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 60).Draw(t, "trials")
		some := func(name string, values ...float64) []float64 {
			return rapid.SliceOfN(rapid.SampledFrom(values), n, n).Draw(t, name)
		}
		m, model := mixture{fast: some("fast", 0, 0.002), stray: some("stray", 0.0003)},
			some("model", 0, 1e-9, 0.001, 0.004)
		share := rapid.Float64Range(0, mostContaminants)
		other := Contaminants{share.Draw(t, "fast share"), share.Draw(t, "stray share")}
		if best := m.estimate(model, kinds{1, 1}); m.deviance(model, best) > m.deviance(model, other)+1e-5 {
			t.Fatalf("%v is more likely than %v", other, best)
		}
	})
}

func TestIntegralsOfAShiftedExponential(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mean, from := rapid.Float64Range(50, 2000).Draw(t, "mean"), rapid.Float64Range(200, 3000).Draw(t, "from")
		got := integrate(func(time float64) float64 {
			return math.Exp((200-time)/mean) / mean
		}, from, math.Inf(1), 600, 1e-8)
		if expected := math.Exp((200 - from) / mean); math.Abs(got-expected) > 1e-6 {
			t.Fatalf("got %v, expected %v", got, expected)
		}
	})
}
