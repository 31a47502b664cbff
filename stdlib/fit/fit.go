package fit

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cogpad/internal/report"
	"cogpad/models/compare"
)

// Run fits a model to the mean time of each pair and condition, pooled over
// participants. See Options for other targets. If interrupted, it returns the
// best fit so far, with Interrupted set.
func Run(ctx context.Context, model Model, trials []compare.Trial) (Result, error) {
	return Options{}.Run(ctx, model, trials)
}

// Run is fit.Run with these options.
func (o Options) Run(ctx context.Context, model Model, trials []compare.Trial) (Result, error) {
	o, err := o.withDefaults()
	if err != nil {
		return Result{}, err
	}
	data, err := fromTrials(ctx, o, trials, nil)
	if err != nil {
		return Result{}, err
	}
	return o.fitAndWarn(ctx, model, data)
}

// Means is Run for data that are already summed up, such as a paper's table.
// Each cell needs a Pair, a MeanRT and its Trials.
func Means(ctx context.Context, model Model, cells []compare.Cell) (Result, error) {
	return Options{}.Means(ctx, model, cells)
}

// Means is fit.Means with these options. The Target may be MeanRT or Choices.
func (o Options) Means(ctx context.Context, model Model, cells []compare.Cell) (Result, error) {
	o, err := o.withDefaults()
	if err != nil {
		return Result{}, err
	}
	if o.Target != MeanRT && o.Target != Choices {
		return Result{}, fmt.Errorf("a fit to %v needs the trials themselves; use Run", o.Target)
	}
	data, err := fromCells(o, cells)
	if err != nil {
		return Result{}, err
	}
	return o.fitAndWarn(ctx, model, data)
}

func (o Options) fitAndWarn(ctx context.Context, model Model, data *dataset) (Result, error) {
	s, err := o.fit(ctx, model, data)
	if err != nil {
		return Result{}, err
	}
	r := s.result()
	for _, note := range r.Notes {
		report.Warnf(ctx, "%s: %s", nameOr(r.Model), note)
	}
	return r, nil
}

const maxAxes = 30

func (o Options) fit(ctx context.Context, model Model, data *dataset) (*search, error) {
	if err := model.check(); err != nil {
		return nil, model.explain(err)
	}
	if o.Target != Choices && data.longestMean() == 0 || o.Contaminants > 0 && data.timeRange == 0 {
		return nil, errors.New("the data hold no differing times; name an RT column, or fit them with fit.Options{Target: fit.Choices}")
	}
	p := &problem{options: o, model: model, data: data, space: newSpace(model, data.conditions)}
	if len(p.space.axes) > maxAxes {
		return nil, model.explain(fmt.Errorf("it has %d free parameters over %d conditions; the search can manage %d", len(p.space.axes), len(data.conditions), maxAxes))
	}
	s, err := p.solve(ctx)
	return s, model.explain(err)
}

// An Individual is one participant's fit.
type Individual struct {
	Participant string             // the participant's name
	Values      map[string]float64 // the fitted parameters, as "drift" or "drift (congruent)"; none that has no effect
	Loss        float64            // as in Result
	R2          float64            // as in Result
	AIC         float64            // as in Result
	BIC         float64            // as in Result
	Converged   bool               // as in Result
	Notes       string             // reasons for a second look
}

// Each fits a model to each participant apart. If interrupted, it returns the
// participants so far.
func Each(ctx context.Context, model Model, trials []compare.Trial) ([]Individual, error) {
	return Options{}.Each(ctx, model, trials)
}

// Each is fit.Each with these options.
func (o Options) Each(ctx context.Context, model Model, trials []compare.Trial) ([]Individual, error) {
	o, err := o.withDefaults()
	if err != nil {
		return nil, err
	}
	whole, err := fromTrials(ctx, o, trials, nil)
	if err != nil {
		return nil, err
	}
	var names []string
	own := map[string][]compare.Trial{}
	for _, t := range trials {
		if own[t.Participant] == nil {
			names = append(names, t.Participant)
		}
		own[t.Participant] = append(own[t.Participant], t)
	}
	if len(names) == 1 && names[0] == "" {
		return nil, errors.New("the trials name no participant; set Columns.Participant or Design.Participants")
	}
	var people []Individual
	noted := 0
	for i, name := range names {
		report.Progress(ctx, "participants", i, len(names))
		s, err := o.fitPart(ctx, model, whole, own[name], nil)
		if err != nil && ctx.Err() != nil && len(people) > 0 {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("participant %q: %w", name, err)
		}
		people = append(people, individual(name, s.result()))
		if people[i].Notes != "" {
			noted++
		}
	}
	report.Progress(ctx, "participants", len(names), len(names))
	if len(people) < len(names) {
		report.Warnf(ctx, "interrupted after %d of %d participants", len(people), len(names))
	}
	if noted > 0 {
		report.Warnf(ctx, "%d of %d participants' fits need a second look; see their Notes", noted, len(people))
	}
	return people, nil
}

// fitPart silently fits some of the whole's trials.
func (o Options) fitPart(ctx context.Context, model Model, whole *dataset, trials []compare.Trial, conditions []string) (*search, error) {
	data, err := o.part(ctx, whole, trials, conditions)
	if err != nil {
		return nil, err
	}
	return o.fit(report.With(ctx, nil), model, data)
}

// part keeps what only the whole can tell: a few trials may hold no error by chance.
func (o Options) part(ctx context.Context, whole *dataset, trials []compare.Trial, conditions []string) (*dataset, error) {
	data, err := fromTrials(ctx, o, trials, conditions)
	if err != nil {
		return nil, err
	}
	data.hasErrors, data.timeRange = whole.hasErrors, whole.timeRange
	return data, nil
}

func individual(name string, r Result) Individual {
	values := map[string]float64{}
	for _, e := range r.Estimates {
		if e.Status != fixed && e.Status != noEffect {
			values[e.label()] = e.Value
		}
	}
	return Individual{name, values, r.Loss, r.R2, r.AIC, r.BIC, r.Converged, strings.Join(r.Notes, "; ")}
}
