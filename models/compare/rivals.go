package compare

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// choose picks the larger number with the given probability.
func choose(pair Pair, accuracy float64, rng *rand.Rand) Choice {
	larger := Right
	if pair.Left > pair.Right {
		larger = Left
	}
	if rng.Float64() < accuracy {
		return larger
	}
	return larger.opposite()
}

// share is the probability of the trial's choice.
func share(t Trial, accuracy float64) float64 {
	switch {
	case t.Choice == None:
		return 0
	case t.Correct():
		return accuracy
	}
	return 1 - accuracy
}

func require(err error) {
	if err != nil {
		panic(err)
	}
}

func positivePair(model string, pair Pair) error {
	if !(pair.smaller() > 0) {
		return fmt.Errorf("%s takes numbers above 0; got %s", model, pair.words())
	}
	return nil
}

// Welford is the formula RT = a + k·ln(L/(L−S)), for the larger number L and
// the smaller S, which Zorzi and Butterworth (1999) take from Welford (1960).
// It describes mean times; the scatter and the guesses are our additions.
// In a Design it follows either Goal.
type Welford struct {
	Intercept float64 // a
	Slope     float64 // k
	SD        float64 // of a log-normal scatter about the mean; 0 for none
	Guess     float64 // the share of trials answered at random, 0 to 1
}

func (w Welford) check(pair Pair) error {
	if pair.Left == pair.Right || pair.smaller() < 0 {
		return fmt.Errorf("the Welford model takes two different numbers, neither negative; got %s", pair.words())
	}
	if mean := w.mean(pair); !(mean > 0 && finite(mean)) {
		return fmt.Errorf("an Intercept of %v and a Slope of %v give %s a mean time of %.4g; expected one above 0",
			w.Intercept, w.Slope, pair.words(), mean)
	}
	return cmp.Or(within("SD", w.SD, 0, 1e12), within("Guess", w.Guess, 0, 1))
}

func (w Welford) mean(pair Pair) float64 { return w.Intercept + float64(w.Slope*pair.welford()) }

// MeanRT is the formula's time for a pair.
func (w Welford) MeanRT(pair Pair) float64 {
	require(w.check(pair))
	return w.mean(pair)
}

// Accuracy is the probability of a correct choice: 1 − Guess/2.
func (w Welford) Accuracy(pair Pair) float64 {
	require(w.check(pair))
	return 1 - w.Guess/2
}

// times is the log-normal with the formula's mean m and the model's SD: σ² = ln(1 + SD²/m²), and μ = ln m − σ²/2.
func (w Welford) times(pair Pair) distuv.LogNormal {
	mean := w.MeanRT(pair)
	variance := math.Log1p(w.SD * w.SD / (mean * mean))
	return distuv.LogNormal{Mu: math.Log(mean) - variance/2, Sigma: math.Sqrt(variance)}
}

// CDF is the probability of a response by ms milliseconds, right or wrong.
func (w Welford) CDF(pair Pair, ms float64) float64 {
	switch times := w.times(pair); {
	case w.SD > 0 && ms > 0:
		return times.CDF(ms)
	case ms >= w.mean(pair):
		return 1
	}
	return 0
}

// Respond answers one trial.
func (w Welford) Respond(pair Pair, rng *rand.Rand) Response {
	choice := choose(pair, w.Accuracy(pair), rng)
	if w.SD == 0 {
		return Response{choice, w.mean(pair)}
	}
	times := w.times(pair)
	return Response{choice, math.Exp(times.Mu + float64(times.Sigma*rng.NormFloat64()))}
}

// LogLikelihood is the log density of a trial's choice and time. SD must be above 0.
func (w Welford) LogLikelihood(t Trial) float64 {
	require(positive("SD", w.SD, 1e12))
	if t.Choice == None || t.RT <= 0 {
		return math.Inf(-1)
	}
	return math.Log(share(t, w.Accuracy(t.Pair))) + w.times(t.Pair).LogProb(t.RT)
}

// LinearANS is the approximate number system on a linear line with scalar
// variability. With r the larger number over the smaller,
//
//	P(correct) = (1−g)·Φ((r−1)/(w·√(1+r²))) + g/2
//
// It says nothing of time: every RT is 0. In a Design it follows either Goal.
type LinearANS struct {
	Weber float64 // w, the Weber fraction, above 0
	Guess float64 // g, the share of trials answered at random, 0 to 1
}

func (m LinearANS) check(pair Pair) error { return checkANS(m.Weber, m.Guess, pair) }

// Accuracy is the probability of a correct choice.
func (m LinearANS) Accuracy(pair Pair) float64 {
	require(m.check(pair))
	return withGuesses(math.Abs(pair.Left-pair.Right)/(m.Weber*math.Hypot(pair.Left, pair.Right)), m.Guess)
}

// Respond answers one trial.
func (m LinearANS) Respond(pair Pair, rng *rand.Rand) Response {
	return Response{Choice: choose(pair, m.Accuracy(pair), rng)}
}

// LogANS is the approximate number system on a logarithmic line with constant
// variability. With r the larger number over the smaller,
//
//	P(correct) = (1−g)·Φ(ln r/(w·√2)) + g/2
//
// It says nothing of time: every RT is 0. In a Design it follows either Goal.
type LogANS struct {
	Weber float64 // w, the standard deviation on the log line, above 0
	Guess float64 // g, the share of trials answered at random, 0 to 1
}

func (m LogANS) check(pair Pair) error { return checkANS(m.Weber, m.Guess, pair) }

// Accuracy is the probability of a correct choice.
func (m LogANS) Accuracy(pair Pair) float64 {
	require(m.check(pair))
	return withGuesses(math.Log(pair.larger()/pair.smaller())/(m.Weber*math.Sqrt2), m.Guess)
}

// Respond answers one trial.
func (m LogANS) Respond(pair Pair, rng *rand.Rand) Response {
	return Response{Choice: choose(pair, m.Accuracy(pair), rng)}
}

func checkANS(weber, guess float64, pair Pair) error {
	return cmp.Or(positive("Weber", weber, 1e6), within("Guess", guess, 0, 1),
		positivePair("the approximate number system", pair))
}

// withGuesses is P(correct) = (1−g)·Φ(z) + g/2.
func withGuesses(z, guess float64) float64 {
	return float64((1-guess)*distuv.UnitNormal.CDF(z)) + guess/2
}
