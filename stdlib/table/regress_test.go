package table

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

// The expected figures are those of R 4.5.3: lm, confint, cor.test and t.test.
var sample = parse("rt,dist,size,cond; 612,1,2,b; 655,2,7,a; 701,1,8,c; 590,5,3,b; 634,3,5,a; 688,2,9,c; ,4,4,b; " +
	"571,6,1,a; 640,2,3,c; 699,1,6,b; 720,1,9,a; 603,4,2,c; 611,5,4,b; 667,,5,a")

func near(t interface{ Errorf(string, ...any) }, tolerance float64, got []float64, want ...float64) {
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*math.Abs(want[i])) {
			t.Errorf("figure %d of %v should be %v", i, got, want[i])
		}
	}
}

func (t Term) figures() []float64 { return []float64{t.Estimate, t.SE, t.Low, t.High, t.T, t.P} }

func (r Regression) figures() []float64 {
	return []float64{r.R2, r.AdjustedR2, r.Sigma, r.F, float64(r.ModelDF), float64(r.DF), r.P, float64(r.N),
		float64(r.Missing)}
}

func TestRegressAgreesWithR(t *testing.T) {
	r := must(sample.Regress("rt", "dist", "size"))
	near(t, 1e-9, r.figures(), 0.929706951433, 0.914086273974, 14.3214769467, 59.5177100259, 2, 9, 6.47300145536e-06,
		12, 2)
	near(t, 1e-9, r.Terms[0].figures(), 619.226102322, 16.6185688126, 581.632287848, 656.819916797, 37.2610968673,
		3.58170545681e-11)
	near(t, 1e-9, r.Terms[1].figures(), -11.1276926961, 3.03440607073, -17.9919961238, -4.26338926832, -3.6671732249,
		0.00517751414109)
	near(t, 1e-9, r.Terms[2].figures(), 11.1949259509, 1.93747504453, 6.81205290113, 15.5777990006, 5.77810072056,
		0.000266701431427)

	r = must(sample.Regress("rt", "dist", "cond", "dist:cond"))
	expect(t, Map(r.Terms, func(t Term) string { return t.Name }),
		"[Intercept dist cond=b cond=c dist:cond=b dist:cond=c]")
	near(t, 1e-9, r.figures(), 0.768716967713, 0.575981107474, 31.8162605611, 3.98844805922, 5, 6, 0.0610757961659)
	near(t, 1e-9, must(r.Term("cond=b")).figures(), -57.6071428571, 41.5486394497, -159.273001125, 44.0587154112,
		-1.38649889913, 0.214916097183)
	near(t, 1e-9, must(r.Term("dist:cond=c")).figures(), -4.92481203008, 16.8942512252, -46.2635555693, 36.4139315092,
		-0.291508156497, 0.780478341371)
}

func TestCorrelateAndSummarizeAgreeWithR(t *testing.T) {
	c := must(sample.Correlate("rt", "dist"))
	near(t, 1e-9, []float64{c.R, c.Low, c.High, c.T, float64(c.DF), c.P, float64(c.Missing)}, -0.817892098058,
		-0.947191757262, -0.459829811007, -4.4951849592, 10, 0.00115164440583, 2)
	b := must(must(must(sample.Summarize("rt", "cond")).Drop("cond")).Matrix()).RawRowView(1)
	near(t, 1e-9, b, 4, 1, 628, 48.4079883215, 24.2039941607, 550.97208821, 705.02791179, 611.5, 590, 699)
}

// Clock times in milliseconds are this far from 0.
func TestSlopesSurviveAChangeOfOriginAndUnit(t *testing.T) {
	want := must(sample.Regress("rt", "dist", "size"))
	rapid.Check(t, func(t *rapid.T) {
		origin, unit := float64(rapid.Int64Range(-2e9, 2e9).Draw(t, "origin")), math.Pow(2,
			float64(rapid.IntRange(-40, 40).Draw(t, "unit")))
		moved := must(sample.Derive("dist", func(r Row) float64 { return unit * (r.Float("dist") + origin) }))
		got := must(moved.Regress("rt", "dist", "size"))
		near(t, 1e-8, []float64{got.Terms[1].Estimate * unit, got.Terms[1].P, got.Terms[2].SE, got.R2},
			want.Terms[1].Estimate, want.Terms[1].P, want.Terms[2].SE, want.R2)
	})
}

func TestRegressRefuses(t *testing.T) {
	sum := must(sample.Derive("sum", func(r Row) float64 { return 0.1*r.Float("dist") + r.Float("size") }))
	expect(t, errorOf(sum.Regress("rt", "dist", "size", "sum")), `"sum" follows exactly from the predictors before it…`)
	expect(t, errorOf(must(sample.With("k", 0.1)).Regress("rt", "k")), `"k" is 0.1 in every row…`)
	expect(t, errorOf(sample.Head(3).Regress("rt", "dist", "size")),
		"a regression with 3 terms needs 4 rows with every value; there are 3")
	expect(t, errorOf(sample.Head(0).Regress("rt", "cond")),
		"a regression with 2 terms needs 3 rows with every value; there are 0")
	expect(t, errorOf(sample.Regress("rt", "RT")), `"rt" is both…`)
	typo := parse("y,x; 1,1; 2,2; 4,3; 3,4o; 5,1; 6,2")
	expect(t, errorOf(typo.Regress("y", "x")), `f:5: column "x" holds "4o"…`)
	expect(t, len(must(must(typo.AsText("x")).Regress("y", "x")).Terms), "4")
	expect(t, errorOf(parse("y,x; 1,1; 2,Inf; 3,2").Correlate("y", "x")),
		`f:3: column "x" holds "Inf", expected a finite number`)
	expect(t, errorOf(parse("y,x; 1,1; 2,1; 3,1").Correlate("y", "x")), `column "x" is 1 in every row…`)
}
