package decision

import (
	"math"
	"math/rand/v2"
	"slices"

	"cogpad/models/internal/portable"
	"cogpad/models/trial"
)

// A guess is how a model of times alone chooses: its target, but for errors that fall evenly on the other options.
type guess struct {
	options   []string
	target    int
	errorRate float64
}

// newGuess also returns the target's advantage in evidence.
func newGuess(s trial.Stimulus, target string, errorRate float64, e Evidence) (g guess, advantage float64, err error) {
	g = guess{options: s.Options(), errorRate: errorRate}
	if err := check(limit{"ErrorRate", errorRate, 0, 1}); err != nil {
		return g, 0, err
	}
	if g.target, err = favoured(s, "Target", target); err != nil {
		return g, 0, err
	}
	if len(g.options) == 1 {
		g.errorRate = 0
	}
	advantage, err = e.advantage(s, g.target)
	return g, advantage, err
}

func (g guess) probability(choice string) float64 {
	switch slices.Index(g.options, choice) {
	case -1:
		return 0
	case g.target:
		return 1 - g.errorRate
	}
	return g.errorRate / float64(len(g.options)-1)
}

func (g guess) draw(rng *rand.Rand) string {
	u := portable.Uniform(rng)
	if u >= g.errorRate {
		return g.options[g.target]
	}
	others := len(g.options) - 1
	return g.options[(g.target+1+min(int(u/g.errorRate*float64(others)), others-1))%len(g.options)]
}

// ShiftedWald is the time that one accumulator takes to rise from 0 to a Threshold a, with unit noise, plus a Shift.
// For t seconds after the Shift, its density is
//
//	a/√(2πt³) · exp(−(a − vt)²/2t)   where v = BaseDrift + Drift·advantage
//
// The advantage is the Target's evidence less its strongest rival's, and 1 with no Evidence. The model describes
// times; errors are our addition, and take as long as correct choices.
type ShiftedWald struct {
	Drift     float64 // per second; v must be above 0
	Threshold float64 // above 0
	Shift     float64 // in milliseconds
	ErrorRate float64 // the share of trials on which another option than the Target is chosen

	BaseDrift float64  // added to the drift whatever the Evidence
	Target    string   // the option that is chosen; "" means the right answer, or the only option
	Evidence  Evidence // may be nil
}

type wald struct {
	guess
	drift float64
}

func (m *ShiftedWald) on(s trial.Stimulus) (wald, error) {
	g, advantage, err := newGuess(s, m.Target, m.ErrorRate, m.Evidence)
	if err != nil {
		return wald{}, err
	}
	w := wald{g, m.BaseDrift + float64(m.Drift*advantage)}
	return w, check(limit{"Drift, with any BaseDrift and Evidence,", w.drift, tiny, largest},
		limit{"Threshold", m.Threshold, tiny, largest}, limit{"Shift", m.Shift, 0, longest})
}

// Check reports why the model cannot answer a stimulus.
func (m ShiftedWald) Check(s trial.Stimulus) error { return errorOf(m.on(s)) }

// Respond answers one trial. Since (a − vt)²/t is a squared normal variable, it draws one and picks between the two
// times that give it, whose product is the mean's square.
func (m ShiftedWald) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	w := must(m.on(s))
	choice, pick, z := w.draw(rng), portable.Uniform(rng), portable.Normal(rng)
	h := z * z / (2 * m.Threshold * w.drift)
	ratio := 1 + h + math.Sqrt(h*(h+2))
	if pick*(1+ratio) > 1 {
		ratio = 1 / ratio
	}
	return trial.Response{Choice: choice, RT: m.Shift + float64(1000*m.Threshold/w.drift*ratio)}
}

// LogLikelihood is the log density of a trial's choice and time, per millisecond.
func (m ShiftedWald) LogLikelihood(t trial.Trial) float64 {
	if !timed(&t) {
		return logProbability(&t, m.CDF)
	}
	w, seconds := must(m.on(t.Stimulus)), (t.RT-m.Shift)/1000
	if !(seconds > 0) {
		return math.Inf(-1)
	}
	short := m.Threshold - float64(w.drift*seconds)
	factor := w.probability(t.Choice) * m.Threshold / seconds / math.Sqrt(2*math.Pi*seconds)
	return portable.Log(factor) - short*short/(2*seconds) - logThousand
}

// CDF is the probability that this choice is made within ms milliseconds, which may be infinite.
func (m ShiftedWald) CDF(s trial.Stimulus, choice string, ms float64) float64 {
	w, t := must(m.on(s)), (ms-m.Shift)/1000
	switch {
	case !(t > 0):
		return 0
	case math.IsInf(t, 1):
		return w.probability(choice)
	}
	// Φ(−z) + exp(2av)·Φ(−(a + vt)/√t), with the second term's factors joined so that neither overflows.
	z := (m.Threshold - float64(w.drift*t)) / math.Sqrt(t)
	reflected := portable.Exp(-z*z/2) * portable.Erfcx((m.Threshold+float64(w.drift*t))/math.Sqrt(2*t))
	return float64(w.probability(choice) * min(1, portable.Above(z)+float64(0.5*reflected)))
}

// ExGaussian describes times as a normal variable plus an exponential one. With z = (t − μ)/σ, the density is
//
//	exp(σ²/2τ² − zσ/τ) · Φ(z − σ/τ) / τ   where μ = Mu + Slope·advantage
//
// The advantage is the Target's evidence less its strongest rival's, and 1 with no Evidence. Errors are our addition,
// and take as long as correct choices. Simulation draws again for a time below 0, so keep μ several σ above that.
type ExGaussian struct {
	Mu        float64 // the normal part's mean, in milliseconds; μ must be 0 or more
	Sigma     float64 // its standard deviation, above 0
	Tau       float64 // the exponential part's mean, above 0
	ErrorRate float64 // the share of trials on which another option than the Target is chosen

	Slope    float64  // milliseconds for each unit of advantage; commonly negative
	Target   string   // the option that is chosen; "" means the right answer, or the only option
	Evidence Evidence // may be nil
}

type exGaussian struct {
	guess
	mu, sigma, tau float64
}

func (m *ExGaussian) on(s trial.Stimulus) (exGaussian, error) {
	g, advantage, err := newGuess(s, m.Target, m.ErrorRate, m.Evidence)
	if err != nil {
		return exGaussian{}, err
	}
	e := exGaussian{g, m.Mu + float64(m.Slope*advantage), m.Sigma, m.Tau}
	return e, check(limit{"Mu, with any Slope,", e.mu, 0, longest},
		limit{"Sigma", m.Sigma, tiny, longest}, limit{"Tau", m.Tau, tiny, longest})
}

// logScaled is the log of τ times the density.
func (e *exGaussian) logScaled(t float64) float64 {
	z, ratio := (t-e.mu)/e.sigma, e.sigma/e.tau
	if ratio > z {
		return portable.Log(portable.Erfcx((ratio-z)/math.Sqrt2)/2) - float64(0.5*z*z)
	}
	return float64(ratio*(float64(0.5*ratio)-z)) + portable.Log(portable.Above(ratio-z))
}

// Check reports why the model cannot answer a stimulus.
func (m ExGaussian) Check(s trial.Stimulus) error { return errorOf(m.on(s)) }

// Respond answers one trial.
func (m ExGaussian) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	e := must(m.on(s))
	r := trial.Response{Choice: e.draw(rng)}
	for r.RT <= 0 {
		r.RT = e.mu + float64(e.tau*portable.Exponential(rng)) + float64(e.sigma*portable.Normal(rng))
	}
	return r
}

// LogLikelihood is the log density of a trial's choice and time, per millisecond.
func (m ExGaussian) LogLikelihood(t trial.Trial) float64 {
	if !timed(&t) {
		return logProbability(&t, m.CDF)
	}
	e := must(m.on(t.Stimulus))
	return e.logScaled(t.RT) + portable.Log(e.probability(t.Choice)/e.tau)
}

// CDF is the probability that this choice is made within ms milliseconds, which may be infinite.
func (m ExGaussian) CDF(s trial.Stimulus, choice string, ms float64) float64 {
	e := must(m.on(s))
	if ms < e.mu-float64(40*e.sigma) {
		return 0
	}
	return e.probability(choice) * max(0, portable.Above((e.mu-ms)/e.sigma)-portable.Exp(e.logScaled(ms)))
}
