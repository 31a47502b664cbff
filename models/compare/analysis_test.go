package compare

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func trialsOf(pair Pair, choice Choice, times ...float64) (trials []Trial) {
	for _, rt := range times {
		trials = append(trials, Trial{Pair: pair, Response: Response{choice, rt}})
	}
	return trials
}

func TestSummarize(t *testing.T) {
	trials := slices.Concat(trialsOf(Pair{1, 2}, None, math.NaN()), trialsOf(Pair{1, 2}, Right, 1e9+2, 1e9+4),
		trialsOf(Pair{1, 2}, Left, 1e9+6))
	want := Cell{Pair: Pair{1, 2}, Trials: 4, MeanRT: 1e9 + 4, SDRT: 2, ErrorRate: 0.25, TimeoutRate: 0.25}
	if got := Summarize(trials); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := ByRatio(Summarize(trials)); got[0].Ratio != 2 || got[0].Accuracy != 0.5 || len(Correct(trials)) != 2 {
		t.Errorf("got %+v", got)
	}
	refuses(t, "trials[0]: the RT is NaN", func() error {
		Summarize(trialsOf(Pair{1, 2}, Left,
			math.NaN()))
		return nil
	})
}

func TestPoolingCellsIsPoolingTheirTrials(t *testing.T) {
	trial := rapid.Custom(func(t *rapid.T) Trial {
		return Trial{
			Participant: rapid.SampledFrom(Numbered(3)).Draw(t, "participant"),
			Pair:        rapid.SampledFrom([]Pair{{0.1, 0.2}, {0.3, 0.2}, {0.2, 0.3}}).Draw(t, "pair"),
			Response: Response{Choice(rapid.IntRange(0, 2).Draw(t, "choice")),
				rapid.Float64Range(0, 2000).Draw(t, "rt")},
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		trials := append(rapid.SliceOf(trial).Draw(t, "trials"), trialsOf(Pair{0.1, 0.2}, Right, 100, 900)...)
		var times []float64
		for _, trial := range trials {
			if trial.Choice != None {
				times = append(times, trial.RT)
			}
		}
		mean, sd := stat.MeanStdDev(times, nil)
		errors := float64(len(times)-len(Correct(trials))) / float64(len(trials))
		cells := Summarize(trials)
		for _, got := range []Summary{ByCondition(cells)[0].Summary, BySplit(cells)[0].Summary,
			ByParticipant(ByPair(cells))[0].Summary} {
			if got.Trials != len(trials) ||
				!(math.Abs(got.MeanRT-mean)+math.Abs(got.SDRT-sd)+math.Abs(got.ErrorRate-errors) < 1e-7) {
				t.Fatalf("got %+v, want %v ± %v with errors %v", got, mean, sd, errors)
			}
		}
	})
}

func TestRegressionOfAnscombesFirstSet(t *testing.T) {
	var cells []Cell
	for i, y := range []float64{4.26, 5.68, 7.24, 4.82, 6.95, 8.81, 8.04, 8.33, 10.84, 7.58, 9.96} {
		cells = append(cells, Cell{Pair: Pair{1, float64(i + 4)}, Trials: 1, MeanRT: y})
	}
	e := must(Effects(cells))
	if got := fmt.Sprintf("%.4g", e.Larger); got != "{0.5001 3 0.6665 0.1179 0.00217}" || !math.IsNaN(e.Smaller.Slope) {
		t.Errorf("got %s, and %v on a constant", got, e.Smaller)
	}
}

// The expected values are those of R's lm(rt ~ split + sum).
func TestTheJointRegression(t *testing.T) {
	var cells []Cell
	for i, pair := range []Pair{{1, 2}, {1, 4}, {2, 7}, {3, 4}, {3, 9}, {6, 7}, {8, 9}} {
		cells = append(cells, Cell{Pair: pair, Trials: 1, MeanRT: []float64{560, 531, 502, 575, 498, 581, 604}[i]})
	}
	e := must(Effects(cells))
	if got := fmt.Sprintf("%.5g %.5g", e.JointSplit, e.JointSum); got != "{-17.97 569.67 0.9897 0.96305 4.8555e-05} "+
		"{2.8296 569.67 0.9897 0.42291 0.0025955}" {
		t.Errorf("got %s", got)
	}
	// With the smaller number fixed, distance and size are one predictor.
	e = must(Effects(must(Run(t.Context(), Welford{Intercept: 1, Slope: 1}, Design{Pairs: Against(1, 1, 9),
		Trials: 1}))))
	if !math.IsNaN(e.JointSum.Slope) {
		t.Errorf("got %v", e.JointSum)
	}
}

func TestEffectsKeepGroupsApart(t *testing.T) {
	cells := must(Run(t.Context(), nil, Design{Pairs: digits, Trials: 1, Participants: Numbered(2),
		Conditions: []Condition{
			{Name: "10", Model: Welford{Intercept: 1, Slope: 10}},
			{Name: "30", Model: Welford{Intercept: 1, Slope: 30}},
		}}))
	near(t, "pooled slope", must(Effects(cells)).Welford.Slope, 20, 1e-9)
	rows := slices.Concat(must(EffectsByCondition(cells)), must(EffectsByParticipant(cells)))
	rows = slices.DeleteFunc(rows, func(e Effect) bool { return e.Predictor != "Welford" })
	for _, e := range rows {
		near(t, fmt.Sprint(e), e.Slope, number(e.Condition), 1e-9)
	}
	if len(rows) != 2+4 {
		t.Errorf("%d rows", len(rows))
	}
}

func TestBadCells(t *testing.T) {
	good := run(Welford{Intercept: 1, Slope: 1}, 1, 1)
	for want, cells := range map[string][]Cell{
		"at least 3 different pairs": good[:2],
		"nothing to explain":         run(LogANS{Weber: 0.2}, 1, 1),
		"5 against 5 is a tie":       append(Summarize(trialsOf(Pair{5, 5}, Left, 1)), good...),
		"1 against 20 timed out":     append(Summarize(trialsOf(Pair{1, 20}, None, 1)), good...),
		"cells[0]: its Trials is 0":  {{Pair: Pair{1, 2}, MeanRT: 500}},
	} {
		refuses(t, want, func() error { return errorOf(Effects(cells)) })
	}
}

func TestQuantiles(t *testing.T) {
	trials := slices.Concat(trialsOf(Pair{1, 5}, Right, 7), trialsOf(Pair{2, 1}, Left, 40, 10, 20),
		trialsOf(Pair{3, 4}, Left, 30), trialsOf(Pair{1, 2}, None, 0))
	if got := fmt.Sprint(must(Quantiles(trials, PerSplit, 0.25,
		1))); got != "[{ 1 0.25 17.5 4 1} { 1 1 40 4 1} { 4 0.25 7 1 0} { 4 1 7 1 0}]" {
		t.Errorf("got %s", got)
	}
	if got := must(Quantiles(trials, PerPair, 0.5))[0]; got.Group != "1 against 2" || got.RT != 20 {
		t.Errorf("got %v", got)
	}
	refuses(t, "share is 50", func() error { return errorOf(Quantiles(trials, Overall, 50)) })
}

func TestBootstrapMatchesTheStandardErrorOfAMean(t *testing.T) {
	var cells []Cell
	var slopes []float64
	for i, name := range Numbered(60) {
		slopes = append(slopes, 50+float64(i*i%23))
		design := Design{Pairs: Pairs(1, 4), Trials: 1, Participants: []string{name}}
		cells = append(cells, must(Run(t.Context(), Welford{Intercept: 400, Slope: slopes[i]}, design))...)
	}
	mean, sd := stat.PopMeanStdDev(slopes, nil)
	options := Resampling{Samples: 1000, Seed: 1}
	intervals := must(options.Bootstrap(t.Context(), cells))
	got := intervals[slices.IndexFunc(intervals, func(i Interval) bool { return i.Statistic == "Welford.Slope" })]
	se := sd / math.Sqrt(60)
	near(t, "estimate", got.Estimate, mean, 1e-9)
	near(t, "low", got.Low, mean-1.96*se, 0.3*se)
	near(t, "high", got.High, mean+1.96*se, 0.3*se)
	own := must(options.Interval(t.Context(), cells, func(sample []Cell) float64 {
		return must(Effects(sample)).Welford.Slope * float64(len(ByParticipant(sample))) / 60
	}))
	near(t, "a statistic of one's own", own.Low, got.Low, 1e-9)

	ctx, warned := listening()
	if must(options.Bootstrap(ctx, cells[:36])); !strings.Contains(warned.text, "only 3 participants") {
		t.Errorf("warned %q", warned.text)
	}
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	refuses(t, "canceled", func() error { return errorOf(Bootstrap(ctx, cells)) })
	refuses(t, "needs at least 2", func() error { return errorOf(Bootstrap(ctx, cells[:12])) })
	refuses(t, "Level is 95", func() error { return errorOf(Resampling{Level: 95}.Bootstrap(ctx, cells)) })
}

func TestASparseParticipantSparesTheOthers(t *testing.T) {
	cells := must(Run(t.Context(), Welford{Intercept: 1, Slope: 10}, Design{Pairs: Against(9, 1, 4), Trials: 1,
		Participants: Numbered(2)}))
	rows := must(EffectsByParticipant(cells[2:]))
	if sparse, full := rows[2], rows[7]; !math.IsNaN(sparse.Slope) || sparse.Pairs != 2 || full.Pairs != 4 {
		t.Errorf("got %+v and %+v", sparse, full)
	}
	near(t, "the other's slope", rows[7].Slope, 10, 1e-9)
	refuses(t, "at least 3 different pairs", func() error { return errorOf(EffectsByParticipant(cells[2:6])) })
}

func TestBootstrapOfADifferenceBetweenConditions(t *testing.T) {
	cell := func(person int, condition string, rt float64) Cell {
		return Cell{Participant: fmt.Sprint(person), Condition: condition, Pair: Pair{1, 2}, Trials: 1, MeanRT: rt}
	}
	var between, patchy []Cell
	for i := range 40 {
		own := float64(i%2*20 - 10) // a standard deviation of 10
		between = append(between, cell(i, "adults", 500+own), cell(100+i, "children", 600+own))
		if i%4 != 3 {
			patchy = append(patchy, cell(i, "digits", 500))
		}
		patchy = append(patchy, cell(i, "dots", 600))
	}
	difference := func(cells []Cell) (Interval, error) {
		return Resampling{}.Interval(t.Context(), cells, func(sample []Cell) float64 {
			means := ByCondition(sample)
			return means[1].MeanRT - means[0].MeanRT
		})
	}
	got, se := must(difference(between)), 10*math.Sqrt(2.0/40)
	near(t, "low", got.Low, 100-1.96*se, 0.3*se)
	near(t, "high", got.High, 100+1.96*se, 0.3*se)
	near(t, "low, where some lack a condition", must(difference(patchy)).Low, 100, 0)

	ctx, warned := listening()
	size := must(Resampling{}.Interval(ctx, between[:7], func(sample []Cell) float64 {
		return float64(ByCondition(sample)[0].Trials)
	}))
	if size.Low != 4 || size.High != 4 || !strings.Contains(warned.text, "only 3 participants") {
		t.Errorf("the first group's size is %+v, with the warning %q", size, warned.text)
	}
	refuses(t, `"100" is alone in condition "children"`, func() error { return errorOf(difference(between[:3])) })
}
