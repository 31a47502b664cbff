// Package portable has the functions of package math that differ between processors in their last digits, and gives
// the same digits on all. It uses only operations that IEEE 754 rounds exactly.
//
// Here and in its callers, a product that is then added stands in float64(), which stops the compiler from fusing the
// two on arm64.
package portable

import "math"

// ln 2 in two parts, the first so short that its product with a whole number below 2²⁰ is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// powers holds 2^(i/64).
var powers = func() (table [64]float64) {
	for i := range table {
		x, sum := float64(i)*(math.Ln2/64), 0.0
		for n := 24.0; n > 0; n-- {
			sum = (1 + sum) * x / n
		}
		table[i] = 1 + sum
	}
	return table
}()

// Exp is eˣ, within two units of the last place.
func Exp(x float64) float64 {
	switch {
	case x < -746:
		return 0
	case x > 710:
		return math.Inf(1)
	case x != x:
		return x
	}
	// x = k·(ln 2)/64 + r, with |r| at most (ln 2)/128. Adding 1.5·2⁵² rounds to a whole number.
	k := float64(x*(64/math.Ln2)) + 0x1.8p52 - 0x1.8p52
	r := x - float64(k*(ln2High/64)) - float64(k*(ln2Low/64))
	square := r * r
	rest := r + float64(square*(1.0/2+float64(r*(1.0/6))+float64(square*(1.0/24+float64(r*(1.0/120))))))
	power, twos := powers[int(k)&63], int(k)>>6
	y := power + float64(power*rest)
	if twos < -1021 || twos > 1022 {
		return math.Ldexp(y, twos)
	}
	return float64(y * math.Float64frombits(uint64(twos+1023)<<52))
}

// Log is ln x, within two units of the last place.
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case !(x > 0):
		return math.NaN()
	case x > math.MaxFloat64:
		return x
	}
	m, twos := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, twos = m+m, twos-1
	}
	// ln m = 2·atanh s = 2·(s + s³/3 + s⁵/5 + …), where s = (m−1)/(m+1) and 2s = f − s·f for f = m − 1.
	f := m - 1
	s := f / (m + 1)
	z := s * s
	zz := z * z
	even := 2.0/3 + float64(zz*(2.0/7+float64(zz*(2.0/11+float64(zz*(2.0/15+float64(zz*(2.0/19))))))))
	odd := 2.0/5 + float64(zz*(2.0/9+float64(zz*(2.0/13+float64(zz*(2.0/17+float64(zz*(2.0/21))))))))
	k := float64(twos)
	return float64(k*ln2High) + (f - (float64(s*(f-float64(z*(even+float64(z*odd))))) - float64(k*ln2Low)))
}

// SinCosPi is the sine and cosine of π·x, for x from 0 to 1.
func SinCosPi(x float64) (sin, cos float64) {
	if x == 0.5 {
		return 1, 0
	}
	// Taylor's series at half the angle from the nearer end, and then the formulas for twice an angle.
	half := math.Pi / 2 * min(x, 1-x)
	z, s, c := half*half, 1.0, 1.0
	for _, step := range sineSteps {
		s, c = 1-float64(z*step[0]*s), 1-float64(z*step[1]*c)
	}
	s = float64(s * half)
	sin, cos = float64(2*s*c), float64((c-s)*(c+s))
	if x > 0.5 {
		cos = -cos
	}
	return sin, cos
}

// sineSteps holds the ratios of successive terms of the sine's and the cosine's series, last first.
var sineSteps = func() (steps [8][2]float64) {
	for i := range steps {
		n := 2 * (len(steps) - i)
		steps[i] = [2]float64{1 / float64(n*(n+1)), 1 / float64(n*(n-1))}
	}
	return steps
}()
