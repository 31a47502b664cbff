package compare

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"cogpad/models/compare/internal/passage"
)

// Diffusion is a drift-diffusion model. Evidence starts at 0 and moves towards
// the correct answer at v = Drift × distance a second, with noise of standard
// deviation 1 a √second, until it reaches +Bound or −Bound. Then
//
//	P(correct) = 1/(1 + exp(−2·v·Bound))
//	mean RT    = NonDecision + 1000·(Bound/v)·tanh(v·Bound)   milliseconds
//
// Times are drawn from the exact distribution, with no time step, and errors
// take as long as correct choices. In a Design it follows either Goal.
type Diffusion struct {
	Drift       float64 // per second and unit of distance, 0 or more
	Bound       float64 // half the boundary separation, above 0; commonly near 0.7
	NonDecision float64 // in milliseconds, 0 or more
	Scale       Scale   // how distance is measured
	BaseDrift   float64 // added to v for every pair of different numbers, 0 or more; commonly 0
}

// A Scale is a way to measure the distance between the larger number L and the smaller S.
type Scale int

// The scales.
const (
	Linear Scale = iota // L − S
	Log                 // ln(L/S)
)

// String gives "linear" or "log".
func (s Scale) String() string { return nameOf(s, "linear", "log") }

func (d Diffusion) check(pair Pair) error {
	var err error
	if d.Scale == Log {
		err = positivePair("diffusion on a log scale", pair)
	} else if d.Scale != Linear {
		err = fmt.Errorf("parameter Scale is %d; expected compare.Linear or compare.Log", int(d.Scale))
	}
	return cmp.Or(err, within("Drift", d.Drift, 0, 1e6), positive("Bound", d.Bound, 1e3),
		within("NonDecision", d.NonDecision, 0, 1e9), within("BaseDrift", d.BaseDrift, 0, 1e6))
}

// standard returns the drift of the same walk between −1 and 1, and how many
// milliseconds a unit of that walk's time lasts.
func (d Diffusion) standard(pair Pair) (drift, unit float64) {
	require(d.check(pair))
	distance := pair.larger() - pair.smaller()
	if d.Scale == Log {
		distance = math.Log(pair.larger() / pair.smaller())
	}
	if distance > 0 {
		drift = (d.BaseDrift + float64(d.Drift*distance)) * d.Bound
	}
	return drift, 1000 * d.Bound * d.Bound
}

// Accuracy is the probability of a correct choice.
func (d Diffusion) Accuracy(pair Pair) float64 {
	drift, _ := d.standard(pair)
	return 1 / (1 + math.Exp(-2*drift))
}

// MeanRT is the expected time in milliseconds.
func (d Diffusion) MeanRT(pair Pair) float64 {
	drift, unit := d.standard(pair)
	return d.NonDecision + float64(unit*passage.Mean(drift))
}

// CDF is the probability of a response by ms milliseconds, right or wrong.
func (d Diffusion) CDF(pair Pair, ms float64) float64 {
	drift, unit := d.standard(pair)
	return passage.CDF(drift, (ms-d.NonDecision)/unit)
}

// Respond answers one trial.
func (d Diffusion) Respond(pair Pair, rng *rand.Rand) Response {
	drift, unit := d.standard(pair)
	choice := choose(pair, 1/(1+math.Exp(-2*drift)), rng)
	return Response{choice, d.NonDecision + float64(unit*passage.Quantile(drift, rng.Float64()))}
}

// LogLikelihood is the log density of a trial's choice and time, per millisecond.
func (d Diffusion) LogLikelihood(t Trial) float64 {
	drift, unit := d.standard(t.Pair)
	if t.Choice == None {
		return math.Inf(-1)
	}
	if !t.Correct() {
		drift = -drift
	}
	return passage.LogDensity(drift, (t.RT-d.NonDecision)/unit) - math.Log(unit)
}
