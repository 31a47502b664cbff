// Package packed decodes the arrays of machine numbers that NumPy, MATLAB and R store.
package packed

import (
	"encoding/binary"
	"math"
	"strconv"

	"cogpad/stdlib/internal/column"
)

// A Kind is how a number's bits are to be read. The letters are NumPy's.
type Kind byte

// The kinds.
const (
	Float    Kind = 'f'
	Signed   Kind = 'i'
	Unsigned Kind = 'u'
	Bool     Kind = 'b'
)

// Numbers are values of one kind, still as a file has them.
type Numbers struct {
	Kind  Kind
	Size  int // bytes in each: 1, 2, 4 or 8
	Order binary.ByteOrder
	Data  []byte
}

// Len is how many there are.
func (n Numbers) Len() int { return len(n.Data) / max(n.Size, 1) }

// Bits is number i as stored.
func (n Numbers) Bits(i int) uint64 {
	switch b := n.Data[i*n.Size:]; n.Size {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(n.Order.Uint16(b))
	case 4:
		return uint64(n.Order.Uint32(b))
	default:
		return n.Order.Uint64(b)
	}
}

func (n Numbers) signed(i int) int64 {
	unused := 64 - 8*n.Size
	return int64(n.Bits(i)<<unused) >> unused
}

// At is number i. It reports false for an integer that a float64 would change.
func (n Numbers) At(i int) (x float64, exact bool) {
	switch bits := n.Bits(i); {
	case n.Kind == Signed:
		whole := n.signed(i)
		return float64(whole), whole >= -column.LargestExact && whole <= column.LargestExact
	case n.Kind == Unsigned:
		return float64(bits), bits <= column.LargestExact
	case n.Kind == Bool:
		return float64(min(bits, 1)), true
	case n.Size == 8:
		return math.Float64frombits(bits), true
	case n.Size == 4:
		return float64(math.Float32frombits(uint32(bits))), true
	default:
		return half(int(bits)), true
	}
}

// half decodes IEEE 754's 16 bits: a sign, 5 of exponent and 10 of fraction.
func half(bits int) float64 {
	sign, exponent, fraction := float64(1-bits>>15*2), bits>>10&31, float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// Text spells number i with all its digits; NaN is "".
func (n Numbers) Text(i int) string {
	switch x, _ := n.At(i); {
	case n.Kind == Signed:
		return strconv.FormatInt(n.signed(i), 10)
	case n.Kind == Unsigned:
		return strconv.FormatUint(n.Bits(i), 10)
	case n.Kind == Bool:
		return strconv.FormatBool(x != 0)
	case math.IsNaN(x):
		return ""
	default:
		return column.Format(x)
	}
}

// Column is so many numbers, a step apart. It is text if it has an integer beyond 2⁵³, so that identifiers stay whole.
func (n Numbers) Column(first, step, count int) column.Column {
	values := make([]float64, count)
	for row := range values {
		var exact bool
		if values[row], exact = n.At(first + row*step); !exact {
			return column.Spelled(count, func(row int) string { return n.Text(first + row*step) })
		}
	}
	if n.Kind == Bool {
		return column.OfBools("", values)
	}
	return column.OfNumbers("", values)
}

// Count multiplies the lengths of an array's axes. It reports false if one is negative or the product passes most.
func Count(shape []int, most int) (int, bool) {
	count := 1.0
	for _, length := range shape {
		if count *= float64(length); length < 0 || length > math.MaxInt32 {
			return 0, false
		}
	}
	return int(count), count <= float64(most)
}
