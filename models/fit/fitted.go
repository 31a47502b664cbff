package fit

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"cogpad/models/internal/portable"
	"cogpad/models/trial"
)

// Make returns the model at its fitted values, to run in any design. It is the
// model that made the Predictions: its times are in milliseconds, and a parameter
// with a formula follows each stimulus. Name a condition if the model differs between them.
func (r Result) Make(condition ...string) (trial.Model, error) {
	f, err := r.tailor(condition)
	if err != nil {
		return nil, err
	}
	return f.model()
}

// A tailored model makes the fitted model for each stimulus as it comes.
type tailored struct {
	*study
	coefficients []float64
	timeMap      timeMap
	example      trial.Trial // the first in the data of its condition
	several      bool        // its variant differs between trials
	made         sync.Map    // from a stimulus's key to its *member
}

func (r Result) tailor(condition []string) (*tailored, error) {
	s := r.solution
	if s == nil {
		return nil, errors.New("the Result holds nothing to build; expected one from fit.Run or fit.Means")
	}
	reads := s.reads()
	var meant []trial.Trial
	for _, c := range s.data.cells {
		if len(condition) == 0 || slices.Equal(condition, []string{c.Condition}) {
			meant = append(meant, c.Trial)
		}
	}
	switch {
	case len(meant) == 0:
		return nil, fmt.Errorf("the condition %q was given; expected one of %q", strings.Join(condition, ", "),
			s.conditions)
	case slices.Contains(reads, participantColumn):
		return nil, errors.New("the model differs between participants; fit one of them alone to get their model")
	case (slices.Contains(reads, conditionColumn) || s.clock == MappedPerCondition) &&
		slices.ContainsFunc(meant, func(t trial.Trial) bool { return t.Condition != meant[0].Condition }):
		return nil, fmt.Errorf("the model differs between conditions; name one of %q", s.conditions)
	}
	return &tailored{
		study: s.study, coefficients: s.best.Reported, timeMap: s.best.clock, example: meant[0],
		several: slices.ContainsFunc(meant, func(t trial.Trial) bool { return s.variant(&t) != s.variant(&meant[0]) }),
	}, nil
}

// uniform reports whether one model serves every stimulus.
func (f *tailored) uniform() bool {
	return !f.several && !slices.ContainsFunc(f.reads(), func(name string) bool { return name != conditionColumn })
}

// model is the user's own value where that will do, so that they can assert its type.
func (f *tailored) model() (trial.Model, error) {
	m, err := f.memberFor(f.example.Stimulus)
	switch {
	case err != nil:
		return nil, err
	case f.uniform() && f.clock == Milliseconds:
		return m.model, nil
	}
	return f.dressed(), nil
}

// memberFor brings a parameter within its bounds where a new stimulus would take it outside.
func (f *tailored) memberFor(s trial.Stimulus) (*member, error) {
	t, key := f.example, ""
	if !f.uniform() {
		t.Stimulus, key = s, s.Key()
	}
	if m, ok := f.made.Load(key); ok {
		return m.(*member), nil
	}
	l, err := f.layOut([]trial.Trial{t}, f.variant)
	if err != nil {
		return nil, err
	}
	values, _ := f.values(f.coefficients, l.settings[0])
	m, err := f.make(f.named(values, l.settings[0].variant))
	if err == nil {
		f.made.Store(key, m)
	}
	return m, err
}

func (f *tailored) dressed() trial.Model {
	return dress(f.traits, costume{f.memberFor, &f.timeMap, slices.Index(f.conditions, f.example.Condition)})
}

// A costume presents members as one model, whose times are in milliseconds.
type costume struct {
	memberFor func(trial.Stimulus) (*member, error)
	timeMap   *timeMap
	condition int
}

// dress gives a costume the optional methods that its members have.
func dress(t traits, c costume) trial.Model {
	switch likelihood := t.hasLikelihood && t.clock == Milliseconds; {
	case likelihood && t.learns:
		return struct {
			costume
			likelihoodOf
			learningOf
		}{c, likelihoodOf{c}, learningOf{c}}
	case likelihood:
		return struct {
			costume
			likelihoodOf
		}{c, likelihoodOf{c}}
	case t.learns:
		return struct {
			costume
			learningOf
		}{c, learningOf{c}}
	}
	return c
}

func (c costume) member(s trial.Stimulus) *member {
	m, err := c.memberFor(s)
	if err != nil {
		panic(err)
	}
	return m
}

func (c costume) Check(s trial.Stimulus) error {
	m, err := c.memberFor(s)
	if err != nil || m.Check == nil {
		return err
	}
	return m.Check(s)
}

func (c costume) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	r := c.member(s).model.Respond(s, rng)
	r.RT = max(0, c.timeMap.milliseconds(c.condition, r.RT, portable.Exponential(rng)))
	return r
}

func (costume) String() string { return "fitted model" }

type likelihoodOf struct{ worn costume }

func (l likelihoodOf) LogLikelihood(t trial.Trial) float64 {
	return l.worn.member(t.Stimulus).LogLikelihood(t)
}

type learningOf struct{ worn costume }

func (l learningOf) Learn(t trial.Trial) { l.worn.member(t.Stimulus).Learn(t) }
