package classical

import (
	"math"
	"math/bits"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Each way to split the ranks is equally likely, so an exact p is the share of splits that are at least as extreme.
func TestExactPIsAShareOfAllArrangements(t *testing.T) {
	const n, inFirst = 9, 4
	var signed, sums []Rank
	for chosen := range uint(1 << n) {
		var all []float64
		var sides [2][]float64
		for i := range n {
			side := chosen >> i & 1
			all, sides[side] = append(all, float64(i+1)*(float64(side)-0.5)), append(sides[side], float64(i))
		}
		if signed = append(signed, SignedRank(all, make([]float64, n))); bits.OnesCount(chosen) == inFirst {
			sums = append(sums, RankSum(sides[1], sides[0], make([]float64, n)))
		}
	}
	for _, tests := range [][]Rank{signed, sums} {
		for _, test := range tests {
			share := 0.0
			for _, other := range tests {
				if math.Abs(other.R) >= math.Abs(test.R)-1e-12 {
					share += 1 / float64(len(tests))
				}
			}
			if !test.Exact || math.Abs(test.P-share) > 1e-12 {
				t.Fatalf("found %+v; expected p = %v", test, share)
			}
		}
	}
}

func TestHolmNeverReordersOrPassesOne(t *testing.T) {
	got := Holm([]float64{0.011, 0.7, 0.01, 0.6})
	if expected := []float64{0.04, 1, 0.04, 1}; !floats.EqualApprox(got, expected, 1e-15) {
		t.Errorf("found %v; expected %v", got, expected)
	}
}
