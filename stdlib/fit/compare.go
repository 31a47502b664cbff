package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"cogpad/internal/report"
	"cogpad/models/compare"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A Rank is one model's row in a comparison.
type Rank struct {
	Model   string  // the model's name
	Free    int     // its fitted parameters
	HeldOut float64 // the loss on data that it was not fitted to: the folds' mean for MeanRT, else their sum
	Behind  float64 // HeldOut less the best model's
	SE      float64 // the standard error of Behind over the folds; rough, since they share data
	Loss    float64 // when fitted to all the data
	R2      float64 // when fitted to all the data
	AIC     float64 // NaN unless the loss is a true likelihood
	BIC     float64 // NaN unless the loss is a true likelihood
	Notes   string  // reasons for a second look
}

// Compare ranks models, best first, by five-fold cross-validation of their fits
// to mean times. Every model meets the same folds. See Options for other targets
// and folds. If interrupted, it ranks the models that were finished.
func Compare(ctx context.Context, trials []compare.Trial, models ...Model) ([]Rank, error) {
	return Options{}.Compare(ctx, trials, models...)
}

// Compare is fit.Compare with these options.
func (o Options) Compare(ctx context.Context, trials []compare.Trial, models ...Model) ([]Rank, error) {
	o, err := o.withDefaults()
	if err = cmp.Or(err, checkRivals(models)); err != nil {
		return nil, err
	}
	v := validation{options: o, trials: trials, steps: len(models) * (o.Folds + 1)}
	if v.whole, err = fromTrials(ctx, o, trials, nil); err != nil {
		return nil, err
	}
	if v.folds, err = o.deal(trials); err != nil {
		return nil, err
	}
	defer report.Progress(ctx, "fits", v.steps, v.steps)
	var entries []entry
	for _, model := range models {
		e, err := v.validate(ctx, model)
		if err != nil && ctx.Err() != nil && len(entries) > 0 {
			report.Warnf(ctx, "interrupted after %d of %d models", len(entries), len(models))
			break
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return o.rank(entries), nil
}

func checkRivals(models []Model) error {
	if len(models) == 0 {
		return errors.New("there are no models to compare; want some such as fit.Welford()")
	}
	for i, m := range models {
		if err := m.check(); err != nil {
			return m.explain(err)
		}
		if slices.ContainsFunc(models[:i], func(other Model) bool { return other.Name == m.Name }) {
			return fmt.Errorf("two models are named %q; tell them apart with Named", m.Name)
		}
	}
	return nil
}

type validation struct {
	options     Options
	trials      []compare.Trial
	whole       *dataset
	folds       []int // each trial's
	done, steps int
}

// An entry is a model's fit to all the data, and its loss on each fold.
type entry struct {
	Result
	losses []float64
}

func (v *validation) validate(ctx context.Context, model Model) (entry, error) {
	s, err := v.fit(ctx, model, v.trials)
	if err != nil {
		return entry{}, err
	}
	e := entry{Result: s.result()}
	unconverged := 0
	for fold := range v.options.Folds {
		var training, held []compare.Trial
		for i, t := range v.trials {
			if v.folds[i] == fold {
				held = append(held, t)
			} else {
				training = append(training, t)
			}
		}
		if s, err = v.fit(ctx, model, training); err != nil {
			return entry{}, err
		}
		if !s.converged {
			unconverged++
		}
		loss, err := v.score(ctx, s, held)
		if err != nil {
			return entry{}, model.explain(err)
		}
		e.losses = append(e.losses, loss)
	}
	if unconverged > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("%d of its folds did not converge", unconverged))
	}
	if math.IsInf(floats.Sum(e.losses), 1) {
		e.Notes = append(e.Notes, "among the held-out data, "+errImpossible.Error())
	}
	return e, nil
}

// fit starts afresh each time: a start from the whole fit would leak the held-out data.
func (v *validation) fit(ctx context.Context, model Model, trials []compare.Trial) (*search, error) {
	report.Progress(ctx, "fits", v.done, v.steps)
	v.done++
	s, err := v.options.fitPart(ctx, model, v.whole, trials, v.whole.conditions)
	if err == nil && s.interrupted {
		return nil, ctx.Err()
	}
	return s, err
}

// score is the loss of a finished search on other trials.
func (v *validation) score(ctx context.Context, s *search, held []compare.Trial) (float64, error) {
	data, err := v.options.part(ctx, v.whole, held, v.whole.conditions)
	if err != nil {
		return 0, err
	}
	if s.space.variesByCondition() || s.usedClock() == MappedPerCondition {
		for _, g := range data.groups {
			if !slices.ContainsFunc(s.data.groups, func(seen group) bool { return seen.condition == g.condition }) {
				return 0, fmt.Errorf("a fold holds out all of condition %q, so its parameters cannot be fitted; choose another Options.HoldOut", data.conditions[g.condition])
			}
		}
	}
	scorer := search{problem: &problem{v.options, s.model, data, s.space, &s.best.clock}}
	e, err := scorer.attempt(ctx, s.best.point, v.options.reported())
	if scorer.panicked != nil && ctx.Err() == nil {
		panic(scorer.panicked)
	}
	if err != nil {
		return 0, cmp.Or(ctx.Err(), err)
	}
	return e.loss, nil
}

func (o Options) rank(entries []entry) []Rank {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(floats.Sum(a.losses), floats.Sum(b.losses)) })
	times := float64(o.Folds) // deviances add up over folds
	if o.Target == MeanRT {
		times = 1
	}
	ranks := make([]Rank, len(entries))
	for i, e := range entries {
		behind, spread := stat.MeanStdDev(floats.SubTo(make([]float64, o.Folds), e.losses, entries[0].losses), nil)
		ranks[i] = Rank{
			e.Model, e.Free, times * stat.Mean(e.losses, nil), times * behind, times * stat.StdErr(spread, float64(o.Folds)),
			e.Loss, e.R2, e.AIC, e.BIC, strings.Join(e.Notes, "; "),
		}
	}
	return ranks
}
