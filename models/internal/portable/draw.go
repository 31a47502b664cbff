package portable

import (
	"math"
	"math/rand/v2"
)

// Uniform draws from between 0 and 1, and never either end.
func Uniform(rng *rand.Rand) float64 { return float64((float64(rng.Uint64()>>12) + 0.5) * 0x1p-52) }

// Exponential draws from the exponential distribution with mean 1.
func Exponential(rng *rand.Rand) float64 { return -Log(Uniform(rng)) }

// The ziggurat covers the bell exp(−x²/2) with layers of equal area, of which the lowest takes in the tail.
// tailStart is the edge for which the layers end at the bell's top.
const layers, tailStart = 128, 3.442619855896652

// Layer i is widths[i] wide, and reaches from heights[i] to heights[i+1].
var widths, heights = func() (x, y [layers + 1]float64) {
	x[1], y[1] = tailStart, Exp(-tailStart*tailStart/2)
	area := float64(tailStart*y[1]) + float64(math.Sqrt2*math.SqrtPi*Above(tailStart))
	x[0], y[layers] = area/y[1], 1
	for i := 2; i < layers; i++ {
		y[i] = y[i-1] + area/x[i-1]
		x[i] = math.Sqrt(-2 * Log(y[i]))
	}
	return x, y
}()

// Normal draws from the standard normal distribution.
func Normal(rng *rand.Rand) float64 {
	for {
		bits := rng.Uint64()
		i := bits % layers
		x := float64(float64(int64(bits)>>11) * 0x1p-52 * widths[i])
		switch {
		case math.Abs(x) < widths[i+1]:
			return x
		case i == 0:
			return math.Copysign(NormalAbove(tailStart, rng), x)
		case heights[i]+float64(Uniform(rng)*(heights[i+1]-heights[i])) < Exp(-x*x/2):
			return x
		}
	}
}

// NormalAbove draws from the part of the standard normal distribution that lies above z.
func NormalAbove(z float64, rng *rand.Rand) float64 {
	for z < 1 {
		if x := Normal(rng); x > z {
			return x
		}
	}
	// An exponential excess has the tail's density but for the factor exp(−excess²/2).
	for {
		if excess := Exponential(rng) / z; excess*excess < 2*Exponential(rng) {
			return z + excess
		}
	}
}
