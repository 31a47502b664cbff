package compare

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"cogpad/models/internal/stream"
)

// weights holds, for each input field and each response node, a weight for each unit.
type weights [2][2][]float64

func newWeights(units int) (w weights) {
	for field := range w {
		w[field] = [2][]float64{make([]float64, units), make([]float64, units)}
	}
	return w
}

func (w weights) scale(factor float64) {
	for _, field := range w {
		floats.Scale(factor, field[0])
		floats.Scale(factor, field[1])
	}
}

// drive is what a pattern in one field sends to the two nodes.
func (w weights) drive(field int, pattern []float64) Nodes {
	return Nodes{dot(w[field][0], pattern), dot(w[field][1], pattern)}
}

// A Weight is the two links that leave one input unit.
type Weight struct {
	Field   Choice  // Left or Right: which number the unit encodes
	Unit    int     // counts from 1
	ToLeft  float64 // the weight to the left response node
	ToRight float64 // the weight to the right response node
}

// Weights lists the network's weights: the left field's units, then the right's.
func (n *Network) Weights() []Weight {
	var list []Weight
	for field, to := range n.weights {
		for i := range to[0] {
			list = append(list, Weight{Left + Choice(field), i + 1, to[0][i], to[1][i]})
		}
	}
	return list
}

// WithWeights returns a copy of the network in which the listed units have
// these weights, and the others keep theirs. To lesion chosen links, edit the
// list that Weights gives.
func (n *Network) WithWeights(list []Weight) (*Network, error) {
	if err := n.check(); err != nil {
		return nil, err
	}
	w := newWeights(n.lesson.units())
	for _, e := range append(n.Weights(), list...) {
		if e.Field != Left && e.Field != Right || e.Unit < 1 || e.Unit > n.lesson.units() {
			return nil, fmt.Errorf("there is no unit %d in the field %v; "+
				"expected the field compare.Left or compare.Right, "+
				"and a unit from 1 to %d", e.Unit, e.Field, n.lesson.units())
		}
		if !finite(e.ToLeft) || !finite(e.ToRight) {
			return nil, fmt.Errorf("the weights of unit %d in the %v field are %v and %v; expected finite numbers",
				e.Unit, e.Field, e.ToLeft, e.ToRight)
		}
		to := w[e.Field-Left]
		to[0][e.Unit-1], to[1][e.Unit-1] = e.ToLeft, e.ToRight
	}
	return newNetwork(n.params, n.lesson, w)
}

// Damage describes a random lesion of a network's links.
type Damage struct {
	Remove float64 // the share of links to cut, from 0 to 1, rounded to a whole number of links
	Noise  float64 // the standard deviation of Gaussian noise added to each weight that remains
	Seed   int     // with one seed, a larger lesion contains a smaller
}

// Lesion returns a damaged copy of the network. A link is a weight other than 0.
func (n *Network) Lesion(d Damage) (*Network, error) {
	if err := cmp.Or(n.check(), within("Remove", d.Remove, 0, 1), within("Noise", d.Noise, 0, 1e6)); err != nil {
		return nil, err
	}
	list := n.Weights()
	var links []*float64
	for i := range list {
		for _, link := range []*float64{&list[i].ToLeft, &list[i].ToRight} {
			if *link != 0 {
				links = append(links, link)
			}
		}
	}
	rng := new(stream.Cursor).Start(stream.Damage.Seed(d.Seed), 0)
	cut := int(math.Round(d.Remove * float64(len(links))))
	for rank, i := range rng.Perm(len(links)) {
		*links[i] += float64(d.Noise * rng.NormFloat64())
		if rank < cut {
			*links[i] = 0
		}
	}
	return n.WithWeights(list)
}
