package table

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"
)

var nullStudies = flag.Int("nulls", 200, "how many studies with no effect each test is given")

// nullStudy has 24 people in unequal groups. They differ in every effect, but no effect is there on average,
// and the three levels of a are far from spherical.
func nullStudy(seed int) *Table {
	type trial struct {
		Participant       int
		Group, A, B       string
		X, Age, Y, Either float64
	}
	draw := rand.New(rand.NewPCG(uint64(seed), 1))
	normal := draw.NormFloat64
	var trials []trial
	for p := range 24 {
		base, slope, age, b := normal(), 0.5*normal(), normal(), 0.7*normal()
		a := []float64{0.1 * normal(), 0.3 * normal(), normal()}
		for i := range 18 + draw.IntN(7) {
			x := normal()
			signal := base + slope*x + a[i%3] + b*(float64(i%2)-0.5)
			either := math.Floor(draw.Float64() + 1/(1+math.Exp(-signal)))
			trials = append(trials, trial{p, []string{"g", "h", "h"}[p%3], []string{"a", "b", "c"}[i%3],
				[]string{"d", "e"}[i%2], x, age, signal + normal(), either})
		}
	}
	return must(From(trials))
}

// alikeStudy has 12 people whose effects, which are 0 on average, differ so little that fits are often singular.
func alikeStudy(seed int, spread float64) *Table {
	type trial struct {
		ID   int
		A    string
		X, Y float64
	}
	normal := rand.New(rand.NewPCG(uint64(seed), 2)).NormFloat64
	var trials []trial
	for p := range 12 {
		base, slope, a := normal(), spread*normal(), []float64{0, 0, 2 * spread * normal()}
		for i := range 24 {
			x := float64(i % 4)
			trials = append(trials, trial{p, []string{"a", "b", "c"}[i%3], x, base + slope*x + a[i%3] + normal()})
		}
	}
	return must(From(trials))
}

func TestTrueNullsAreRejectedAboutOneTimeInTwenty(t *testing.T) {
	rejections := map[string]float64{}
	for seed := range *nullStudies {
		d := nullStudy(seed)
		firsts := must(must(d.Aggregate("Either", func(y []float64) float64 { return y[0] }, "Participant", "Age")).
			Select("Age", "Either"))
		anova := must(d.ANOVA("y", "", "group", "a"))
		least := 1.0
		for _, pair := range must(d.Pairwise("y", "", "a")).Pairs {
			least = min(least, pair.P)
		}
		slopes, odds := must(d.Regress("y", "x", "age")), must(d.Logistic("either", "x"))
		plainOdds, err := firsts.Logistic("either", "age")
		if err != nil {
			plainOdds.Terms = []Term{{}, {P: 1}} // separation, which rejects nothing
		}
		for name, p := range map[string]float64{
			"one-sample t":          must(d.TTest("y", "")).P,
			"paired t":              must(d.TTest("y", "", "b")).P,
			"Welch's t":             must(d.TTest("y", "", "group")).P,
			"signed-rank":           must(d.Wilcoxon("y", "", "b")).P,
			"rank-sum":              must(d.Wilcoxon("y", "", "group")).P,
			"ANOVA between":         anova.Effects[0].P,
			"ANOVA within":          anova.Effects[1].P,
			"ANOVA interaction":     anova.Effects[2].P,
			"any of Holm's pairs":   least,
			"Pearson within":        must(d.Correlate("y", "x")).P,
			"Pearson of means":      must(d.Correlate("y", "age")).P,
			"Spearman within":       must(d.Spearman("y", "x")).P,
			"Spearman of means":     must(d.Spearman("y", "age")).P,
			"least squares":         must(d.Regress("age", "y")).P,
			"mixed within":          slopes.Terms[1].P,
			"mixed between":         slopes.Terms[2].P,
			"mixed factor":          must(d.Regress("y", "a")).Factors[0].P,
			"mixed, alike slopes":   must(alikeStudy(seed, 0.2).Regress("y", "x")).Terms[1].P,
			"mixed, alike factor":   must(alikeStudy(seed, 0.2).Regress("y", "a")).Factors[0].P,
			"logistic":              plainOdds.Terms[1].P,
			"logistic mixed":        odds.Terms[1].P,
			"trials as independent": must(must(d.Drop("participant")).Regress("y", "age")).P,
		} {
			if math.IsNaN(p) {
				t.Fatalf("%s has no p in study %d", name, seed)
			}
			rejections[name] += map[bool]float64{true: 1}[p < 0.05]
		}
	}
	// Approximate tests may be a point and a half out, beside three standard errors of sampling.
	n := float64(*nullStudies)
	allowed := 0.015 + 3*math.Sqrt(0.05*0.95/n)
	for name, count := range rejections {
		rate := count / n
		t.Logf("%-22s %.1f%%", name, 100*rate)
		if sound := count > 0 && math.Abs(rate-0.05) <= allowed; sound == (name == "trials as independent") {
			t.Errorf("%s rejects %.1f%% of true nulls", name, 100*rate)
		}
	}
}
