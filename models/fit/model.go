package fit

import (
	"errors"
	"fmt"
	"slices"

	"cogpad/internal/suggest"
	"cogpad/models/compare"
	"cogpad/models/trial"
)

// A Model is a family of models, one for each set of parameter values.
//
//	fit.Model{
//		Name:   "walk",
//		Params: []fit.Param{fit.Free("bound", 1, 10)},
//		Make:   func(v fit.Values) (trial.Model, error) { return walk{v("bound")}, nil },
//	}
type Model struct {
	Name   string  // labels results
	Params []Param // every name that Make asks for
	// Make gives the model of any task for some values. An error rules those values out.
	// A fit uses the model's LogLikelihood, CDF and Learn methods, if it has them; see trial.Methods.
	Make  func(v Values) (trial.Model, error)
	Clock Clock // how the model's times become milliseconds
	// Build takes the place of Make for a model that sees only a pair of numbers.
	Build func(v Values) (compare.Model, error)
	// LogLikelihood, which may be nil, goes with Build. It is the log density of
	// one trial's choice and time, per millisecond.
	LogLikelihood func(v Values, t compare.Trial) float64

	standard uintptr // the code of a Make or Build of ours, which needs no checking
	err      error   // from With
}

// Values gives a parameter's value by its name. It panics on an unknown name.
type Values func(name string) float64

// A Clock says how a model's times become milliseconds.
type Clock int

// The clocks. A Model with none is taken to answer in Milliseconds, unless it
// builds a compare.Network, whose cycles are Mapped.
const (
	// Mapped fits ms = offset + scale × time, which adds two free parameters. A fit to
	// Quantiles adds a third, scatter: the standard deviation of the time outside the decision.
	Mapped Clock = iota + 1
	// MappedPerCondition is Mapped with an offset for each condition.
	MappedPerCondition
	// Milliseconds takes the model's times as they are.
	Milliseconds
)

// String describes the clock.
func (c Clock) String() string {
	return nameOf(c, "default", "mapped", "mapped per condition", "milliseconds")
}

func nameOf[T ~int](value T, names ...string) string {
	if value < 0 || int(value) >= len(names) {
		return fmt.Sprint(int(value))
	}
	return names[value]
}

// With returns a copy of the model in which each of these parameters replaces
// the one of its name. A Formula keeps the bounds that the parameter had. An
// unknown name is an error when the model is fitted.
//
//	fit.Decision(decision.Diffusion{}).With(fit.Formula("drift ~ coherence"), fit.Fixed("separation", 1.4))
func (m Model) With(params ...Param) Model {
	m.Params = slices.Clone(m.Params)
	for _, p := range params {
		i := slices.Index(m.names(), p.Name)
		switch {
		case p.err != nil:
			m.err = p.err
		case i < 0:
			m.err = unknownParam(p.Name, m.names())
		case p.Formula != "" && p.Min == p.Max:
			old := &m.Params[i]
			old.Formula, old.Fixed, old.PerCondition = p.Formula, false, false
		case p.Fixed:
			old := &m.Params[i]
			old.Value, old.Fixed, old.PerCondition, old.Formula = p.Value, true, false, ""
		default:
			p.usual = m.Params[i].usual
			m.Params[i] = p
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

func (m Model) title() string {
	if m.Name == "" {
		return "model"
	}
	return m.Name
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
	case m.Make == nil && m.Build == nil:
		return errors.New("the Model has no Make or Build function; expected one that makes a model from the " +
			"parameters' values")
	case m.Make != nil && m.Build != nil:
		return errors.New("the Model has both a Make and a Build function; expected one of them")
	case m.Make != nil && m.LogLikelihood != nil:
		return errors.New("the Model's LogLikelihood goes only with Build; expected the model that Make returns to " +
			"have a method LogLikelihood(t trial.Trial) float64")
	case m.Clock < 0 || m.Clock > Milliseconds:
		return fmt.Errorf("the Clock is %d; expected fit.Mapped, fit.MappedPerCondition or fit.Milliseconds", m.Clock)
	}
	for i, p := range m.Params {
		if err := p.check(); err != nil {
			return err
		}
		if slices.Index(m.names(), p.Name) != i {
			return fmt.Errorf("two parameters are named %q", p.Name)
		}
	}
	return nil
}
