//go:build ignore

// A Metropolis sampler for a psychometric function: parameters in a wide struct, passed by value.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sort"
	"time"
)

type parameters struct {
	label      string
	thresholds [6]float64
	slope      float64
}

type trial struct {
	person  int
	level   float64
	correct bool
}

func (p parameters) chance(t trial) float64 {
	return 0.5 + 0.5/(1+math.Exp(-p.slope*(t.level-p.thresholds[t.person])))
}

func logLikelihood(p parameters, trials []trial) (total float64) {
	for _, t := range trials {
		if chance := p.chance(t); t.correct {
			total += math.Log(chance)
		} else {
			total += math.Log1p(-chance)
		}
	}
	return total
}

func work() (total float64) {
	rng, truth := rand.New(rand.NewPCG(1, 2)), parameters{"true", [6]float64{-1, 0, 1, 0.5, -0.5, 0}, 2}
	trials := make([]trial, 120)
	for i := range trials {
		trials[i] = trial{person: i % 6, level: rng.NormFloat64()}
		trials[i].correct = rng.Float64() < truth.chance(trials[i])
	}
	now, slopes := parameters{label: "sample", slope: 1}, []float64{}
	score := logLikelihood(now, trials)
	for step := range 15000 {
		next := now
		next.thresholds[step%6] += 0.3 * rng.NormFloat64()
		next.slope = min(5, math.Abs(next.slope+0.1*rng.NormFloat64()))
		if proposed := logLikelihood(next, trials); math.Log(rng.Float64()) < proposed-score {
			now, score = next, proposed
		}
		slopes = append(slopes, now.slope)
	}
	sort.Slice(slopes, func(i, j int) bool { return slopes[i] < slopes[j] })
	return slopes[len(slopes)/2]
}

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
