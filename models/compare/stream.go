package compare

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
)

// Everything in this file fixes the numbers that a seed gives, in every release.

// A streamKey names a family of random streams.
type streamKey uint64

const golden = 0x9e3779b97f4a7c15

// with derives a key, by the finalizer of SplitMix64.
func (k streamKey) with(x uint64) streamKey {
	z := uint64(k) + golden*(x+1)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return streamKey(z ^ z>>31)
}

// The uses of a seed get unrelated streams.
const (
	forTrials = iota
	forDamage
	forBootstrap
)

func seedKey(use uint64, seed int) streamKey { return streamKey(0).with(use).with(uint64(seed)) }

func participantKey(seed int, participant string) streamKey {
	name := fnv.New64a()
	name.Write([]byte(participant))
	return seedKey(forTrials, seed).with(name.Sum64())
}

func (k streamKey) withPair(pair Pair, occurrence int) streamKey {
	return k.with(numberBits(pair.Left)).with(numberBits(pair.Right)).with(uint64(occurrence))
}

func numberBits(n float64) uint64 {
	if n == 0 { // −0 is the same number
		return 0
	}
	return math.Float64bits(n)
}

// A stream is a generator that can be moved to the start of any trial.
type stream struct {
	source rand.PCG
	rng    *rand.Rand
}

func newStream() *stream {
	s := new(stream)
	s.rng = rand.New(&s.source)
	return s
}

func (s *stream) start(k streamKey, trial int) *rand.Rand {
	s.source.Seed(uint64(k.with(2*uint64(trial))), uint64(k.with(2*uint64(trial)+1)))
	return s.rng
}
