package bayes

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Result is a hierarchical fit.
type Result struct {
	Model       string     // the model's name
	Group       []Estimate // each mean and effect, and after a mean its SD between people, as "sd(drift)"
	People      []Estimate // each participant's own values
	Priors      []Prior    // those that were used
	Converged   bool       // every quantity has an R-hat under 1.01, and effective sample sizes that are large enough
	Interrupted bool       // this is as far as the chains had come at their last check
	Steps       int        // of each chain, after its warm-up
	Notes       []string   // reasons for a second look, which Run also gives as warnings

	posterior *posterior
}

// An Estimate sums up the posterior of one quantity. Mean, SD, Low and High are NaN if the chains have not converged on
// it.
type Estimate struct {
	Participant string  // empty for the group's quantities
	Name        string  // a parameter, a term of its formula, or a contrast
	Mean        float64 // of the posterior
	SD          float64 // of the posterior
	Low, High   float64 // its central 95% credible interval
	ESS         float64 // the effective sample size of its bulk
	TailESS     float64 // that of its 5% and 95% quantiles, whichever is less
	RHat        float64 // near 1 if the chains agree
}

func (r *Result) set(p *posterior, steps int) {
	r.posterior, r.Steps, r.Group, r.People = p, steps, nil, nil
	for i, q := range p.quantities {
		if e := p.estimate(q.name, q.participant, p.summaries[i]); q.participant == "" {
			r.Group = append(r.Group, e)
		} else {
			r.People = append(r.People, e)
		}
	}
	r.Converged = len(r.failed()) == 0
}

func (r Result) failed() []Estimate {
	return slices.DeleteFunc(slices.Concat(r.Group, r.People), func(e Estimate) bool { return !math.IsNaN(e.Mean) })
}

// shortfall names the quantities that have not converged, and says what to try.
func (r Result) shortfall(o Options) []string {
	failed := r.failed()
	if len(failed) == 0 {
		return nil
	}
	var names, people []string
	for _, e := range failed {
		if !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
		if e.Participant != "" && !slices.Contains(people, e.Participant) {
			people = append(people, e.Participant)
		}
	}
	rHat, ess := r.posterior.worst()
	what := fmt.Sprintf("the chains have not converged on %s, so those have no estimates (largest R-hat %.3f, "+
		"least ESS %.0f)",
		some(names), rHat, ess)
	advice := fmt.Sprintf("they agree roughly but mix slowly; try Options{MaxSteps: %d}, "+
		"centre the covariates, or fix a "+
		"parameter that trades off against another", 4*o.MaxSteps)
	switch {
	case r.Interrupted:
		advice = "the fit was interrupted; let it run on"
	case !(rHat < 1.1) && len(people) > 0 && len(people) <= len(r.posterior.study.People)/4:
		advice = "they disagree mainly about the participants " + some(people) +
			"; look at those people's trials, and at chart.Traces"
	case !(rHat < 1.1):
		advice = "they disagree, as when different values explain the data equally well; look at chart.Traces, " +
			"and then fix " +
			"one of those parameters or give it a narrower prior"
	}
	return []string{what + ": " + advice}
}

func some(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Summary shows a result as the tables of its Group and its Priors.
func (r Result) Summary() (tables []any, lines []string) {
	type row struct {
		Name                                    string
		Mean, SD, Low, High, ESS, TailESS, RHat float64
	}
	var rows []row
	for _, e := range r.Group {
		rows = append(rows, row{e.Name, e.Mean, e.SD, e.Low, e.High, e.ESS, e.TailESS, e.RHat})
	}
	p := r.posterior
	if p == nil {
		return []any{rows}, nil
	}
	var priors []priorRow
	for _, c := range p.coefficients {
		priors = append(priors, c.priorRow())
	}
	verdict := "converged"
	if !r.Converged {
		verdict = "NOT converged"
	}
	line := fmt.Sprintf("%d people; %d chains of %d steps; %s.", len(p.study.People), len(p.chains), r.Steps, verdict)
	return []any{rows, priors}, []string{line}
}

var errNoFit = errors.New("the Result holds no fit; expected one from bayes.Run")

func (r Result) fitted() *posterior {
	if r.posterior == nil {
		panic(errNoFit)
	}
	return r.posterior
}

// Estimate returns one of the Group's rows, or with a participant one of the People's. It panics if there is none.
func (r Result) Estimate(name string, participant ...string) Estimate {
	p := r.fitted()
	i := p.find(name, participant)
	return p.estimate(name, p.quantities[i].participant, p.summaries[i])
}

// Contrast sums up any function of the draws, such as a difference between two conditions.
//
//	result.Contrast("speed − accuracy", func(d bayes.Draw) float64 {
//		return d.Value("separation (speed)") - d.Value("separation (accuracy)")
//	})
func (r Result) Contrast(name string, f func(Draw) float64) Estimate {
	p := r.fitted()
	return p.estimate(name, "", p.summarize(f))
}

// Draws returns all the draws that were kept, chain by chain, whether or not they have converged.
// Save writes them in the layout that R's package posterior reads.
func (r Result) Draws() []Draw { return r.fitted().draws() }
