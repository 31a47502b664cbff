//go:build ignore

// Reinforcement learners behind an interface, with closures for their rewards: small calls of every kind.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

type agent interface {
	choose(rng *rand.Rand) int
	learn(arm int, reward float64)
}

type softmax struct {
	value      [4]float64
	rate, beta float64
}

func (a *softmax) choose(rng *rand.Rand) int {
	var odds [4]float64
	sum := 0.0
	for i, v := range a.value {
		odds[i] = math.Exp(a.beta * v)
		sum += odds[i]
	}
	x := rng.Float64() * sum
	for i, o := range odds {
		if x -= o; x < 0 {
			return i
		}
	}
	return 3
}

func (a *softmax) learn(arm int, reward float64) { a.value[arm] += a.rate * (reward - a.value[arm]) }

type winStay struct{ arm int }

func (a *winStay) choose(*rand.Rand) int { return a.arm }

func (a *winStay) learn(arm int, reward float64) {
	if reward == 0 {
		a.arm = (arm + 1) % 4
	}
}

func work() (total float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	var arms []func() float64
	for _, p := range []float64{0.2, 0.4, 0.6, 0.8} {
		arms = append(arms, func() float64 {
			if rng.Float64() < p {
				return 1
			}
			return 0
		})
	}
	for range 3000 {
		for _, a := range []agent{&softmax{rate: 0.1, beta: 5}, &winStay{}} {
			for range 200 {
				arm := a.choose(rng)
				reward := arms[arm]()
				a.learn(arm, reward)
				total += reward
			}
		}
	}
	return total
}

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
