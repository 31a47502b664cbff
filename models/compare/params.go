package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"cogpad/models/magnitude"
)

// Params describes the network of Zorzi and Butterworth (1999), "A computational
// model of number comparison". Start from Paper, and change what you need.
//
// Two fields of input units, one for each number, drive a left and a right
// response node. On each cycle both nodes are updated from the old state:
//
//	a′   = τ·σ(net) + (1−τ)·a + noise     (1)
//	σ(x) = 2/(1 + exp(−λx)) − 1           (2)
//	net  = Σ w·input − w⁻·max(other, 0)   (3)
//
// and kept within −1 and 1. A trial ends when they differ by Threshold, and its
// RT is the number of cycles. Weights are learnt by w += ε·input·response (4).
type Params struct {
	Encoding   magnitude.Encoding // a number's input units; the paper's is magnitude.Thermometer(9)
	Rate       float64            // ε, above 0. The paper gives none: 0.00625 was fitted to its R² values
	Inhibition float64            // w⁻, 0 or more. The paper gives none: 2.5 was fitted with Rate
	Noise      float64            // the standard deviation of each node's noise on each cycle, 0 to 1; 0.01
	Threshold  float64            // the difference that ends a trial, above 0 and up to 2; 0.5
	Steepness  float64            // λ, above 0; 4
	Tau        float64            // τ, from 0.0001 to 1; 0.01
	MaxCycles  int                // when a trial times out, up to a million; 10,000

	Links     Links                   // which links can learn; SameSide is our reading of the paper
	Goal      Goal                    // what the network is trained to choose; Smaller needs Crossed links
	Rule      Rule                    // how weights are learnt; the paper's is Hebb
	Epochs    int                     // passes over the training pairs, at least 1; 1
	Frequency func(n float64) float64 // how often a number is met in training; a pair's is the product. nil is even
	Gain      float64                 // multiplies the weights after learning, above 0; 1

	// The hooks replace a part of the model. Each may be nil.

	// NoisyEncoding gives each trial's input units. Training still uses Encoding.
	NoisyEncoding magnitude.Noisy
	// Squash replaces σ. It is tabulated in steps of 1/512, so it must depend on net alone.
	Squash func(net float64) float64
	// Start gives a trial's first activations, from −1 to 1, in place of zeros.
	Start func(pair Pair, rng *rand.Rand) Nodes
	// Input gives a cycle's drive, in place of m.Drive. See Prime.
	Input func(m Moment) Nodes
	// Update gives a cycle's new activations, in place of m.Next(). They are not clamped.
	Update func(m Moment) Nodes
	// Stop sees the state after each cycle, and gives the choice, or None to go on.
	Stop func(m Moment) Choice
}

// Links says which input fields reach which response nodes.
type Links int

// The kinds of links.
const (
	// SameSide links each field to its own side's node only. It is our reading of
	// "the connections linking uncorrelated nodes are not strengthened".
	SameSide Links = iota
	// Crossed links each field to both nodes, as equation 4 does if taken literally.
	Crossed
)

// String gives "same-side" or "crossed".
func (l Links) String() string { return nameOf(l, "same-side", "crossed") }

// A Rule is a way to learn weights.
type Rule int

// The learning rules.
const (
	// Hebb adds ε·input·response for each pair, with the correct response 1 and the other 0.
	Hebb Rule = iota
	// Delta adds ε·input·(response − drive). It gives the weights expected after
	// Epochs × pairs presentations drawn at random, so no order or seed matters.
	Delta
)

// String gives "Hebb" or "delta".
func (r Rule) String() string { return nameOf(r, "Hebb", "delta") }

// Paper returns the network of Zorzi and Butterworth (1999). The paper states
// neither Rate nor Inhibition. Ours were fitted to its three R² values, so
// matching those is no independent confirmation.
func Paper() Params {
	return Params{
		Encoding: magnitude.Thermometer(9), Rate: 0.00625, Inhibition: 2.5,
		Noise: 0.01, Threshold: 0.5, Steepness: 4, Tau: 0.01, MaxCycles: 10_000,
		Epochs: 1, Gain: 1,
	}
}

// PaperCrossed is Paper with Crossed links, and with Rate (0.00475) and
// Inhibition (2) fitted afresh to the paper's R² values.
func PaperCrossed() Params {
	p := Paper()
	p.Links, p.Rate, p.Inhibition = Crossed, 0.00475, 2
	return p
}

// PaperUpTo is Paper stretched to the numbers 1 to largest: a longer
// thermometer, with the gain matched for training on Pairs(1, largest).
// It panics unless largest is from 2 to 1,000.
func PaperUpTo(largest int) Params {
	pairs := Pairs(1, largest)
	p := Paper()
	p.Encoding = magnitude.Thermometer(largest)
	return must(MatchGain(p, Paper(), pairs))
}

// PlaceCode returns a rival network for the numbers 1 to largest, after Verguts,
// Fias and Stevens (2005), "A model of exact small-number representation". Its
// number line is linear, with constant variability (magnitude.Place); Crossed
// links are learnt by the Delta rule, with frequencies exp(−1.8·n/largest), so
// that any size effect comes from experience. The response nodes are Paper's and
// the settings are ours: it is no replication. It panics unless largest is 2 to 200.
func PlaceCode(largest int) Params {
	if largest < 2 || largest > maxDeltaUnits {
		panic(fmt.Errorf("compare.PlaceCode was given %d as the largest number; expected 2 to %d",
			largest, maxDeltaUnits))
	}
	p := Paper()
	p.Encoding, p.Links, p.Rule = magnitude.Place(largest), Crossed, Delta
	p.Frequency = func(n float64) float64 { return math.Exp(-1.8 * n / float64(largest)) }
	p.Rate, p.Epochs = 0.02, 100
	return p
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p Params) check() error {
	switch {
	case p.Encoding == nil:
		return errors.New("the Params have no Encoding; start from compare.Paper() and change what you need")
	case p.Links != SameSide && p.Links != Crossed:
		return fmt.Errorf("parameter Links is %d; expected compare.SameSide or compare.Crossed", int(p.Links))
	case p.Rule != Hebb && p.Rule != Delta:
		return fmt.Errorf("parameter Rule is %d; expected compare.Hebb or compare.Delta", int(p.Rule))
	case p.Goal == Smaller && p.Links != Crossed:
		return errors.New("choosing the smaller number needs crossed links, " +
			"by which a large number excites the other side; start from compare.PaperCrossed()")
	}
	return cmp.Or(
		p.Goal.check(),
		positive("Rate", p.Rate, 1e12),
		within("Inhibition", p.Inhibition, 0, 1e6),
		within("Noise", p.Noise, 0, 1),
		positive("Threshold", p.Threshold, 2),
		positive("Steepness", p.Steepness, 1e6),
		// Below this, single precision would lose a node's slow approach.
		within("Tau", p.Tau, 0.0001, 1),
		within("MaxCycles", float64(p.MaxCycles), 1, 1e6),
		within("Epochs", float64(p.Epochs), 1, 1e9),
		positive("Gain", p.Gain, 1e12),
	)
}

func within(name string, value, lo, hi float64) error {
	if !(value >= lo && value <= hi) {
		return fmt.Errorf("parameter %s is %.10g; expected %.10g to %.10g", name, value, lo, hi)
	}
	return nil
}

func positive(name string, value, hi float64) error {
	if !(value > 0) {
		return fmt.Errorf("parameter %s is %.10g; expected a number above 0", name, value)
	}
	if value > hi {
		return fmt.Errorf("parameter %s is %.10g; expected at most %.10g", name, value, hi)
	}
	return nil
}
