package fit

import (
	"context"
	"errors"
	"math"
	"slices"

	"cogpad/models/fit/internal/search"
	"cogpad/models/trial"
)

// An evaluation is how well the model does at one point. Its Loss is on the search's scale.
type evaluation struct {
	search.Value
	calibration
	x      []float64
	effort search.Effort
	price  float64 // of its contaminants, which is part of the Loss
	shown  float64 // the loss as the Target defines it
}

var errNotANumber = errors.New("the loss is not a number; check that the model's LogLikelihood and CDF give one for " +
	"every trial")

func (p *problem) evaluate(ctx context.Context, coefficients, dials []float64, how sampling) (*evaluation, error) {
	models, err := p.newCast(coefficients)
	if err != nil {
		return nil, err
	}
	e := &evaluation{effort: how.effort, calibration: calibration{clock: inMilliseconds}}
	switch p.options.Target {
	case Likelihood:
		err = p.scoreTrials(ctx, models, e)
	case MeanRT:
		err = p.scoreMeans(ctx, models, dials, how, e)
	default:
		err = p.scoreBins(ctx, models, dials, how, e)
	}
	if err != nil {
		return nil, err
	}
	if math.IsNaN(e.Loss) || math.IsInf(e.Loss, -1) {
		return nil, errNotANumber
	}
	e.Loss, e.Reported = coarse(e.Loss+e.price, 24), append(slices.Clip(coefficients), p.report(e.clock)...)
	for i := 0; i < len(e.Terms) && !p.exact(); i++ {
		e.Terms[i], e.Slopes[i] = coarse(e.Terms[i], 16), coarse(e.Slopes[i], 16)
	}
	return e, nil
}

// scoreTrials makes each trial's log likelihood a term, cell by cell:
//
//	a response    f(choice, time) / kept
//	a time-out    P(no response by its deadline) / kept
func (p *problem) scoreTrials(ctx context.Context, models cast, e *evaluation) error {
	logs := make([]float64, len(p.mixture.fast))
	err := p.visit(ctx, models, func(i int, m *member, s trial.Stimulus) {
		c := &p.data.cells[i]
		var f forecast
		logKept := 0.0
		if !c.window.unlimited() || c.window.correctOnly {
			form := closedForm{m, c.options, s, p.data.times}
			if f = form; m.CDF == nil {
				f = density{form}
			}
			logKept = log(c.kept(f))
		}
		var end, logLate float64
		for j, member := range c.members {
			t := p.trials[member]
			if t.Stimulus = s; t.Choice != "" {
				logs[c.firstTerm+j] = m.LogLikelihood(t) - logKept
				continue
			}
			if own := endOf(&t); end == 0 || own > 0 && own != end {
				if end = own; own == 0 {
					end = c.window.to
				}
				logLate = log(max(1e-300, f.outside(0, end)))
			}
			logs[c.firstTerm+j] = logLate - logKept
		}
	})
	if err != nil {
		return err
	}
	var densities []float64
	model := func() []float64 {
		densities = slices.Grow(densities, len(logs)-len(densities))
		for i := len(densities); i < len(logs); i++ {
			densities = append(densities, exp(min(logs[i], 600)))
		}
		return densities
	}
	if e.contaminants, e.price = p.contaminants(model, e.effort); e.contaminants != (Contaminants{}) {
		if e.effort == search.Rough { // which needs no terms
			e.Loss = p.mixture.deviance(model(), e.contaminants)
			e.shown = e.Loss
			return nil
		}
		for i, density := range model() {
			logs[i] = log(p.mixture.probability(i, density, e.contaminants))
		}
	}
	var sum total
	for _, l := range logs {
		sum.add(l)
	}
	e.Terms, e.Loss, e.shown = logs, -2*sum.value(), -2*sum.value()
	return nil
}

// shares gives the probability of each of a cell's bins. Half a trial is added to each, and to
// whatever falls in none, so that a simulation makes no bin impossible and a logarithm has no bias.
func (c *cell) shares(f forecast, simulated int, shares []float64) {
	var below float64
	for j, b := range c.bins {
		switch b.option {
		case timeoutBin:
			shares[j] = f.outside(0, c.window.to)
		case errorBin:
			for option := range c.options {
				if option != c.answer {
					shares[j] += f.by(option, b.to)
				}
			}
		default:
			if j == 0 || c.bins[j-1].option != b.option {
				if below = 0; b.from > 0 {
					below = f.by(b.option, b.from)
				}
			}
			upTo := f.by(b.option, b.to)
			shares[j], below = max(0, upTo-below), upTo
		}
	}
	kept, sum := c.kept(f), 0.0
	for _, share := range shares {
		sum += share
	}
	kept, half := max(kept, sum), 0.0
	if simulated > 0 {
		half = 0.5 / float64(simulated)
	}
	for j := range shares {
		shares[j] = (shares[j] + half) / (kept + float64(half*float64(len(shares)+1)))
	}
}

// scoreBins gives G² = 2·Σ seen·ln(seen/expected). Each bin's term is 2·√expected, whose
// variance is 1 whatever the count; each cell has one more term for what falls in no bin.
func (p *problem) scoreBins(ctx context.Context, models cast, dials []float64, how sampling,
	e *evaluation) (err error) {
	shares := make([]float64, len(p.mixture.counts))
	e.clock, err = p.forecasts(ctx, models, dials, how, func(i int, f summable) {
		c, simulated := &p.data.cells[i], 0
		if s, ok := f.(*simulation); ok {
			simulated = s.size
		} else if p.options.Target == Quantiles {
			simulated = 1_000_000 // only enough to keep an empty bin's cost finite
		}
		c.shares(f, simulated, shares[c.firstTerm:][:len(c.bins)])
	})
	if err != nil {
		return err
	}
	e.contaminants, e.price = p.contaminants(func() []float64 { return shares }, how.effort)
	e.Terms, e.Slopes = make([]float64, len(shares)+len(p.data.cells)), make([]float64, len(shares)+len(p.data.cells))
	var deviance, saturated total
	freedom := 0
	for i := range p.data.cells {
		c := &p.data.cells[i]
		trials, rest := c.responses+c.timeouts, 1.0
		for j, b := range c.bins {
			k := c.firstTerm + j
			share := p.mixture.probability(k, shares[k], e.contaminants)
			e.Terms[k], rest = 2*math.Sqrt(trials*share), rest-share
			if e.Slopes[k] = e.Terms[k]; b.seen > 0 {
				deviance.add(-2 * b.seen * log(share))
				saturated.add(-2 * b.seen * log(b.seen/trials))
				e.Slopes[k] -= 4 * b.seen / e.Terms[k]
			}
		}
		lost := 2 * math.Sqrt(trials*max(0, rest))
		e.Terms[len(shares)+i], e.Slopes[len(shares)+i], freedom = lost, lost, freedom+len(c.bins)-1
	}
	if e.Loss, e.shown = deviance.value()-saturated.value(), deviance.value(); p.options.Target == Quantiles {
		e.shown = e.Loss
	}
	e.Misfit = max(1, coarse(e.Loss, 16)/float64(max(1, freedom)))
	if !p.closedForm() {
		e.Noise = p.data.trials / float64(len(p.data.cells)*how.trials)
	}
	return nil
}
