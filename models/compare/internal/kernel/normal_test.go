package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestStreamIsXoshiro128PlusPlus(t *testing.T) {
	// The reference implementation's first outputs from the state 1, 2, 3, 4.
	s := Stream{1, 2, 3, 4}
	for _, want := range []uint32{641, 1573767, 3222811527, 3517856514, 836907274, 4247214768} {
		if got := s.next(); got != want {
			t.Fatalf("got %d, expected %d", got, want)
		}
	}
}

func TestBoxMullerError(t *testing.T) {
	for random := uint64(0); random < 1<<32; random += 1 + random/20_000 {
		word := uint32(random)
		r, want := float64(radius(word)), -2*math.Log(float64(word>>1|1)/(1<<31))
		if !(math.Abs(r*r-want) <= 4e-7*max(1, want)) {
			t.Fatalf("radius(%d)² = %v, expected %v", word, r*r, want)
		}
		sin, cos := math.Sincos(math.Pi * (float64(int32(word))/(1<<32) + float64(word&1)))
		if got := rotate(1, word); math.Hypot(float64(got.Left)-cos, float64(got.Right)-sin) > 4e-7 {
			t.Fatalf("rotate(%d) = %v, expected %v, %v", word, got, cos, sin)
		}
	}
	if lo, hi := radius(math.MaxUint32), radius(0); lo != 0 || hi < 6.55 || hi > 6.56 {
		t.Errorf("the radius runs from %v to %v, expected 0 to 6.555", lo, hi)
	}
}

func TestNormalMomentsAndTails(t *testing.T) {
	const n = 8_000_000
	var s Stream
	s.Seed(0x1234567890abcdef, 0xfedcba0987654321)
	var powers [4]float64
	var beyond [2][7]float64 // by sign, and by whole standard deviations
	for range n / 2 {
		z := s.Normals(1)
		for _, x := range [2]float64{float64(z.Left), float64(z.Right)} {
			powers = [4]float64{powers[0] + x, powers[1] + x*x, powers[2] + x*x*x, powers[3] + x*x*x*x}
			beyond[math.Float64bits(x)>>63][int(math.Abs(x))]++
		}
	}
	for i, want := range []struct{ mean, variance float64 }{{0, 1}, {1, 2}, {0, 15}, {3, 96}} {
		if got := powers[i] / n; math.Abs(got-want.mean) > 4*math.Sqrt(want.variance/n) {
			t.Errorf("moment %d is %v, expected %v", i+1, got, want.mean)
		}
	}
	for _, counts := range beyond {
		for k, got := range counts[:6] {
			want := n * (distuv.UnitNormal.Survival(float64(k)) - distuv.UnitNormal.Survival(float64(k+1)))
			if math.Abs(got-want) > 4*math.Sqrt(want) {
				t.Errorf("%v draws between %d and %d sd, expected %.0f", got, k, k+1, want)
			}
		}
	}
}

// With no drift, a trial of one cycle leaves its noise in the activations.
func TestLanesAreIndependent(t *testing.T) {
	const lanes, rounds = 64, 2000
	d := Dynamics{Noise: 0.125, Threshold: 2, MaxCycles: 1}
	rng := rand.New(rand.NewPCG(3, 4))
	var series [2 * lanes][]float64
	for range rounds {
		var trials [lanes]Trial
		for i := range trials {
			trials[i].Stream.Seed(rng.Uint64(), rng.Uint64())
		}
		if err := d.Run(t.Context(), trials[:]); err != nil {
			t.Fatal(err)
		}
		for i, trial := range trials {
			series[2*i] = append(series[2*i], float64(trial.Activation.Left))
			series[2*i+1] = append(series[2*i+1], float64(trial.Activation.Right))
		}
	}
	for i := range series {
		for j := range i {
			if r := stat.Correlation(series[i], series[j], nil); !(math.Abs(r) < 5/math.Sqrt(rounds)) {
				t.Errorf("nodes %d and %d correlate by %v", i, j, r)
			}
		}
	}
}

func TestDrawsAreUncorrelated(t *testing.T) {
	const n = 200_000
	var s Stream
	s.Seed(5, 6)
	var draws, squares []float64
	for range n / 2 {
		z := s.Normals(1)
		draws = append(draws, float64(z.Left), float64(z.Right))
		squares = append(squares, float64(z.Left*z.Left), float64(z.Right*z.Right))
	}
	for lag := 1; lag <= 8; lag++ {
		for _, x := range [][]float64{draws, squares} {
			if r := stat.Correlation(x[lag:], x[:n-lag], nil); math.Abs(r) > 4/math.Sqrt(n) {
				t.Errorf("the correlation at lag %d is %v", lag, r)
			}
		}
	}
}
