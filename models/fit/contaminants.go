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

func (c Contaminants) kinds() int { return int(math.Ceil(c.Fast) + math.Ceil(c.Stray)) }

// kinds holds 1 for each kind of contaminant that is allowed, and else 0.
type kinds struct{ fast, stray float64 }

// mostContaminants is the limit on each estimated share.
const mostContaminants = 0.2

// A mixture is some observations, each with its probability or density under
// the model and under each kind of contaminant:
//
//	p = (1 − Fast − Stray)·model + Fast·fast + Stray·stray
type mixture struct {
	counts      []float64 // nil for one of each
	fast, stray []float64
}

func (m *mixture) count(i int) float64 {
	if m.counts == nil {
		return 1
	}
	return m.counts[i]
}

func (m *mixture) probability(i int, model float64, c Contaminants) float64 {
	if c == (Contaminants{}) {
		return model
	}
	return model + float64(c.Fast*(m.fast[i]-model)) + float64(c.Stray*(m.stray[i]-model))
}

// derivatives are those of −Σ count·ln p by the two shares.
func (m *mixture) derivatives(model []float64, c Contaminants, k kinds) (gradient []float64, curvature search.Matrix) {
	var gf, gs, ff, fs, ss float64
	for i, p := range model {
		if n := m.count(i); n > 0 {
			fast, stray := m.fast[i]-p, m.stray[i]-p
			inverse := mostContaminants / max(1e-100, p+float64(c.Fast*fast)+float64(c.Stray*stray))
			fast, stray = fast*inverse*k.fast, stray*inverse*k.stray
			gf, gs = gf-float64(n*fast), gs-float64(n*stray)
			ff, fs, ss = ff+float64(n*fast*fast), fs+float64(n*fast*stray), ss+float64(n*stray*stray)
		}
	}
	return []float64{gf, gs}, search.Matrix{{float64(ff*1.000001) + 1e-9, fs}, {fs, float64(ss*1.000001) + 1e-9}}
}

// estimate finds the most likely shares by Newton's method, in units of their limit; the log likelihood is
// concave in them. A long step towards 0 is halved, since a trial that only a guess explains makes 0 impossible.
func (m *mixture) estimate(model []float64, k kinds) Contaminants {
	if gradient, _ := m.derivatives(model, Contaminants{}, k); gradient[0] >= 0 && gradient[1] >= 0 {
		return Contaminants{}
	}
	one := 1 / (mostContaminants * float64(len(model)+10))
	x := []float64{one * k.fast, one * k.stray}
	for range 100 {
		gradient, curvature := m.derivatives(model, Contaminants{mostContaminants * x[0], mostContaminants * x[1]}, k)
		step, fall := search.NewtonStep(curvature, gradient, x)
		damping := 1.0
		if search.Dot(step, curvature.Apply(step)) > 0.25 && min(x[0]+float64(2*step[0]), x[1]+float64(2*step[1])) < 0 {
			damping = 0.5
		}
		for i := range x {
			x[i] = min(1, max(0, x[i]+float64(damping*step[i])))
		}
		if !(fall > 1e-7) {
			break
		}
	}
	return Contaminants{mostContaminants * x[0], mostContaminants * x[1]}
}

// deviance multiplies single observations for as long as is safe, since logarithms are most of its cost.
func (m *mixture) deviance(model []float64, c Contaminants) float64 {
	var sum total
	safe, product := func(x float64) bool { return x > 1e-140 && x < 1e140 }, 1.0
	for i, p := range model {
		switch n, p := m.count(i), m.probability(i, p, c); {
		case n == 1 && safe(p):
			if product *= p; !safe(product) {
				sum.add(log(product))
				product = 1
			}
		case n > 0:
			sum.add(n * log(p))
		}
	}
	sum.add(log(product))
	return -2 * sum.value()
}

// choose keeps only the kinds that lower the deviance by more than their price. Left free
// on clean data, they would take some of the model's own tails, and bias its estimates.
func (m *mixture) choose(model []float64, k kinds, price float64) Contaminants {
	best := m.estimate(model, k)
	if best.kinds() == 0 {
		return best
	}
	cost := func(c Contaminants) float64 { return m.deviance(model, c) + float64(price*float64(c.kinds())) }
	least, none := cost(best), cost(Contaminants{})
	if best.kinds() == 2 && least-price < none {
		for _, one := range []kinds{{fast: 1}, {stray: 1}} {
			c := m.estimate(model, one)
			if own := cost(c); own < least {
				best, least = c, own
			}
		}
	}
	if none <= least {
		return Contaminants{}
	}
	return best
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
	return m
}

// allowedKinds are those whose shares are estimated. A slow lapse falls in the last bin, and does no harm there.
func (s *study) allowedKinds() kinds {
	switch {
	case s.options.Contaminants != 0:
	case s.options.Target == Likelihood:
		return kinds{1, 1}
	case s.options.Target == Quantiles:
		return kinds{fast: 1}
	}
	return kinds{}
}

// contaminants gives the shares for a model's probabilities, and their price. A rough
// evaluation keeps some of each kind, which smooths the way past the fastest trials.
func (p *problem) contaminants(model func() []float64, effort search.Effort) (c Contaminants, price float64) {
	switch {
	case p.frozen != nil:
		return p.frozen.contaminants, 0
	case p.options.Contaminants > 0:
		return Contaminants{Stray: p.options.Contaminants}, 0
	case p.allowed == kinds{}:
		return c, 0
	case effort == search.Rough:
		return Contaminants{0.02 * p.allowed.fast, 0.01 * p.allowed.stray}, 0
	}
	c = p.mixture.choose(model(), p.allowed, p.price)
	return c, float64(p.price * float64(c.kinds()))
}
