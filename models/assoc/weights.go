package assoc

import (
	"math"
	"slices"
)

// A layer's units each have a bias and a weight from every unit before.
type layer struct {
	bias    []float64
	weights [][]float64 // from each earlier unit, to each of this layer's
}

func (l layer) clone() layer {
	clone := layer{slices.Clone(l.bias), slices.Clone(l.weights)}
	for i, row := range l.weights {
		clone.weights[i] = slices.Clone(row)
	}
	return clone
}

// A stimulus lists the input units that are on at each step. Only a Sequence
// has more than one step.
type stimulus [][]int

// A pass holds the activity that one stimulus causes, and the errors sent back.
type pass struct {
	// first has the first layer at each step, and later has the other layers.
	first, later             [][]float64
	firstErrors, laterErrors [][]float64
}

func (n *Network) newPass(steps int) *pass {
	p := &pass{}
	for range steps {
		size := len(n.layers[0].bias)
		p.first, p.firstErrors = append(p.first, make([]float64, size)), append(p.firstErrors, make([]float64, size))
	}
	for _, l := range n.layers[1:] {
		p.later, p.laterErrors = append(p.later, make([]float64, len(l.bias))),
			append(p.laterErrors, make([]float64, len(l.bias)))
	}
	return p
}

// of returns a layer's activity and errors at the last step.
func (p *pass) of(layer int) (activity, errors []float64) {
	if layer == 0 {
		return p.first[len(p.first)-1], p.firstErrors[len(p.first)-1]
	}
	return p.later[layer-1], p.laterErrors[layer-1]
}

// addScaled beats a library call on rows of a few units.
func addScaled(sum []float64, factor float64, row []float64) {
	for i, x := range row[:len(sum)] {
		sum[i] += float64(factor * x) // the conversion forbids fusing, which only some processors do
	}
}

func (n *Network) squash(layer int, activity []float64) {
	for i, x := range activity {
		if layer == len(n.layers)-1 {
			activity[i] = 1 / (1 + math.Exp(-x))
		} else {
			activity[i] = 1 - 2/(1+math.Exp(2*x)) // tanh
		}
	}
}

// forward returns the outputs. With a the activity of the layer below, a unit j has
//
//	x = bias[j] + Σᵢ a[i]·w[i][j]
//
// and is tanh(x) if hidden, or 1/(1 + exp(−x)) if an output. Under Sequence, the
// first layer's x also has that sum over its own activity at the step before.
func (n *Network) forward(p *pass, s stimulus) []float64 {
	for step, inputs := range s {
		activity := p.first[step]
		copy(activity, n.layers[0].bias)
		for _, input := range inputs {
			addScaled(activity, 1, n.layers[0].weights[input])
		}
		if step > 0 {
			for i, x := range p.first[step-1] {
				addScaled(activity, x, n.context.weights[i])
			}
		}
		n.squash(0, activity)
	}
	below, _ := p.of(0)
	for k := 1; k < len(n.layers); k++ {
		activity, _ := p.of(k)
		copy(activity, n.layers[k].bias)
		for i, x := range below {
			addScaled(activity, x, n.layers[k].weights[i])
		}
		n.squash(k, activity)
		below = activity
	}
	return below
}

// sendBack gives each tanh unit its share of the errors above, and then moves
// the weights between them against the gradient:
//
//	δ[i] = (1 − a[i]²)·Σⱼ w[i][j]·δ[j]
//	w[i][j] ← w[i][j] − rate·a[i]·δ[j]
func sendBack(weights [][]float64, activity, errors, errorsAbove []float64, rate float64) {
	for i, row := range weights {
		sum := 0.0
		for j, e := range errorsAbove {
			sum += float64(row[j] * e)
		}
		errors[i] = sum * (1 - float64(activity[i]*activity[i]))
		addScaled(row, -rate*activity[i], errorsAbove)
	}
}

// backward takes one step of gradient descent, from the errors of the outputs.
func (n *Network) backward(p *pass, s stimulus, inputRate, rate float64) {
	for k := len(n.layers) - 1; k > 0; k-- {
		_, above := p.of(k)
		activity, errors := p.of(k - 1)
		sendBack(n.layers[k].weights, activity, errors, above, rate)
		addScaled(n.layers[k].bias, -rate, above)
	}
	// Every step shares the context weights, so they move only after all have their errors.
	for step := len(s) - 1; step > 0; step-- {
		sendBack(n.context.weights, p.first[step-1], p.firstErrors[step-1], p.firstErrors[step], 0)
	}
	for step, inputs := range s {
		errors := p.firstErrors[step]
		addScaled(n.layers[0].bias, -rate, errors)
		for _, input := range inputs {
			addScaled(n.layers[0].weights[input], -inputRate, errors)
		}
		if step > 0 {
			for i, x := range p.first[step-1] {
				addScaled(n.context.weights[i], -rate*x, errors)
			}
		}
	}
}
