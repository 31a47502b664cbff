package table

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// figures are numbers by their paths in a JSON file, such as "paired_t/df".
type figures map[string]float64

func (f figures) add(path string, value any) {
	switch v := value.(type) {
	case float64:
		f[path] = v
	case bool:
		f[path] = map[bool]float64{true: 1}[v]
	case []any:
		for i, item := range v {
			f.add(fmt.Sprint(path, "/", i), item)
		}
	case map[string]any:
		for key, item := range v {
			f.add(strings.TrimPrefix(path+"/"+key, "/"), item)
		}
	}
}

// set stores values under names that are separated by spaces.
func (f figures) set(path, names string, values ...float64) {
	for i, name := range strings.Fields(names) {
		f[path+"/"+name] = values[i]
	}
}

func readFigures(path string) figures {
	var tree any
	must(0, json.Unmarshal(must(os.ReadFile(path)), &tree))
	f := figures{}
	f.add("", tree)
	return f
}

// nameInR spells a term as R does.
var nameInR = strings.NewReplacer("=", "", "Intercept", "(Intercept)").Replace

func (f figures) setTerms(path string, terms []Term) {
	for _, t := range terms {
		f.set(path+"/"+nameInR(t.Name), "estimate se df t z p low high", t.Estimate, t.SE, t.DF, t.T, t.T, t.P, t.Low,
			t.High)
	}
}

func (f figures) setRandom(path string, m Model) {
	f.add(path+"/singular", m.Singular)
	for _, v := range m.Random {
		name := strings.TrimSpace(nameInR(v.Group + " " + v.Name + " " + v.With))
		f[path+"/random/sd "+name], f[path+"/random/cor "+name] = v.SD, v.Correlation
	}
	for _, test := range m.Factors {
		f.set(path+"/factors/"+test.Name, "F df", test.F, test.ErrorDF)
	}
}

func (f figures) setLinearMixed(path string, r Regression) {
	f.set(path, "rows reml_criterion", float64(r.N), r.REML)
	f.setTerms(path+"/fixed", r.Terms)
	f.setRandom(path, r.Model)
}

func (f figures) setLogisticMixed(path string, r LogisticRegression) {
	f.set(path, "rows log_likelihood", float64(r.N), -r.Deviance/2)
	f.setTerms(path+"/fixed", r.Terms)
	f.setRandom(path, r.Model)
}

func (f figures) setT(path string, t TTest) {
	f.set(path, "n mean t df p low high d", float64(t.People), t.Estimate, t.T, t.DF, t.P, t.Low, t.High, t.D)
}

func (f figures) setRanks(path string, r RankTest) { f.set(path, "statistic p", r.Statistic, r.P) }

func (f figures) setANOVA(path string, a ANOVA) {
	f.set(path, "people", float64(a.People))
	for _, e := range a.Effects {
		f.set(path+"/effects/"+e.Name,
			"ss df ss_error df_error F p partial_eta2 generalised_eta2 mauchly_w mauchly_p gg_epsilon gg_p",
			e.SS, e.DF/e.Epsilon, e.ErrorSS, e.ErrorDF/e.Epsilon, e.F, e.UncorrectedP, e.PartialEta2, e.GeneralizedEta2,
			e.MauchlyW, e.MauchlyP, e.Epsilon, e.P)
	}
}

// allowed is how far a figure may be from R's, which for a mixed model depends on where each search stopped.
func (f figures) allowed(path string) float64 {
	at := strings.LastIndex(path, "/")
	parent, name, size := path[:at], path[at+1:], math.Abs(f[path])
	logistic := strings.HasPrefix(path, "mixed_logistic")
	share := 0.01
	if logistic {
		share = 0.02
	}
	switch {
	case name == "mauchly_p":
		return 0.01 * size
	case !strings.HasPrefix(path, "mixed") && (name == "p" || name == "gg_p" || name == "adjusted"):
		return 1e-4 * size
	case !strings.HasPrefix(path, "mixed") || name == "rows" || name == "singular":
		return 1e-6 * size
	case name == "reml_criterion" || name == "log_likelihood":
		return share
	case name == "estimate":
		return share * f[parent+"/se"]
	case name == "df" || name == "F" || name == "se" && logistic:
		return share * size
	case strings.HasPrefix(name, "cor "):
		return 0.005
	case name == "p":
		return 0.05 * size
	case name == "t" || name == "z":
		return share + share/2*size
	}
	return share / 2 * size
}

// meet checks every expected figure.
func (f figures) meet(t *testing.T, expected figures) {
	for _, path := range slices.Sorted(maps.Keys(expected)) {
		if got, ok := f[path]; !ok || !(math.Abs(got-expected[path]) <= expected.allowed(path)) {
			t.Errorf("%s is %v (found: %v); expected %v", path, got, ok, expected[path])
		}
	}
}

const shared = "../../../shared/"

func readLines(path string) []string {
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(must(os.ReadFile(path))), "\r", "")), "\n")
}

func derive(t *Table, name string, value func(Row) float64) *Table {
	return must(t.Derive(name, value))
}

// referenceData are two experiments' trials of 200 to 2,000 ms.
func referenceData(t testing.TB) (pairs, five *Table) {
	if _, err := os.Stat(shared + "data/human"); err != nil {
		t.Skip("../shared is absent")
	}
	h := newSession(t).Host
	trim := func(t *Table) *Table {
		return must(t.Filter(h, func(r Row) bool { return r.Float("rt") >= 200 && r.Float("rt") <= 2000 }))
	}
	pairs = parse(strings.Join(readLines(shared+"data/human/digit_pairs.csv"), "; "))
	pairs = must(pairs.Split("problem", "|", "left", "right"))
	pairs = derive(pairs, "distance", func(r Row) float64 { return math.Abs(r.Float("left") - r.Float("right")) })
	pairs = derive(pairs, "rt", func(r Row) float64 { return 1000 * r.Float("rt") })
	pairs = derive(pairs, "parity", func(r Row) float64 { return 1 - math.Mod(r.Float("participant"), 2) })
	for from, to := range map[string]string{"participant": "id", "problem": "item", "correctness": "correct"} {
		pairs = must(pairs.Rename(from, to))
	}
	five = parse("id,block,trial,stimulus,response,rt,error; " + strings.Join(Map(
		readLines(shared+"data/human/against_five.txt"),
		func(line string) string { return strings.Join(strings.Fields(line), ",") }), "; "))
	five = derive(five, "digit", func(r Row) float64 { return []float64{2, 3, 4, 6, 7, 8}[int(r.Float("stimulus"))] })
	five = derive(five, "distance", func(r Row) float64 { return math.Abs(r.Float("digit") - 5) })
	five = derive(five, "side", func(r Row) float64 { return math.Copysign(1, r.Float("digit")-5) })
	five = derive(five, "correct", func(r Row) float64 { return 1 - r.Float("error") })
	return trim(pairs), trim(five)
}

func TestReferenceValues(t *testing.T) {
	allPairs, allFive := referenceData(t)
	h := newSession(t).Host
	pairs, five := must(allPairs.Where(h, "correct", 1)), must(allFive.Where(h, "correct", 1))
	got := figures{}
	got.set("rows", "pairs pairs_correct five five_correct",
		float64(allPairs.Len()), float64(pairs.Len()), float64(allFive.Len()), float64(five.Len()))

	slopes := must(From(Map(must(five.Groups("id")), func(person Group) float64 {
		return must(person.Rows.Regress("rt", "distance")).Terms[1].Estimate
	})))
	got.setT("one_sample_t", must(slopes.TTest("Value", "")))
	got.setT("paired_t", must(must(pairs.Where(h, "congruency", "congruent", "incongruent")).TTest("rt", "id",
		"congruency")))
	got.setT("welch_t", must(pairs.TTest("rt", "id", "parity")))
	for i, parity := range []int{1, 0} {
		got[fmt.Sprint("welch_t/n/",
			i)] = float64(must(must(pairs.Where(h, "parity", parity)).TTest("rt", "id")).People)
	}

	overall := must(must(pairs.Aggregate("rt", exactMean, "id", "parity")).Select("id", "parity", "rt"))
	coarse := derive(overall, "rt", func(r Row) float64 { return math.RoundToEven(r.Float("rt") / 50) })
	got.setRanks("wilcoxon/signed_rank", must(slopes.Wilcoxon("Value", "")))
	got.setRanks("wilcoxon/signed_rank_exact", must(slopes.Head(12).Wilcoxon("Value", "")))
	got.setRanks("wilcoxon/rank_sum", must(pairs.Wilcoxon("rt", "id", "parity")))
	got.setRanks("wilcoxon/rank_sum_ties", must(coarse.Wilcoxon("rt", "id", "parity")))

	people := must(must(pairs.Aggregate("rt", exactMean, "id", "congruency")).Wider("congruency", "rt", "id"))
	people = derive(must(people.Join(h, overall, "id")), "effect", func(r Row) float64 {
		return r.Float("incongruent") - r.Float("congruent")
	})
	r, rho := must(people.Correlate("rt", "effect")), must(people.Spearman("rt", "effect"))
	got.set("correlation/pearson", "r t df p low high", r.R, r.T, float64(r.DF), r.P, r.Low, r.High)
	got.set("correlation/spearman", "rho p", rho.R, rho.P)

	got.setANOVA("anova_one_way", must(pairs.ANOVA("rt", "id", "congruency")))
	got.setANOVA("anova_two_way", must(five.ANOVA("rt", "id", "distance", "side")))
	got.setANOVA("anova_mixed", must(pairs.ANOVA("rt", "id", "parity", "congruency")))
	for _, pair := range must(five.Pairwise("rt", "id", "digit")).Pairs {
		second, first, _ := strings.Cut(pair.Name, " - ")
		got.set("holm/"+first+"-"+second, "p adjusted", pair.UncorrectedP, pair.P)
	}

	line := must(must(pairs.Drop("id")).Regress("rt", "congruency * distance"))
	got.set("regression", "rows r2 adjusted_r2 sigma F df/0 df/1 aic", float64(line.N), line.R2, line.AdjustedR2,
		line.Sigma, line.F, float64(line.ModelDF), float64(line.DF), line.AIC)
	got.setTerms("regression/coefficients", line.Terms)
	odds := must(must(allPairs.Drop("id")).Logistic("correct", "congruency", "distance"))
	got.set("logistic", "rows deviance null_deviance aic", float64(odds.N), odds.Deviance, odds.NullDeviance, odds.AIC)
	got.setTerms("logistic/coefficients", odds.Terms)

	got.setLinearMixed("mixed_intercept", must(five.Regress("rt", "distance", "(1 | id)")))
	got.setLinearMixed("mixed_slopes", must(five.Regress("rt", "distance"))) // which is the default
	got.setLinearMixed("mixed_crossed", must(pairs.Regress("rt ~ congruency + distance + (1 | id) + (1 | item)")))
	got.setLogisticMixed("mixed_logistic", must(allPairs.Logistic("correct", "congruency", "distance", "(1 | id)")))

	expected := readFigures(shared + "reference/statistics/expected.json")
	// The intervals and quantiles are checked beside Means and Quantiles.
	maps.DeleteFunc(expected, func(path string, _ float64) bool {
		return strings.HasSuffix(path, "/seconds") || strings.HasPrefix(path, "cousineau") ||
			strings.HasPrefix(path, "vincent")
	})
	got.meet(t, expected)
}
