package bayes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/suggest"
	"cogpad/models/bayes/internal/mcmc"
	"cogpad/models/fit"
	"cogpad/models/internal/prepared"
)

// mostPersonal bounds the coefficients that each person has, since the warm-up's work grows as their sixth power.
const mostPersonal = 30

// A hierarchy is a model's coefficients, laid out for the sampler.
type hierarchy struct {
	name         string
	study        *prepared.Study
	coefficients []coefficient // the sampler has a mean for each
	personal     []int         // those of which each person has a value
	model        mcmc.Model
}

func (o Options) newHierarchy(ctx context.Context, model fit.Model, trials any) (*hierarchy, error) {
	study, err := prepared.New(ctx, fit.Options{Contaminants: o.Contaminants, Seed: o.Seed, Workers: o.Workers},
		model, trials)
	switch {
	case err != nil:
		return nil, err
	case len(study.People) < 2:
		return nil, errors.New("the trials are all one participant's, so there is no group; " +
			"expected several, or fit.Run")
	case len(study.Coefficients) == 0:
		return nil, errors.New("the model has no free parameter")
	}
	h := &hierarchy{name: model.Name, study: study}
	var people [][]int
	for _, p := range study.People {
		people = append(people, p.Trials())
		h.model.People = append(h.model.People,
			mcmc.Person{LogLikelihood: func(ctx context.Context, theta []float64) (float64, error) {
				return p.Total(ctx, h.values(theta))
			}})
	}
	for _, c := range study.Coefficients {
		h.coefficients = append(h.coefficients, coefficient{Coefficient: c, prior: usualPrior(c)})
	}
	for first, end := 0, 0; first < len(h.coefficients); first = end {
		for end < len(h.coefficients) && h.coefficients[end].Name == h.coefficients[first].Name {
			end++
		}
		h.addParameter(first, end, people)
	}
	if len(h.personal) > mostPersonal {
		return nil, fmt.Errorf("each person would have %d values, and the limit is %d; "+
			"fix some parameters, or give the formulas fewer terms", len(h.personal), mostPersonal)
	}
	if err := h.setPriors(o.Priors); err != nil {
		return nil, err
	}
	return h, nil
}

// addParameter adds a row to each person's design for each of a parameter's coefficients that varies within people.
func (h *hierarchy) addParameter(first, end int, people [][]int) {
	terms := h.coefficients[first:end]
	if terms[0].Term != "" {
		termPriors(terms)
	}
	multiples := shareOut(terms, people)
	for k := range terms {
		if terms[k].between {
			terms[k].prior.Spread = 0
			continue
		}
		h.personal = append(h.personal, first+k)
		for j := range people {
			row := make([]float64, len(h.coefficients))
			row[first+k] = 1
			for i := k + 1; i < len(terms); i++ {
				if terms[i].between {
					row[first+i] = multiples[j][i][k]
				}
			}
			h.model.People[j].Design = append(h.model.People[j].Design, row)
		}
	}
}

// setPriors lets a parameter's own name stand for all its conditions.
func (h *hierarchy) setPriors(priors []Prior) error {
	var labels []string
	for _, c := range h.coefficients {
		labels = append(labels, c.Label)
	}
	for _, p := range priors {
		found := false
		for i := range h.coefficients {
			if c := &h.coefficients[i]; c.Label == p.Name || c.Name == p.Name && c.Term == "" {
				if err := p.check(*c); err != nil {
					return fmt.Errorf("the prior of %q: %w", p.Name, err)
				}
				c.prior, c.prior.Name, found = p, c.Label, true
			}
		}
		if !found {
			return fmt.Errorf("there is a prior for %q; expected one of %s%s",
				p.Name, strings.Join(labels, ", "), suggest.Clause(p.Name, labels))
		}
	}
	for i, c := range h.coefficients {
		mean, spread := mcmc.Normal{Mean: c.prior.Mean, SD: c.prior.SD},
			mcmc.Spread{Scale: c.prior.Spread, Cauchy: c.prior.Cauchy}
		if k := slices.Index(h.personal, i); c.prior.Scale == Flat {
			// A standard normal with no mean to follow is uniform after the scale's Φ.
			mean, spread = mcmc.Normal{SD: 1}, mcmc.Spread{Scale: 1, Fixed: true}
			for _, p := range h.model.People {
				clear(p.Design[k])
			}
		}
		if h.model.Means = append(h.model.Means, mean); !c.between {
			h.model.Spreads = append(h.model.Spreads, spread)
		}
	}
	return nil
}

// values gives the model's coefficients for a person's θ, which already holds the effects between people.
func (h *hierarchy) values(theta []float64) []float64 {
	values := make([]float64, len(h.coefficients))
	for k, i := range h.personal {
		values[i] = h.coefficients[i].value(theta[k])
	}
	return values
}

func (h *hierarchy) priors() (priors []Prior) {
	for _, c := range h.coefficients {
		priors = append(priors, c.prior)
	}
	return priors
}

// A quantity is one number that each draw gives, in the units in which it is reported.
type quantity struct {
	name, participant string
	person            int // the participant's index
	of                func(mcmc.State) float64
}

// variable is the quantity's name in a table of draws, as R's package posterior spells an indexed one.
func (q quantity) variable() string {
	if q.participant == "" {
		return q.name
	}
	return q.name + "[" + q.participant + "]"
}

// quantities lists the group's, and then each person's.
func (h *hierarchy) quantities() (all []quantity) {
	for i := range h.coefficients {
		all = append(all, h.groupQuantities(i)...)
	}
	for j, p := range h.study.People {
		for k, i := range h.personal {
			c := &h.coefficients[i]
			value := func(s mcmc.State) float64 { return c.value(s.Thetas[j][k]) }
			// Someone who never met a condition has a value for it only as a guess from the group.
			if slices.ContainsFunc(own(c.Weights, p.Trials()), func(w float64) bool { return w != 0 }) {
				all = append(all, quantity{c.Label, participantOf(p), j, value})
			}
		}
	}
	return all
}

func participantOf(p prepared.Likelihood) string {
	if p.Participant() == "" {
		return "unnamed"
	}
	return p.Participant()
}

// groupQuantities reports a logit in the parameter's own units: its mean as the middle person's value, and its SD as
// half the range that holds the middle 68% of people.
func (h *hierarchy) groupQuantities(i int) []quantity {
	c, k := &h.coefficients[i], slices.Index(h.personal, i)
	name := c.Label
	mean := func(s mcmc.State) float64 { return s.Means[i] }
	sd := func(s mcmc.State) float64 { return s.Spreads[k] }
	switch c.prior.Scale {
	case Flat:
		return nil
	case Log:
		name = "log(" + name + ")"
	case Logit:
		mean = func(s mcmc.State) float64 { return c.value(s.Means[i]) }
		sd = func(s mcmc.State) float64 {
			return (c.value(s.Means[i]+s.Spreads[k]) - c.value(s.Means[i]-s.Spreads[k])) / 2
		}
	}
	if c.between {
		return []quantity{{name: name, of: mean}}
	}
	return []quantity{{name: name, of: mean}, {name: "sd(" + name + ")", of: sd}}
}
