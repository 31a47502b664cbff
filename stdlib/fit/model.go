package fit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/internal/suggest"
	"cogpad/models/compare"
)

// A Model is a family of comparison models, one for each set of parameter values.
//
//	fit.Model{
//		Name:   "walk",
//		Params: []fit.Param{fit.Free("bound", 1, 10)},
//		Build:  func(v fit.Values) (compare.Model, error) { return walk{v("bound")}, nil },
//	}
type Model struct {
	Name   string                                // labels results
	Params []Param                               // every name that Build asks for
	Build  func(v Values) (compare.Model, error) // an error rules those values out
	Clock  Clock                                 // how the model's times become milliseconds
	// LogLikelihood, which may be nil, is the log density of one trial's choice
	// and time. It lets a model of your own be fitted to the Likelihood target.
	LogLikelihood func(v Values, t compare.Trial) float64

	err error // from With
}

// Values gives a parameter's value by its name. It panics on an unknown name.
type Values func(name string) float64

// goalName is the name under which Values holds the goal. No parameter can have it.
const goalName = ""

// Goal is the instruction of the trials that the model is being built for.
// A model of your own needs it if some people chose the smaller number.
func (v Values) Goal() compare.Goal {
	if v(goalName) == float64(compare.Smaller) {
		return compare.Smaller
	}
	return compare.Larger
}

// A Clock says how a model's times become milliseconds.
type Clock int

// The clocks.
const (
	// Mapped fits ms = offset + scale × time by least squares, with a scale of 0
	// or more. It is the default, and counts as two free parameters.
	Mapped Clock = iota
	// MappedPerCondition is Mapped with an offset for each condition.
	MappedPerCondition
	// Milliseconds takes the model's times as they are.
	Milliseconds
)

// String describes the clock.
func (c Clock) String() string { return nameOf(c, "mapped", "mapped per condition", "milliseconds") }

func nameOf[T ~int](value T, names ...string) string {
	if value < 0 || int(value) >= len(names) {
		return fmt.Sprint(int(value))
	}
	return names[value]
}

// A Param is one parameter of a Model. Free, Fixed and PerCondition make them.
type Param struct {
	Name         string  // what Build asks for
	Min          float64 // the lower bound; the search is on a log scale if Max is at least 10 times a Min above 0
	Max          float64 // the upper bound
	Value        float64 // where it is fixed; if it is free, a guess for the search to try, or 0 for none
	Fixed        bool    // it stays at Value, and needs no bounds
	PerCondition bool    // each condition gets its own value
}

// Free is a parameter that is fitted between two bounds.
func Free(name string, min, max float64) Param { return Param{Name: name, Min: min, Max: max} }

// Fixed is a parameter that stays at a value.
func Fixed(name string, value float64) Param { return Param{Name: name, Value: value, Fixed: true} }

// PerCondition is a parameter that is fitted between two bounds, in each condition apart.
func PerCondition(name string, min, max float64) Param {
	return Param{Name: name, Min: min, Max: max, PerCondition: true}
}

// With returns a copy of the model in which each of these parameters replaces
// the one of its name. An unknown name is an error when the model is fitted.
//
//	fit.Diffusion(compare.Log).With(fit.PerCondition("drift", 0.1, 20), fit.Fixed("bound", 0.7))
func (m Model) With(params ...Param) Model {
	m.Params = slices.Clone(m.Params)
	for _, p := range params {
		if i := slices.Index(m.names(), p.Name); i >= 0 {
			m.Params[i] = p
		} else {
			m.err = unknownParam(p.Name, m.names())
		}
	}
	return m
}

// Named returns a copy of the model with another name.
func (m Model) Named(name string) Model {
	m.Name = name
	return m
}

func (m Model) names() []string {
	names := make([]string, len(m.Params))
	for i, p := range m.Params {
		names[i] = p.Name
	}
	return names
}

func unknownParam(name string, names []string) error {
	return fmt.Errorf("there is no parameter %q among %q%s", name, names, suggest.Clause(name, names))
}

func (m Model) explain(err error) error {
	if m.Name == "" || err == nil {
		return err
	}
	return fmt.Errorf("model %q: %w", m.Name, err)
}

func (m Model) check() error {
	switch {
	case m.err != nil:
		return m.err
	case m.Build == nil && m.LogLikelihood == nil:
		return errors.New("the Model has no Build function; want one that makes a compare.Model from the parameters' values")
	case m.Clock < Mapped || m.Clock > Milliseconds:
		return fmt.Errorf("the Clock is %d; want fit.Mapped, fit.MappedPerCondition or fit.Milliseconds", int(m.Clock))
	}
	for i, p := range m.Params {
		if slices.Index(m.names(), p.Name) != i {
			return fmt.Errorf("two parameters are named %q", p.Name)
		}
		if m.Clock != Milliseconds && (p.Name == offsetName || p.Name == scaleName) {
			return fmt.Errorf("the name %q belongs to the map from the model's times to milliseconds; choose another", p.Name)
		}
		if err := p.check(); err != nil {
			return err
		}
	}
	return nil
}

func (p Param) check() error {
	switch {
	case p.Name == "":
		return errors.New("a parameter has no Name")
	case !finite(p.Value):
		return fmt.Errorf("parameter %q has the Value %v; want a finite number", p.Name, p.Value)
	case p.Fixed && p.PerCondition:
		return fmt.Errorf("parameter %q cannot be both Fixed and PerCondition", p.Name)
	case p.Fixed:
	case !(p.Min < p.Max && finite(p.Max-p.Min)):
		return fmt.Errorf("parameter %q has the bounds %v and %v; want finite ones with Min below Max, or fit.Fixed", p.Name, p.Min, p.Max)
	case p.Value != 0 && (p.Value < p.Min || p.Value > p.Max):
		return fmt.Errorf("parameter %q starts at %v, outside its bounds of %v and %v", p.Name, p.Value, p.Min, p.Max)
	}
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
