package passage

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

func TestDensityIntegratesToTheClosedForms(t *testing.T) {
	for _, drift := range []float64{0, 0.3, 1, 4, 30} {
		integral := func(upTo float64, f func(float64) float64) float64 { return quad.Fixed(f, 0, upTo, 2000, nil, 1) }
		upper := func(t float64) float64 { return math.Exp(LogDensity(drift, t)) }
		either := func(t float64) float64 { return upper(t) + math.Exp(LogDensity(-drift, t)) }
		far, mean := 30*Mean(drift), Mean(drift)
		for name, c := range map[string][2]float64{
			"accuracy":  {integral(far, upper), 1 / (1 + math.Exp(-2*drift))},
			"mean":      {integral(far, func(t float64) float64 { return t * either(t) }), mean},
			"early CDF": {integral(mean/2, either), CDF(drift, mean/2)},
			"late CDF":  {integral(3*mean, either), CDF(drift, 3*mean)},
		} {
			if !(math.Abs(c[0]-c[1]) < 1e-7) {
				t.Errorf("drift %v, %s: the integral is %v, want %v", drift, name, c[0], c[1])
			}
		}
	}
}

func TestQuantileInvertsCDF(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drift := rapid.OneOf(rapid.Float64Range(0, 5), rapid.Float64Range(0, 1e5)).Draw(t, "drift")
		p := rapid.Float64Range(0, 1-1e-16).Draw(t, "p")
		if time := Quantile(drift, p); !(time > 0 && math.Abs(CDF(drift, time)-p) < 1e-7) {
			t.Fatalf("the quantile is %v, where the CDF is %v", time, CDF(drift, time))
		}
	})
}
