package trial

import (
	"errors"
	"fmt"
)

// A memory is what one participant keeps from trial to trial. It is no part of the model, so that participants can
// run side by side, and so that a fit can give each trial other parameters.
type memory map[string][]float64

const maxMemory = 100_000_000

// Memory returns the numbers that this participant keeps under a name, which are 0 at first. A model's Learn method
// changes them in place, and its other methods read them. Asking for more than before adds zeros. It panics unless
// the model has a Learn method.
//
//	func (m learner) Learn(t trial.Trial) {
//		value := t.Memory(t.Choice, 1)
//		value[0] += m.rate * (t.Number("reward") - value[0])
//	}
func (s Stimulus) Memory(name string, size int) []float64 {
	if s.memory == nil {
		panic(errors.New("only a model that learns has a Memory, and only within a simulation, a fit or " +
			"trial.LogLikelihoods; expected the model to have a method Learn(t trial.Trial)"))
	}
	if size < 1 || size > maxMemory {
		panic(fmt.Errorf("the size of memory %q is %d; expected 1 to %d numbers", name, size, maxMemory))
	}
	numbers := (*s.memory)[name]
	if len(numbers) < size {
		numbers = append(numbers, make([]float64, size-len(numbers))...)
		(*s.memory)[name] = numbers
	}
	return numbers[:size:size]
}

// Follow takes a model that learns through trials that have been done. It calls visit and then learn on each in turn,
// with a Memory that starts afresh for each participant. People also learnt from the responses that Import or Trim
// left out, so those reach learn too, with the index of the next trial that was kept.
func Follow(trials []Trial, visit, learn func(i int, t Trial)) {
	memories := map[string]*memory{}
	var current *memory
	for i, t := range trials {
		if i == 0 || t.Participant != trials[i-1].Participant {
			if current = memories[t.Participant]; current == nil {
				current = &memory{}
				memories[t.Participant] = current
			}
		}
		for _, earlier := range t.leftOutBefore() {
			earlier.memory = current
			learn(i, earlier)
		}
		t.memory = current
		visit(i, t)
		learn(i, t)
	}
}
