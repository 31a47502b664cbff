package portable

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestFunctionsAgreeWithPackageMath(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	near := func(name string, x, got, expected, tolerance float64) {
		if got != expected && !(math.Abs(got-expected) <= tolerance) {
			t.Fatalf("%s(%v) is %v, expected %v", name, x, got, expected)
		}
	}
	for range 50_000 {
		u := rng.Float64()
		x := 1400*u - 700
		near("Exp", x, Exp(x), math.Exp(x), 7e-16*math.Exp(x))
		for _, y := range []float64{math.Exp(x), 0.5 + u} {
			near("Log", y, Log(y), math.Log(y), 5e-16*math.Abs(math.Log(y)))
		}
		sin, cos := SinCosPi(u)
		near("sine", u, sin, math.Sin(math.Pi*u), 1e-15)
		near("cosine", u, cos, math.Cos(math.Pi*u), 1e-15)
		z := 60*u - 30
		near("Above", z, Above(z), math.Erfc(z/math.Sqrt2)/2, 1e-15*(4+z*z)*Above(z))
	}
	for _, x := range []float64{math.Inf(-1), -800, -745, 0, 709.9, math.Inf(1)} {
		near("Exp", x, Exp(x), math.Exp(x), 5e-324)
	}
	near("Log", 5e-324, Log(5e-324), -1074*math.Ln2, 1e-12)
	if !math.IsNaN(Exp(math.NaN())) || !math.IsNaN(Log(-1)) || !math.IsNaN(Above(math.NaN())) || !math.IsInf(Log(0),
		-1) {
		t.Error("a special value is wrong")
	}
}

func TestTheZigguratsTopLayerHasTheOthersArea(t *testing.T) {
	area := func(i int) float64 { return widths[i] * (heights[i+1] - heights[i]) }
	if top := area(layers - 1); math.Abs(top/area(1)-1) > 1e-9 {
		t.Errorf("got %v, expected %v", top, area(1))
	}
}

func TestNormalDrawsFollowTheDistribution(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, cut := range []float64{math.Inf(-1), 0.5, 1, 4} {
		draws := make([]float64, 100_000)
		for i := range draws {
			draws[i] = NormalAbove(cut, rng)
		}
		slices.Sort(draws)
		for _, above := range []float64{0.9999, 0.999, 0.9, 0.7, 0.5, 0.3, 0.1, 0.001, 0.0001} {
			n := float64(len(draws))
			got := distuv.UnitNormal.Survival(draws[int(n*(1-above))]) / distuv.UnitNormal.Survival(cut)
			if math.Abs(got-above) > 4*math.Sqrt(above*(1-above)/n) {
				t.Errorf("above %v: %v of the distribution exceeds what %v of the draws do", cut, got, above)
			}
		}
	}
}
