package assoc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"cogpad/models/internal/ranking"
	"cogpad/models/internal/stream"
)

// A Network is a trained learner, made by Train.
type Network struct {
	// Learned says that the last training reached the criterion.
	Learned bool
	// Curve has the mean absolute error of the outputs before the last training
	// and after each of its epochs.
	Curve []float64

	learner   Learner
	seed      int
	trainings int
	places    int
	responses []string
	inputs    map[unit]int
	outputs   []unit // the responses' come first; of two responses, only the second has one
	layers    []layer
	context   layer
}

// A unit stands for a symbol in a place.
type unit struct {
	place  int
	symbol string
}

// Train teaches a task to a new network, whose weights come from seed. Failing
// to reach the criterion is no error: see Learned.
func Train(ctx context.Context, learner Learner, task Task, seed int) (*Network, error) {
	n, err := newNetwork(learner, task, nil, seed)
	if err != nil {
		return nil, err
	}
	if err := n.train(ctx, task); err != nil {
		return nil, err
	}
	return n, nil
}

// Retrain returns a copy of the network that has gone on to learn more items,
// with the same responses. New cues bring new input units, with random weights.
func (n *Network) Retrain(ctx context.Context, task Task) (*Network, error) {
	if err := cmp.Or(n.ready(), task.validate()); err != nil {
		return nil, err
	}
	clone := n.clone()
	if err := clone.train(ctx, task); err != nil {
		return nil, err
	}
	return clone, nil
}

// A Response is how strongly a network gives one response.
type Response struct {
	// Symbol is the response.
	Symbol string
	// Strength is its output, from 0 to 1. Two responses share one output unit.
	Strength float64
	// Tied says that another response is as strong.
	Tied bool
}

// Respond shows the network a stimulus, and gives every response, strongest
// first. Cues that it has never seen reach it through untrained weights.
func (n *Network) Respond(cues ...string) ([]Response, error) {
	if err := n.ready(); err != nil {
		return nil, err
	}
	if err := n.checkPlaces(cues); err != nil {
		return nil, err
	}
	return n.clone().respond(cues), nil
}

// String says what the network is and how its last training went.
func (n *Network) String() string {
	if n.ready() != nil {
		return "no network"
	}
	outcome := "learned in"
	if !n.Learned {
		outcome = "not learned after"
	}
	return fmt.Sprintf("%s network, %s %d epochs", n.learner.name(), outcome, len(n.Curve)-1)
}

func (n *Network) ready() error {
	if n == nil || n.layers == nil {
		return errors.New("the network is nil or empty; make one with assoc.Train")
	}
	return nil
}

func (n *Network) checkPlaces(cues []string) error {
	if len(cues) != n.places {
		return fmt.Errorf(`got the cues %q; expected %d, with "" for an empty place`, cues, n.places)
	}
	return nil
}

// newNetwork has output units for the task's responses, and for any further ones.
func newNetwork(learner Learner, task Task, further []unit, seed int) (*Network, error) {
	if err := cmp.Or(learner.validate(), task.validate()); err != nil {
		return nil, err
	}
	learner.Hidden = slices.Clone(learner.Hidden)
	n := &Network{learner: learner, seed: seed, places: len(task[0].Cues), responses: task.symbols(responsePlace),
		inputs: map[unit]int{}}
	if len(n.responses) < 2 {
		return nil, fmt.Errorf("every item has the response %q; expected at least two responses", n.responses[0])
	}
	for _, response := range n.responses {
		n.outputs = append(n.outputs, unit{responsePlace, response})
	}
	n.outputs = append(n.outputs[len(n.responses)-n.responseUnits():], further...)
	rng, below := stream.New(seed, "weights"), 0
	for _, size := range append(slices.Clip(learner.Hidden), len(n.outputs)) {
		n.layers, below = append(n.layers, n.randomLayer(rng, below, size)), size
	}
	if learner.Input == Sequence {
		n.context = n.randomLayer(rng, learner.Hidden[0], learner.Hidden[0])
	}
	return n, nil
}

func (n *Network) responseUnits() int {
	if len(n.responses) == 2 {
		return 1
	}
	return len(n.responses)
}

func (n *Network) randomRow(rng *rand.Rand, size int) []float64 {
	row := make([]float64, size)
	for i := range row {
		row[i] = n.learner.Spread * (2*rng.Float64() - 1)
	}
	return row
}

func (n *Network) randomLayer(rng *rand.Rand, below, size int) layer {
	l := layer{bias: n.randomRow(rng, size)}
	for range below {
		l.weights = append(l.weights, n.randomRow(rng, size))
	}
	return l
}

func (n *Network) clone() *Network {
	clone := *n
	clone.inputs, clone.context, clone.layers = maps.Clone(n.inputs), n.context.clone(), slices.Clone(n.layers)
	for i, l := range n.layers {
		clone.layers[i] = l.clone()
	}
	return &clone
}

// input returns an input unit's number. A unit's first weights depend only on
// the seed and its name, as if it had been there from the start.
func (n *Network) input(u unit) int {
	id, ok := n.inputs[u]
	if !ok {
		first := &n.layers[0]
		id = len(first.weights)
		row := n.randomRow(stream.New(n.seed, "input "+u.symbol, u.place), len(first.bias))
		n.inputs[u], first.weights = id, append(first.weights, row)
	}
	return id
}

// stimulus codes a list of cues, which may have a response after them.
func (n *Network) stimulus(cues []string) stimulus {
	if n.learner.Input == Configurations {
		var whole []byte
		for _, cue := range cues {
			whole = strconv.AppendQuote(whole, cue)
		}
		return stimulus{{n.input(unit{0, string(whole)})}}
	}
	s := make(stimulus, 1)
	if n.learner.Input == Sequence {
		s = make(stimulus, len(cues))
	}
	for place, cue := range cues {
		switch {
		case cue == "":
		case n.learner.Input == Sequence:
			s[place] = []int{n.input(unit{0, cue})}
		default:
			s[0] = append(s[0], n.input(unit{place, cue}))
		}
	}
	return s
}

func (n *Network) activate(cues []string) []float64 {
	s := n.stimulus(cues)
	return n.forward(n.newPass(len(s)), s)
}

func (n *Network) respond(cues []string) []Response {
	strengths := n.activate(cues)
	if len(n.responses) == 2 {
		strengths = []float64{1 - strengths[0], strengths[0]}
	}
	responses := make([]Response, len(n.responses))
	for i, symbol := range n.responses {
		responses[i] = Response{Symbol: symbol, Strength: strengths[i]}
	}
	return strongestFirst(responses)
}

func strongestFirst(responses []Response) []Response {
	ranking.Sort(responses, func(r *Response) (string, float64, *bool) { return r.Symbol, r.Strength, &r.Tied })
	return responses
}
