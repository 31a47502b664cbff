// Package stream derives independent random streams from a seed and a name.
package stream

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// New returns the stream for one purpose. It depends only on its arguments,
// so that results never depend on the order in which streams are made.
func New(seed int, purpose string, numbers ...int) *rand.Rand {
	key := binary.LittleEndian.AppendUint64(nil, uint64(seed))
	for _, n := range numbers {
		key = binary.LittleEndian.AppendUint64(key, uint64(n))
	}
	sum := sha256.Sum256(append(append(key, purpose...), byte(len(numbers))))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])))
}
