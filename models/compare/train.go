package compare

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"cogpad/models/internal/bulk"
	"cogpad/models/magnitude"
)

// Train returns the network that p describes, with its weights learnt from the
// pairs, each shown with its correct response. It can then be run on any pair
// that its encoding represents.
func Train(p Params, pairs []Pair) (*Network, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	l, err := newLesson(p, pairs)
	if err != nil {
		return nil, err
	}
	w := l.coactivity(p.Links)
	if p.Rule == Delta {
		if w, err = l.delta(p, w); err != nil {
			return nil, err
		}
		w.scale(p.Gain)
	} else {
		// The paper's equation 4, w += ε·input·response, summed over the pairs of every epoch.
		w.scale(p.Rate * float64(p.Epochs) * p.Gain)
	}
	net, err := newNetwork(p, l, w)
	if err != nil {
		return nil, err
	}
	net.fresh = true
	return net, nil
}

// paperPeak is the peak drive of Paper, trained on Pairs(1, 9).
const paperPeak = 1.5

// unmatched reports whether the network learnt as Paper does, at its rate, but
// from a code or pairs for which that rate gives quite another gain.
func (n *Network) unmatched() bool {
	p, paper := &n.params, Paper()
	return n.fresh && p.Rate == paper.Rate && p.Gain == 1 && p.Epochs == 1 && p.Rule == Hebb && p.Links == SameSide &&
		(n.peak < paperPeak/1.5 || n.peak > paperPeak*1.5)
}

// MatchGain returns p rescaled so that, trained on the pairs, its peak drive
// equals that of reference. Codes differ in how much activity they hold, so
// only at matched gain is a comparison between them fair.
//
// It sets Rate, or under the Delta rule Gain. A reference whose code cannot
// represent the pairs, such as Paper's for 1 to 99, is trained on Pairs(1, 9).
func MatchGain(p, reference Params, pairs []Pair) (Params, error) {
	net, err := Train(p, pairs)
	if err != nil {
		return Params{}, err
	}
	target, err := Train(reference, pairs)
	if errors.As(err, new(encodingError)) {
		target, err = Train(reference, Pairs(1, 9))
	}
	if err != nil {
		return Params{}, fmt.Errorf("the reference: %w", err)
	}
	if !(net.peak > 0 && target.peak > 0) {
		return Params{}, fmt.Errorf("the peak drives are %v and, for the reference, %v; "+
			"both must be above 0 to be matched", net.peak, target.peak)
	}
	if p.Rule == Delta {
		p.Gain *= target.peak / net.peak
	} else {
		p.Rate *= target.peak / net.peak
	}
	return p, nil
}

type encodingError struct{ error }

// A lesson is the training pairs, with each number encoded once.
type lesson struct {
	numbers  []float64
	patterns [][]float64 // for each number
	examples []example
}

type example struct {
	number [2]int32 // each field's, as an index into the lesson's
	answer int32    // the node that should respond
	weight float64  // how often it is shown; the mean is 1
}

func newLesson(p Params, pairs []Pair) (*lesson, error) {
	if len(pairs) == 0 {
		return nil, errors.New("there are no pairs to train on; expected a list such as compare.Pairs(1, 9)")
	}
	index := map[float64]int32{}
	for i, pair := range pairs {
		if err := cmp.Or(pair.check(), bulk.Interrupted(i)); err != nil {
			return nil, err
		}
		if pair.Left == pair.Right {
			return nil, fmt.Errorf("%s is a tie, which has no correct response to train", pair.words())
		}
		index[pair.Left], index[pair.Right] = 0, 0
	}
	l := &lesson{numbers: slices.Sorted(maps.Keys(index)), examples: make([]example, len(pairs))}
	var err error
	if l.patterns, err = magnitude.Patterns(p.Encoding, l.numbers); err != nil {
		return nil, encodingError{err}
	}
	frequencies := make([]float64, len(l.numbers))
	for i, n := range l.numbers {
		index[n], frequencies[i] = int32(i), 1
		if p.Frequency != nil {
			frequencies[i] = p.Frequency(n)
		}
		if f := frequencies[i]; !(f >= 0 && finite(f)) {
			return nil, fmt.Errorf("the Frequency of %v is %v; expected a finite number, 0 or more", n, f)
		}
	}
	total := 0.0
	for i, pair := range pairs {
		if err := bulk.Interrupted(i); err != nil {
			return nil, err
		}
		left, right := index[pair.Left], index[pair.Right]
		l.examples[i] = example{[2]int32{left, right}, int32(p.Goal.Answer(pair) - Left),
			frequencies[left] * frequencies[right]}
		total += l.examples[i].weight
	}
	if total == 0 || math.IsInf(total, 0) {
		return nil, fmt.Errorf("the training pairs' frequencies add up to %v; expected a finite total above 0", total)
	}
	for i := range l.examples {
		l.examples[i].weight *= float64(len(pairs)) / total
	}
	return l, nil
}

func (l *lesson) units() int { return len(l.patterns[0]) }

// coactivity is Σ input·response over the examples, on each link that can learn.
func (l *lesson) coactivity(links Links) weights {
	shown := make([][2][2]float64, len(l.numbers))
	for _, e := range l.examples {
		for field, number := range e.number {
			if links == Crossed || field == int(e.answer) {
				shown[number][field][e.answer] += e.weight
			}
		}
	}
	w := newWeights(l.units())
	for number, pattern := range l.patterns {
		for field := range w {
			for node := range w[field] {
				addScaled(w[field][node], shown[number][field][node], pattern)
			}
		}
	}
	return w
}

// addScaled and dot round in one order on every processor, unlike gonum's.
func addScaled(sum []float64, factor float64, x []float64) {
	for i := range sum {
		sum[i] += float64(factor * x[i])
	}
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}
