package fit

import (
	"cmp"
	"context"
	"errors"
	"math"
)

// An evaluation is how well the model does at one point.
type evaluation struct {
	point     []float64
	loss      float64
	clock     timeMap
	forecasts []forecast
}

// exact reports whether the evaluation has no simulation error.
func (e *evaluation) exact() bool { return e.forecasts[0].simulated == 0 }

func (p *problem) evaluate(ctx context.Context, point []float64, s sampling) (*evaluation, error) {
	forecasts, err := p.predict(ctx, point, s)
	if err != nil {
		return nil, err
	}
	e := &evaluation{point: point, forecasts: forecasts}
	if p.clock != nil {
		e.clock = *p.clock
	} else {
		e.clock = p.usedClock().solve(p.matches(forecasts), len(p.data.conditions))
	}
	longest := p.data.longestMean()
	for i := range forecasts {
		g, f := &p.data.groups[i], &forecasts[i]
		switch p.options.Target {
		case MeanRT:
			e.loss += squaredMiss(g, f, e.clock, longest) / float64(len(forecasts))
		case Choices:
			e.loss += choiceDeviance(g, f)
		case Quantiles:
			e.loss += p.binDeviance(g, f, e.clock)
		case Likelihood:
			e.loss += p.trialDeviance(f)
		}
		f.times, f.logs = [2]distribution{}, nil
	}
	if p.options.Target == MeanRT {
		e.loss = math.Sqrt(e.loss)
	}
	if math.IsNaN(e.loss) || math.IsInf(e.loss, -1) {
		return nil, errors.New("the loss is not a number; check that LogLikelihood gives a log density for every trial")
	}
	return e, nil
}

// usedClock is the model's, where the target needs one.
func (p *problem) usedClock() Clock {
	if p.options.Target == Choices || p.options.Target == Likelihood {
		return Milliseconds
	}
	return p.model.Clock
}

// matches pairs the model's means or quantiles with the observed ones.
func (p *problem) matches(forecasts []forecast) (matches []match) {
	for i := range forecasts {
		g, f := &p.data.groups[i], &forecasts[i]
		if p.options.Target == MeanRT && !math.IsNaN(f.meanRT) {
			matches = append(matches, match{g.condition, f.meanRT, g.meanRT, 1})
		}
		for outcome, observed := range g.times {
			if expected := f.times[outcome]; expected.size > 0 {
				for _, share := range observed.shares() {
					weight := float64(min(observed.size, expected.size))
					matches = append(matches, match{g.condition, expected.quantile(share), observed.quantile(share), weight})
				}
			}
		}
	}
	return matches
}

func squaredMiss(g *group, f *forecast, clock timeMap, longest float64) float64 {
	if math.IsNaN(f.meanRT) {
		return longest * longest
	}
	miss, lost := clock.milliseconds(g.condition, f.meanRT)-g.meanRT, f.timeouts()
	return (1-lost)*miss*miss + lost*longest*longest
}

// smoothed turns a share of some trials into one of several outcomes'
// probabilities. Half a trial is added to each, so that none is impossible.
func smoothed(share float64, trials, outcomes int) float64 {
	if trials == 0 {
		return share
	}
	n := float64(trials)
	return (share*n + 0.5) / (n + 0.5*float64(outcomes))
}

func choiceDeviance(g *group, f *forecast) (deviance float64) {
	for outcome, observed := range [2]float64{1 - g.errorRate, g.errorRate} {
		if observed > 0 {
			deviance -= 2 * observed * float64(g.responses) * math.Log(smoothed(f.shares[outcome], f.simulated, 2))
		}
	}
	return deviance
}

// binDeviance smooths a closed form as it does a reported simulation, so that
// an empty bin costs both kinds of model the same.
func (p *problem) binDeviance(g *group, f *forecast, clock timeMap) (deviance float64) {
	bins := len(g.times[correct].shares()) + len(g.times[wrong].shares()) + 2
	trials := cmp.Or(f.simulated, p.options.reported().trials)
	for outcome, observed := range g.times {
		var seenBelow, expectedBelow float64
		closeBin := func(seenUpTo, expectedUpTo float64) {
			if seen := seenUpTo - seenBelow; seen > 0 {
				deviance += 2 * seen * math.Log(seen/(smoothed(expectedUpTo-expectedBelow, trials, bins)*float64(g.responses)))
			}
			seenBelow, expectedBelow = seenUpTo, expectedUpTo
		}
		for _, share := range observed.shares() {
			edge := observed.quantile(share)
			closeBin(observed.below(edge), f.by(outcome, clock.time(g.condition, edge)))
		}
		closeBin(float64(observed.size), f.shares[outcome])
	}
	return deviance
}

func (p *problem) trialDeviance(f *forecast) (deviance float64) {
	share := p.options.Contaminants
	for _, log := range f.logs {
		if share > 0 {
			log = math.Log((1-share)*math.Exp(log) + share/2/p.data.timeRange)
		}
		deviance -= 2 * log
	}
	return deviance
}
