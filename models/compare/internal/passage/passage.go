// Package passage gives the time at which Brownian motion from 0, with unit
// variance and a constant drift, first reaches +1 or −1. Between such bounds
// that time is independent of which one is reached.
//
// Early times are summed over mirror images of the start, and late ones over
// the decaying modes of the interval. Either needs only a few terms.
package passage

import "math"

// late is the time at which the two series converge equally fast.
const late = 2 / math.Pi

// terms leaves a relative error below 1e-13 on either side of late.
const terms = 3

// Mean is the expected time: tanh(v)/v, for the drift v.
func Mean(drift float64) float64 {
	if drift == 0 {
		return 1
	}
	return math.Tanh(drift) / drift
}

// LogDensity is the log density of reaching +1 first, at time t. With n = 2k+1, the density is
// exp(v − v²t/2) times either of these sums over k from 0, of which three terms are enough:
//
//	Σ (−1)ᵏ·n·exp(−n²/2t) / √(2πt³)   for short times
//	Σ (−1)ᵏ·n·exp(−n²π²t/8) · π/4     for long ones
func LogDensity(drift, t float64) float64 {
	if t <= 0 {
		return math.Inf(-1)
	}
	var leading, decay float64
	if t < late {
		leading, decay = -(1-drift*t)*(1-drift*t)/(2*t)-math.Log(2*math.Pi*t*t*t)/2, math.Exp(-4/t)
	} else {
		leading, decay = drift-drift*drift*t/2-math.Pi*math.Pi*t/8+math.Log(math.Pi/4), math.Exp(-math.Pi*math.Pi*t)
	}
	return leading + math.Log(1-3*decay+5*decay*decay*decay)
}

// CDF is the probability of reaching either bound by time t. drift is 0 or more.
// It integrates LogDensity's sums term by term; the path to −1 is exp(−2v) times as likely as that to +1.
func CDF(drift, t float64) float64 {
	if t <= 0 {
		return 0
	}
	sum, sign := 0.0, 1.0
	for k := range terms {
		odd := float64(2*k + 1)
		if t < late {
			sum += sign * image(drift, odd, t)
		} else {
			rate := drift*drift/2 + odd*odd*math.Pi*math.Pi/8
			sum += sign * odd * math.Pi / 4 * math.Exp(drift-rate*t) / rate
		}
		sign = -sign
	}
	sum *= 1 + math.Exp(-2*drift)
	if t < late {
		return sum
	}
	return 1 - sum
}

// image is one mirror image's share of the paths that have reached +1 by time t. For the image at distance n:
//
//	exp(v(1−n))·Φ((vt−n)/√t) + exp(v(1+n))·Φ(−(vt+n)/√t)
func image(drift, distance, t float64) float64 {
	root := math.Sqrt(2 * t)
	near := math.Exp(drift*(1-distance)) * math.Erfc((distance-drift*t)/root)
	x := (distance + drift*t) / root
	if x < 25 {
		return (near + math.Exp(drift*(1+distance))*math.Erfc(x)) / 2
	}
	// Here the exponential would overflow, and erfc is close to its asymptote.
	z := 1 / (2 * x * x)
	return (near + math.Exp(drift*(1+distance)-x*x)/(x*math.SqrtPi)*(1-z+3*z*z)) / 2
}

// Quantile inverts CDF, by Newton's method within a shrinking bracket. It is
// smooth in the drift, so common random numbers give a smooth fit.
func Quantile(drift, p float64) float64 {
	lo, hi, t := 0.0, math.Inf(1), 0.8*Mean(drift)
	both := 1 + math.Exp(-2*drift)
	for range 200 {
		excess := CDF(drift, t) - p
		if excess > 0 {
			hi = t
		} else {
			lo = t
		}
		next := t - excess/(both*math.Exp(LogDensity(drift, t)))
		if math.Abs(next-t) < 1e-7*t {
			return next
		}
		if !(next > lo && next < min(hi, 4*t)) {
			next = min((lo+hi)/2, 2*t)
		}
		t = next
	}
	return t
}
