package table

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cogpad/internal/report"
	_ "cogpad/internal/seeded"
)

var unbalanced = readStudy("testdata")

func shown(result interface{ Summary() ([]any, []string) }) string {
	_, lines := result.Summary()
	return strings.Join(lines, "\n")
}

func mentions(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("found\n%s\nexpected it to mention %q", text, part)
	}
}

// The differences are 1, 2 and 6, whose mean is 3 and whose variance is 7.
func TestATestCountsWhatItLeavesOut(t *testing.T) {
	d := parse("who,c,y; a,p,1; a,q,1; a,q,3; b,p,2; b,q,4; c,p,0; c,q,6; c,q,; d,p,5; d,p,7; e,q,; ,p,1")
	expect(t, shown(must(d.TTest("y", "who", "c"))), `Paired t test of y
Used 7 rows from 3 people.
Left out 3 rows with a missing value, and 2 people with too few data ("d", "e") and their 2 rows.
t(2) = 1.96, p = .188, d = 1.13`)
	r := must(d.Regress("y", "1"))
	expect(t, fmt.Sprint(r.N, r.Missing, r.People, r.Excluded), "9 3 4 [e]")
}

func TestDefaultRandomEffects(t *testing.T) {
	cells := must(unbalanced.Aggregate("y", exactMean, "id", "a", "b", "hand"))
	for _, c := range []struct {
		data               *Table
		predictors, fitted string
	}{
		{unbalanced, "hand", "hand + (1 | id)"},
		{unbalanced, "id", "id + (1 | id)"}, // a participant's number does not stand for the participant
		{unbalanced, "hand * x + (1 | item)", "hand + x + hand:x + (1 | item) + (1 + x | id)"},
		{unbalanced, "x + (1 | id)", "x + (1 | id)"},
		{unbalanced, "x + factor(id)", "x + factor(id)"},
		{cells, "a * b", "a + b + a:b + (1 + a + b | id)"},
		{unbalanced, "factor(item) + a * x",
			"factor(item) + a + x + a:x + (1 | id) + (1 | id:factor(item)) + (1 | id:a) + " +
				"(0 + scale(x, scale = FALSE) | id) + (0 + scale(x, scale = FALSE) | id:a)"},
		{must(unbalanced.Drop("id")), "x", "x"},
		{must(unbalanced.With("id", "ann")), "x", "x"},
	} {
		expect(t, must(c.data.Regress("y", c.predictors)).Formula, "y ~ "+c.fitted)
	}
	mentions(t, shown(must(unbalanced.Regress("y", "x", "(1 | id)"))), "no random slope for x")
	mentions(t, shown(must(unbalanced.Regress("y", "x", "factor(id)"))), "not about people in general")
	mentions(t, shown(must(unbalanced.TTest("y", "item", "b"))), `a test over the levels of "item"`)
}

// With a balanced design, REML gives the classical answers exactly.
func TestBalancedMixedModelIsThePairedTest(t *testing.T) {
	cells := must(unbalanced.Aggregate("y", exactMean, "id", "b"))
	paired, term := must(cells.TTest("y", "id", "b")), must(cells.Regress("y", "b")).Terms[1]
	near(t, 1e-6, []float64{term.Estimate, term.SE, term.DF}, paired.Estimate, paired.SE, paired.DF)
	effect := must(cells.ANOVA("y", "id", "b")).Effects[0]
	near(t, 1e-9, []float64{effect.F, effect.P}, paired.T*paired.T, paired.P)
}

func TestDefaultLogisticTestsCountPeople(t *testing.T) {
	model := must(unbalanced.Logistic("ok", "x", "hand"))
	chosen, written := model.Terms[1], must(unbalanced.Logistic(model.Formula)).Terms[1]
	expect(t, fmt.Sprint(chosen.T == written.T, chosen.P > written.P, chosen.DF, written.DF), "true true 21 +Inf")
}

func TestRepeatingEveryRowAddsNoEvidenceAboutPeople(t *testing.T) {
	d := derive(unbalanced, "age", func(r Row) float64 { return math.Mod(7*r.Float("id"), 11) })
	twice := must(Stack(newSession(t).Host, d, d))
	ps := func(d *Table) []float64 {
		return []float64{must(d.TTest("y", "", "b")).P, must(d.Correlate("y", "x")).P, must(d.Spearman("y", "age")).P,
			must(d.Regress("age", "y")).P, must(d.Logistic("hand", "y")).Terms[1].P}
	}
	near(t, 1e-8, ps(twice), ps(d)...)
}

func TestMixedModelsIgnoreOrderOriginAndUnit(t *testing.T) {
	figures := func(d *Table, unit float64) []float64 {
		r, odds := must(d.Regress("y", "x", "(1 | item)")), must(d.Logistic("ok", "x", "(1 | id)"))
		return []float64{r.Terms[1].Estimate * unit, r.Terms[1].SE * unit, r.Terms[1].DF, r.Sigma, odds.Terms[1].T}
	}
	expected := figures(unbalanced, 1)
	rapid.Check(t, func(t *rapid.T) {
		origin, unit := rapid.Float64Range(-1e6, 1e6).Draw(t, "origin"), math.Pow(10,
			rapid.Float64Range(-9, 9).Draw(t, "unit"))
		draw := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "order"), 0))
		d := derive(unbalanced, "x", func(r Row) float64 { return unit * (r.Float("x") + origin) })
		d = must(derive(d, "order", func(Row) float64 { return draw.Float64() }).Sort("order"))
		near(t, 1e-4, figures(d, unit), expected...)
	})
}

func TestRoundingErrorNeitherBreaksNorMakesTies(t *testing.T) {
	d := parse("a,b; 0.3,0.2; 0.1,0.2; 0.9,0.5; 0.7,0.1")
	r := must(d.Wilcoxon("a - b", ""))
	expect(t, fmt.Sprint(r.Statistic, r.Exact), "8.5 false")

	tiny := parse("p,x; 1e-30,1; 1e-25,2; 1e-20,3; 0.5,4")
	expect(t, fmt.Sprint(must(tiny.Spearman("p", "x")).R > 0.9999, must(tiny.Wilcoxon("p", "")).Exact), "true true")
}

func TestPairwiseGivesSimpleEffects(t *testing.T) {
	h := newSession(t).Host
	left := must(unbalanced.Where(h, "hand", "left"))
	within := must(must(unbalanced.Pairwise("y", "id", "b", "hand")).Pair("b2 - b1 at hand=left"))
	near(t, 1e-12, []float64{within.UncorrectedP}, must(left.TTest("y", "id", "b")).P)
	between := must(must(unbalanced.Pairwise("y", "id", "hand", "b")).Pair("right - left at b=b2"))
	near(t, 1e-12, []float64{between.T}, must(must(unbalanced.Where(h, "b", "b2")).TTest("y", "id", "hand")).T)
}

func TestTroublesAreNamed(t *testing.T) {
	d := derive(unbalanced, "sure", func(r Row) float64 {
		return max(r.Float("ok"), float64(strings.Count(r.Text("a"), "3")))
	})
	d = derive(d, "trial", func(r Row) float64 { return float64(r.Index()) })
	for part, message := range map[string]string{
		`separation: the outcome can be predicted without fail in some rows from "a=a3", so`: errorOf(d.Logistic("sure",
			"a", "x")),
		`in some rows from "x", so`:        errorOf(must(d.Drop("id")).Logistic("x > 5", "x")),
		"rank deficient":                   errorOf(d.Regress("y", "x", "I(2*x)", "(1 | id)")),
		"cannot be told from the residual": errorOf(d.Regress("y", "x", "(1 | trial)")),
		"no maximum":                       errorOf(d.Regress("I(id^2 + x)", "x", "(1 | id)")),
		"expected a row for each trial":    errorOf(d.Logistic("y", "x")),
		"log(ok) is -Inf":                  errorOf(d.Regress("y", "log(ok)")),
		`no column "hnad"; did you mean`:   errorOf(d.Regress("y", "x * hnad")),
		"expected 2. Choose two":           errorOf(d.TTest("y", "id", "a")),
		"expected the participant":         errorOf(d.ANOVA("y", "a", "b")),
		"not independent":                  errorOf(d.TTest("y", "trial", "b")),
		"given twice":                      errorOf(d.ANOVA("y", "id", "a", "A")),
		"no row has":                       errorOf(d.Head(0).ANOVA("y", "id", "a")),
		"has one level":                    errorOf(d.Head(5).TTest("y", "id")),
		"does not vary":                    errorOf(d.TTest("x - x", "id")),
		"nothing to rank":                  errorOf(d.Wilcoxon("x - x", "id")),
		"neither within people nor":        errorOf(parse("id,g,y; 1,a,1; 1,b,2; 2,a,3; 3,b,4").TTest("y", "id", "g")),
		"nobody with every condition has": errorOf(parse("g,h,y; a,a,1; a,b,2; b,a,3; b,a,4").ANOVA("y", "", "g",
			"h")),
	} {
		mentions(t, message, part)
	}
}

func TestSingularDefaultIsSimplifiedAndSaysSo(t *testing.T) {
	s := newSession(t)
	defer report.Serve(s.Context())()
	simplified, dropped := 0, 0
	for seed := range 40 {
		d := alikeStudy(seed, 0.15)
		r := must(d.Regress("y", "x"))
		if r.Formula == "Y ~ X + (1 + X | ID)" {
			expect(t, strings.Contains(shown(r), "correlations were kept"), fmt.Sprint(r.Singular))
			continue
		}
		simplified++
		mentions(t, shown(r), "uncorrelated effects took its place")
		if r.Formula == "Y ~ X + (1 | ID)" {
			dropped++
			mentions(t, shown(r), "Left out for an SD of 0")
			expect(t, r.Terms[1].DF, "11")
		}
		// Neither the model nor its test may depend on where x has its zero.
		moved := must(derive(d, "X", func(r Row) float64 { return r.Float("x") + 5 }).Regress("y", "x"))
		near(t, 1e-3, []float64{moved.Terms[1].T, moved.Terms[1].DF}, r.Terms[1].T, r.Terms[1].DF)
		expect(t, r.Singular, "false")
	}
	expect(t, fmt.Sprint(simplified > dropped, dropped > 0, s.warned()), fmt.Sprint(true, true, ""))
}

func TestOrderOfLevels(t *testing.T) {
	plain := parse("load,y; high,9; low,1; medium,4; low,2; high,8; medium,6")
	d := must(plain.Order("load", "low", "medium"))
	s := newSession(t)
	expect(t, must(d.Regress("y", "load")).Terms[0].Report()[:8], "b = 1.50")
	expect(t, result(d.Count("load")), "load,N; low,2; medium,2; high,2")
	expect(t, must(must(d.Where(s.Host, "load", "high", "low")).TTest("y", "", "load")).Name, "high - low")
	more := must(parse("load,y; none,0; low,3").Order("load", "none"))
	expect(t, must(must(Stack(s.Host, d, more)).Levels("load")), "[low medium high none]")
	expect(t, must(must(d.AsText("load")).Levels("load")), "[low medium high]")
	mentions(t, errorOf(plain.Order("load", "lwo")), `did you mean "low"`)
}

func TestRoundingOfReports(t *testing.T) {
	expect(t, []string{apaShare(0.125, 2), apaNumber(-2.675), apaNumber(-0.004), apaP(0.0496), apaP(0.04999),
		apaP(0.0504), apaP(0.0494)}, "[.13 -2.68 0.00 p = .0496 p = .04999 p = .050 p = .049]")
}

func TestAFactorIsNotTakenForTwoPeople(t *testing.T) {
	mentions(t, errorOf(parse("group,y; a,1; a,2; b,4; b,7").TTest("y", "group")), `"" if each row is a person`)
}

func TestSingularFitWarns(t *testing.T) {
	s := newSession(t)
	defer report.Serve(s.Context())()
	r := must(parse("id,y; 1,1; 1,5; 2,2; 2,4; 3,0; 3,6").Regress("y", "1", "(1 | id)"))
	expect(t, fmt.Sprint(r.Singular, r.Converged, r.Random[0].SD), "true true 0")
	mentions(t, s.warned(), "singular")
	mentions(t, shown(must(unbalanced.Regress("y", "x", "(1 | id)", "(1 | id)"))),
		"cannot tell the random effects apart")
}

func TestFitsStopWhenInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	defer report.Serve(ctx)()
	mentions(t, errorOf(unbalanced.Regress("y", "x")), "canceled")
	mentions(t, errorOf(unbalanced.Logistic("ok", "x")), "canceled")
}

func TestOddNamesNeedNoBackquotes(t *testing.T) {
	d := must(must(sample.Rename("dist", "size (cm)")).Rename("cond", "key resp"))
	r := must(d.Regress("rt", "size (cm)", "key resp", "size (cm):key resp"))
	near(t, 1e-12, r.figures(), must(sample.Regress("RT ~ dist * COND")).figures()...)
}

// Tiny tables have every awkward case: empty cells, lone people, ties and perfect fits.
func TestTinyTablesGiveAChanceOrAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw, lines := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), []string{"id,a,x,y,ok"}
		people := 1 + draw.IntN(5)
		for range draw.IntN(25) {
			lines = append(lines, fmt.Sprintf("%d,%c,%d,%s,%d", draw.IntN(people), 'p'+draw.IntN(2), draw.IntN(3),
				[]string{"1", "2", "3", "7", ""}[draw.IntN(5)], draw.IntN(2)))
		}
		d := parse(strings.Join(lines, "; "))
		check := func(result interface{ Summary() ([]any, []string) }, err error) {
			if err == nil && strings.Contains(shown(result), "p = NaN") &&
				!strings.Contains(shown(result), "converge") {
				t.Errorf("%s\ngave %s", spell(d), shown(result))
			}
		}
		check(d.TTest("y", "", "a"))
		check(d.Wilcoxon("y", "", "a"))
		check(d.ANOVA("y", "", "x"))
		check(d.Pairwise("y", "", "x", "a"))
		check(d.Correlate("x", "y"))
		check(d.Spearman("x", "y"))
		check(d.Regress("y", "a * x"))
		check(d.Regress("y", "factor(x)", "(1 | a)"))
		check(d.Logistic("ok", "x"))
	})
}
