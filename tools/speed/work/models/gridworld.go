//go:build ignore

// Q-learning in a maze: maps with struct keys, small arrays, a heap of surprises and type switches.
package main

import (
	"container/heap"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

type cell struct{ row, column int8 }

type values [4]float64

type move struct {
	from, to cell
	action   int
	surprise float64
}

type agenda []move

func (a agenda) Len() int           { return len(a) }
func (a agenda) Less(i, j int) bool { return a[i].surprise > a[j].surprise }
func (a agenda) Swap(i, j int)      { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)        { *a = append(*a, x.(move)) }

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

type (
	goal struct{ reward float64 }
	wall struct{}
)

func work() (steps float64) {
	rng, q := rand.New(rand.NewPCG(1, 2)), map[cell]values{}
	maze := map[cell]any{{7, 7}: goal{1}, {3, 3}: wall{}, {3, 4}: wall{}, {5, 6}: wall{}}
	learn := func(m move) float64 {
		next, now := q[m.to], q[m.from]
		target := 0.95 * slices.Max(next[:])
		if g, ok := maze[m.to].(goal); ok {
			target = g.reward
		}
		change := 0.2 * (target - now[m.action])
		now[m.action] += change
		q[m.from] = now
		return math.Abs(change)
	}
	for range 10000 {
		var replay agenda
		for at, done := (cell{}), false; !done; steps++ {
			here, action := q[at], rng.IntN(4)
			if best := slices.Max(here[:]); best > 0 && rng.Float64() > 0.3 {
				action = slices.Index(here[:], best)
			}
			step := [...]cell{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}[action]
			m := move{
				from: at, to: cell{min(7, max(0, at.row+step.row)), min(7, max(0, at.column+step.column))},
				action: action,
			}
			switch maze[m.to].(type) {
			case wall:
				m.to = at
			case goal:
				done = true
			}
			m.surprise, at = learn(m), m.to
			heap.Push(&replay, m)
		}
		for range 3 {
			learn(heap.Pop(&replay).(move))
		}
	}
	return steps
}

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
