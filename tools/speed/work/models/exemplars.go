//go:build ignore

// An exemplar model of categories: generics, iterators, small structs by value and defer.
package main

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

type point struct{ x, y float64 }

func (p point) minus(q point) point { return point{p.x - q.x, p.y - q.y} }
func (p point) length() float64     { return math.Abs(p.x) + math.Abs(p.y) }

type exemplar struct {
	at       point
	category string
}

func filter[T any](all iter.Seq[T], keep func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for item := range all {
			if keep(item) && !yield(item) {
				return
			}
		}
	}
}

func sum[T any, N int | float64](all iter.Seq[T], of func(T) N) (total N) {
	for item := range all {
		total += of(item)
	}
	return total
}

type observer struct {
	memory  []exemplar
	queries int
}

func (o *observer) evidence(probe point, category string) float64 {
	defer func() { o.queries++ }()
	members := filter(slices.Values(o.memory), func(e exemplar) bool { return e.category == category })
	return sum(members, func(e exemplar) float64 { return 1 / (1 + 4*probe.minus(e.at).length()) })
}

func work() (chosen float64) {
	rng, o := rand.New(rand.NewPCG(1, 2)), &observer{}
	for i := range 24 {
		at := point{rng.Float64() + float64(i%2), rng.Float64()}
		o.memory = append(o.memory, exemplar{at, []string{"dax", "wug"}[i%2]})
	}
	for range 200000 {
		probe := point{2 * rng.Float64(), rng.Float64()}
		a, b := o.evidence(probe, "dax"), o.evidence(probe, "wug")
		chosen += a / (a + b)
	}
	return chosen + float64(o.queries)
}

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
