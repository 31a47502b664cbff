package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cogpad/models/fit/internal/search"
)

// notes lists what a researcher should know before reporting a fit.
func (s *solution) notes(r Result) (notes []string) {
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	if r.Interrupted {
		return []string{fmt.Sprintf("interrupted after %d evaluations; this is the best so far", r.Evaluations)}
	}
	note(!r.Converged, "did not converge; %s", s.remedy())
	notes = append(notes, s.notesOnEstimates(r.Estimates)...)
	note(len(s.space.axes) > 0 && !slices.Contains(s.idle[:len(s.space.axes)], false),
		"no parameter changes the loss; check that the model uses them")
	note(s.erratic, "the same values and seed gave two losses, which misleads the search; draw random numbers only "+
		"from rng, and keep state only in a stimulus's Memory")
	note(s.doubt != "", "%s", s.doubt)
	loose := s.looseParams()
	note(len(loose) > 0, "other starts fit about as well with a very different %s", strings.Join(loose, " and "))
	note(max(r.Contaminants.Fast, r.Contaminants.Stray) > mostContaminants/2 && s.options.Contaminants == 0,
		"%.0f%% of trials had to be put down to guesses or lapses, so the model may not suit these data",
		100*(r.Contaminants.Fast+r.Contaminants.Stray))
	all := pool(r.Predictions)
	note(all.timeouts > 0.001 && !slices.ContainsFunc(s.data.cells, func(c cell) bool { return c.window.timeouts }),
		"%.1f%% of the model's trials time out, where the data hold no time-outs", 100*all.timeouts)
	note(all.errors < 0.5 && all.fittedErrors > max(0.6, 2*all.errors), "the model is wrong on %.0f%% of trials "+
		"and the "+
		"data on %.0f%%; check its choices%s", 100*all.fittedErrors, 100*all.errors, s.model.goalAdvice())
	note(s.ignoresConditions() && r.R2 < 0.9 && betweenConditions(r.Predictions) > 0.5,
		"most of the misfit lies between conditions, which the model treats alike; see fit.Formula and "+
			"fit.PerCondition")
	note(r.R2 < 0 && s.missesMeans(), "the model predicts the mean times worse than their average does; see chart.Fit")
	note(s.refusals > s.evaluations/4, "%d of %d points were ruled out, first with: %v", s.refusals, s.evaluations,
		s.refusal)
	note(r.Target == MeanRT && r.Free >= len(s.data.groups), "%d free parameters are too many for %d means",
		r.Free, len(s.data.groups))
	note(s.hasAnswers && !s.hasErrors && !s.data.cells[0].window.correctOnly,
		"the data hold no errors; if you removed them, do so with DropErrors or trial.Correct, so that the fit "+
			"allows for it")
	note(s.data.unanswered > 0, "%d trials with no response were left out of the data", s.data.unanswered)
	note(s.data.untimed > 0, "%d responses with no time were left out of the data", s.data.untimed)
	return notes
}

func (s *solution) remedy() string {
	switch {
	case s.options.MaxEvaluations > 0:
		return "raise Options.MaxEvaluations, or leave it at 0"
	case s.valley != nil && s.valley.Drowned:
		return fmt.Sprintf("simulation error outweighs the data's own, so raise Options.Trials to %d",
			min(100_000, 8*max(s.options.Trials, s.sampling(search.Usual, 0).trials)))
	case s.exact():
		return "raise Options.Starts, or fix a parameter that the data cannot determine"
	}
	return "raise Options.Trials and Starts, or fix a parameter that the data cannot determine"
}

func (s *solution) notesOnEstimates(estimates []Estimate) (notes []string) {
	for _, e := range estimates {
		j := slices.Index(s.names, e.Name)
		switch {
		case j < 0 && e.Name == scaleName && e.Status == atLower:
			notes = append(notes, "the model's times do not rise with the observed ones, so the scale is 0")
		case j < 0 && e.Name == offsetName && e.Value < 0:
			notes = append(notes, e.label()+" is negative, so it is no non-decision time")
		case j < 0:
		case e.Term == "" && s.blocks[j].share(e.High)-s.blocks[j].share(e.Low) > 0.95:
			notes = append(notes, "the data do not determine "+e.label()+": its interval fills its bounds")
		case e.Status == atLower || e.Status == atUpper:
			notes = append(notes, e.label()+" is "+strings.Replace(e.Status, "at", "at its", 1))
		}
	}
	for axis, j := range s.space.axes {
		if s.blocks[j].design != nil && s.onFace(axis) && !s.idle[axis] {
			notes = append(notes, s.names[j]+" is at a bound on some trials")
		}
	}
	return slices.Compact(notes)
}

// rates are over all of some predictions' responses.
type rates struct{ errors, fittedErrors, timeouts float64 }

func pool(predictions []Prediction) (r rates) {
	var answerable, all float64
	for _, p := range predictions {
		n := float64(p.Responses)
		if r.timeouts, all = r.timeouts+n*p.FittedTimeoutRate, all+n; !math.IsNaN(p.ErrorRate + p.FittedErrorRate) {
			r.errors, r.fittedErrors, answerable = r.errors+n*p.ErrorRate, r.fittedErrors+n*p.FittedErrorRate,
				answerable+n
		}
	}
	return rates{r.errors / answerable, r.fittedErrors / answerable, r.timeouts / all}
}

// missesMeans reports whether the predicted mean times miss by twice what sampling would make them.
func (s *solution) missesMeans() bool {
	var misses, expected float64
	for k, g := range s.data.groups {
		if miss := s.expected[k].FittedRT - g.time; g.responses >= 5 {
			misses, expected = misses+miss*miss, expected+g.variance/g.responses
		}
	}
	return misses > 4*expected
}

func (s *solution) ignoresConditions() bool {
	return s.data.groups[0].condition != s.data.groups[len(s.data.groups)-1].condition &&
		len(s.reads()) == 0 && s.clock != MappedPerCondition
}

// betweenConditions is the share of the variance in the misses of mean times
// that an offset for each condition would remove.
func betweenConditions(predictions []Prediction) float64 {
	var all mean
	var conditions []mean
	for i, p := range predictions {
		if i == 0 || p.Condition != predictions[i-1].Condition {
			conditions = append(conditions, mean{})
		}
		miss := mean{responses: float64(min(1, p.Responses)), time: p.MeanRT - p.FittedRT}
		all.add(miss)
		conditions[len(conditions)-1].add(miss)
	}
	_, within := centresOf(conditions)
	_, overall := centresOf([]mean{all})
	return 1 - within*within/(overall*overall)
}

// looseParams names the coefficients on which equally good searches disagree by more than their intervals admit.
func (s *solution) looseParams() (names []string) {
	for k := 0; k < len(s.coefficients) && s.margins != nil; k++ {
		m := s.margins[k]
		if !s.hasNoEffect(k) && slices.ContainsFunc(s.rivals, func(x []float64) bool {
			value, axis := s.space.coefficientsAt(x)[k], s.axesOf(k)[0]
			return max(m.low-value, value-m.high) > m.high-m.low && math.Abs(x[axis]-s.x()[axis]) > 0.01
		}) {
			names = append(names, s.estimate(k).label())
		}
	}
	return names
}

// checkChance refuses a fit to responses that are plainly below chance, if the model can only answer that with chance.
func (s *solution) checkChance() error {
	var errors, chance, variance, responses float64
	for _, c := range s.data.cells {
		if options := float64(len(c.Options())); c.answer >= 0 && options > 1 {
			errors, responses = errors+c.errors, responses+c.responses
			chance, variance = chance+c.responses*(1-1/options), variance+c.responses*(1-1/options)/options
		}
	}
	fitted := pool(s.expected).fittedErrors * responses
	if sd := math.Sqrt(variance); errors > chance+3.5*sd && fitted < chance+sd {
		return s.model.explain(fmt.Errorf("only %.0f%% of the responses are right, where guessing gives %.0f%%, "+
			"and the "+
			"model cannot do worse than guess; check whether the keys were swapped",
			100*(1-errors/responses), 100*(1-chance/responses)))
	}
	return nil
}
