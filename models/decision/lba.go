package decision

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"cogpad/models/internal/portable"
	"cogpad/models/trial"
)

// LBA is the linear ballistic accumulator. Each option has an accumulator, which starts uniformly between 0 and
// StartRange and rises in a straight line to StartRange + Gap. The first to arrive is chosen. Its rate is drawn afresh
// on each trial from a normal distribution, cut off at 0, with the mean
//
//	BaseDrift + Drift·(evidence for the option)
//
// With no Evidence that is BaseDrift + Drift for the Target, and BaseDrift for the others. In the names of R's rtdists,
// A is StartRange, b is StartRange + Gap, and t0 is NonDecision in seconds.
type LBA struct {
	Drift       float64 // per second, for each unit of evidence
	BaseDrift   float64 // per second, for every option
	StartRange  float64 // 0 or more
	Gap         float64 // from the highest start to the threshold, above 0
	NonDecision float64 // in milliseconds

	DriftSD       float64 // the standard deviation of the rates, which sets the scale; 0 means 1
	OtherSD       float64 // that of every option but the Target; 0 means DriftSD
	NegativeRates bool    // rates are not cut off, so that a trial on which all are negative is a time-out

	Target   string   // the option that Drift favours; "" means the right answer
	Evidence Evidence // may be nil
}

// A racer is one accumulator, with times in seconds.
type racer struct {
	mean, sd  float64 // of its rate
	near, far float64 // the least and the greatest distance to the threshold
	share     float64 // of the normal distribution that is not cut off
}

// usualOptions is how many accumulators need no allocation.
const usualOptions = 8

func (m *LBA) racers(racers []racer, s trial.Stimulus) ([]racer, error) {
	sd := cmp.Or(m.DriftSD, 1)
	if err := check(
		limit{"Drift", m.Drift, -largest, largest}, limit{"BaseDrift", m.BaseDrift, -largest, largest},
		limit{"StartRange", m.StartRange, 0, largest}, limit{"Gap", m.Gap, tiny, largest},
		limit{"NonDecision", m.NonDecision, 0, longest},
		limit{"DriftSD", sd, tiny, largest}, limit{"OtherSD", cmp.Or(m.OtherSD, sd), tiny, largest},
	); err != nil {
		return nil, err
	}
	means, err := m.Evidence.rates(make([]float64, 0, usualOptions), s, m.Target, m.BaseDrift, m.Drift)
	target := 0
	if err == nil && m.OtherSD != 0 {
		target, err = favoured(s, "Target", m.Target)
	}
	if err != nil {
		return nil, err
	}
	for i, mean := range means {
		r := racer{mean: mean, sd: sd, near: m.Gap, far: m.Gap + m.StartRange, share: 1}
		if i != target {
			r.sd = cmp.Or(m.OtherSD, sd)
		}
		if !m.NegativeRates {
			if mean < -30*r.sd {
				return nil, fmt.Errorf("the mean rate for %q is %.4g, with a standard deviation of %.4g, "+
					"so it is never positive; expected a higher one", s.Options()[i], mean, r.sd)
			}
			r.share = portable.Above(-mean / r.sd)
		}
		racers = append(racers, r)
	}
	return racers, nil
}

// needs returns the rates, as standard scores, that arrive at time t from the highest start and from the lowest.
// It reports whether they are so close that formulas must take their limit.
func (r *racer) needs(t float64) (least, most float64, same bool) {
	least, most = (r.near/t-r.mean)/r.sd, (r.far/t-r.mean)/r.sd
	return least, most, most-least < 1e-5
}

// density is that of arriving at t: with z₁ and z₂ from needs, (v·(Φ(z₂) − Φ(z₁)) + s·(φ(z₁) − φ(z₂)))/A.
func (r *racer) density(t float64) float64 {
	z1, z2, same := r.needs(t)
	if same {
		return 0.5 * (r.near + r.far) / (t * t * r.sd) * portable.Density(0.5*(z1+z2)) / r.share
	}
	var between float64
	if z1 > 0 {
		between = portable.Above(z1) - portable.Above(z2)
	} else {
		between = portable.Above(-z2) - portable.Above(-z1)
	}
	flux := float64(r.mean*between) + float64(r.sd*(portable.Density(z1)-portable.Density(z2)))
	return max(0, flux) / (r.far - r.near) / r.share
}

// meanAbove is the mean of 1 − Φ from z₁ to z₂, whose integral is z·(1 − Φ(z)) − φ(z).
func meanAbove(z1, z2 float64, same bool) float64 {
	if same {
		return portable.Above(0.5 * (z1 + z2))
	}
	integral := func(z float64) float64 { return float64(z*portable.Above(z)) - portable.Density(z) }
	return (integral(z2) - integral(z1)) / (z2 - z1)
}

// survival is the probability of not having arrived by t. It works from the smaller tail, which keeps its digits.
func (r *racer) survival(t float64) float64 {
	z1, z2, same := r.needs(t)
	if z1+z2 > 0 {
		return max(0, 1-meanAbove(z1, z2, same)/r.share)
	}
	cut := 0.0
	if r.share < 1 {
		cut = portable.Above(r.mean / r.sd)
	}
	return max(0, meanAbove(-z2, -z1, same)-cut) / r.share
}

// winning is the density of one racer's arriving at t before all the others.
func winning(racers []racer, winner int, t float64) float64 {
	density := racers[winner].density(t)
	for i := range racers {
		if i != winner {
			density = float64(density * racers[i].survival(t))
		}
	}
	return density
}

// Check reports why the model cannot answer a stimulus.
func (m LBA) Check(s trial.Stimulus) error {
	return errorOf(m.racers(make([]racer, 0, usualOptions), s))
}

// Respond answers one trial.
func (m LBA) Respond(s trial.Stimulus, rng *rand.Rand) (response trial.Response) {
	soonest := math.Inf(1)
	for i, r := range must(m.racers(make([]racer, 0, usualOptions), s)) {
		distance, cut := r.near+float64(m.StartRange*portable.Uniform(rng)), -r.mean/r.sd
		if m.NegativeRates {
			cut = math.Inf(-1)
		}
		if rate := r.mean + float64(r.sd*portable.NormalAbove(cut, rng)); rate > 0 && distance/rate < soonest {
			soonest = distance / rate
			response = trial.Response{Choice: s.Options()[i], RT: m.NonDecision + float64(1000*soonest)}
		}
	}
	return response
}

// LogLikelihood is the log density of a trial's choice and time, per millisecond.
func (m LBA) LogLikelihood(t trial.Trial) float64 {
	if !timed(&t) {
		return logProbability(&t, m.CDF)
	}
	racers := must(m.racers(make([]racer, 0, usualOptions), t.Stimulus))
	winner := slices.Index(t.Options(), t.Choice)
	if winner < 0 || !(t.RT > m.NonDecision) {
		return math.Inf(-1)
	}
	return portable.Log(winning(racers, winner, (t.RT-m.NonDecision)/1000)) - logThousand
}

// CDF is the probability that this choice is made within ms milliseconds, which may be infinite.
func (m LBA) CDF(s trial.Stimulus, choice string, ms float64) float64 {
	racers := must(m.racers(make([]racer, 0, usualOptions), s))
	winner, t := slices.Index(s.Options(), choice), (ms-m.NonDecision)/1000
	if winner < 0 {
		return 0
	}
	// Nothing arrives before first. After late the density is smooth in 1/t, and before it in ln t, where its narrowest
	// feature is a rate's standard deviation as a share of its mean.
	w := &racers[winner]
	first, late, sharpness := w.near/(max(w.mean, 0)+float64(7*w.sd)), 0.0, 0.0
	for _, r := range racers {
		late = max(late, r.far/r.sd*max(1, -0.3*r.mean/r.sd))
		sharpness = max(sharpness, max(r.mean, 0)/r.sd+3)
	}
	if !(t > first) {
		return 0
	}
	lo, hi := portable.Log(first), portable.Log(min(t, late))
	p := integrate(func(x float64) float64 {
		t := portable.Exp(x)
		return float64(t * winning(racers, winner, t))
	}, lo, hi, (hi-lo)*sharpness/2)
	if t > late {
		p += integrate(func(y float64) float64 { return winning(racers, winner, 1/y) / (y * y) }, 1/t, 1/late, 1)
	}
	return min(p, 1)
}
