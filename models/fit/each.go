package fit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"cogpad/internal/report"
)

// An Individual is one participant's fit. If there is none, the numbers are NaN and Notes says why.
type Individual struct {
	Participant string             // the participant's name
	Values      map[string]float64 // the estimates, as "bound", "drift (congruent)" or "drift (Intercept)"
	SE          map[string]float64 // their standard errors
	Low, High   map[string]float64 // their 95% intervals
	Loss        float64            // as in Result
	R2          float64            // as in Result
	AIC         float64            // as in Result
	BIC         float64            // as in Result
	Converged   bool               // as in Result
	Notes       string             // reasons for a second look
}

// Columns gives tables and files the fit as a row, with a column for each estimate,
// and last for each one's standard error and interval, as "SE.drift".
func (in Individual) Columns(yield func(name string, value any) bool) {
	labels := slices.Sorted(maps.Keys(in.Values))
	names, values := []string{"Participant"}, []any{in.Participant}
	for _, label := range labels {
		names, values = append(names, label), append(values, in.Values[label])
	}
	names = append(names, "Loss", "R2", "AIC", "BIC", "Converged", "Notes")
	values = append(values, in.Loss, in.R2, in.AIC, in.BIC, in.Converged, in.Notes)
	for _, label := range labels {
		names = append(names, "SE."+label, "Low."+label, "High."+label)
		values = append(values, in.SE[label], in.Low[label], in.High[label])
	}
	for i, name := range names {
		if !yield(name, values[i]) {
			return
		}
	}
}

// Each fits a model to each participant apart, on all cores. A participant who
// cannot be fitted gets a row that says why. If interrupted, it returns the participants so far.
func Each(ctx context.Context, model Model, trials any) ([]Individual, error) {
	return Options{}.Each(ctx, model, trials)
}

// Each is fit.Each with these options.
func (o Options) Each(ctx context.Context, model Model, trials any) ([]Individual, error) {
	studies, err := o.prepare(ctx, Options.readTrials, trials, model)
	if err != nil {
		return nil, err
	}
	s := studies[0]
	names, own := s.participants()
	if len(names) == 1 && names[0] == "" {
		return nil, errors.New("the trials name no participant; set Columns.Participant or Design.Participants")
	}
	attempts := attemptAll(ctx, "participants", s.workers, len(names),
		func(ctx context.Context, i, cores int) (Individual, error) {
			solved, err := s.solvePart(ctx, own[i], cores, withEverything)
			if err != nil {
				return Individual{}, err
			}
			return individual(solved.result()), solved.checkChance()
		})
	if len(attempts) == 0 {
		return nil, ctx.Err()
	}
	if !slices.ContainsFunc(attempts, func(a attempt[Individual]) bool { return a.err == nil }) {
		return nil, inParticipant(names[0], attempts[0].raise())
	}
	people, noted := make([]Individual, len(attempts)), 0
	for i, a := range attempts {
		if people[i] = a.value; a.err != nil {
			people[i] = s.unfitted(a.err)
			report.Warnf(ctx, "participant %q was %s", names[i], people[i].Notes)
		} else if a.value.Notes != "" {
			noted++
		}
		people[i].Participant = names[i]
	}
	if len(people) < len(names) {
		report.Warnf(ctx, "interrupted after %d of %d participants", len(people), len(names))
	}
	if noted > 0 {
		report.Warnf(ctx, "%d of %d participants' fits need a second look; see their Notes", noted, len(people))
	}
	return people, nil
}

func individual(r Result) Individual {
	in := Individual{
		Values: map[string]float64{}, SE: map[string]float64{}, Low: map[string]float64{}, High: map[string]float64{},
		Loss: r.Loss, R2: r.R2, AIC: r.AIC, BIC: r.BIC, Converged: r.Converged, Notes: strings.Join(r.Notes, "; "),
	}
	for _, e := range r.Estimates {
		// A term or condition that this participant never met is NaN, lest a missing key read as 0.
		if label := e.label(); e.fitted() || e.Status == noEffect && e.part() != "" {
			in.Values[label], in.SE[label], in.Low[label], in.High[label] = e.Value, e.SE, e.Low, e.High
		}
	}
	return in
}

func (s *study) unfitted(cause error) Individual {
	nan := math.NaN()
	r := Result{Estimates: s.quantities(), Loss: nan, R2: nan, AIC: nan, BIC: nan,
		Notes: []string{"not fitted: " + cause.Error()}}
	for i := range r.Estimates {
		e := &r.Estimates[i]
		e.Value, e.SE, e.Low, e.High = nan, nan, nan, nan
	}
	return individual(r)
}

func inParticipant(name string, err error) error { return fmt.Errorf("participant %q: %w", name, err) }
