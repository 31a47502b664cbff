package relation

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// A unitSet has a bit for each unit. Its loops stop early if ctx is cancelled.
type unitSet []uint64

func firstUnits(count, size int) unitSet {
	set := make(unitSet, (size+63)/64)
	for i := range count / 64 {
		set[i] = math.MaxUint64
	}
	if count%64 > 0 {
		set[count/64] = 1<<(count%64) - 1
	}
	return set
}

// randomUnits draws the members or the others, whichever are fewer.
func randomUnits(ctx context.Context, count, size int, rng *rand.Rand) unitSet {
	set, left, full := firstUnits(0, size), count, count > size/2
	if full {
		set, left = firstUnits(size, size), size-count
	}
	for left > 0 && (left%cellsPerPoll > 0 || ctx.Err() == nil) {
		if unit := rng.IntN(size); set.has(unit) == full {
			set.flip(unit)
			left--
		}
	}
	return set
}

func (s unitSet) has(unit int) bool { return s[unit>>6]>>(unit&63)&1 == 1 }
func (s unitSet) flip(unit int)     { s[unit>>6] ^= 1 << (unit & 63) }

func (s unitSet) count() int {
	count := 0
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

func (s unitSet) members(ctx context.Context) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < len(s) && ctx.Err() == nil; i++ {
			for word := s[i]; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// mask multiplies the members' values by factor, and sets the others to 0.
func (s unitSet) mask(ctx context.Context, values []float64, factor float64) {
	for i, word := range s {
		if i%cellsPerPoll == 0 && ctx.Err() != nil {
			return
		}
		block := values[i*64 : min(len(values), i*64+64)]
		if word == math.MaxUint64 {
			floats.Scale(factor, block)
			continue
		}
		var kept [64]float64
		for ; word != 0; word &= word - 1 {
			j := bits.TrailingZeros64(word)
			kept[j] = factor * block[j]
		}
		copy(block, kept[:])
	}
}
