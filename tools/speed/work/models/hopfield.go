//go:build ignore

// A Hopfield network that recalls noisy patterns: narrow numbers and large arrays by value.
package main

import (
	"fmt"
	"math/rand/v2"
	"time"
)

const units = 64

type pattern [units]int8

type network struct {
	name    string
	weights [units][units]float32
}

func (n *network) store(p pattern) {
	for i, a := range p {
		for j, b := range p {
			if i != j {
				n.weights[i][j] += float32(a*b) / units
			}
		}
	}
}

func (n *network) settle(p pattern) pattern {
	for range 10 {
		before := p
		for i := range p {
			var net float32
			for j := range p {
				net += n.weights[i][j] * float32(p[j])
			}
			if p[i] = 1; net < 0 {
				p[i] = -1
			}
		}
		if p == before {
			break
		}
	}
	return p
}

func work() (recalled float64) {
	rng, n := rand.New(rand.NewPCG(1, 2)), &network{name: "memory"}
	var stored [6]pattern
	for i := range stored {
		for j := range stored[i] {
			stored[i][j] = int8(2*rng.Uint32N(2)) - 1
		}
		n.store(stored[i])
	}
	for trial := range 8000 {
		cue := stored[trial%len(stored)]
		for range 10 {
			cue[rng.IntN(units)] *= -1
		}
		if n.settle(cue) == stored[trial%len(stored)] {
			recalled++
		}
	}
	return recalled
}

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
