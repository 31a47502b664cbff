package chart

import (
	"slices"
	"strings"
	"testing"

	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/show"
)

// A placard is a diagram of one text in a box.
type placard string

func (p placard) Words() []string           { return []string{string(p)} }
func (p placard) Sketch(int, bool) []string { return []string{"[" + string(p) + "]"} }

func (p placard) Size(t figure.Typeface) (width, height float64) {
	return t.Width(string(p), false), 2 * t.FontSize()
}

func (p placard) Paint(c figure.Canvas) error {
	width, height := p.Size(c)
	c.Box(figure.Style{}, figure.XY{}, figure.XY{X: width, Y: height})
	c.Text(string(p), figure.XY{Y: height / 2}, 0, false)
	return nil
}

func TestDiagrams(t *testing.T) {
	long := strings.Repeat("wide ", 30) + "end"
	c := diagram("placard", placard(long)).Title("Sign")
	if texts, _ := svgTexts(encoded(t, Panels(c, Line(trials, "Size", "RT")), "svg")); !slices.Contains(texts, long) {
		t.Errorf("got %q", texts)
	}
	screen, recorded := shown(t, diagram("placard", placard("a")), show.Options{})
	if _, other := shown(t, diagram("placard", placard("b")), show.Options{}); screen != "[a]\n" || recorded == other {
		t.Errorf("got %q and %q", screen, recorded)
	}
	if err := c.Size(20, 20).Encode(newHost(t, host.Config{}), new(strings.Builder), "svg"); err == nil {
		t.Error("a diagram was drawn on a page too small for it")
	}
	if c.Add(Line(trials, "Size", "RT")).Err() == nil {
		t.Error("a diagram shared its axes")
	}
}

func TestComposedChartsDescribeThemselves(t *testing.T) {
	part := Scatter(trials, "Size", "RT")
	c := Panels(part, part).noted("Points are data.").described("data against model")
	if plot, _ := built(t, c); c.String() != "data against model" ||
		!slices.Equal(plot.Notes, []string{"Points are data."}) {
		t.Errorf("got %v and %q", c, plot.Notes)
	}
}
