package magnitude

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A Noisy code gives fresh units on every trial. It must draw only from rng,
// which is that trial's own stream. Set it as compare.Params.NoisyEncoding.
type Noisy func(n float64, rng *rand.Rand) []float64

// UnitNoise adds independent Gaussian noise of standard deviation sd to every
// unit of a code.
func UnitNoise(code Encoding, sd float64) Noisy {
	requireSpread("sd", sd)
	return func(n float64, rng *rand.Rand) []float64 {
		units := unitsOf(code, n)
		for i := range units {
			units[i] += float64(sd * rng.NormFloat64())
		}
		return units
	}
}

// NoisyThermometer is a thermometer with scalar variability: its level is drawn
// from a Gaussian of mean n and standard deviation weber·n, and the top unit is
// partly on. A level beyond either end is cut off there, so leave room above
// the largest number.
func NoisyThermometer(largest int, weber float64) Noisy {
	requireSpread("Weber fraction", weber)
	clean := Thermometer(largest)
	return func(n float64, rng *rand.Rand) []float64 {
		units := clean(n)
		level := n + float64(weber*n*rng.NormFloat64())
		for i := range units {
			units[i] = min(1, max(0, level-float64(i)))
		}
		return units
	}
}

func requireSpread(name string, value float64) {
	if !(value >= 0) || math.IsInf(value, 0) {
		panic(fmt.Errorf("the %s of a noisy code is %v; expected 0 or more", name, value))
	}
}
