package chart

import (
	"math"
	"slices"
	"strings"
	"testing"

	"cogpad/stdlib/internal/figure"
)

// study has three people, whose effects of size are 10, 20 and 30, with two trials in each cell.
func study() (rows []trial) {
	for i := range 12 {
		who, size := i%3+1, float64(i/3%2+1)
		rows = append(rows, trial{who, "young", size, float64(who)*(100+10*(size-1)) + float64(i/6*10-5)})
	}
	return rows
}

func firstPoint(t *testing.T, c Chart) (figure.Point, string) {
	t.Helper()
	plot, _ := built(t, c)
	return plot.Panels[0].Series[0].Points[0], strings.Join(plot.Notes, " ")
}

func TestErrorBarsCountPeopleByDefault(t *testing.T) {
	// The within-subject SE is that of the effects, 10/√3, over √2. Student's t on 2 df is 4.302653.
	c := Line(study(), "Size", "RT")
	for name, test := range map[string]struct {
		chart      Chart
		mean, half float64
		note       string
	}{
		"default": {c, 200, 17.5655, "Means over Who, with 95% within-subject"},
		"SE":      {c.Errors(SE), 200, 4.0825, "Means over Who ± one within-subject"},
		"SD":      {c.Errors(SD), 200, 100, "Means over Who ± one standard deviation"},
		"bars": {Bar(study(), "Size", "RT").Within("who"), 200, 17.5655,
			"Means over who, with 95% within-subject"},
		"panels": {Points(study(), "Group", "RT").Split("Size"), 200, 17.5655,
			"Means over Who, with 95% within-subject"},
		"Per": {c.Per("Who"), 200, 248.4138, "Means over Who, with 95% confidence"},
		"between": {Bar(study(), "Group", "RT").Errors(SE), 210, 105 / math.Sqrt(3),
			"Means over Who ± one standard"},
		"one person": {c.By("Who").Errors(SE), 100, 5, "Means over rows"},
	} {
		if p, note := firstPoint(t, test.chart); !near(p.Y, test.mean) || !near(p.High-p.Y, test.half) ||
			!strings.HasPrefix(note, test.note) {
			t.Errorf("%s: got %+v and %q", name, p, note)
		}
	}
}

func TestIncompletePeopleAreCounted(t *testing.T) {
	c := Line(append(study(), trial{4, "young", 1, 1000}), "Size", "RT")
	_, warnings := built(t, c)
	if p, note := firstPoint(t, c); p.Y != 200 || !strings.Contains(note, "leave out 1 participant") ||
		len(warnings) != 1 {
		t.Errorf("got %+v, %q and %q", p, note, warnings)
	}
	c = Line(append(study(), trial{4, "young", 1, 1000}, trial{5, "young", 1, 400}), "Size", "RT")
	if p, note := firstPoint(t, c); p.Y != 400 || !strings.Contains(note, "not within-subject") {
		t.Errorf("got %+v and %q", p, note)
	}
}

func TestRowsOfNobodyAreStillDrawn(t *testing.T) {
	data := map[string][]any{
		"participant": {"a", "b", "", ""}, "source": {"people", "people", "model", "model"}, "rt": {1, 3, 5, 9},
	}
	plot, warnings := built(t, Bar(data, "source", "rt"))
	if points := plot.Panels[0].Series[0].Points; points[0].Y != 2 || points[1].Y != 7 || warnings != nil {
		t.Errorf("got %+v and %q", points, warnings)
	}
}

func TestIndividuals(t *testing.T) {
	plot, _ := built(t, Line(study(), "Size", "RT").Individuals().Named("People"))
	faint := plot.Panels[0].Series[1]
	heights := []float64{100, 110, math.NaN(), 200, 220, math.NaN(), 300, 330}
	if !slices.EqualFunc(faint.Points, heights, func(p figure.Point, y float64) bool { return near(p.Y, y) }) ||
		faint.Mark != figure.Faint || plot.Y.Max < 330 || len(plot.Legend[0].Styles) != 1 {
		t.Errorf("got %+v", plot)
	}
	if err := Line(study(), "Size", "RT").Per("").Individuals().Err(); err == nil {
		t.Error("individuals were drawn without participants")
	}
}

func TestOverlappingErrorBarsAreDrawnApart(t *testing.T) {
	shifts := func(secondMean float64) (all []float64) {
		data := map[string][]float64{"x": {1, 1}, "g": {1, 2}, "y": {10, secondMean}, "se": {1, 1}}
		plot, _ := built(t, Points(data, "x", "y").PlusMinus("se").Add(Line(data, "x", "y")).By("g"))
		for _, s := range plot.Panels[0].Series {
			all = append(all, s.Points[0].X+s.Shift(1, 100, 100))
		}
		return all
	}
	if near, far := shifts(11), shifts(20); !slices.Equal(near, []float64{0.5, 1.5, 0.5, 1.5}) ||
		!slices.Equal(far, []float64{1, 1, 1, 1}) {
		t.Errorf("got %v and %v", near, far)
	}
}

func TestPanelsAgreeOnLooks(t *testing.T) {
	reversed := slices.Clone(trials)
	slices.Reverse(reversed)
	layer := func(name string) Chart { return Line(trials, "Size", "RT").Named(name) }
	groups := func(rows []trial) Chart { return Line(rows, "Size", "RT").By("Group") }
	f, _, err := Panels(groups(trials[3:4]), groups(trials), groups(reversed),
		layer("People").Add(layer("Model")), layer("Model").Add(layer("People"))).build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	looks := map[string]figure.Look{}
	for _, plot := range f.Plots {
		for _, key := range plot.Legend {
			if look, seen := looks[key.Label]; seen && look != key.Styles[0].Look {
				t.Errorf("%s changes its look in panel %s", key.Label, plot.Letter)
			}
			looks[key.Label] = key.Styles[0].Look
		}
	}
	if looks["young"] == looks["old"] || looks["People"] == looks["Model"] {
		t.Errorf("got %+v", looks)
	}
}

func TestChartsOfDistributions(t *testing.T) {
	scored := map[string][]float64{"rt": {1, 2, 3, 4}, "ok": {0, 1, 1, 1}}
	for name, test := range map[string]struct {
		chart      Chart
		x, y, half float64
	}{
		"quantile plot of RT": {Quantiles(study(), "RT").By("Size").Shares(0.1).Errors(SE), 0.1, 196,
			4.0825},
		"delta plot of RT by Size": {Delta(study(), "RT", "Size").Shares(0.5).Errors(SD), 210, 20, 10},
		"conditional accuracy plot of ok by rt": {ConditionalAccuracy(scored, "rt", "ok").Bins(2), 1.5, 0.5,
			math.NaN()},
	} {
		p, _ := firstPoint(t, test.chart)
		if !near(p.X, test.x) || !near(p.Y, test.y) || !near(p.High-p.Y, test.half) || test.chart.String() != name {
			t.Errorf("%s: got %+v for %v", name, p, test.chart)
		}
	}
}
