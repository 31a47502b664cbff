package search

import (
	"math"
	"math/rand/v2"
	"testing"

	_ "cogpad/internal/seeded"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func each(f func([]float64) float64) Exact {
	return func(points [][]float64) (losses []float64) {
		for _, x := range points {
			losses = append(losses, f(x))
		}
		return losses
	}
}

func TestEigenvaluesAndInversesAreGonums(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 6).Draw(t, "size")
		m := Matrix(rapid.SliceOfN(rapid.SliceOfN(rapid.Float64Range(-3, 3), n, n), n, n).Draw(t, "root"))
		m = m.gram().plus(0.1, diagonal(n, 1))
		dense := mat.NewDense(n, n, nil)
		for i, row := range m {
			dense.SetRow(i, row)
		}
		if err := dense.Inverse(dense); err != nil {
			t.Fatal(err)
		}
		for _, inverse := range []Matrix{m.Inverse(), m.withEigenvalues(func(e float64) float64 { return 1 / e })} {
			for i, row := range inverse {
				if longest(along(row, -1, dense.RawRowView(i))) > 1e-8 {
					t.Fatalf("got %v, expected %v", inverse, mat.Formatted(dense))
				}
			}
		}
	})
}

// ridge is the deviance of two estimates with standard errors of 0.02 and a correlation of 0.99.
func ridge(x []float64) float64 {
	a, b := (x[0]-0.3)/0.02, (x[1]-0.6)/0.02
	return (a*a - 2*0.99*a*b + b*b) / (1 - 0.99*0.99)
}

func TestAQuadraticsCovarianceAndLimits(t *testing.T) {
	m := Minimize(each(ridge), Explore(each(ridge), []float64{0.9, 0.1}), rand.New(rand.NewPCG(1, 2)))
	c := m.Covariance()
	limit, _ := m.Limit(each(ridge), func(x []float64) float64 { return x[0] + x[1] }, 1)
	got := []float64{m.X[0], m.X[1], math.Sqrt(c[0][0]), c[0][1] / c[0][0], limit}
	expected := []float64{0.3, 0.6, 0.02, 0.99, 0.9 + Z*0.02*math.Sqrt(3.98)}
	if !m.Converged || longest(along(got, -1, expected)) > 2e-4 {
		t.Errorf("got %v, expected %v", got, expected)
	}
}

func TestMinimaInABendOnAFaceAndAtAWall(t *testing.T) {
	for name, c := range map[string]struct {
		loss     func(x []float64) float64
		expected []float64
	}{
		"Rosenbrock's bend": {func(x []float64) float64 {
			a, b := 4*x[0]-2, 4*x[1]-2
			return 100 * (100*(b-a*a)*(b-a*a) + (1-a)*(1-a))
		}, []float64{0.75, 0.75}},
		"a face": {func(x []float64) float64 { return ridge([]float64{x[0] + 0.4, x[1]}) }, []float64{0, 0.699}},
		"a wall": {func(x []float64) float64 {
			if x[0]+x[1] > 1 {
				return math.Inf(1)
			}
			return 1000 * ((x[0]-0.7)*(x[0]-0.7) + (x[1]-0.5)*(x[1]-0.5))
		}, []float64{0.6, 0.4}},
	} {
		m := Minimize(each(c.loss), Explore(each(c.loss), []float64{0.2, 0.7}), rand.New(rand.NewPCG(1, 2)))
		if !m.Converged || longest(along(m.X, -1, c.expected)) > 2e-3 {
			t.Errorf("%s: got %+v, expected %v", name, m, c.expected)
		}
	}
}

// noisyRidge has forty terms whose squares add up to ridge, each with noise that no two evaluations share.
func noisyRidge(noise float64, rng *rand.Rand) Noisy {
	root := math.Sqrt(1 - 0.99*0.99)
	return func(x []float64, effort Effort, _ int) *Value {
		a, b := (x[0]-0.3)/0.02, (x[1]-0.6)/0.02
		v := &Value{Reported: x, Misfit: 1}
		for i := range 40 {
			term := []float64{a, (b - 0.99*a) / root}[i%2]/math.Sqrt(20) +
				[]float64{1, 0.3, 0.1}[effort]*noise*rng.NormFloat64()
			v.Terms, v.Slopes, v.Loss = append(v.Terms, term), append(v.Slopes, 2*term), v.Loss+term*term
		}
		v.Noise = 0.01 * noise * noise
		return v
	}
}

func TestALossThatIsMostlyNoiseDoesNotConverge(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		if v := NewScout([]float64{0.4, 0.5}, []float64{0.1, 0.1}, rng).Settle(noisyRidge(100, rng)); v.Converged &&
			ridge(v.X) > 20 {
			t.Errorf("it converged at %v, at a loss of %v", v.X, ridge(v.X))
		}
	}
}

func TestARidgeIsFoundAndMeasuredThroughNoise(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	loss := noisyRidge(1, rng)
	for range 10 {
		scout := NewScout([]float64{0.8, 0.2}, []float64{0.1, 0.1}, rng)
		scout.Advance(loss, 30)
		v := scout.Settle(loss)
		if se := math.Sqrt(v.Covariance[0][0]); !v.Converged || ridge(v.X) > 0.5 || math.Abs(se-0.02) > 0.003 {
			t.Errorf("got %v with a standard error of %v, at a loss of %v", v.X, se, ridge(v.X))
		}
	}
}
