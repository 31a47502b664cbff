package decision

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"cogpad/models/magnitude"
	"cogpad/models/trial"
)

// Evidence says how strongly a stimulus supports one of its options: a covariate, a similarity, or the score that a
// relational model gives a candidate. It must depend on its arguments alone, or on the stimulus's Memory.
type Evidence func(s trial.Stimulus, option string) float64

// FromCode is the evidence in a magnitude code, for choosing between two numbers. Each option's number is the
// covariate of its name, as in compare.AsTrials. The right answer, or the larger number if there is none, gets the
// distance between the two codes once each is scaled to length 1, which is √(2 − 2·cosine); the other option gets 0.
// That is our reading: it is how well equal noise in every unit would let the codes be told apart.
func FromCode(code magnitude.Encoding) Evidence {
	var distances sync.Map
	return func(s trial.Stimulus, option string) float64 {
		options := s.Options()
		if len(options) != 2 {
			panic(fmt.Errorf("evidence from a code needs two options, and %v has %q", s, options))
		}
		own, other := s.Number(options[0]), s.Number(options[1])
		if option == options[1] {
			own, other = other, own
		}
		if s.Answer() != option && (s.Answer() != "" || own <= other) {
			return 0
		}
		distance, known := distances.Load([2]float64{own, other})
		if !known {
			distance = codeDistance(code, own, other)
			distances.Store([2]float64{own, other}, distance)
		}
		return distance.(float64)
	}
}

func codeDistance(code magnitude.Encoding, a, b float64) float64 {
	units, err := magnitude.Patterns(code, []float64{a, b})
	require(err)
	var aa, ab, bb float64
	for i, x := range units[0] {
		y := units[1][i]
		aa, ab, bb = aa+float64(x*x), ab+float64(x*y), bb+float64(y*y)
	}
	if aa == 0 || bb == 0 {
		panic(fmt.Errorf("the code of %v or of %v has no active unit, so they cannot be compared", a, b))
	}
	return math.Sqrt(max(0, 2-2*ab/math.Sqrt(aa*bb)))
}

// favoured returns the index of the option that a model's field names; or else of the right answer; or else of the
// only option, or the one called "upper".
func favoured(s trial.Stimulus, field, named string) (int, error) {
	options := s.Options()
	if len(options) == 0 {
		return 0, fmt.Errorf("%v has no options to choose from; expected some from trial.Choose or Columns.Options", s)
	}
	if named == "" {
		named = s.Answer()
	}
	if named != "" {
		if i := slices.Index(options, named); i >= 0 {
			return i, nil
		}
		return 0, fmt.Errorf("the model's %s is %q; expected one of the options %q", field, named, options)
	}
	for i, option := range options {
		if len(options) == 1 || strings.EqualFold(option, "upper") {
			return i, nil
		}
	}
	return 0, fmt.Errorf("%v has no right answer, so the model cannot tell which of %q its drift favours; "+
		"name that option as its %s, or give the trials an answer", s, options, field)
}

func (e Evidence) of(s trial.Stimulus, option string) (float64, error) {
	support := e(s, option)
	if !(math.Abs(support) <= largest) {
		return 0, fmt.Errorf("the Evidence for %q in %v is %v; expected a number within ±%g",
			option, s, support, largest)
	}
	return support, nil
}

// advantage is the evidence for an option less that for its strongest rival, and 1 if there is no Evidence.
func (e Evidence) advantage(s trial.Stimulus, option int) (float64, error) {
	if e == nil {
		return 1, nil
	}
	own, rival := 0.0, math.Inf(-1)
	for i, name := range s.Options() {
		support, err := e.of(s, name)
		if err != nil {
			return 0, err
		}
		if i == option {
			own = support
		} else {
			rival = max(rival, support)
		}
	}
	if len(s.Options()) == 1 {
		return own, nil
	}
	return own - rival, nil
}

// rates appends base + gain·evidence for each option, where the target's evidence is 1 and the others' 0 if there
// is no Evidence.
func (e Evidence) rates(rates []float64, s trial.Stimulus, target string, base, gain float64) ([]float64, error) {
	chosen, err := favoured(s, "Target", target)
	if err != nil && (e == nil || target != "" || len(s.Options()) == 0) {
		return nil, err
	}
	for i, option := range s.Options() {
		support := 0.0
		if e != nil {
			if support, err = e.of(s, option); err != nil {
				return nil, err
			}
		} else if i == chosen {
			support = 1
		}
		rates = append(rates, base+float64(gain*support))
	}
	return rates, nil
}
