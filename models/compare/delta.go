package compare

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"cogpad/models/internal/bulk"
)

// maxDeltaUnits keeps the eigendecomposition, which nothing interrupts, brief.
const maxDeltaUnits = 200

// delta returns the weights that the delta rule is expected to reach from zero.
//
// A presentation changes a node's weights by ε·(b − C·w) on average, where C is
// the mean of input·inputᵀ and b that of input·response. Along an eigenvector of
// C with value λ, n of them reach b·(1 − (1−ελ)ⁿ)/λ, so epochs cost nothing.
func (l *lesson) delta(p Params, coactivity weights) (weights, error) {
	units := l.units()
	if units > maxDeltaUnits {
		return weights{}, fmt.Errorf("the delta rule takes codes of up to %d units; this one has %d", maxDeltaUnits,
			units)
	}
	moments, err := l.moments()
	if err != nil {
		return weights{}, err
	}
	w := newWeights(units)
	if p.Links == Crossed {
		learn, err := l.learner(p, moments)
		if err != nil {
			return weights{}, err
		}
		for node := range 2 {
			both := learn(slices.Concat(coactivity[0][node], coactivity[1][node]))
			w[0][node], w[1][node] = both[:units:units], both[units:]
		}
		return w, nil
	}
	for side := range 2 {
		learn, err := l.learner(p, moments.SliceSym(side*units, (side+1)*units))
		if err != nil {
			return weights{}, err
		}
		w[side][side] = learn(coactivity[side][side])
	}
	return w, nil
}

// moments is C for the left field's units followed by the right's.
func (l *lesson) moments() (*mat.SymDense, error) {
	units := l.units()
	shown := make([][2]float64, len(l.numbers))
	partners := mat.NewDense(len(l.numbers), units, nil) // the right field's summed activity, by left number
	for i, e := range l.examples {
		if err := bulk.Interrupted(i); err != nil {
			return nil, err
		}
		share := e.weight / float64(len(l.examples))
		shown[e.number[0]][0] += share
		shown[e.number[1]][1] += share
		addScaled(partners.RawRowView(int(e.number[0])), share, l.patterns[e.number[1]])
	}
	c := mat.NewDense(2*units, 2*units, nil)
	for number, pattern := range l.patterns {
		for i, unit := range pattern {
			if err := bulk.Interrupted(number*units + i); err != nil {
				return nil, err
			}
			addScaled(c.RawRowView(i)[:units], unit*shown[number][0], pattern)
			addScaled(c.RawRowView(i)[units:], unit, partners.RawRowView(number))
			addScaled(c.RawRowView(units + i)[units:], unit*shown[number][1], pattern)
		}
	}
	return mat.NewSymDense(2*units, c.RawMatrix().Data), nil // reads the upper triangle only
}

// learner returns the map from a node's coactivity to its learnt weights.
func (l *lesson) learner(p Params, c mat.Symmetric) (func(coactivity []float64) []float64, error) {
	var eigen mat.EigenSym
	if !finite(mat.Sum(c)) || !eigen.Factorize(c, true) {
		return nil, errors.New("the delta rule cannot learn from this encoding: its values are too large")
	}
	values := eigen.Values(nil)
	largest := slices.Max(values)
	if p.Rate*largest >= 1 {
		return nil, fmt.Errorf("the delta rule overshoots at a Rate of %v; "+
			"with this encoding expected one below %.3g", p.Rate, 1/largest)
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	pairs := float64(len(l.examples))
	return func(coactivity []float64) []float64 {
		var along, w mat.VecDense
		along.MulVec(vectors.T(), mat.NewVecDense(len(coactivity), coactivity))
		for i, value := range values {
			reached := 0.0 // no input lies along a direction whose value is 0
			if value > 1e-13*largest {
				reached = -math.Expm1(pairs*float64(p.Epochs)*math.Log1p(-p.Rate*value)) / value
			}
			along.SetVec(i, along.AtVec(i)/pairs*reached)
		}
		w.MulVec(&vectors, &along)
		return w.RawVector().Data
	}, nil
}
