package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"cogpad/internal/sharing"
	"cogpad/models/fit/internal/search"
	"cogpad/models/internal/bulk"
	"cogpad/models/internal/stream"
	"cogpad/models/trial"
)

// A study is a model and all the data of a call, with every default settled.
// It can be fitted to any part of those data.
type study struct {
	options Options
	model   Model
	family
	*source
	*coding
	traits
}

// A family makes the models of a Model, whichever kind it is.
type family struct {
	make func(Values) (*member, error)
	// variant is a number about a trial that make may read, besides the parameters.
	variant func(*trial.Trial) float64
	// concurrent reports whether several goroutines may make models such as this one, and use them.
	concurrent func(*member) bool
}

// A member is the model for one set of values.
type member struct {
	model trial.Model
	trial.Methods
	cycles bool // its times are known not to be milliseconds
	// meanTime, which may be nil, gives a mean in closed form if it can for this window.
	meanTime func(s trial.Stimulus, w window) (float64, bool)
}

// traits are what the models of a family have in common.
type traits struct {
	hasLikelihood, hasCDF, learns, timeless bool
	clock                                   Clock
	// the fit cannot tell which of its trials a deadline or trimming would have cut
	ignoresTimes bool
	workers      int
}

func (m Model) family() family {
	if m.Build != nil {
		return m.pairFamily()
	}
	return family{
		make: func(v Values) (*member, error) {
			model, err := m.Make(v)
			if err == nil && model == nil {
				err = misuse{errors.New("its Make returned no model and no error")}
			}
			if err != nil {
				return nil, err
			}
			return &member{model: model, Methods: trial.MethodsOf(model)}, nil
		},
		variant: func(*trial.Trial) float64 { return 0 },
		concurrent: func(made *member) bool {
			return (m.isStandard() || sharing.FuncWritesNothing(m.Make)) && concurrent(made)
		},
	}
}

func concurrent(m *member) bool {
	if engine, ok := m.model.(bulk.Engine[trial.Stimulus, trial.Response]); ok {
		return engine.Concurrent()
	}
	if !bulk.Concurrent(m.model) {
		return false
	}
	if !sharing.MethodWritesNothing(m.model, "Respond") {
		return true // one of ours, which answers for all its methods
	}
	for name, has := range map[string]bool{"LogLikelihood": m.LogLikelihood != nil, "CDF": m.CDF != nil,
		"Check": m.Check != nil} {
		if has && !sharing.MethodWritesNothing(m.model, name) {
			return false
		}
	}
	return true
}

func (m Model) code() uintptr {
	if m.Build != nil {
		return reflect.ValueOf(m.Build).Pointer()
	}
	return reflect.ValueOf(m.Make).Pointer()
}

// asStandard marks a model as ours, for as long as nobody replaces its functions.
func (m Model) asStandard() Model {
	m.standard = m.code()
	return m
}

func (m Model) isStandard() bool { return m.standard == m.code() && m.LogLikelihood == nil }

// A misuse is an error that no other parameter values would mend.
type misuse struct{ error }

// newStudy leaves the target open, since rival models must agree on it.
func (o Options) newStudy(ctx context.Context, model Model, data *source) (s *study, err error) {
	defer func() { err = model.explain(err) }()
	if err := model.check(); err != nil {
		return nil, err
	}
	s = &study{options: o, model: model, family: model.family(), source: data}
	if s.coding, err = newCoding(model.Params, data); err != nil {
		return nil, err
	}
	return s, s.findTraits(ctx)
}

// findTraits tries out values until it has a model that responds.
func (s *study) findTraits(ctx context.Context) error {
	var refusal error
	made := 0
	t := &s.trials[0]
	for _, shares := range append([][]float64{nil},
		search.Spread(200, len(s.blocks), stream.New(0, "fit: traits"))...) {
		values := make([]float64, len(s.blocks))
		for j := range s.blocks {
			if values[j] = s.blocks[j].Value; !s.blocks[j].Fixed {
				values[j] = s.blocks[j].at(s.blocks[j].start(shares, j, s.typicalTime))
			}
		}
		responded := false
		m, err := s.make(s.named(values, s.variant(t)))
		if err == nil {
			responded, err = s.tryOut(ctx, m, trial.Trial{Stimulus: t.Stimulus})
		}
		switch {
		case ctx.Err() != nil || errors.As(err, new(misuse)):
			return cmp.Or(ctx.Err(), err)
		case err != nil:
			refusal = cmp.Or(refusal, err)
		default:
			if made++; responded || made == 10 {
				return nil
			}
		}
	}
	if made > 0 {
		return nil
	}
	return fmt.Errorf("it failed at all the values that were tried, first with: %w", refusal)
}

func (s *study) tryOut(ctx context.Context, m *member, t trial.Trial) (responded bool, err error) {
	timed := false
	design := trial.Design{Like: []trial.Trial{t}, Trials: 8, Workers: 1}
	err = trial.Stream(quietly(ctx), m.model, design, func(_ int, _ trial.Trial, responses []trial.Response) {
		for _, r := range responses {
			responded, timed = responded || r.Choice != "", timed || r.Choice != "" && r.RT > 0
		}
	})
	s.traits = traits{
		hasLikelihood: m.LogLikelihood != nil, hasCDF: m.CDF != nil, learns: m.Learn != nil,
		timeless: responded && !timed, clock: cmp.Or(s.model.Clock, Milliseconds), workers: 1,
	}
	if s.model.Clock == 0 && m.cycles && !s.hasLikelihood {
		s.clock = Mapped
	}
	if s.options.Workers > 0 || err == nil && s.concurrent(m) {
		s.workers = min(runtime.GOMAXPROCS(0), cmp.Or(s.options.Workers, 1<<30))
	}
	return responded, err
}

// richestTarget is the default for this model and these data.
func (s *study) richestTarget() Target {
	switch {
	case !s.timed || s.timeless:
		return Choices
	case s.means != nil:
		return MeanRT
	case s.hasLikelihood && s.clock == Milliseconds:
		return Likelihood
	}
	return Quantiles
}

// aim settles the target.
func (s *study) aim(target Target) error {
	if target == Likelihood && (!s.timed || s.timeless) && s.hasLikelihood {
		target = Choices // that is all the likelihood there is
	}
	if s.options.Target = target; target == Choices || target == Likelihood {
		s.ignoresTimes = s.timeless || !s.timed || s.clock != Milliseconds && target == Choices
		s.clock = Milliseconds
	}
	return s.model.explain(s.checkTarget(target))
}

func (s *study) checkTarget(target Target) error {
	switch {
	case s.means != nil && target != MeanRT && target != Choices:
		return fmt.Errorf("a fit to %v needs the trials themselves; use Run", target)
	case s.means != nil && target == Choices && !s.hasAnswers:
		return errors.New("the cells have no right answers to count errors by; fit the trials themselves, with Run")
	case target != Choices && !s.timed:
		return fmt.Errorf("a fit to %v needs times, and the data hold none; name an RT column, or set no Target",
			target)
	case target != Choices && s.timeless:
		return fmt.Errorf("it says nothing of times, so it cannot be fitted to %v; set no Target, or fit.Choices",
			target)
	case target == Likelihood && !s.hasLikelihood:
		return errors.New("it has no likelihood; set no Target, or give the model a LogLikelihood")
	case s.options.Contaminants > 0 && target != Likelihood && target != Quantiles:
		return fmt.Errorf("option Contaminants applies only to the likelihood and quantiles, and the target is %v",
			target)
	case slices.ContainsFunc(s.quantities()[len(s.coefficients):], func(e Estimate) bool {
		return slices.Contains(s.names, e.Name)
	}):
		return fmt.Errorf("the names %q, %q and %q belong to the map from the model's times to milliseconds; "+
			"choose others for its parameters", offsetName, scaleName, scatterName)
	}
	return nil
}

// studies prepares rival models for the richest target that they can all be fitted to.
func (o Options) studies(ctx context.Context, data *source, models ...Model) ([]*study, error) {
	if len(models) == 0 {
		return nil, errors.New("there are no models; expected some, such as fit.Decision(decision.LBA{})")
	}
	studies, target := make([]*study, len(models)), Likelihood
	for i, m := range models {
		if slices.ContainsFunc(models[:i], func(other Model) bool { return other.title() == m.title() }) {
			return nil, fmt.Errorf("two models are named %q; tell them apart with Named", m.title())
		}
		var err error
		if studies[i], err = o.newStudy(ctx, m, data); err != nil {
			return nil, err
		}
		if own := studies[i].richestTarget(); own == Choices || target == Choices {
			target = Choices
		} else {
			target = min(target, own)
		}
	}
	for _, s := range studies {
		if err := s.aim(cmp.Or(o.Target, target)); err != nil {
			return nil, err
		}
	}
	return studies, nil
}

// exact reports whether the loss needs no simulation.
func (s *study) exact() bool {
	return s.options.Target == Likelihood || s.closedForm()
}

// closedForm reports whether the model's distributions need no simulation.
func (s *study) closedForm() bool {
	return s.clock == Milliseconds && (s.hasCDF || s.timeless && s.hasLikelihood)
}
