package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A cloud is an evolution strategy that adapts its covariance, after Hansen's
// CMA-ES. It draws points about a centre, and moves towards the better half.
// Since it uses only their ranks, noise and walls do it little harm.
type cloud struct {
	centre     []float64
	covariance Matrix
	path       []float64 // the centre's recent moves, whose agreement stretches the cloud
	rng        *rand.Rand
}

func newCloud(centre []float64, covariance Matrix, rng *rand.Rand) *cloud {
	return &cloud{centre, covariance, make([]float64, len(centre)), rng}
}

func (c *cloud) draw() [][]float64 {
	axes := c.covariance.principal(func(variance float64) float64 { return min(0.3, math.Sqrt(max(0, variance))) })
	points := make([][]float64, 6+2*len(c.centre))
	for i := range points {
		deviates := make([]float64, len(axes))
		for k := range deviates {
			// Three uniforms are normal enough, and need no logarithm.
			deviates[k] = 2 * (float64(c.rng.Float64()) + float64(c.rng.Float64()) + float64(c.rng.Float64()) - 1.5)
		}
		points[i] = inside(along(c.centre, 1, axes.Mix(deviates)))
	}
	return points
}

// move returns the points' median loss.
func (c *cloud) move(points [][]float64, losses []float64) float64 {
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(losses[a], losses[b]) })
	half := len(order) / 2
	median := losses[order[half]]
	for half > 0 && math.IsInf(losses[order[half-1]], 1) {
		half--
	}
	if half == 0 {
		c.covariance = c.covariance.scaled(0.25)
		return median
	}
	// C ← 0.55·C + 0.3·Σ wᵢ·yᵢ·yᵢᵀ + 0.15·p·pᵀ, where y is a point less the old centre.
	covariance, shift, squares := c.covariance.scaled(0.55), make([]float64, len(c.centre)), 0.0
	for rank, i := range order[:half] {
		weight, y := float64(2*(half-rank))/float64(half*(half+1)), along(points[i], -1, c.centre)
		covariance, shift = covariance.plusOuter(0.3*weight, y), along(shift, weight, y)
		squares += float64(weight * weight)
	}
	c.path = along(scaled(0.6, c.path), 0.8/math.Sqrt(squares), shift)
	c.centre, c.covariance = inside(along(c.centre, 1, shift)), covariance.plusOuter(0.15, c.path)
	return median
}
