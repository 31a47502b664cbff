package dense

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEveryProcessorGivesTheSameBits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 20 {
		stride := n + rng.IntN(3)
		fast := make([]float64, 8*stride)
		for i := range fast {
			fast[i] = rng.NormFloat64()
		}
		portable := slices.Clone(fast)
		butterfly8(fast, stride, n)
		butterfly8Portable(portable, stride, n)
		if !slices.Equal(fast, portable) {
			t.Errorf("the butterflies differ on %d cells at stride %d", n, stride)
		}
	}
}
