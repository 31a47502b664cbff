package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// notes lists what a researcher should know before reporting a fit.
func (s *search) notes(r Result) (notes []string) {
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	note(r.Interrupted, "interrupted after %d evaluations; this is the best so far", r.Evaluations)
	note(!r.Interrupted && !r.Converged, "did not converge; raise Options.MaxEvaluations")
	for _, e := range r.Estimates {
		switch mapped := s.usedClock() != Milliseconds; {
		case mapped && e.Name == scaleName:
			note(e.Value == 0, "the model's times do not rise with the observed ones, so the scale is 0")
		case mapped && e.Name == offsetName:
			note(e.Value < 0, "%s is negative, so it is no non-decision time", e.label())
		default:
			note(e.Status == atLower || e.Status == atUpper, "%s is %s", e.label(), strings.Replace(e.Status, "at", "at its", 1))
		}
	}
	note(len(s.idle) > 0 && !slices.Contains(s.idle, false), "no parameter changes the loss; check that Build uses them")
	note(s.erratic, "the same values and seed gave two losses, which misleads the search; draw random numbers only from rng, and keep no state between trials")
	loose := s.looseAxes()
	note(len(loose) > 0, "other starts fit about as well with a very different %s", strings.Join(loose, " and "))
	rate := timeoutRate(s.best.forecasts)
	note(rate > 0.001, "%.1f%% of the model's trials time out, which counts against it", 100*rate)
	observed, fitted := errorRates(r.Predictions)
	note(observed < 0.5 && fitted > 0.6, "the model is wrong on %.0f%% of trials and the data on %.0f%%; check its choices, and that Build follows v.Goal()", 100*fitted, 100*observed)
	note(s.ignoresConditions() && r.R2 < 0.9 && betweenConditions(r.Predictions) > 0.5,
		"most of the misfit lies between conditions, which the model treats alike; see fit.PerCondition and fit.MappedPerCondition")
	note(s.refusals > s.evaluations/4, "%d of %d points were ruled out, first with: %v", s.refusals, s.evaluations, s.refusal)
	note(r.Target == MeanRT && r.Free >= len(s.data.groups), "%d free parameters are too many for %d means", r.Free, len(s.data.groups))
	note(r.Target != MeanRT && !s.data.hasErrors, "the data hold no errors; if they were dropped, keep them for this target")
	note(s.data.unanswered > 0, "%d trials with no response were left out of the data", s.data.unanswered)
	return notes
}

func errorRates(predictions []Prediction) (observed, fitted float64) {
	for _, p := range predictions {
		observed, fitted = observed+p.ErrorRate, fitted+p.FittedErrorRate
	}
	return observed / float64(len(predictions)), fitted / float64(len(predictions))
}

func (s *search) ignoresConditions() bool {
	return len(s.data.conditions) > 1 && !s.space.variesByCondition() && s.usedClock() != MappedPerCondition
}

// betweenConditions is the share of the variance in the misses of mean times
// that an offset for each condition would remove.
func betweenConditions(predictions []Prediction) float64 {
	var all []float64
	misses := map[string][]float64{}
	for _, p := range predictions {
		all, misses[p.Condition] = append(all, p.MeanRT-p.FittedRT), append(misses[p.Condition], p.MeanRT-p.FittedRT)
	}
	within := 0.0
	for _, own := range misses {
		within += stat.PopVariance(own, nil) * float64(len(own))
	}
	return 1 - within/(stat.PopVariance(all, nil)*float64(len(all)))
}

// looseAxes names the parameters on which equally good searches disagree.
func (s *search) looseAxes() (names []string) {
	if len(s.ends) == 0 {
		return nil
	}
	best := slices.MinFunc(s.ends, byLoss)
	margin := 2.0 // a deviance that the data cannot tell from none
	if s.options.Target == MeanRT {
		margin = 0.02*best.loss + 1e-6
	}
	for i, a := range s.space.axes {
		if !s.idle[i] && slices.ContainsFunc(s.ends, func(e *evaluation) bool {
			return e.loss-best.loss < margin && math.Abs(e.point[i]-best.point[i]) > 0.2
		}) {
			names = append(names, Estimate{Name: a.Name, Condition: a.condition}.label())
		}
	}
	return names
}
