// Package mcmc samples a hierarchical model, with no gradients and no tuning. Person j has the coefficients
//
//	θⱼₖ ~ Normal((Aⱼ·m)ₖ, sₖ)      mᵢ ~ Normal      sₖ ~ half-normal or half-Cauchy
//
// and a log likelihood Lⱼ(θⱼ). The warm-up fits a quadratic Qⱼ to each Lⱼ. If those were exact, the whole posterior
// would be easy to draw from; so each move proposes as if they were, and is accepted by the change in Lⱼ − Qⱼ.
// The draws are therefore exact whatever the Qⱼ, which only decide how fast the chains mix.
package mcmc

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Model is a posterior to sample.
type Model struct {
	Means   []Normal // the prior of each mᵢ
	Spreads []Spread // the prior of each sₖ
	People  []Person
}

// A Normal is a prior for a group's mean, or for an effect on it.
type Normal struct{ Mean, SD float64 }

// A Spread is a prior for a group's standard deviation.
type Spread struct {
	Scale  float64
	Cauchy bool // half-Cauchy, in place of half-normal
	Fixed  bool // it is Scale itself
}

// logDensity leaves out constants.
func (p Spread) logDensity(s float64) float64 {
	ratio := s / p.Scale
	if p.Cauchy {
		return -math.Log1p(ratio * ratio)
	}
	return -ratio * ratio / 2
}

// A Person is one participant.
type Person struct {
	Design [][]float64 // Aⱼ: a row for each coefficient, and a column for each mean
	// LogLikelihood is −Inf where the coefficients are impossible. Its error ends the sampling.
	LogLikelihood func(ctx context.Context, theta []float64) (float64, error)
}

// Expect stores Aⱼ·m in centre.
func (p Person) Expect(centre, means []float64) {
	for k, row := range p.Design {
		centre[k] = floats.Dot(row, means)
	}
}

// A State is one draw.
type State struct {
	Means, Spreads []float64
	Thetas         [][]float64 // for each person
}

// FromPrior draws a state with no regard to the data.
func (m Model) FromPrior(rng *rand.Rand) State {
	var s State
	for _, prior := range m.Means {
		s.Means = append(s.Means, prior.Mean+prior.SD*rng.NormFloat64())
	}
	for _, prior := range m.Spreads {
		size := math.Abs(rng.NormFloat64())
		if prior.Cauchy {
			size /= math.Abs(rng.NormFloat64())
		} else if prior.Fixed {
			size = 1
		}
		s.Spreads = append(s.Spreads, prior.Scale*size)
	}
	for _, p := range m.People {
		s.Thetas = append(s.Thetas, p.FromGroup(s, rng))
	}
	return s
}

// FromGroup draws the person's coefficients from a state's group distribution.
func (p Person) FromGroup(s State, rng *rand.Rand) []float64 {
	theta := make([]float64, len(p.Design))
	p.Expect(theta, s.Means)
	for k := range theta {
		theta[k] += s.Spreads[k] * rng.NormFloat64()
	}
	return theta
}

// Clone copies a state, which a chain goes on changing.
func (s State) Clone() State {
	return State{slices.Clone(s.Means), slices.Clone(s.Spreads),
		slices.Collect(slices.Chunk(slices.Concat(s.Thetas...), len(s.Spreads)))}
}
