package table

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"cogpad/stdlib/host"
)

// BenchmarkMixed fits the reference's models to its data, and to ten and a hundred times as many people.
// testdata/lme4.R times the same fits in R.
func BenchmarkMixed(b *testing.B) {
	allPairs, five := referenceData(b)
	h := newSession(b).Host
	pairs, five := must(allPairs.Where(h, "correct", 1)), must(five.Where(h, "correct", 1))
	linear := func(t *Table, formula string) bool { return must(t.Regress(formula)).Converged }
	logistic := func(t *Table, formula string) bool { return must(t.Logistic(formula)).Converged }
	for _, c := range []struct {
		name, formula string
		data          *Table
		fit           func(*Table, string) bool
	}{
		{"intercept", "rt ~ distance + (1 | id)", five, linear},
		{"slopes", "rt ~ distance + (1 + distance | id)", five, linear},
		{"crossed", "rt ~ congruency + distance + (1 | id) + (1 | item)", pairs, linear},
		{"logistic", "correct ~ congruency + distance + (1 | id)", allPairs, logistic},
	} {
		for _, times := range []int{1, 10, 100} {
			b.Run(fmt.Sprintf("%s/rows=%d", c.name, times*c.data.Len()), func(b *testing.B) {
				t := withMorePeople(h, c.data, times)
				for b.Loop() {
					if !c.fit(t, c.formula) {
						b.Fatal("the fit did not converge")
					}
				}
			})
		}
	}
}

// withMorePeople adds copies of the people, whose times differ a little.
func withMorePeople(h *host.Host, t *Table, times int) *Table {
	draw, copies := rand.New(rand.NewPCG(1, 1)), []*Table{t}
	for i := 1; i < times; i++ {
		other := derive(t, "id", func(r Row) float64 { return r.Float("id") + 1000*float64(i) })
		copies = append(copies, derive(other, "rt", func(r Row) float64 {
			return r.Float("rt") + 10*draw.NormFloat64()
		}))
	}
	return must(Stack(h, copies...))
}
