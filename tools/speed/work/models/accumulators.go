//go:build ignore

// Two leaky accumulators that inhibit each other: scalar arithmetic and random draws.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

type lca struct{ leak, inhibition, noise, threshold float64 }

func (m lca) respond(left, right float64, rng *rand.Rand) float64 {
	const dt = 0.002
	var a, b, t float64
	for a < m.threshold && b < m.threshold {
		da := (left-m.leak*a-m.inhibition*b)*dt + m.noise*math.Sqrt(dt)*rng.NormFloat64()
		db := (right-m.leak*b-m.inhibition*a)*dt + m.noise*math.Sqrt(dt)*rng.NormFloat64()
		a, b, t = max(0, a+da), max(0, b+db), t+dt
	}
	return t
}

func work() (total float64) {
	m, rng := lca{0.4, 0.6, 0.5, 1}, rand.New(rand.NewPCG(1, 2))
	for i := range 10000 {
		total += m.respond(1+float64(i%5)/5, 1, rng)
	}
	return total
}

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
