package mcmc

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/optimize"
)

// Impossible is the error of a person, by index, whose data have no likelihood at any value that was tried.
type Impossible int

func (j Impossible) Error() string {
	return fmt.Sprintf("the data of person %d are impossible", int(j))
}

// survey gives a person's first quadratic: centred at their best θ under the prior for one new person, and curved along
// each axis as the posterior is there.
func (m Model) survey(ctx context.Context, j int, rng *rand.Rand) (q quadratic, failure error) {
	p, dims := m.People[j], len(m.Spreads)
	mean, width := make([]float64, dims), make([]float64, dims)
	for k, row := range p.Design {
		width[k] = m.Spreads[k].Scale
		for i, weight := range row {
			mean[k], width[k] = mean[k]+weight*m.Means[i].Mean, math.Hypot(width[k], weight*m.Means[i].SD)
		}
	}
	// The search is in units of the prior.
	theta := func(u []float64) []float64 {
		theta := make([]float64, dims)
		for k := range theta {
			theta[k] = mean[k] + width[k]*u[k]
		}
		return theta
	}
	var panicked any // the simplex calls cost on a goroutine of its own, where a panic would end the process
	cost := func(u []float64) (cost float64) {
		defer func() {
			if r := recover(); r != nil {
				panicked, cost = r, math.Inf(1)
			}
		}()
		if failure != nil || panicked != nil {
			return math.Inf(1)
		}
		var log float64
		log, failure = p.LogLikelihood(ctx, theta(u))
		for _, x := range u {
			log -= x * x / 2
		}
		return -log
	}
	best, lowest := descend(cost, dims, rng)
	q = quadratic{theta(best), make([]float64, dims), newSquare(dims)}
	for k := 0; k < dims && !math.IsInf(lowest, 1); k++ {
		q.curvature[k][k] = math.Pow(reach(cost, best, lowest, k)*width[k], -2)
	}
	if panicked != nil {
		panic(panicked)
	}
	if failure == nil && math.IsInf(lowest, 1) {
		failure = Impossible(j)
	}
	return q, failure
}

// descend screens random points, and runs Nelder and Mead's simplex from the best of each batch, and then once more.
func descend(cost func([]float64) float64, dims int, rng *rand.Rand) (best []float64, lowest float64) {
	const batches, batch, mostBatches = 2, 30, 100
	best, lowest = make([]float64, dims), math.Inf(1)
	polish := func(from []float64) {
		result, _ := optimize.Minimize(optimize.Problem{Func: cost}, from, &optimize.Settings{
			FuncEvaluations: 100 * dims, Converger: &optimize.FunctionConverge{Absolute: 0.05, Iterations: 5 * dims},
		}, &optimize.NelderMead{SimplexSize: 0.3})
		if result != nil && result.F < lowest {
			best, lowest = result.X, result.F
		}
	}
	for i := 0; i < batches || i < mostBatches && math.IsInf(lowest, 1); i++ {
		start, least := []float64(nil), math.Inf(1)
		for range batch {
			u := make([]float64, dims)
			for k := range u {
				u[k] = rng.NormFloat64() * (0.6 + float64(i/batches)/10)
			}
			if c := cost(u); c < least {
				start, least = u, c
			}
		}
		if start != nil {
			polish(start)
		}
	}
	if !math.IsInf(lowest, 1) {
		polish(best)
	}
	return best, lowest
}

// reach is about how far along an axis the cost rises by ½, on the gentler side.
func reach(cost func([]float64) float64, best []float64, lowest float64, axis int) float64 {
	u := slices.Clone(best)
	for distance := 1.0; ; distance /= 2 {
		rise := math.Inf(1)
		for _, side := range []float64{-distance, distance} {
			u[axis] = best[axis] + side
			rise = min(rise, cost(u)-lowest)
		}
		if rise < 1 || distance < 1e-9 {
			return distance
		}
	}
}
