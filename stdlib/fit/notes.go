package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"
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
	note(s.refusals > s.evaluations/4, "%d of %d points were ruled out, first with: %v", s.refusals, s.evaluations, s.refusal)
	note(r.Target == MeanRT && r.Free >= len(s.data.groups), "%d free parameters are too many for %d means", r.Free, len(s.data.groups))
	note(r.Target != MeanRT && !s.data.hasErrors, "the data hold no errors; if they were dropped, keep them for this target")
	note(s.data.unanswered > 0, "%d trials with no response were left out of the data", s.data.unanswered)
	return notes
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
