package dense

import (
	"math/bits"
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
	fast := make([]float64, 3*leafSide)
	for i := range fast {
		fast[i] = rng.NormFloat64()
	}
	portable := slices.Clone(fast)
	leaves(fast)
	leavesPortable(portable)
	if !slices.Equal(fast, portable) {
		t.Error("the leaves differ")
	}
}

func TestWalshIsItsDefinitionAtEverySide(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for side := 1; side <= 1<<13; side *= 2 {
		for _, stride := range []int{1, 3, 4} {
			data := make([]float64, 2*side*stride)
			for i := range data {
				data[i] = float64(rng.IntN(100))
			}
			got := slices.Clone(data)
			if err := Walsh(t.Context(), got, side, stride); err != nil {
				t.Fatal(err)
			}
			for range 20 {
				slab, i, column, expected := rng.IntN(2)*side, rng.IntN(side), rng.IntN(stride), 0.0
				for j := range side {
					expected += data[(slab+j)*stride+column] * float64(1-2*(bits.OnesCount(uint(i&j))%2))
				}
				if cell := got[(slab+i)*stride+column]; cell != expected {
					t.Fatalf("side %d, stride %d: cell %d is %v, expected %v", side, stride, i, cell, expected)
				}
			}
		}
	}
}
