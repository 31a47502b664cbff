package reasoning

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"cogpad/internal/report"
	"cogpad/models/internal/stream"
	"cogpad/models/trial"
)

const splits = 200

type score struct{ right, trials float64 }

// Reliability says how well people agree on which items are hard. The covariate item names the items, and a trial
// with no response is an error. It splits the participants in half 200 times at random, takes the mean correlation r
// between the halves' accuracies, and gives 2r/(1 + r). A perfect model correlates with the items' accuracies by about
// the square root of that. It is NaN if there are too few people or items to tell, or if the items do not differ.
func Reliability(trials []trial.Trial, item string) (float64, error) {
	people, items := map[string]map[string]score{}, map[string]bool{}
	for i, t := range trials {
		if !t.Has(item) || t.Answer() == "" {
			return 0, fmt.Errorf("trials[%d] has the covariates %q and the answer %q; expected the covariate %q "+
				"and a right answer", i, t.Names(), t.Answer(), item)
		}
		if people[t.Participant] == nil {
			people[t.Participant] = map[string]score{}
		}
		name := t.Text(item)
		s := people[t.Participant][name]
		if s.trials++; t.Correct() {
			s.right++
		}
		people[t.Participant][name], items[name] = s, true
	}
	ctx, rng := report.Caller(), stream.New(0, "reasoning: halves")
	names, itemNames := slices.Sorted(maps.Keys(people)), slices.Sorted(maps.Keys(items))
	var correlations []float64
	for split := 0; split < splits && ctx.Err() == nil; split++ {
		halves := [2]map[string]score{{}, {}}
		for place, person := range rng.Perm(len(names)) {
			half := halves[place%2]
			for name, s := range people[names[person]] {
				half[name] = score{half[name].right + s.right, half[name].trials + s.trials}
			}
		}
		if r := correlate(halves, itemNames); !math.IsNaN(r) {
			correlations = append(correlations, r)
		}
	}
	r := stat.Mean(correlations, nil)
	return math.Round(2*r/(1+r)*1e9) / 1e9, ctx.Err() // gonum's last digits differ between processors
}

func correlate(halves [2]map[string]score, items []string) float64 {
	var first, second []float64
	for _, name := range items {
		if a, b := halves[0][name], halves[1][name]; a.trials > 0 && b.trials > 0 {
			first, second = append(first, a.right/a.trials), append(second, b.right/b.trials)
		}
	}
	if len(first) < 3 {
		return math.NaN()
	}
	return stat.Correlation(first, second, nil)
}
