// Package unitset keeps track of the units that a lesion spares.
package unitset

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// A Set has a bit for each unit. Its loops stop early if ctx is cancelled.
type Set []uint64

const cellsPerPoll = 1 << 14

// First returns the first count of size units.
func First(count, size int) Set {
	set := make(Set, (size+63)/64)
	for i := range count / 64 {
		set[i] = math.MaxUint64
	}
	if count%64 > 0 {
		set[count/64] = 1<<(count%64) - 1
	}
	return set
}

// Random draws the members or the others, whichever are fewer.
func Random(ctx context.Context, count, size int, rng *rand.Rand) Set {
	set, left, full := First(0, size), count, count > size/2
	if full {
		set, left = First(size, size), size-count
	}
	for left > 0 && (left%cellsPerPoll > 0 || ctx.Err() == nil) {
		if unit := rng.IntN(size); set.Has(unit) == full {
			set.Flip(unit)
			left--
		}
	}
	return set
}

// Has reports whether a unit is a member.
func (s Set) Has(unit int) bool { return s[unit>>6]>>(unit&63)&1 == 1 }

// Flip adds a unit, or removes it.
func (s Set) Flip(unit int) { s[unit>>6] ^= 1 << (unit & 63) }

// Count is the number of members.
func (s Set) Count() int {
	count := 0
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// Members yields the members in order.
func (s Set) Members(ctx context.Context) iter.Seq[int] {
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

// Mask multiplies the members' values by factor, and sets the others to 0.
func (s Set) Mask(ctx context.Context, values []float64, factor float64) {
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
