package fit

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"cogpad/models/compare"
)

// A Result is a fitted model.
type Result struct {
	Model       string       // the model's name
	Target      Target       // what it was fitted to
	Estimates   []Estimate   // every parameter, then the map to milliseconds
	Free        int          // parameters that were fitted, the map's included
	Loss        float64      // as the Target defines it; lower is better
	R2          float64      // the share of variance in the mean times explained: below 0 if their average does better, NaN for Choices
	AIC         float64      // NaN unless the loss is a true likelihood
	BIC         float64      // NaN unless the loss is a true likelihood
	Converged   bool         // the last search stopped because it no longer improved
	Interrupted bool         // this is only the best so far
	Evaluations int          // how many points were tried
	Notes       []string     // reasons for a second look; Run and Means also give them as warnings
	Predictions []Prediction // the data beside the fit

	build func(condition []string) (compare.Model, error)
}

// An Estimate is the value of one parameter.
type Estimate struct {
	Name      string  // the parameter's, or "offset" or "scale" for the map to milliseconds
	Condition string  // empty unless it is fitted per condition
	Value     float64 // NaN if it has no effect
	Status    string  // "free", "fixed", "at lower bound", "at upper bound" or "no effect"
}

const (
	free     = "free"
	fixed    = "fixed"
	atLower  = "at lower bound"
	atUpper  = "at upper bound"
	noEffect = "no effect"
)

func (e Estimate) label() string {
	if e.Condition == "" {
		return e.Name
	}
	return fmt.Sprintf("%s (%s)", e.Name, e.Condition)
}

// A Prediction is one condition and pair of the data, beside the fitted model's.
type Prediction struct {
	Condition         string  // may be empty
	compare.Pair              // with the smaller number on the left, unless Options.KeepSides is set
	Responses         int     // in the data
	MeanRT            float64 // observed
	FittedRT          float64 // in milliseconds; NaN for Choices
	ErrorRate         float64 // observed
	FittedErrorRate   float64 // the model's
	FittedTimeoutRate float64 // the model's
}

// Value returns a parameter's estimate. Name the condition too if it was
// fitted per condition. It panics if there is no such estimate.
func (r Result) Value(name string, condition ...string) float64 {
	var names, conditions []string
	for _, e := range r.Estimates {
		names = append(names, e.Name)
		if e.Name != name {
			continue
		}
		if e.Condition == "" || slices.Equal(condition, []string{e.Condition}) {
			return e.Value
		}
		conditions = append(conditions, e.Condition)
	}
	if conditions != nil {
		panic(fmt.Errorf("parameter %q was fitted per condition; name one of %q", name, conditions))
	}
	panic(unknownParam(name, slices.Compact(names)))
}

// Build returns the model at its fitted values, to run in any design. Name a
// condition if the model differs between them. Its times are its own: for
// milliseconds, apply the "offset" and "scale", if the fit has them.
func (r Result) Build(condition ...string) (compare.Model, error) {
	if r.build == nil {
		return nil, errors.New("the Result holds nothing to build; want one from a fit of a Model that has a Build function")
	}
	return r.build(condition)
}

// builder keeps only what it needs, and not the data.
func (s *search) builder() func([]string) (compare.Model, error) {
	build, space, point, names := s.model.Build, s.space, s.best.point, s.data.conditions
	if build == nil {
		return nil
	}
	var parts []groupKey
	for i := range s.data.groups {
		parts = append(parts, groupKey{condition: s.data.groups[i].condition, goal: s.data.groups[i].goal})
	}
	parts = slices.Compact(parts)
	return func(condition []string) (compare.Model, error) {
		meant := slices.DeleteFunc(slices.Clone(parts), func(part groupKey) bool {
			return len(condition) > 0 && !slices.Equal(condition, []string{names[part.condition]})
		})
		if len(meant) == 0 {
			return nil, fmt.Errorf("the condition %q was given; want one of %q", strings.Join(condition, ", "), names)
		}
		for _, other := range meant[1:] {
			if other.goal != meant[0].goal || space.variesByCondition() {
				return nil, fmt.Errorf("the model differs between conditions or goals; name one of %q that has a single goal", names)
			}
		}
		return build(space.values(point, meant[0].condition, meant[0].goal))
	}
}

// String gives the fit's quality and its estimates.
func (r Result) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s fitted to %v: ", nameOr(r.Model), r.Target)
	fmt.Fprintf(&text, nameOf(r.Target, "RMSE %.4g ms", "deviance %.1f", "G² %.1f", "deviance %.1f"), r.Loss)
	if !math.IsNaN(r.R2) {
		fmt.Fprintf(&text, ", R² %.3f", r.R2)
	}
	if !math.IsNaN(r.AIC) {
		fmt.Fprintf(&text, ", AIC %.1f, BIC %.1f", r.AIC, r.BIC)
	}
	if r.Interrupted {
		text.WriteString(" (interrupted)")
	} else if !r.Converged {
		text.WriteString(" (not converged)")
	}
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, e := range r.Estimates {
		fmt.Fprintf(columns, "\n  %s\t%.4g\t%s", e.label(), e.Value, e.Status)
	}
	columns.Flush()
	return text.String()
}

func nameOr(name string) string {
	if name == "" {
		return "model"
	}
	return name
}

func (s *search) result() Result {
	r := Result{
		Model: s.model.Name, Target: s.options.Target, Estimates: s.estimates(), Loss: s.best.loss,
		AIC: math.NaN(), BIC: math.NaN(), Converged: s.converged && !s.interrupted, Interrupted: s.interrupted,
		Evaluations: s.evaluations, Predictions: s.predictions(), build: s.builder(),
	}
	for _, e := range r.Estimates {
		if e.Status != fixed && e.Status != noEffect {
			r.Free++
		}
	}
	if s.best.exact() && (r.Target == Choices || r.Target == Likelihood) {
		r.AIC = r.Loss + 2*float64(r.Free)
		r.BIC = r.Loss + math.Log(float64(s.data.responses))*float64(r.Free)
	}
	r.R2 = explained(r.Predictions)
	r.Notes = s.notes(r)
	return r
}

// nearBound is the share of a parameter's range within which it sits on a bound.
func (s *search) nearBound() float64 {
	if s.best.exact() {
		return 1e-5
	}
	return 0.01 // a simulated loss is too rough to lead the search all the way
}

func (s *search) estimates() (estimates []Estimate) {
	for i, p := range s.space.params {
		if p.Fixed {
			estimates = append(estimates, Estimate{Name: p.Name, Value: p.Value, Status: fixed})
		}
		for j := s.space.first[i]; j < len(s.space.axes) && s.space.axes[j].Name == p.Name; j++ {
			share := s.best.point[j]
			e := Estimate{p.Name, s.space.axes[j].condition, p.at(share), free}
			switch {
			case s.idle[j]:
				e.Value, e.Status = math.NaN(), noEffect
			case share < s.nearBound():
				e.Status = atLower
			case share > 1-s.nearBound():
				e.Status = atUpper
			}
			if onBound := math.Round(share); math.Abs(share-onBound) < 1e-9 && !s.idle[j] {
				e.Value = p.at(onBound) // 0, and not 1e-13
			}
			estimates = append(estimates, e)
		}
	}
	if s.usedClock() == Milliseconds {
		return estimates
	}
	for i, offset := range s.best.clock.offsets {
		e := Estimate{Name: offsetName, Value: offset, Status: free}
		if s.model.Clock == MappedPerCondition {
			e.Condition = s.data.conditions[i]
		}
		estimates = append(estimates, e)
	}
	scale := Estimate{Name: scaleName, Value: s.best.clock.scale, Status: free}
	if scale.Value == 0 {
		scale.Status = atLower
	}
	return append(estimates, scale)
}

func (s *search) predictions() []Prediction {
	predictions := make([]Prediction, len(s.data.groups))
	for i := range predictions {
		g, f := &s.data.groups[i], &s.best.forecasts[i]
		predictions[i] = Prediction{
			s.data.conditions[g.condition], g.pair, g.responses,
			g.meanRT, s.best.clock.milliseconds(g.condition, f.meanRT),
			g.errorRate, f.shares[wrong], f.timeouts(),
		}
		if s.options.Target == Choices {
			predictions[i].FittedRT = math.NaN()
		}
	}
	return predictions
}

func explained(predictions []Prediction) float64 {
	var mean, total, residual float64
	for i, p := range predictions {
		mean += (p.MeanRT - mean) / float64(i+1)
	}
	for _, p := range predictions {
		total += (p.MeanRT - mean) * (p.MeanRT - mean)
		residual += (p.MeanRT - p.FittedRT) * (p.MeanRT - p.FittedRT)
	}
	if total == 0 {
		return math.NaN()
	}
	return 1 - residual/total
}
