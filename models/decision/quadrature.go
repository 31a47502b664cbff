package decision

import (
	"math"

	"cogpad/models/internal/portable"
)

// The six-point Gauss-Legendre rule on −1 to 1, as each positive node and its weight. gonum computes the rule with
// functions whose last digits differ between processors.
var legendre = [3][2]float64{
	{0.2386191860831969, 0.46791393457269104},
	{0.6612093864662645, 0.3607615730481386},
	{0.932469514203152, 0.17132449237917036},
}

// maxPanels bounds the work that absurd parameters can ask for.
const maxPanels = 400

// integrate uses at least that many equal panels. One panel is good to 1e-7 while ln f changes by up to 5 across it.
func integrate(f func(float64) float64, lo, hi, panels float64) float64 {
	n := math.Ceil(min(max(panels, 1), maxPanels))
	half, sum := float64((hi-lo)/(2*n)), 0.0
	for i := 0.0; i < n; i++ {
		middle := lo + float64((i+i+1)*half)
		for _, node := range legendre {
			offset := float64(node[0] * half)
			sum += float64(node[1] * (f(middle-offset) + f(middle+offset)))
		}
	}
	return float64(sum * half)
}

// overPassage integrates a function of the time at which a standard walk ends, from lo, which may be 0, up to hi.
// Such a function rises as exp(−start²/2u) and falls as exp(−(drift² + π²)·u/2), so the panels are laid in ln u, from
// the top down, as wide as those slopes allow, until what is left is negligible. Collapsing bounds
// act as a further drift, on a clock that slows.
func overPassage(f func(u float64) float64, lo, hi, start, drift, collapse float64) float64 {
	inLog := func(x float64) float64 {
		u := portable.Exp(x)
		return float64(u * f(u))
	}
	var sum, last float64
	bottom, top := portable.Log(lo), portable.Log(hi)
	for panels := 0; top > bottom && panels < maxPanels; panels++ {
		u := portable.Exp(top)
		speed := (math.Abs(drift) + float64(collapse/2)) / (1 + float64(collapse*u))
		rise, fall := start*start/u, float64((float64(speed*speed)+math.Pi*math.Pi)*u/2)
		next := max(bottom, top-max(0.02, 5/(4+rise+fall)))
		part := integrate(inLog, next, top, 1)
		sum += part
		if part < last && part < 1e-9*sum || sum == 0 && rise > 2000+float64(4*fall) {
			break
		}
		top, last = next, part
	}
	return sum
}
