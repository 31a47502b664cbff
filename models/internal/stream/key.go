package stream

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
)

// Everything in this file fixes the numbers that a seed gives, in every release.

// A Key names a family of random streams that are cheap enough to start one for each trial.
type Key uint64

// A Use is a purpose of a seed. Each gets unrelated streams.
type Use uint64

// The uses.
const (
	Trials Use = iota
	Damage
	Bootstrap
)

// Seed is the key for one use of a seed.
func (u Use) Seed(seed int) Key { return Key(0).With(uint64(u)).With(uint64(seed)) }

// With derives a key, by the finalizer of SplitMix64.
func (k Key) With(x uint64) Key {
	const golden = 0x9e3779b97f4a7c15
	z := uint64(k) + golden*(x+1)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return Key(z ^ z>>31)
}

// WithText derives a key from a name.
func (k Key) WithText(text string) Key {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return k.With(hash.Sum64())
}

// WithNumber derives a key from a number, with −0 the same as 0.
func (k Key) WithNumber(n float64) Key {
	if n == 0 {
		return k.With(0)
	}
	return k.With(math.Float64bits(n))
}

// A Cursor is a generator that can be moved to the start of any stream. Its zero value is ready to use.
type Cursor struct {
	source rand.PCG
	rng    *rand.Rand
}

// Start returns stream i of a family. It is valid until the next call.
func (c *Cursor) Start(k Key, i int) *rand.Rand {
	if c.rng == nil {
		c.rng = rand.New(&c.source)
	}
	c.source.Seed(uint64(k.With(2*uint64(i))), uint64(k.With(2*uint64(i)+1)))
	return c.rng
}
