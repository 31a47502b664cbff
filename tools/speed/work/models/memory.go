//go:build ignore

// Declarative memory with decaying traces: maps, strings, append, allocation and sorting.
package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"
)

type chunk struct {
	name string
	uses []float64
}

func (c *chunk) activation(now float64) float64 {
	sum := 0.0
	for _, t := range c.uses[max(0, len(c.uses)-8):] {
		sum += 1 / math.Sqrt(now-t)
	}
	return math.Log(sum)
}

func work() (total float64) {
	rng, chunks := rand.New(rand.NewPCG(1, 2)), map[string]*chunk{}
	var recent []*chunk
	for step := range 200000 {
		now := float64(step)
		name := "word" + strconv.Itoa(rng.IntN(2000))
		c, known := chunks[name]
		if !known {
			c = &chunk{name: name}
			chunks[name] = c
		}
		c.uses = append(c.uses, now)
		if recent = append(recent, c); len(recent) == 8 {
			slices.SortFunc(recent, func(a, b *chunk) int {
				return cmp.Compare(b.activation(now+1), a.activation(now+1))
			})
			total += recent[0].activation(now + 1)
			recent = nil
		}
	}
	return total
}

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
