//go:build ignore

// A small network trained by backpropagation: nested loops over slices of slices.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

type layer struct {
	weights    [][]float64
	out, delta []float64
}

func newLayer(in, out int, rng *rand.Rand) *layer {
	l := &layer{make([][]float64, out), make([]float64, out), make([]float64, out)}
	for i := range l.weights {
		for range in {
			l.weights[i] = append(l.weights[i], rng.Float64()-0.5)
		}
	}
	return l
}

func (l *layer) forward(in []float64) []float64 {
	for i, row := range l.weights {
		net := 0.0
		for j, w := range row {
			net += w * in[j]
		}
		l.out[i] = 1 / (1 + math.Exp(-net))
	}
	return l.out
}

func (l *layer) learn(in []float64, rate float64) {
	for i, row := range l.weights {
		for j := range row {
			row[j] += rate * l.delta[i] * in[j]
		}
	}
}

func work() (loss float64) {
	const n = 32
	rng := rand.New(rand.NewPCG(1, 2))
	hidden, output := newLayer(n, 16, rng), newLayer(16, n, rng)
	for step := range 8000 {
		in := make([]float64, n)
		in[step%n] = 1
		for i, y := range output.forward(hidden.forward(in)) {
			loss += (in[i] - y) * (in[i] - y)
			output.delta[i] = (in[i] - y) * y * (1 - y)
		}
		for j, h := range hidden.out {
			back := 0.0
			for i, d := range output.delta {
				back += d * output.weights[i][j]
			}
			hidden.delta[j] = back * h * (1 - h)
		}
		output.learn(hidden.out, 0.5)
		hidden.learn(in, 0.5)
	}
	return loss
}

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
