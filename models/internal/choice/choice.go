// Package choice turns scores into a choice, and a count of steps into a time, for the models of reasoning.
package choice

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"cogpad/models/internal/portable"
	"cogpad/models/trial"
)

// Largest bounds every parameter, so that sums and products stay finite.
const Largest = 1e9

// tie is the relative gap below which two scores differ only by rounding.
const tie = 1e-9

// Softmax replaces scores by the probabilities of Luce's rule, P(i) ∝ exp(scoreᵢ/temperature).
// At a temperature of 0 the best scores share all the probability.
func Softmax(scores []float64, temperature float64) {
	best, sum := slices.Max(scores), 0.0
	for i, score := range scores {
		switch {
		case best-score <= tie*max(1, math.Abs(best)):
			scores[i] = 1
		case temperature == 0:
			scores[i] = 0
		default:
			scores[i] = portable.Exp((score - best) / temperature)
		}
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}

// Draw picks an index by its probability.
func Draw(probabilities []float64, rng *rand.Rand) (index int) {
	left := portable.Uniform(rng)
	for i, p := range probabilities {
		if p > 0 {
			if index, left = i, left-p; left < 0 {
				break
			}
		}
	}
	return index
}

// Within refuses a parameter outside its range.
func Within(name string, value, lowest, highest float64) error {
	if !(value >= lowest && value <= highest) {
		return fmt.Errorf("the model's %s is %v; expected %g to %g", name, value, lowest, highest)
	}
	return nil
}

// A Clock gives some steps the time NonDecision + Step·steps·exp(Variation·z), where z is standard normal.
// With a Step of 0 there are no times.
type Clock struct{ NonDecision, Step, Variation float64 }

func (c Clock) variation() float64 { return cmp.Or(c.Variation, 0.3) }

// Check refuses parameters that give no distribution.
func (c Clock) Check() error {
	if c.Step == 0 && (c.NonDecision != 0 || c.Variation != 0) {
		return fmt.Errorf("the model has a NonDecision of %v and a Variation of %v, but no Step; "+
			"expected a Step above 0, or none of the three for a model without times", c.NonDecision, c.Variation)
	}
	return cmp.Or(Within("NonDecision", c.NonDecision, 0, Largest), Within("Step", c.Step, 0, Largest),
		Within("Variation", c.Variation, 0, 5))
}

// Time draws a time.
func (c Clock) Time(steps float64, rng *rand.Rand) float64 {
	if c.Step == 0 {
		return 0
	}
	return c.NonDecision + float64(c.Step*steps*portable.Exp(c.variation()*portable.Normal(rng)))
}

func (c Clock) z(steps, ms float64) float64 {
	return portable.Log((ms-c.NonDecision)/(c.Step*steps)) / c.variation()
}

// Done is the probability that the steps have ended by some time.
func (c Clock) Done(steps, ms float64) float64 {
	switch {
	case c.Step == 0 || math.IsInf(ms, 1):
		return 1
	case ms <= c.NonDecision:
		return 0
	}
	return portable.Above(-c.z(steps, ms))
}

// Likelihood is that of a response's time, given the steps: a density per millisecond, or 1 where there is no time.
// For a time-out it is the probability that the steps had not ended.
func (c Clock) Likelihood(steps float64, r trial.Response) float64 {
	switch {
	case r.Choice == "":
		return 1 - c.Done(steps, cmp.Or(r.RT, math.Inf(1)))
	case c.Step == 0 || r.RT == 0:
		return 1
	case r.RT <= c.NonDecision:
		return 0
	}
	return portable.Density(c.z(steps, r.RT)) / (c.variation() * (r.RT - c.NonDecision))
}
