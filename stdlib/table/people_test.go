package table

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"cogpad/internal/report"
)

// rounded spells some columns of a result to three decimals.
func rounded(names ...string) func(*Table, error) string {
	return func(t *Table, err error) string {
		if err != nil {
			return result(t, err)
		}
		return result(must(t.Select(names...)).Round(3))
	}
}

func TestMeansWithinAndBetween(t *testing.T) {
	// The differences are 10, 20 and 30, so each corrected SE is theirs, 10/√3, over √2. Student's t on 2 df is 4.303.
	trials := parse("who,group,cue,rt; a,x,1,95; a,x,1,105; a,x,2,110; b,x,1,200; b,x,2,220; c,x,1,300; c,x,2,330; " +
		"d,x,1,900; d,x,2,; e,y,1,10; e,y,2,10; f,y,1,30; f,y,2,30")
	expect(t, rounded("cue", "Mean", "SD", "SE", "High", "Interval", "People", "Dropped", "Missing")(
		trials.Means("rt", "", "group", "cue")),
		"cue,Mean,SD,SE,High,Interval,People,Dropped,Missing; 1,200,100,4.082,217.566,within,3,1,0; "+
			"2,220,110,4.082,237.566,within,3,0,1; 1,20,14.142,0,20,within,2,0,0; 2,20,14.142,0,20,within,2,0,0")
	expect(t, rounded("Mean", "SE", "Interval")(trials.Slice(9, 13).Means("rt", "who", "group")),
		"Mean,SE,Interval; 20,10,ordinary")
	expect(t, rounded("Mean", "Interval", "People")(trials.Slice(3, 9).Means("rt", "who", "cue")),
		"Mean,Interval,People; 466.667,ordinary,3; 275,ordinary,2") // only two of three have both cues
	expect(t, result(parse("rt; 1; 2").Means("rt", "")), "error: no column plainly names several participants…")
	expect(t, result(parse("who,rt; a,1; b,Inf").Means("rt", "")),
		`error: f:3: column "rt" holds "Inf", expected a finite…`)
}

func TestWithinErrorsIgnoreOverallSpeed(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		people, conditions := rapid.IntRange(2, 6).Draw(r, "people"), rapid.IntRange(2, 4).Draw(r, "conditions")
		speeds := rapid.SliceOfN(rapid.Float64Range(-500, 500), people, people).Draw(r, "speeds")
		type trial struct {
			Who, Cue    int
			RT, Shifted float64
		}
		var trials []trial
		for i := range people * conditions * 2 {
			rt := rapid.Float64Range(300, 900).Draw(r, "rt")
			trials = append(trials, trial{i % people, i / people % conditions, rt, rt + speeds[i%people]})
		}
		data := must(From(rapid.Permutation(trials).Draw(r, "order")))
		errorsOf := func(name string) []float64 { return must(must(data.Means(name, "who", "cue")).Floats("SE")) }
		if a, b := errorsOf("rt"), errorsOf("shifted"); !floats.EqualApprox(a, b, 1e-8) {
			r.Fatalf("got %v and %v", a, b)
		}
	})
}

func TestSummarizeCountsPeople(t *testing.T) {
	// The people's means are 2, 4 and 9, whose SD is √13.
	trials := parse("subject,rt; a,1; a,3; b,3; b,5; c,8; c,10")
	expect(t, rounded("N", "Mean", "SE", "High", "People")(trials.Summarize("rt")),
		"N,Mean,SE,High,People; 6,5,2.082,13.957,3")
	expect(t, rounded("SE")(trials.Summarize("rt", "subject")), "SE; 1; 1; 1")
	expect(t, must(parse("subject,rt; a,1; b,3").Summarize("rt")).Has("People"), "false")
}

func TestSummarizeCoversTheMeanOfUnequalPeople(t *testing.T) {
	const studies = 600
	rng, covered := rand.New(rand.NewPCG(1, 2)), 0
	for range studies {
		var who, rts []float64
		for person := range 12 {
			speed := 80 * rng.NormFloat64()
			for range 5 + rng.IntN(15) {
				who, rts = append(who, float64(person)), append(rts, speed+100*rng.NormFloat64())
			}
		}
		summary := must(must(New([]string{"who", "rt"}, who, rts)).Summarize("rt"))
		if must(summary.Floats("Low"))[0] < 0 && must(summary.Floats("High"))[0] > 0 {
			covered++
		}
	}
	if share := float64(covered) / studies; share < 0.92 || share > 0.98 {
		t.Errorf("%.3f of the intervals cover, expected about 0.95", share)
	}
}

func TestDistributions(t *testing.T) {
	trials := parse("who,cue,rt,ok; a,p,1,0; a,p,2,1; a,p,3,1; a,p,4,1; a,q,2,0; a,q,4,0; a,q,6,1; a,q,8,1; " +
		"b,p,5,1; b,p,5,0; b,p,5,1; b,p,9,1; b,q,9,1; b,q,9,1; b,q,9,1; b,q,13,1")
	d := Distribution{Shares: []float64{0.25, 1}, Bins: 2}
	expect(t, rounded("cue", "Share", "Mean")(d.Quantiles(trials, "rt", "", "cue")),
		"cue,Share,Mean; p,0.25,3.375; p,1,6.5; q,0.25,6.25; q,1,10.5")
	expect(t, rounded("Contrast", "Time", "Difference", "SE")(d.Delta(trials, "rt", "who", "cue")),
		"Contrast,Time,Difference,SE; q − p,4.812,2.875,1.125; q − p,8.5,4,0")
	expect(t, rounded("Bin", "Time", "Accuracy", "High")(d.ConditionalAccuracy(trials, "rt", "ok", "who", "cue")),
		"Bin,Time,Accuracy,High; 1,3.25,0.583,1; 2,6.25,1,1; 1,6,0.5,1; 2,10,1,1")
	expect(t, rounded("Mean", "SE", "People")(d.Quantiles(trials.Head(4), "rt", "")), "Mean,SE,People; 1.75,,1; 4,,1")
	expect(t, rounded("Difference", "People", "Dropped")(d.Delta(trials.Head(12), "rt", "who", "cue")),
		"Difference,People,Dropped; 1.75,1,1; 4,1,1")

	expect(t, result(trials.Delta("rt", "who", "who")), `error: no participant has both levels of "who"…`)
	expect(t, result(trials.Delta("rt", "who", "rt")), `error: column "rt" has 9 levels…`)
	expect(t, result(trials.ConditionalAccuracy("ok", "rt", "who")),
		`error: f:3: column "rt" holds "2", expected true…`)
	expect(t, result(Distribution{Shares: []float64{10, 50}}.Quantiles(trials, "rt", "")), "error: share 1 is 10…")

	s := newSession(t)
	defer report.Serve(s.Context())()
	must(parse("cue,rt; p,1; ,2").Quantiles("rt", "", "cue"))
	expect(t, s.warned(), `Quantiles left out 1 row with no value for "cue"`+"\nQuantiles: in 1 of 1 cells…")
}

func TestTrimming(t *testing.T) {
	// Ann's mean is 20 and her SD 22.6; her median is 12 and her MAD 1.4826. 60 is ordinary for Bob.
	trials := parse("who,rt; ann,11; ann,12; ann,; ann,4; ann,13; ann,60; bob,60; bob,61; bob,62; cy,5; cy,5; cy,99")
	byMAD := must(trials.TrimMAD("rt", 3, "who"))
	expect(t, spell(byMAD.Removed), "who,rt; ann,4; ann,60")
	expect(t, result(byMAD.Cutoffs.Round(4)),
		"who,N,Low,High,Below,Above; ann,5,7.5522,16.4478,1,1; bob,3,56.5522,65.4478,0,0; cy,3,,,0,0")
	expect(t, byMAD.Report, "Removed 2 of 11 trials (18.2%) that lay more than 3 MAD from the participant's median: "+
		"1 below and 1 above. Kept 1 other with a missing value. Left 1 cell untrimmed, for having no MAD above zero.")
	expect(t, must(From(byMAD)).Len(), "10")
	expect(t, spell(must(trials.TrimSD("rt", 1.5, "")).Removed), "who,rt; ann,60")
	expect(t, errorOf(trials.TrimSD("rt", 0, "who")), "cannot trim at 0 SD…")
}

func TestFromStopsWithItsEntry(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	defer report.Serve(ctx)()
	if _, err := From([]int{1, 2}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Where agrees with a plain search, however often it is asked.
func TestWhereFindsWhatASearchDoes(t *testing.T) {
	s := newSession(t)
	cells := rapid.SampledFrom([]string{"", "0", "-0", "1", "1.5", "2", "10", "a", "A", "p2", "p02", "p10"})
	rapid.Check(t, func(r *rapid.T) {
		data := parse("x; " + strings.Join(rapid.SliceOfN(cells, 1, 8).Draw(r, "cells"), "; "))
		numeric := must(data.Kind("x")) == Number
		for _, wanted := range rapid.SliceOfN(cells.Filter(func(s string) bool { return s != "" }), 1, 4).Draw(r,
			"wanted") {
			x, err := strconv.ParseFloat(wanted, 64)
			found := must(data.Filter(s.Host, func(row Row) bool {
				return row.Text("x") == wanted || numeric && err == nil && row.Float("x") == x
			}))
			if got := spell(must(data.Where(s.Host, "x", wanted))); got != spell(found) {
				r.Fatalf("for %q got %s, expected %s", wanted, got, spell(found))
			}
		}
	})
}

func TestMeansAndQuantilesAgainstR(t *testing.T) {
	pairs, five := referenceData(t)
	h, got := newSession(t).Host, figures{}
	means := must(must(pairs.Where(h, "correct", 1)).Means("rt", "id", "congruency"))
	for _, g := range must(means.Groups("congruency")) {
		row := must(g.Rows.Matrix("Mean", "SE", "High")).RawRowView(0)
		got.set("cousineau_morey/"+g.Key[0], "mean se half_width", row[0], row[1], row[2]-row[0])
	}
	quantiles := must(must(five.Where(h, "correct", 1)).Quantiles("rt", "id", "distance"))
	for _, g := range must(quantiles.Groups("distance")) {
		got.set("vincentised/distance/"+g.Key[0], "0 1 2 3 4", must(g.Rows.Floats("Mean"))...)
		got.set("vincentised/shares", "0 1 2 3 4", must(g.Rows.Floats("Share"))...)
	}
	expected := readFigures(shared + "reference/statistics/expected.json")
	maps.DeleteFunc(expected, func(path string, _ float64) bool {
		return !strings.HasPrefix(path, "cousineau_morey") && !strings.HasPrefix(path, "vincentised")
	})
	if got.meet(t, expected); len(expected) != len(got) {
		t.Errorf("R has %d figures, expected %d", len(expected), len(got))
	}
}
