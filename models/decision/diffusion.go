package decision

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"cogpad/models/internal/portable"
	"cogpad/models/trial"
)

// Diffusion is the drift-diffusion model, with a starting point and variability between trials. Evidence starts between
// a lower bound at 0 and an upper one at Separation, and moves until it reaches either:
//
//	dx = v·dt + dW
//	v  = BaseDrift + Drift·(evidence for the upper option − evidence for the lower)
//
// With no Evidence, v is BaseDrift + Drift. Times are drawn from the exact distribution, with no time step.
// In the names of R's rtdists, a is Separation, z is Start·a, sz is StartRange·a, sv is DriftSD, and t0 and st0 are
// NonDecision and NonDecisionRange in seconds.
type Diffusion struct {
	Drift       float64 // per second, towards the upper bound; commonly −5 to 5
	Separation  float64 // between the bounds, above 0; commonly 0.5 to 2.5
	NonDecision float64 // the least time outside the decision, in milliseconds
	Start       float64 // as a share of Separation, between 0 and 1; 0 means 0.5, which favours neither

	DriftSD          float64 // the standard deviation of a normal drift between trials
	StartRange       float64 // the width of a uniform start about Start, as a share of Separation
	NonDecisionRange float64 // the width of a uniform time that is added to NonDecision, in milliseconds

	BaseDrift float64  // added to the drift whatever the Evidence
	Upper     string   // the option at the upper bound; "" means the right answer, or else the option called "upper"
	Evidence  Evidence // may be nil
}

// A course is a Diffusion on one stimulus, scaled to a walk whose 0 is the lower bound.
type course struct {
	walk
	upper, lower string
	unit         float64 // the milliseconds in a unit of the walk's time
}

func (d *Diffusion) course(s trial.Stimulus) (c course, err error) {
	start := cmp.Or(d.Start, 0.5)
	if err := check(
		limit{"Drift", d.Drift, -largest, largest}, limit{"BaseDrift", d.BaseDrift, -largest, largest},
		limit{"Separation", d.Separation, tiny, 1e3}, limit{"NonDecision", d.NonDecision, 0, longest},
		limit{"DriftSD", d.DriftSD, 0, 1e3}, limit{"NonDecisionRange", d.NonDecisionRange, 0, longest},
	); err != nil {
		return c, err
	}
	if !(start > 0 && start < 1 && d.StartRange >= 0 && d.StartRange <= 2*min(start, 1-start)) {
		return c, fmt.Errorf("parameter Start is %v and StartRange %v; expected shares of the Separation that keep "+
			"Start ± StartRange/2 between 0 and 1", start, d.StartRange)
	}
	options := s.Options()
	if len(options) != 2 {
		return c, fmt.Errorf("a diffusion chooses between two options, and %v has %q; name two in trial.Choose or "+
			"Columns.Options, or use decision.LBA for more", s, options)
	}
	upper, err := favoured(s, "Upper", d.Upper)
	if err != nil {
		return c, err
	}
	advantage, err := d.Evidence.advantage(s, upper)
	a := d.Separation
	w := walk{start, float64((d.BaseDrift + float64(d.Drift*advantage)) * a), float64(d.DriftSD * a)}
	return course{w, options[upper], options[1-upper], 1000 * a * a}, err
}

// towards returns the walk whose 0 is this choice, and false if it is no option.
func (c *course) towards(choice string) (walk, bool) {
	if choice == c.upper {
		return c.mirrored(), true
	}
	return c.walk, choice == c.lower
}

// Check reports why the model cannot answer a stimulus.
func (d Diffusion) Check(s trial.Stimulus) error { return errorOf(d.course(s)) }

// Respond answers one trial.
func (d Diffusion) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	c := must(d.course(s))
	side, share := portable.Uniform(rng), portable.Uniform(rng)
	nonDecision := d.NonDecision + float64(d.NonDecisionRange*portable.Uniform(rng))
	w := walk{start: c.start + float64(d.StartRange*(portable.Uniform(rng)-0.5))}
	w.drift = c.drift + float64(c.driftSD*portable.Normal(rng))
	choice := c.lower
	if side >= w.probability() {
		choice, w = c.upper, w.mirrored()
	}
	return trial.Response{Choice: choice, RT: nonDecision + float64(c.unit*w.quantile(float64(share*w.probability())))}
}

// LogLikelihood is the log density of a trial's choice and time, per millisecond.
func (d Diffusion) LogLikelihood(t trial.Trial) float64 {
	if !timed(&t) {
		return logProbability(&t, d.CDF)
	}
	c := must(d.course(t.Stimulus))
	w, ok := c.towards(t.Choice)
	u := (t.RT - d.NonDecision) / c.unit
	if !ok || !(u > 0) {
		return math.Inf(-1)
	}
	if d.StartRange == 0 && d.NonDecisionRange == 0 {
		exponent, factor := w.terms(u)
		return exponent + portable.Log(factor/c.unit)
	}
	return portable.Log(d.overNonDecision(w, w.densityOverStarts, u, c.unit) / c.unit)
}

// CDF is the probability that this choice is made within ms milliseconds, which may be infinite.
func (d Diffusion) CDF(s trial.Stimulus, choice string, ms float64) float64 {
	c := must(d.course(s))
	w, ok := c.towards(choice)
	u := (ms - d.NonDecision) / c.unit
	switch {
	case !ok || !(u > 0):
		return 0
	case u-d.NonDecisionRange/c.unit >= settled:
		return w.cdfOverStarts(d.halfRange(), settled)
	}
	return d.overNonDecision(w, w.cdfOverStarts, u, c.unit)
}

// halfRange takes a range too narrow to integrate over for none.
func (d *Diffusion) halfRange() float64 {
	if d.StartRange < 1e-6 {
		return 0
	}
	return float64(d.StartRange / 2)
}

// overNonDecision is the mean of f over the decision times that the longest, u, and NonDecisionRange allow.
func (d *Diffusion) overNonDecision(w walk, f func(half, u float64) float64, u, unit float64) float64 {
	half, width := d.halfRange(), d.NonDecisionRange/unit
	if width < 1e-6*u {
		return f(half, u-float64(width/2))
	}
	at := func(u float64) float64 { return f(half, u) }
	return overPassage(at, max(0, u-width), u, w.start-half, w.drift, 0) / width
}
