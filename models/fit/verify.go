package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"cogpad/models/trial"
)

const (
	checkedCells  = 6
	checkedTrials = 4000
	// slack is the gap between a likelihood and a simulation that a simulator's time step can explain.
	slack = 0.04
)

// verify tries a model of the user's against its own simulations, at the fitted values.
func (s *solution) verify(ctx context.Context) error {
	p, models, err := s.fitted()
	if err == nil {
		s.doubt, err = p.verify(ctx, models)
	}
	return err
}

// verify refuses a model whose times are plainly in another unit, or whose likelihood or
// CDF plainly describes another model. A gap that is only beyond chance is a doubt.
func (p *problem) verify(ctx context.Context, models cast) (doubt string, err error) {
	if p.model.isStandard() {
		return "", nil
	}
	how := sampling{stream: checkStream, trials: 100}
	if p.exact() {
		how.trials = checkedTrials
	}
	var worst gap
	var times []float64
	var failure error
	last := len(p.data.cells) - 1
	err = p.visit(ctx, models, func(i int, m *member, s trial.Stimulus) {
		if failure != nil || i > 0 && i*(checkedCells-1)/last == (i-1)*(checkedCells-1)/last {
			return
		}
		var sim simulation
		if sim, failure = p.respond(i, m, s, how); failure != nil {
			return
		}
		for option := range sim.times {
			sim.times[option] = newSample(sim.times[option])
			times = append(times, sim.times[option]...)
		}
		if p.exact() {
			worst = slices.MaxFunc(append(p.gaps(&p.data.cells[i], m, s, &sim), worst), gap.compare)
		}
	})
	switch err = cmp.Or(err, failure, p.checkUnit(newSample(times))); {
	case err != nil || worst.excess <= 0:
		return "", err
	case worst.excess <= slack && !worst.overfull:
		return worst.String(), nil
	case worst.overfull && worst.claimed > 500 && worst.claimed < 2000:
		return "", fmt.Errorf("%v; it seems to be a density per second, so subtract math.Log(1000) for one per "+
			"millisecond", worst)
	}
	return "", fmt.Errorf("%v; expected both to describe one model, with times in milliseconds", worst)
}

func (p *problem) checkUnit(times sample) error {
	if p.model.Clock != 0 || p.clock != Milliseconds || p.options.Target == Choices || len(times) == 0 {
		return nil
	}
	if own, data := times.quantile(0.5), p.data.times.quantile(0.5); own < data/4 || own > 4*data {
		return fmt.Errorf("at its best, its median time is %.4g and the data's is %.4g ms; expected Respond to give "+
			"milliseconds, or the Model to have Clock: fit.Mapped", own, data)
	}
	return nil
}

// A gap is between the probability that a method claims for an event, and how often Respond gives it.
type gap struct {
	method, event      string
	stimulus           trial.Stimulus
	claimed, simulated float64
	excess             float64 // beyond four standard errors of the simulation
	overfull           bool    // the claims add up to more than 1
}

func (g gap) compare(other gap) int { return cmp.Compare(g.excess, other.excess) }

func (g gap) String() string {
	return fmt.Sprintf("its %s disagrees with its Respond: for %v, %s has a probability of %.3g by the one and "+
		"%.3g by "+
		"the other", g.method, g.stimulus, g.event, g.claimed, g.simulated)
}

func (p *problem) gaps(c *cell, m *member, s trial.Stimulus, sim *simulation) (gaps []gap) {
	add := func(method, event string, claimed, simulated float64) {
		share := min(0.5, max(0.005, min(simulated, 1-simulated), min(claimed, 1-claimed)))
		excess := math.Abs(claimed-simulated) - 4*math.Sqrt(share*(1-share)/float64(sim.size))
		if math.IsNaN(excess) {
			excess = math.Inf(1)
		}
		gaps = append(gaps, gap{method, event, s, claimed, simulated, excess, false})
	}
	form, whole := closedForm{m, c.options, s, p.data.times}, 0.0
	usesDensity := p.options.Target == Likelihood
	for option, choice := range c.options {
		if c.answer >= 0 && option != c.answer && !p.hasErrors {
			continue // a likelihood of times alone may serve data that hold no errors
		}
		times, from, mass := sim.times[option], 0.0, 0.0
		edges := []float64{math.Inf(1)}
		if len(times) >= 20 && !p.timeless {
			edges = nil
			for _, share := range []float64{0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 1} {
				edges = append(edges, times.quantile(share))
			}
			edges = append(edges, math.Inf(1))
		}
		for _, edge := range edges {
			event, simulated := fmt.Sprintf("%q", choice), times.below(edge)/float64(sim.size)
			if !math.IsInf(edge, 1) {
				event += fmt.Sprintf(" within %.0f ms", edge)
			} else if sim.timeouts > 0 && !p.timeless {
				continue // a simulator gives up at some time, where a formula need not
			}
			if usesDensity {
				mass, from = mass+density{form}.mass(option, from, edge), edge
				add("LogLikelihood", event, mass, simulated)
			}
			if m.CDF != nil {
				add("CDF", event, form.by(option, edge), simulated)
			} else if p.timeless {
				mass = form.by(option, edge)
				add("LogLikelihood", event, mass, simulated)
			}
		}
		whole += mass
	}
	if whole > 1.01 {
		return []gap{{"LogLikelihood", "some response", s, whole, 1 - float64(sim.timeouts)/float64(sim.size), whole,
			true}}
	}
	return gaps
}
