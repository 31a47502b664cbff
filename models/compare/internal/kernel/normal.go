package kernel

import (
	"math"
	"math/bits"
)

// A Stream is one trial's noise: Blackman and Vigna's xoshiro128++ generator.
type Stream [4]uint32

// Seed starts the stream from 128 random bits.
func (s *Stream) Seed(a, b uint64) {
	// The one state that the generator cannot leave is all zeros.
	s[0], s[1], s[2], s[3] = uint32(a)|1, uint32(a>>32), uint32(b), uint32(b>>32)
}

func (s *Stream) next() uint32 {
	a, b := s[0], s[1]
	c, d := s[2]^a, s[3]^b
	result := bits.RotateLeft32(a+s[3], 7) + a
	s[0], s[1], s[2], s[3] = a^d, b^c, c^b<<9, bits.RotateLeft32(d, 11)
	return result
}

// Minimax fits: −2·ln(1+t)/t for 1+t in [√½, √2], and sin(πx/2)/x and
// cos(πx/2) as polynomials in x² for x in [−1, 1].
const (
	log0, log1, log2, log3 = -1.99999988, 1.00000691, -0.666712165, 0.499431193
	log4, log5, log6, log7 = -0.397684723, 0.344248533, -0.326762915, 0.207574323

	sin0, sin1, sin2, sin3, sin4 = 1.57079625, -0.645963371, 0.079688482, -0.00467222789, 0.000150820561
	cos0, cos1, cos2, cos3, cos4 = 0.99999994, -1.23369825, 0.253650755, -0.0208106283, 0.000858191401

	// rootHalf is the bit pattern of √½ · 2³¹.
	rootHalf     = 0x3f3504f3 + 31<<23
	mantissaMask = 1<<23 - 1
	mantissaBase = 0x3f3504f3
	perOctave    = -2 * math.Ln2
	perTurn      = 1.0 / (1 << 31)
)

// Normals draws two independent normal deviates by the Box-Muller method.
// They reach 6.55 standard deviations.
func (s *Stream) Normals(sd float32) Nodes {
	r := float32(sd * radius(s.next()))
	return rotate(r, s.next())
}

// radius is √(−2·ln u) for the u in (0, 1] that the top 31 bits stand for.
func radius(random uint32) float32 {
	offset := int32(math.Float32bits(float32(int32(random>>1|1)))) - rootHalf
	t := math.Float32frombits(uint32(offset&mantissaMask+mantissaBase)) - 1
	t2 := float32(t * t)
	series := cubic(t, log0, log1, log2, log3) + float32(float32(t2*t2)*cubic(t, log4, log5, log6, log7))
	return float32(math.Sqrt(float64(float32(float32(offset>>23)*perOctave) + float32(t*series))))
}

// rotate turns r through half a circle by the random bits, and by the lowest
// of them to the opposite half.
func rotate(r float32, random uint32) Nodes {
	r = math.Float32frombits(math.Float32bits(r) ^ random<<31)
	x := float32(float32(int32(random)) * perTurn)
	z := float32(x * x)
	return Nodes{
		Left:  float32(r * quartic(z, cos0, cos1, cos2, cos3, cos4)),
		Right: float32(float32(r*x) * quartic(z, sin0, sin1, sin2, sin3, sin4)),
	}
}
