package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Result is a fitted model.
type Result struct {
	Model        string       // the model's name
	Target       Target       // what it was fitted to
	Estimates    []Estimate   // every parameter, then any map to milliseconds
	TradeOffs    []TradeOff   // estimates that correlate by 0.9 or more
	Contaminants Contaminants // the shares of trials that are not put down to the model
	Free         int          // estimates that were fitted
	Loss         float64      // as the Target defines it; lower is better
	R2           float64      // the share of variance in the mean times explained; below 0 if their average does better
	AIC          float64      // NaN unless the loss is a true likelihood
	BIC          float64      // NaN unless the loss is a true likelihood
	Converged    bool         // no step from here promises a gain, beyond what simulation error would
	Interrupted  bool         // this is only the best so far, with no intervals and no predictions
	Evaluations  int          // how many points were tried
	Notes        []string     // reasons for a second look; Run and Means also give them as warnings
	Predictions  []Prediction // the data beside the fit

	solution *solution
}

// An Estimate is the value of one parameter, or of one coefficient of its formula.
type Estimate struct {
	Name      string  // the parameter's, or "offset", "scale" or "scatter" for the map to milliseconds
	Condition string  // empty unless it is fitted per condition
	Term      string  // empty unless it has a formula: "Intercept", "distance", "cue=valid"
	Value     float64 // NaN if it has no effect
	SE        float64 // its standard error; NaN if it was not fitted
	Low, High float64 // its 95% confidence interval
	Status    string  // "free", "fixed", "at lower bound", "at upper bound" or "no effect"
}

const (
	free     = "free"
	fixed    = "fixed"
	atLower  = "at lower bound"
	atUpper  = "at upper bound"
	noEffect = "no effect"
)

func (e Estimate) part() string { return e.Condition + e.Term }

func (e Estimate) label() string {
	if e.part() == "" {
		return e.Name
	}
	return fmt.Sprintf("%s (%s)", e.Name, e.part())
}

func (e Estimate) fitted() bool { return e.Status != fixed && e.Status != noEffect }

// Estimate returns a parameter's. Name the condition too if it was fitted per
// condition, or the term if it has a formula. It panics if there is no such estimate.
func (r Result) Estimate(name string, part ...string) Estimate {
	var names, parts []string
	kind := "was fitted per condition"
	for _, e := range r.Estimates {
		if names = append(names, e.Name); e.Name != name {
			continue
		}
		if e.part() == "" || len(part) == 1 && (part[0] == e.Condition || strings.EqualFold(part[0], e.Term)) {
			return e
		}
		if parts = append(parts, e.part()); e.Term != "" {
			kind = "has a formula"
		}
	}
	if parts != nil {
		panic(fmt.Errorf("parameter %q %s; name one of %q", name, kind, parts))
	}
	panic(unknownParam(name, slices.Compact(names)))
}

// Value is the Value of an Estimate.
func (r Result) Value(name string, part ...string) float64 { return r.Estimate(name, part...).Value }

func (s *solution) result() Result {
	r := Result{
		Model: s.model.Name, Target: s.options.Target, Estimates: s.estimates(), TradeOffs: s.trades,
		Contaminants: Contaminants{coarse(s.best.contaminants.Fast, 20), coarse(s.best.contaminants.Stray, 20)},
		Loss:         significant(s.best.shown, 9), R2: explained(s.expected), AIC: math.NaN(), BIC: math.NaN(),
		Converged: s.converged, Interrupted: s.interrupted, Evaluations: s.evaluations, Predictions: s.expected,
		solution: s,
	}
	for _, e := range r.Estimates {
		if e.fitted() {
			r.Free++
		}
	}
	if s.exact() && (r.Target == Choices || r.Target == Likelihood) {
		fitted := float64(r.Free + s.estimatedShares())
		r.AIC, r.BIC = r.Loss+float64(2*fitted), r.Loss+float64(log(s.data.trials)*fitted)
	}
	r.Notes = s.notes(r)
	return r
}

func (s *solution) estimatedShares() int {
	if s.options.Contaminants != 0 {
		return 0
	}
	return s.best.contaminants.kinds()
}

// quantities names what an evaluation reports: the coefficients, and then the clock's numbers.
func (s *study) quantities() (named []Estimate) {
	for k := range s.coefficients {
		named = append(named, s.estimate(k))
	}
	switch s.clock {
	case Milliseconds:
		return named
	case Mapped:
		named = append(named, Estimate{Name: offsetName})
	default:
		for _, condition := range s.conditions {
			named = append(named, Estimate{Name: offsetName, Condition: condition})
		}
	}
	if named = append(named, Estimate{Name: scaleName}); s.scatters() {
		return append(named, Estimate{Name: scatterName})
	}
	return named
}

// axesOf lists the axes on which a reported quantity chiefly depends.
func (s *solution) axesOf(k int) []int {
	if k < len(s.coefficients) {
		return s.space.axesOf(k)
	}
	dial := k - len(s.coefficients)
	if s.scatters() {
		dial = (dial + 1) % len(s.dials()) // the scatter is reported last, and its dial comes first
	}
	return []int{len(s.space.axes) + dial}
}

func (s *solution) hasNoEffect(k int) bool {
	return !slices.ContainsFunc(s.axesOf(k), func(axis int) bool { return !s.idle[axis] })
}

func (s *solution) freeAxes() (count int) {
	for _, idle := range s.idle {
		if !idle {
			count++
		}
	}
	return count
}

func (s *solution) onFace(axis int) bool {
	x := s.x()[axis]
	if s.minimum != nil && !s.interrupted {
		return s.minimum.OnFace(axis) && min(x, 1-x) < 1e-5
	}
	return min(x, 1-x) < 1e-3 // a simulated loss is too rough to lead the search all the way
}

func (s *solution) estimates() (estimates []Estimate) {
	quantities, nan := s.quantities(), math.NaN()
	for k := range quantities {
		e := &quantities[k]
		e.Value, e.SE, e.Low, e.High, e.Status = significant(s.best.Reported[k], 10), nan, nan, nan, free
		if s.hasNoEffect(k) {
			e.Value, e.Status = nan, noEffect
			continue
		}
		if s.margins != nil {
			m := s.margins[k]
			e.SE, e.Low, e.High = significant(m.se, 5), min(e.Value, significant(m.low, 7)),
				max(e.Value, significant(m.high, 7))
		}
		if axis := s.axesOf(k)[0]; s.boundsOf(k) != nil && s.onFace(axis) {
			e.Status = []string{atLower, atUpper}[int(math.Round(s.x()[axis]))]
		}
		if k == len(s.coefficients)+s.offsets() && e.Value == 0 {
			e.Status = atLower // the scale, which another dial can bring to 0
		}
	}
	for _, b := range s.blocks {
		if b.Fixed {
			estimates = append(estimates, Estimate{Name: b.Name, Value: b.Value, SE: nan, Low: nan, High: nan,
				Status: fixed})
		}
		estimates = append(estimates, quantities[b.first:][:b.count]...)
	}
	return append(estimates, quantities[len(s.coefficients):]...)
}
