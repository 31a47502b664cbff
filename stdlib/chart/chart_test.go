package chart

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/table"
)

type trial struct {
	Who   int
	Group string
	Size  float64
	RT    float64
}

// Participant 1 has three trials at size 1, and participant 2 has one.
var trials = []trial{
	{1, "young", 1, 400}, {1, "young", 1, 500}, {1, "young", 1, 600}, {2, "old", 1, 900},
	{1, "young", 2, 450}, {2, "old", 2, 850},
}

func built(t *testing.T, c Chart) (figure.Plot, []string) {
	t.Helper()
	f, warnings, err := c.build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return f.Plots[0], warnings
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-3 || math.IsNaN(a) && math.IsNaN(b) }

func TestMeansAndErrorBars(t *testing.T) {
	// The squared deviations at size 1 sum to 140000, and t is 3.182446 on 3 degrees of freedom and 12.706205 on 1.
	c := Line(trials, "size", "rt").Per("")
	for name, test := range map[string]struct {
		chart      Chart
		mean, half float64
		note       string
	}{
		"CI":     {c, 600, 343.7435, "Means over rows, with 95% confidence intervals."},
		"SE":     {c.Errors(SE), 600, 108.0123, "Means over rows ± one standard error."},
		"SD":     {c.Errors(SD), 600, 216.0247, "Means over rows ± one standard deviation."},
		"none":   {c.Errors(None), 600, math.NaN(), "Means over rows."},
		"Per":    {c.Per("who"), 700, 2541.241, "Means over who, with 95% confidence intervals."},
		"Per SE": {c.Per("who").Errors(SE), 700, 200, "Means over who ± one standard error."},
	} {
		plot, _ := built(t, test.chart)
		p := plot.Panels[0].Series[0].Points[0]
		if !near(p.Y, test.mean) || !near(p.High-p.Y, test.half) || !near(p.Y-p.Low, test.half) ||
			plot.Notes[0] != test.note {
			t.Errorf("%s: got %+v and %q", name, p, plot.Notes)
		}
	}
}

func TestGivenErrorBars(t *testing.T) {
	data := map[string][]float64{"x": {1, 2}, "y": {10, 20}, "se": {1, 2}, "lo": {5, 6}, "hi": {11, 30}}
	for expected, c := range map[[2]float64]Chart{{18, 22}: Bar(data, "x", "y").PlusMinus("se"),
		{6, 30}: Scatter(data, "x", "y").Between("lo", "hi")} {
		plot, _ := built(t, c)
		if p := plot.Panels[0].Series[0].Points[1]; [2]float64{p.Low, p.High} != expected {
			t.Errorf("got %+v, expected %v", p, expected)
		}
	}
}

func TestGroupsKeepTheirLookAcrossLayersAndPanels(t *testing.T) {
	reversed := slices.Clone(trials)
	slices.Reverse(reversed)
	plot, _ := built(t, Points(trials, "Size", "RT").Add(Line(reversed, "Size", "RT")).By("Group").Order("old"))
	if len(plot.Legend) != 2 || plot.Legend[0].Label != "old" || plot.LegendTitle != "Group" {
		t.Fatalf("legend %+v", plot.Legend)
	}
	for _, s := range plot.Panels[0].Series {
		if old := s.Points[0].Y == 900; old != (s.Look.Index == 0) {
			t.Errorf("series %+v has the other group's look", s)
		}
	}
	model := map[string][]float64{"Size": {1, 2}, "RT": {1, 2}}
	plot, _ = built(t, Points(trials, "Size", "RT").Add(Line(model, "Size", "RT")).Split("Who"))
	if len(plot.Panels) != 2 || plot.Panels[1].Title != "Who = 2" || len(plot.Panels[1].Series) != 2 ||
		plot.Panels[1].Series[0].Points[0].Y != 900 {
		t.Errorf("panels %+v", plot.Panels)
	}
}

func TestMethodsLeaveTheOriginalAlone(t *testing.T) {
	c := Line(trials, "Size", "RT")
	both := Panels(c, c)
	_, _ = c.By("Group"), both.By("Group").LogY()
	for _, chart := range []Chart{c, both} {
		if plot, _ := built(t, chart); len(plot.Legend) != 0 || plot.Y.Log {
			t.Errorf("%v was changed", chart)
		}
	}
}

func TestTrendFollowsTheAxes(t *testing.T) {
	plot, _ := built(t, Scatter(map[string][]float64{"x": {1, 10, 100}, "y": {1, 4, 1}}, "x", "y").Trend().LogX())
	if line := plot.Panels[0].Series[1].Points; !near(line[0].Y, 2) || !near(line[1].Y, 2) || !near(line[1].X, 100) {
		t.Errorf("got %+v, expected a level line at 2", line)
	}
}

func TestHeatMaps(t *testing.T) {
	plot, _ := built(t, Heat(trials, "Size", "Group", "RT"))
	expected := []figure.Cell{{X: 0, Y: 0, Value: 500}, {X: 1, Y: 0, Value: 450}, {X: 0, Y: 1, Value: 900},
		{X: 1, Y: 1, Value: 850}}
	if !slices.Equal(plot.Panels[0].Cells, expected) {
		t.Errorf("got %v", plot.Panels[0].Cells)
	}
	plot, warnings := built(t, Matrix(mat.NewDense(2, 2, []float64{-1, 3, math.NaN(), 0})))
	if cells := plot.Panels[0].Cells; len(cells) != 3 || cells[1] != (figure.Cell{X: 1, Value: 3}) ||
		plot.Y.Share(0) < 0.5 || plot.Shades.Min != -3 || warnings != nil {
		t.Errorf("got %+v and %q", plot, warnings)
	}
}

func TestBinsHoldTheirLowerEdge(t *testing.T) {
	plot, _ := built(t, Histogram([]float64{0.1, 0.2, 0.3, 0.7 - 0.4, 0.39, 0.6}, "x").BinWidth(0.1))
	var counts []float64
	for _, bin := range plot.Panels[0].Series[0].Points {
		counts = append(counts, bin.Y)
	}
	if !slices.Equal(counts, []float64{1, 1, 3, 0, 0, 1}) {
		t.Errorf("got %v", counts)
	}
}

func TestHistogramsCountEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		xs := rapid.SliceOfN(rapid.Float64Range(1e-9, 1e9), 1, 50).Draw(t, "xs")
		c := Histogram(xs, "x")
		if rapid.Bool().Draw(t, "log") {
			c = c.LogX()
		}
		f, _, err := c.build(t.Context())
		if err != nil {
			t.Skip(err)
		}
		total := 0.0
		for _, bin := range f.Plots[0].Panels[0].Series[0].Points {
			total += bin.Y
		}
		if int(total) != len(xs) {
			t.Fatalf("the bins hold %v of %d values", total, len(xs))
		}
	})
}

func TestNothingIsDroppedSilently(t *testing.T) {
	gaps := map[string][]float64{"x": {1, 2, 3, math.NaN()}, "y": {1, math.Inf(1), 3, 4}}
	for expected, c := range map[string]Chart{
		`leaves out 2 of 4 rows, in which "y" or "x"`: Line(gaps, "x", "y"),
		"hide or cut off 2 of its values":             Scatter(trials, "Size", "RT").YRange(0, 800),
		"hide or cut off 4 of its values":             Histogram(trials, "RT").XRange(800, 1000),
		"outside ColorRange":                          Heat(trials, "Size", "Who", "RT").ColorRange(0, 500),
		`spaces "x" evenly`: Line(map[string][]any{"x": {"1", "2", "3o"},
			"y": {1, 2, 3}}, "x", "y"),
	} {
		if _, warnings := built(t, c); len(warnings) != 1 || !strings.Contains(warnings[0], expected) {
			t.Errorf("got %q, expected %q", warnings, expected)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	c := Line(trials, "Size", "RT")
	for expected, c := range map[string]Chart{
		`no column "Sise"; did you mean "Size"?`:   Line(trials, "Sise", "RT").By("Group").Title("x"),
		`By: no column "Gruop"; did you mean`:      c.By("Gruop"),
		`holds "young", expected a number`:         Line(trials, "Size", "Group"),
		"Trend: it does not apply to a line chart": c.Trend(),
		`is "yuong"; did you mean "young"?`:        c.By("Group").Order("yuong"),
		"but 4 rows share a value":                 c.PlusMinus("Who"),
		"a log axis cannot show 0":                 Scatter(map[string][]int{"x": {0}, "y": {1}}, "x", "y").LogX(),
		"a log axis cannot run from 0":             c.LogY().YRange(0, 1),
		"panel B: the bar chart has no rows":       Panels(c, Bar([]trial{}, "Size", "RT")),
		"Size is in millimetres":                   c.Size(6, 4),
		"a heat map cannot share":                  c.Add(Heat(trials, "Size", "Who", "RT")),
		"LogX and XRange need numbers":             Bar(trials, "Size", "RT").LogX(),
		"too narrow":                               Histogram(trials, "RT").BinWidth(1e-9),
		`no font "Arial"`:                          c.Font("Arial"),
		"the chart is empty":                       {},
	} {
		if err := c.Err(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}

func TestGroupsFollowTheTablesOrder(t *testing.T) {
	data, _ := table.From(trials)
	for _, first := range []string{"old", "young"} {
		ordered, _ := data.Order("Group", first)
		for _, c := range []Chart{Line(ordered, "Size", "RT"), Quantiles(ordered, "RT")} {
			if plot, _ := built(t, c.By("Group")); plot.Legend[0].Label != first {
				t.Errorf("got the legend %+v, expected %s first", plot.Legend, first)
			}
		}
	}
}
