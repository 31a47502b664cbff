package portable

import "math"

// The function y = Erfcx(x) obeys y′ = 2xy − 2/√π, which gives its Taylor series at any point where it is known.
// Below tableEnd it is summed from the nearest of some evenly spaced points.
const (
	tableEnd     = 12
	pointsInUnit = 16
)

var taylor = func() (table [tableEnd*pointsInUnit + 1][10]float64) {
	// Going down, errors die away.
	y := continuedFraction(tableEnd)
	for i := len(table) - 1; i >= 0; i-- {
		x := float64(float64(i) / pointsInUnit)
		var terms [24]float64
		terms[0], terms[1] = y, float64(2*x*y)-2/math.SqrtPi
		for n := 2; n < len(terms); n++ {
			terms[n] = 2 * (float64(x*terms[n-1]) + terms[n-2]) / float64(n)
		}
		copy(table[i][:], terms[:])
		y = polynomial(terms[:], -1.0/pointsInUnit)
	}
	return table
}()

func polynomial(terms []float64, x float64) (sum float64) {
	for n := len(terms) - 1; n >= 0; n-- {
		sum = float64(sum*x) + terms[n]
	}
	return sum
}

// continuedFraction is Erfcx for large x: 1/√π over x + (1/2)/(x + (2/2)/(x + (3/2)/…)).
func continuedFraction(x float64) float64 {
	below := x
	for n := 5.0; n > 0; n -= 0.5 {
		below = x + n/below
	}
	return 1 / math.SqrtPi / below
}

// Erfcx is exp(x²)·erfc(x), for x of 0 or more.
func Erfcx(x float64) float64 {
	if !(x < tableEnd) {
		return continuedFraction(x)
	}
	i := int(float64(x*pointsInUnit) + 0.5)
	return polynomial(taylor[i][:], x-float64(float64(i)/pointsInUnit))
}

// Density is that of the standard normal distribution.
func Density(z float64) float64 { return float64(Exp(-z*z/2) * (1 / math.Sqrt2 / math.SqrtPi)) }

// Above is the probability that a standard normal variable exceeds z.
func Above(z float64) float64 {
	tail := float64(Exp(-z*z/2) * Erfcx(math.Abs(z)/math.Sqrt2) / 2)
	if z < 0 {
		return 1 - tail
	}
	return tail
}
