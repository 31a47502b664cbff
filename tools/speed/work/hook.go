//go:build ignore

// The network with a hook on every cycle.
package main

import (
	"context"
	"fmt"
	"time"

	"cogpad/models/compare"
)

func work() (total float64) {
	params := compare.Paper()
	params.Noise = 0.5
	params.Update = func(m compare.Moment) compare.Nodes {
		next := m.Next()
		return compare.Nodes{Left: next.Left - 0.001*m.Activation.Right, Right: next.Right - 0.001*m.Activation.Left}
	}
	network, err := compare.Train(params, compare.Pairs(1, 9))
	if err != nil {
		panic(err)
	}
	design := compare.Design{Pairs: compare.Pairs(1, 9), Trials: 10000, Seed: 1}
	cells, err := compare.Run(context.Background(), network, design)
	if err != nil {
		panic(err)
	}
	for _, cell := range cells {
		total += cell.MeanRT
	}
	return total
}

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
