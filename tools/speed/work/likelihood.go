//go:build ignore

// A fit by maximum likelihood, of a model with log-normal times.
package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"cogpad/models/fit"
	"cogpad/models/trial"
)

type lognormal struct{ base, slope, spread float64 }

func (m lognormal) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	return trial.Response{Choice: "go", RT: math.Exp(m.base + m.slope*s.Number("load") + m.spread*rng.NormFloat64())}
}

func (m lognormal) LogLikelihood(t trial.Trial) float64 {
	z := (math.Log(t.RT) - m.base - m.slope*t.Number("load")) / m.spread
	return -z*z/2 - math.Log(t.RT*m.spread*math.Sqrt(2*math.Pi))
}

func work() float64 {
	design := trial.Design{Trials: 2000, Seed: 1}
	for load := range 5 {
		design.Stimuli = append(design.Stimuli, trial.Choose("go").With("load", load))
	}
	trials, err := trial.Simulate(context.Background(), lognormal{6, 0.1, 0.3}, design)
	if err != nil {
		panic(err)
	}
	model := fit.Model{
		Name:   "lognormal",
		Params: []fit.Param{fit.Free("base", 4, 8), fit.Free("slope", -1, 1), fit.Free("spread", 0.05, 1)},
		Make: func(v fit.Values) (trial.Model, error) {
			return lognormal{v("base"), v("slope"), v("spread")}, nil
		},
	}
	result, err := fit.Options{Contaminants: fit.NoContaminants}.Run(context.Background(), model, trials)
	if err != nil {
		panic(err)
	}
	return result.Loss
}

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
