package fit

import (
	"math"

	"cogpad/models/fit/internal/search"
)

// Contaminants are the shares of trials that a fit puts down to something other
// than the model. Both kinds make every choice equally often.
type Contaminants struct {
	Fast  float64 // guesses, at any time up to the data's 0.2 quantile
	Stray float64 // lapses, at any time in the data's range
}

// mostContaminants is the limit on each estimated share.
const mostContaminants = 0.2

// A mixture is some observations, each with its probability or density under
// the model and under each kind of contaminant:
//
//	p = (1 − Fast − Stray)·model + Fast·fast + Stray·stray
type mixture struct {
	counts      []float64 // nil for one of each
	fast, stray []float64 // stray is nil where slow lapses need no allowance
}

func (m *mixture) count(i int) float64 {
	if m.counts == nil {
		return 1
	}
	return m.counts[i]
}

// gains are what each kind of contaminant would add to an observation's probability.
func (m *mixture) gains(i int, model float64) (fast, stray float64) {
	if m.stray == nil {
		return m.fast[i] - model, 0
	}
	return m.fast[i] - model, m.stray[i] - model
}

func (m *mixture) probability(i int, model float64, c Contaminants) float64 {
	if c == (Contaminants{}) {
		return model
	}
	fast, stray := m.gains(i, model)
	return model + float64(c.Fast*fast) + float64(c.Stray*stray)
}

// derivatives are those of −Σ count·ln p by the two shares.
func (m *mixture) derivatives(model []float64, c Contaminants) (gradient []float64, curvature search.Matrix) {
	var gf, gs, ff, fs, ss float64
	for i, p := range model {
		if n := m.count(i); n > 0 {
			fast, stray := m.gains(i, p)
			inverse := 1 / max(1e-100, p+float64(c.Fast*fast)+float64(c.Stray*stray))
			fast, stray = fast*inverse, stray*inverse
			gf, gs = gf-float64(n*fast), gs-float64(n*stray)
			ff, fs, ss = ff+float64(n*fast*fast), fs+float64(n*fast*stray), ss+float64(n*stray*stray)
		}
	}
	return []float64{gf, gs}, search.Matrix{{float64(ff*1.000001) + 1e-9, fs}, {fs, float64(ss*1.000001) + 1e-9}}
}

// estimate finds the most likely shares by Newton's method; the log likelihood is concave in them.
// A long step towards 0 is halved, since a trial that only a guess explains makes 0 impossible.
func (m *mixture) estimate(model []float64) Contaminants {
	const room = mostContaminants // the steps are in a unit square
	at := func(x []float64) Contaminants {
		if m.stray == nil {
			return Contaminants{Fast: room * x[0]}
		}
		return Contaminants{room * x[0], room * x[1]}
	}
	x := []float64{0, 0}
	if gradient, _ := m.derivatives(model, at(x)); gradient[0] >= 0 && gradient[1] >= 0 {
		return at(x)
	}
	x = []float64{1 / (room * float64(len(model)+10)), 1 / (room * float64(len(model)+10))}
	for range 100 {
		gradient, curvature := m.derivatives(model, at(x))
		for i := range gradient {
			gradient[i], curvature[i][0], curvature[i][1] = gradient[i]*room, curvature[i][0]*room*room, curvature[i][1]*room*room
		}
		step, fall := search.NewtonStep(curvature, gradient, x)
		damping, decrement := 1.0, math.Sqrt(search.Dot(step, curvature.Apply(step)))
		if decrement > 0.5 && min(x[0]+float64(2*step[0]), x[1]+float64(2*step[1])) < 0 {
			damping = 0.5
		}
		for i := range x {
			x[i] = min(1, max(0, x[i]+float64(damping*step[i])))
		}
		if !(fall > 1e-7) {
			break
		}
	}
	return at(x)
}

// guessRanges are the times over which the two kinds are spread.
type guessRanges struct{ quick, fastest, slowest float64 }

func newGuessRanges(times sample) guessRanges {
	if len(times) == 0 {
		return guessRanges{}
	}
	return guessRanges{times.quantile(0.2), times[0], max(times[len(times)-1], times[0]+1)}
}

// densities are those of a guess in a cell, for one choice at one time. A lapse is as likely to
// end in a time-out, where the data keep those, as in any one choice.
func (r guessRanges) densities(c *cell) (fast, stray, timeout float64) {
	choices := float64(len(c.options))
	if c.window.correctOnly {
		choices = 1
	}
	if r.quick > c.window.from {
		fast = 1 / (choices * (r.quick - c.window.from))
	}
	if c.window.timeouts {
		choices++
		timeout = 1 / choices
	}
	return fast, 1 / (choices * (r.slowest - r.fastest)), timeout
}

func overlap(from, to, otherFrom, otherTo float64) float64 {
	return max(0, min(to, otherTo)-max(from, otherFrom))
}

// newMixture lists the trials for the likelihood, and the bins for quantiles, cell by cell.
func (p *problem) newMixture(r guessRanges) (m mixture) {
	for i := range p.data.cells {
		c := &p.data.cells[i]
		fast, stray, timeout := r.densities(c)
		for _, b := range c.bins {
			m.counts = append(m.counts, b.seen)
			m.fast = append(m.fast, fast*overlap(b.from, b.to, c.window.from, r.quick))
			if m.stray = append(m.stray, stray*overlap(b.from, b.to, r.fastest, r.slowest)); b.option == timeoutBin {
				m.stray[len(m.stray)-1] = timeout
			}
		}
		for j := 0; j < len(c.members) && p.options.Target == Likelihood; j++ {
			switch t := &p.trials[c.members[j]]; {
			case t.Choice == "":
				m.fast, m.stray = append(m.fast, 0), append(m.stray, timeout)
			case t.RT <= r.quick:
				m.fast, m.stray = append(m.fast, fast), append(m.stray, stray)
			default:
				m.fast, m.stray = append(m.fast, 0), append(m.stray, stray)
			}
		}
	}
	if p.options.Target == Quantiles && p.options.Contaminants == 0 {
		m.stray = nil // a slow lapse falls in the last bin, and does no harm there
	}
	return m
}

// contaminants gives the shares for a model's probabilities. A rough evaluation
// keeps some of each, which smooths the way past the fastest trials.
func (p *problem) contaminants(model func() []float64, effort search.Effort) Contaminants {
	switch share := p.options.Contaminants; {
	case p.frozen != nil:
		return p.frozen.contaminants
	case share == NoContaminants || p.options.Target == Choices:
		return Contaminants{}
	case share > 0:
		return Contaminants{Stray: share}
	case effort == search.Rough:
		return Contaminants{Fast: 0.02, Stray: 0.01}
	}
	return p.mixture.estimate(model())
}
