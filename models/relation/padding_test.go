package relation

import (
	"math"
	"strconv"
	"testing"
)

// In a tensor of n units with a share p kept, a non-fact's variance is F(1−p)/(pn) + noise²/p.
func TestPaddingGivesNoProtection(t *testing.T) {
	const runs = 12
	for _, size := range [][2]int{{2, 16}, {2, 17}, {5, 9}, {3, 33}} {
		relations, symbols := size[0], size[1]
		var facts []Fact
		for i := range relations * symbols {
			r, from := i/symbols, i%symbols
			facts = append(facts, New("r"+strconv.Itoa(r), strconv.Itoa(from), strconv.Itoa((from*from+r)%symbols)))
		}
		mem, n := must(Store(facts)), float64(relations*symbols*symbols)
		for _, c := range []struct {
			stages       []Damage
			share, noise float64
		}{
			{[]Damage{{Deleted: 0.6}}, 0.4, 0},
			{[]Damage{{Deleted: 0.5, Noise: 0.3}}, 0.5, 0.3},
			{[]Damage{{Deleted: 0.2, Noise: 0.3}, {Deleted: 0.5}}, 0.4, 0.3},
			{[]Damage{{Noise: 0.3}}, 1, 0.3},
		} {
			variance, damaged := 0.0, mem
			for seed := range runs {
				damaged = mem
				for _, d := range c.stages {
					d.Seed = seed
					damaged = must(d.Apply(t.Context(), damaged))
				}
				variance += math.Pow(must(damaged.Separation(t.Context())).NonFactSD, 2) / runs
			}
			expected := float64(len(facts))*(1-c.share)/(c.share*n) + c.noise*c.noise/c.share
			if math.Abs(variance/expected-1) > 0.15 {
				t.Errorf("%v under %v: the variance is %.4f, expected %.4f", size, c.stages, variance, expected)
			}
			if mem.Units() != n || math.Abs(damaged.Units()-c.share*n) > 1 {
				t.Errorf("%v under %v: %v of %v units are left", size, c.stages, damaged.Units(), mem.Units())
			}
		}
	}
}
