package assoc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An Input says how a stimulus reaches a network.
type Input int

const (
	// Elements gives each symbol in each place an input unit.
	Elements Input = iota
	// Configurations gives each whole stimulus an input unit.
	Configurations
	// Sequence gives each symbol one unit whatever its place, and shows the cues
	// in turn to a hidden layer that also sees its own last state.
	Sequence
)

// String names the kind of input.
func (i Input) String() string {
	if i < Elements || i > Sequence {
		return fmt.Sprintf("Input(%d)", int(i))
	}
	return [...]string{"Elements", "Configurations", "Sequence"}[i]
}

// A Learner describes a network and its training. Start from Elemental,
// Configural, Hidden or Recurrent, which set the usual values.
type Learner struct {
	// Input is Elements, Configurations or Sequence.
	Input Input
	// Hidden has the size of each hidden layer: up to 8 layers of 1 to 512 units.
	Hidden []int
	// Rate is the learning rate, above 0 and at most 100. The usual value is 0.2.
	Rate float64
	// Spread bounds the first weights, which are uniform on ±Spread. Usually 0.5.
	Spread float64
	// Criterion ends training once every output is this close to its target of 0
	// or 1 on every item. It is from 0, which never ends early, to 0.5. Usually 0.1.
	Criterion float64
	// Epochs is the most passes through the items, up to 1,000,000. Usually 2,000.
	Epochs int
	// RetrainInputsOnly freezes all but the input weights after the first task,
	// so that the later layers keep what they learnt of its structure.
	RetrainInputsOnly bool
}

func usual(input Input, hidden ...int) Learner {
	l := Learner{Input: input, Hidden: slices.Clone(hidden), Rate: 0.2, Spread: 0.5, Criterion: 0.1, Epochs: 2000}
	if input == Sequence {
		l.Rate = 0.05
	}
	return l
}

// Elemental links each cue straight to the response: the paper's two-layered net.
func Elemental() Learner { return usual(Elements) }

// Configural links each whole stimulus to the response, so that its elements
// lose their identity.
func Configural() Learner { return usual(Configurations) }

// Hidden is a multilayer perceptron with hidden layers of the given sizes:
// Hidden(8) is the paper's three-layered net, and Hidden(4, 4) has two.
func Hidden(units int, more ...int) Learner {
	return usual(Elements, append([]int{units}, more...)...)
}

// Recurrent is a simple recurrent net, after Elman, that responds after the last
// cue. It learns by backpropagation through the whole sequence, at a rate of
// 0.05, since at 0.2 it often fails to learn at all.
func Recurrent(units int) Learner { return usual(Sequence, units) }

// name labels a learner's rows in a result.
func (l Learner) name() string {
	var sizes []string
	for _, units := range l.Hidden {
		sizes = append(sizes, strconv.Itoa(units))
	}
	name := [...]string{"hidden", "configural", "recurrent"}[l.Input]
	if l.Input == Elements && len(sizes) == 0 {
		name = "elemental"
	}
	name = strings.TrimSpace(name + " " + strings.Join(sizes, "-"))
	standard := usual(l.Input)
	for _, p := range []struct {
		name         string
		value, usual float64
	}{{"rate", l.Rate, standard.Rate}, {"spread", l.Spread, standard.Spread},
		{"criterion", l.Criterion, standard.Criterion}, {"epochs", float64(l.Epochs), float64(standard.Epochs)}} {
		if p.value != p.usual {
			name += fmt.Sprintf(", %s %g", p.name, p.value)
		}
	}
	if l.RetrainInputsOnly {
		name += ", inputs only"
	}
	return name
}

func (l Learner) validate() error {
	const maxLayers, maxUnits, maxEpochs = 8, 512, 1_000_000
	switch {
	case l.Input < Elements || l.Input > Sequence:
		return fmt.Errorf("Learner.Input is %v; expected assoc.Elements, Configurations or Sequence", l.Input)
	case len(l.Hidden) > maxLayers || slices.ContainsFunc(l.Hidden, func(n int) bool { return n < 1 || n > maxUnits }):
		return fmt.Errorf("Learner.Hidden is %v; expected up to %d layers of 1 to %d units", l.Hidden, maxLayers,
			maxUnits)
	case l.Input == Sequence && len(l.Hidden) == 0:
		return fmt.Errorf("Learner.Hidden is empty; %v input needs a hidden layer", l.Input)
	case !(l.Rate > 0 && l.Rate <= 100):
		return fmt.Errorf("Learner.Rate is %v; expected above 0 and at most 100 (assoc.Hidden and its like set "+
			"the usual values)", l.Rate)
	case !(l.Spread >= 0) || math.IsInf(l.Spread*1e6, 0):
		return fmt.Errorf("Learner.Spread is %v; expected a finite number, 0 or more", l.Spread)
	case !(l.Criterion >= 0 && l.Criterion <= 0.5):
		return fmt.Errorf("Learner.Criterion is %v; expected 0 to 0.5", l.Criterion)
	case l.Epochs < 1 || l.Epochs > maxEpochs:
		return fmt.Errorf("Learner.Epochs is %d; expected 1 to %d", l.Epochs, maxEpochs)
	}
	return nil
}
