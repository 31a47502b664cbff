// Package digest sums up data too long to record, so that a replay notices a
// change in any part of it, but not another processor's rounding errors.
package digest

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
)

// Negligible reports whether x, among numbers as large as largest, is as small
// as the error that is left when such numbers cancel.
func Negligible(x, largest float64) bool { return math.Abs(x) < 1e-12*min(largest, 1) }

// A Digest takes data in order.
type Digest struct {
	out     *bufio.Writer // nil in the first pass, which only finds largest
	largest float64
}

// Line returns the line that saved files record for what feed adds. It calls feed twice.
func Line(feed func(*Digest)) string {
	var d Digest
	feed(&d)
	hash := sha256.New()
	d.out = bufio.NewWriter(hash)
	feed(&d)
	d.out.Flush()
	return fmt.Sprintf("digest %x", hash.Sum(nil)[:8])
}

// WantsText reports whether this pass uses text, which may be costly to fetch.
func (d *Digest) WantsText() bool { return d.out != nil }

// Int adds a whole number, exactly.
func (d *Digest) Int(n int64) {
	if d.out != nil {
		d.out.Write(binary.AppendVarint(d.out.AvailableBuffer(), n))
	}
}

// Text adds text, exactly.
func (d *Digest) Text(text string) {
	if d.out != nil {
		d.Int(int64(len(text)))
		d.out.WriteString(text)
	}
}

// Float adds a number, rounded to about six digits or to an eighth, whichever is finer.
func (d *Digest) Float(x float64) {
	switch {
	case d.out == nil:
		if size := math.Abs(x); size > d.largest && !math.IsInf(x, 0) {
			d.largest = size
		}
	case math.IsNaN(x):
		d.Text("NaN")
	case x == 0 || Negligible(x, d.largest):
		d.Int(0)
	default:
		// Rounding in two steps keeps a number that lies just on a boundary,
		// as binary fractions do, on one side of it whatever its last bits are.
		x = roundBits(x, 42)
		bits := 20
		if _, exponent := math.Frexp(x); exponent <= 39 {
			bits = max(bits, exponent+3)
		}
		d.Int(int64(math.Float64bits(roundBits(x, bits))))
	}
}

// roundBits keeps so many of a float's 53 bits, rounding halves away from zero.
func roundBits(x float64, bits int) float64 {
	unit := uint64(1) << (53 - bits)
	return math.Float64frombits((math.Float64bits(x) + unit/2) &^ (unit - 1))
}
