package decision

import (
	"math"
	"math/rand/v2"

	"cogpad/models/internal/portable"
	"cogpad/models/trial"
)

// Collapsing is a Diffusion whose bounds close in on the point midway between them, each along a straight line, so that
// late choices rest on less evidence. After t seconds of deciding they are Separation·(1 − Collapse·t) apart.
// Nothing varies between trials. The likelihood is exact; simulation takes steps of at most 2 ms, and allows for
// crossings between them.
type Collapsing struct {
	Drift       float64 // per second, towards the upper bound
	Separation  float64 // between the bounds at first, above 0
	Collapse    float64 // the share of Separation lost in a second, 0 or more; the bounds meet after 1/Collapse seconds
	NonDecision float64 // in milliseconds
	Start       float64 // as a share of Separation, between 0 and 1; 0 means 0.5, which favours neither

	BaseDrift float64  // added to the drift whatever the Evidence
	Upper     string   // the option at the upper bound; "" means the right answer, or else the option called "upper"
	Evidence  Evidence // may be nil
}

// course also returns the collapse in a unit of the walk's time.
func (m *Collapsing) course(s trial.Stimulus) (c course, collapse float64, err error) {
	if err := check(limit{"Collapse", m.Collapse, 0, 1e3}); err != nil {
		return c, 0, err
	}
	c, err = (&Diffusion{
		Drift: m.Drift, Separation: m.Separation, NonDecision: m.NonDecision, Start: m.Start,
		BaseDrift: m.BaseDrift, Upper: m.Upper, Evidence: m.Evidence,
	}).course(s)
	return c, m.Collapse * c.unit / 1000, err
}

// Check reports why the model cannot answer a stimulus.
func (m Collapsing) Check(s trial.Stimulus) error {
	_, _, err := m.course(s)
	return err
}

// Respond answers one trial.
func (m Collapsing) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	c, collapse, err := m.course(s)
	require(err)
	// A step is also too short to reach both bounds, and is never so short that a trial takes millions.
	longestStep := max(2/c.unit, 1e-5)
	x, u, bound := c.start-0.5, 0.0, 0.5
	for {
		step := min(longestStep, float64(bound*bound/16))
		if collapse > 0 {
			step = min(step, bound/collapse)
		}
		next := x + float64(c.drift*step) + float64(math.Sqrt(step)*portable.Normal(rng))
		nextBound := bound - float64(collapse*step/2)
		choice, side := c.upper, 1.0
		if x+next < 0 {
			choice, side = c.lower, -1
		}
		// Brownian motion that is d and then d′ short of a line touched it between with probability exp(−2dd′/step).
		exponent := 2 * (bound - float64(side*x)) * (nextBound - float64(side*next)) / step
		if exponent <= 0 || exponent < 30 && portable.Uniform(rng) < portable.Exp(-exponent) {
			u += float64(step * portable.Uniform(rng))
			return trial.Response{Choice: choice, RT: m.NonDecision + float64(c.unit*u)}
		}
		x, u, bound = next, u+step, nextBound
	}
}

// closing is terms for bounds that collapse at the rate k. They meet at the time 1/k, and motion that is made to end
// midway then is, on the stretched clock τ = u/ρ with ρ = 1 − ku, a free walk between fixed bounds. Undoing that
// condition, and adding the drift v, gives the density in τ, for a start x from the middle:
//
//	driftless(τ) · √ρ · exp(k·(ρ/4 − x²)/2 − v·(ρ/2 + x) − v²u/2)
func (w walk) closing(k, tau float64) (exponent, factor float64) {
	rho, x := 1/(1+float64(k*tau)), w.start-0.5
	exponent, factor = driftless(w.start, tau)
	exponent += float64(k * (float64(rho/4) - float64(x*x)) / 2)
	exponent -= float64(w.drift * (float64(rho/2) + x + float64(w.drift*tau*rho/2)))
	return exponent, float64(max(0, factor) * math.Sqrt(rho))
}

// LogLikelihood is the log density of a trial's choice and time, per millisecond.
func (m Collapsing) LogLikelihood(t trial.Trial) float64 {
	if !timed(&t) {
		return logProbability(&t, m.CDF)
	}
	c, k, err := m.course(t.Stimulus)
	require(err)
	w, ok := c.towards(t.Choice)
	u := (t.RT - m.NonDecision) / c.unit
	rho := 1 - float64(k*u)
	if !ok || !(u > 0 && rho > 0) {
		return math.Inf(-1)
	}
	exponent, factor := w.closing(k, u/rho)
	return exponent + portable.Log(factor/(rho*rho*c.unit))
}

// CDF is the probability that this choice is made within ms milliseconds, which may be infinite.
func (m Collapsing) CDF(s trial.Stimulus, choice string, ms float64) float64 {
	c, k, err := m.course(s)
	require(err)
	w, ok := c.towards(choice)
	u := min((ms-m.NonDecision)/c.unit, settled)
	if !ok || !(u > 0) {
		return 0
	}
	tau := float64(settled)
	if rho := 1 - float64(k*u); rho > 0 {
		tau = min(tau, u/rho)
	}
	return min(1, overPassage(func(tau float64) float64 {
		exponent, factor := w.closing(k, tau)
		return float64(portable.Exp(exponent) * factor)
	}, 0, tau, w.start, w.drift, k))
}
