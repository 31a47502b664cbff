package fit

import (
	"math"
	"strconv"

	"cogpad/models/internal/portable"
)

// These give the same bits on every processor, which package math does not promise.
func exp(x float64) float64 { return portable.Exp(x) }
func log(x float64) float64 { return portable.Log(x) }

// coarse rounds x to a multiple of 2^−bits. A model's own arithmetic may differ in its last
// bits between processors, and this keeps that from steering the search.
func coarse(x float64, bits int) float64 { return math.Ldexp(math.Round(math.Ldexp(x, bits)), -bits) }

// significant rounds x to some digits, for the same reason.
func significant(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

// A total is a compensated sum, whose error does not grow with its terms.
type total struct{ sum, lost float64 }

func (t *total) add(x float64) {
	next := t.sum + float64(x)
	if finite(next) {
		if math.Abs(t.sum) >= math.Abs(x) {
			t.lost += (t.sum - next) + float64(x)
		} else {
			t.lost += (float64(x) - next) + t.sum
		}
	}
	t.sum = next
}

func (t total) value() float64 { return t.sum + t.lost }

// integrate is the integral of f over times from 0 or more up to a time that may be infinite. It
// works in u = t/(t + scale), so that the times near scale, where the features are, get most of the points.
func integrate(f func(float64) float64, from, to, scale, tolerance float64) float64 {
	if !(from < to) {
		return 0
	}
	inU := func(u float64) float64 { return f(scale*u/(1-u)) * scale / ((1 - u) * (1 - u)) }
	a, b := from/(from+scale), 1/(1+scale/to)
	sum, panels := 0.0, math.Ceil(8*(b-a))
	for i := range int(panels) {
		lo, hi := a+(b-a)*float64(i)/panels, a+(b-a)*float64(i+1)/panels
		sum += refine(inU, lo, hi, gauss(inU, lo, hi), tolerance, 14)
	}
	return sum
}

func refine(f func(float64) float64, a, b, whole, tolerance float64, depth int) float64 {
	middle := float64((a + b) / 2)
	left, right := gauss(f, a, middle), gauss(f, middle, b)
	if depth == 0 || !(math.Abs(left+right-whole) > max(tolerance, 1e-9*math.Abs(whole))) {
		return left + right
	}
	return refine(f, a, middle, left, tolerance, depth-1) + refine(f, middle, b, right, tolerance, depth-1)
}

// gauss is the five-point Gauss-Legendre rule.
func gauss(f func(float64) float64, a, b float64) float64 {
	middle, half := float64((a+b)/2), float64((b-a)/2)
	inner, outer := float64(0.5384693101056831*half), float64(0.906179845938664*half)
	return float64(half * (float64(128.0/225*f(middle)) +
		float64(0.47862867049936647*(f(middle-inner)+f(middle+inner))) +
		float64(0.23692688505618908*(f(middle-outer)+f(middle+outer)))))
}
