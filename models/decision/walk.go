package decision

import (
	"math"

	"cogpad/models/internal/portable"
)

// A walk is Brownian motion of unit variance between 0 and 1, with a drift that is normal between trials. Its methods
// concern reaching 0 first, at the time u.
type walk struct{ start, drift, driftSD float64 }

// mirrored is the walk for which 0 is this one's 1.
func (w walk) mirrored() walk { return walk{1 - w.start, -w.drift, w.driftSD} }

// settled is a time by which all but 1e-12 of any walks have ended.
const settled = 6

// driftless returns the density of a walk with no drift, as exp(exponent)·factor, which does not underflow.
// Early on it is a sum over mirror images of the start w, and later over the interval's decaying modes:
//
//	Σ (w+2k)·exp(−(w+2k)²/2u) / √(2πu³)   over all whole k
//	π·Σ k·exp(−k²π²u/2)·sin(kπw)           over k from 1
//
// On its side of u = 0.3, each is within 1e-13 after these few terms.
func driftless(w, u float64) (exponent, factor float64) {
	if u < 0.3 {
		below, above := portable.Exp(-2*(1-w)/u), portable.Exp(-2*(1+w)/u)
		second := float64((w-4)*below*below) + float64((w+4)*above*above)
		sum := w + float64((w-2)*below) + float64((w+2)*above) + float64(below*above*second)
		return -w * w / (2 * u), sum / u / math.Sqrt(2*math.Pi*u)
	}
	exponent = float64(-math.Pi * math.Pi / 2 * u)
	q := portable.Exp(exponent)
	sin1, cos := portable.SinCosPi(w)
	sin2 := float64(2 * cos * sin1)
	sin3 := float64(2*cos*sin2) - sin1
	sin4 := float64(2*cos*sin3) - sin2
	q2, q3 := q*q, q*q*q
	late := float64(3*sin3) + float64(q3*q2*q2*4*sin4)
	return exponent, float64(math.Pi * (sin1 + float64(q3*(float64(2*sin2)+float64(q3*q2*late)))))
}

// terms is driftless for this walk. A drift v multiplies the density by exp(−vw − v²u/2), and the mean of that over a
// normal drift with standard deviation s is exp((s²w² − 2vw − v²u)/(2 + 2s²u)) / √(1 + s²u).
func (w walk) terms(u float64) (exponent, factor float64) {
	exponent, factor = driftless(w.start, u)
	variance := w.driftSD * w.driftSD
	spread := 1 + float64(variance*u)
	pull := float64(w.drift * (w.start + w.start + float64(w.drift*u)))
	exponent += (float64(variance*w.start*w.start) - pull) / (2 * spread)
	return exponent, max(0, factor) / math.Sqrt(spread)
}

func (w walk) density(u float64) float64 {
	exponent, factor := w.terms(u)
	return float64(portable.Exp(exponent) * factor)
}

// cdf integrates the sum over images term by term. The image at a distance r gives, for e = 1 and −1 and c = e·r − w,
//
//	exp(cv + c²s²/2)·Φ(−(r + e·u·(v + cs²))/σ)   where σ² = u·(1 + s²u)
func (w walk) cdf(u float64) float64 {
	if u >= settled && w.driftSD == 0 {
		return w.probability()
	}
	u = min(u, settled)
	variance := w.driftSD * w.driftSD
	scale := math.Sqrt(2 * u * (1 + float64(variance*u)))
	direct := (w.start + float64(w.drift*u)) / scale
	sum, sign := 0.0, 1.0
	for k := 0.0; ; k++ {
		r := k + w.start
		if sign < 0 {
			r = k + 1 - w.start
		}
		// This is exp(cv + c²s²/2 − x²) for both e, without their overflow.
		bell := portable.Exp(float64(-direct*direct) - (r-w.start)*(r+w.start)/(2*u))
		term := 0.0
		for _, e := range [2]float64{1, -1} {
			c := float64(e*r) - w.start
			x := (r + float64(e*u*(w.drift+float64(c*variance)))) / scale
			tail := float64(bell * portable.Erfcx(math.Abs(x)) / 2)
			if x < 0 {
				tail = portable.Exp(c*(w.drift+float64(c*variance/2))) - tail
			}
			term += tail
		}
		sum, sign = sum+float64(sign*term), -sign
		if !(term > 1e-14*sum && term > 0) {
			return min(max(sum, 0), 1)
		}
	}
}

// probability is that of ending at 0, for a drift that does not vary: (e^(−2vw) − e^(−2v))/(1 − e^(−2v)).
func (w walk) probability() float64 {
	v, rest := math.Abs(w.drift), 1-w.start
	if v < 1e-5 {
		return float64(rest * (1 - float64(w.drift*w.start)))
	}
	p := (1 - portable.Exp(-2*v*rest)) / (1 - portable.Exp(-2*v))
	if w.drift > 0 {
		p = float64(p * portable.Exp(-2*v*w.start))
	}
	return p
}

// quantile inverts cdf, by Newton's method within a shrinking bracket. It is smooth in the walk's parameters, so that
// the same random numbers give a smooth fit.
func (w walk) quantile(p float64) float64 {
	lo, hi := 0.0, float64(settled)
	u := w.start / (2 + math.Abs(w.drift))
	for range 200 {
		excess := w.cdf(u) - p
		if excess > 0 {
			hi = u
		} else {
			lo = u
		}
		next := u - excess/w.density(u)
		if math.Abs(next-u) < 1e-6*u {
			return next
		}
		if !(next > max(lo, u/4) && next < min(hi, 4*u)) {
			next = min(float64((lo+hi)/2), 2*u)
		}
		u = next
	}
	return u
}

// densityOverStarts is the mean density over starts within half of the walk's own.
func (w walk) densityOverStarts(half, u float64) float64 {
	lo, hi := w.start-half, w.start+half
	spread := 1 + float64(w.driftSD*w.driftSD*u)
	switch {
	case half == 0:
		return w.density(u)
	case u > 1 || half < 1e-4:
		// Here the closed form would lose its digits, and the density changes slowly with the start.
		steepest := (math.Abs(w.drift)+hi/u)/spread + 3
		return integrate(func(start float64) float64 {
			return walk{start, w.drift, w.driftSD}.density(u)
		}, lo, hi, steepest*(hi-lo)/5) / (2 * half)
	}
	// Image k is smaller than the start's own term by exp(−2k(w + k)/u).
	const negligible = 24
	sum := w.imageOverStarts(0, lo, hi, u, spread)
	for k := 1.0; 2*k*(k-hi) < negligible*u; k++ {
		sum += w.imageOverStarts(-k, lo, hi, u, spread)
		if 2*k*(k+lo) < negligible*u {
			sum += w.imageOverStarts(k, lo, hi, u, spread)
		}
	}
	return max(0, sum) / u / math.Sqrt(2*math.Pi*u*spread) / (half + half)
}

// imageOverStarts integrates one image's term over the start x. With σ² = u·spread, the term is
//
//	(x + 2k)·exp(−(x + vu)²/2σ² − 2k(x + k)/u)
//
// which is a line times a normal curve whose mean is −vu − 2k·spread.
func (w walk) imageOverStarts(k, lo, hi, u, spread float64) float64 {
	variance, moved := float64(u*spread), float64(w.drift*u)
	curve := func(x float64) float64 { return portable.Exp(-(x+moved)*(x+moved)/(2*variance) - 2*k*(x+k)/u) }
	mean, scale := -moved-float64(2*k*spread), math.Sqrt(2*variance)
	atLo, atHi := curve(lo), curve(hi)
	// These are the curve's areas beyond each end, on the side away from its mean.
	beyondLo := float64(atLo * portable.Erfcx(math.Abs(lo-mean)/scale))
	beyondHi := float64(atHi * portable.Erfcx(math.Abs(hi-mean)/scale))
	area := math.Abs(beyondLo - beyondHi)
	if lo < mean && mean < hi {
		area = float64(2*curve(mean)) - beyondLo - beyondHi
	}
	return float64(variance*(atLo-atHi)) + float64((mean+k+k)*area*scale*(math.SqrtPi/2))
}

// cdfOverStarts is the mean of cdf over starts within half of the walk's own.
func (w walk) cdfOverStarts(half, u float64) float64 {
	if half == 0 {
		return w.cdf(u)
	}
	panels := min(half*(1/math.Sqrt(u)+math.Abs(w.drift)+w.driftSD), 30)
	return integrate(func(start float64) float64 {
		return walk{start, w.drift, w.driftSD}.cdf(u)
	}, w.start-half, w.start+half, panels) / (2 * half)
}
