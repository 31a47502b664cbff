package chart

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"cogpad/models/analogy"
	"cogpad/models/relation"
)

func analogsOf(t *testing.T, base, target string) (_, _ []relation.Fact) {
	t.Helper()
	var sides [2][]relation.Fact
	for side, text := range []string{base, target} {
		var err error
		if sides[side], err = relation.Parse(text); err != nil {
			t.Fatal(err)
		}
	}
	return sides[0], sides[1]
}

func TestAMappingDrawsBothStructures(t *testing.T) {
	base, target := analogsOf(t, "cause(and(hits(a, b), big(a)), cries(b)) red(c)",
		"hits(x, y) cries(y) sees(x, old(y))")
	mappings, err := analogy.Map(t.Context(), base, target)
	if err != nil {
		t.Fatal(err)
	}
	c := Mapping(mappings[0])
	const expected = `Base                 Target

Entities:
a ────────────────── x
b ────────────────── y

Structure:
cause(…, …) ┄┄┄┄┄┄┄▸ cause(…, …)
├ and(…, …) ┄┄┄┄┄┄┄▸ ├ and(…, …)
│ ├ hits(a, b) ───── │ ├ hits(x, y)
│ └ big(a) ┄┄┄┄┄┄┄┄▸ │ └ big(x)
└ cries(b) ───────── └ cries(y)

Unmatched:
red(c)               sees(x, …)
                     └ old(y)`
	if got := strings.Join(c.diagram.Sketch(80, false), "\n"); got != expected {
		t.Errorf("got\n%s\nexpected\n%s", got, expected)
	}
	for _, line := range c.diagram.Sketch(20, true) {
		if ansi.StringWidth(line) > 20 {
			t.Errorf("%q is wider than 20 columns", line)
		}
	}
	if svg := string(encoded(t, c, "svg")); !strings.Contains(svg, "hits(x, y)") {
		t.Error("the figure lacks the target's facts")
	}
}

func TestAMappingsWordsStayText(t *testing.T) {
	c := Mapping(analogy.Mapping{Entities: map[string]string{"\x1b[2Ja\nb": "<script>"}})
	if text := strings.Join(c.diagram.Sketch(80, false), ""); strings.ContainsAny(text, "\x1b\n") {
		t.Errorf("the sketch has control characters: %q", text)
	}
	if strings.Contains(string(encoded(t, c, "svg")), "<script>") || Mapping(analogy.Mapping{}).Err() == nil {
		t.Error("markup reached the figure, or an empty mapping was drawn")
	}
}

func TestSettlingHasAPanelForEachEntity(t *testing.T) {
	base, target := analogsOf(t, "chases(dog, cat) chases(cat, mouse)", "directs(chief, clerk) directs(clerk, intern)")
	run, err := analogy.NewACME().Run(t.Context(), base, target)
	if err != nil {
		t.Fatal(err)
	}
	plot, _ := built(t, Settling(run))
	if cat := plot.Panels[0]; len(plot.Panels) != 3 || len(cat.Series) != 3 ||
		!near(cat.Series[0].Points[1].Y, 0.00688) {
		t.Errorf("got %d panels, of which the first is %+v", len(plot.Panels), cat)
	}
	if err := Settling(run, "chase").Err(); err == nil || !strings.Contains(err.Error(), `did you mean "chases"`) {
		t.Errorf("a misspelt element gave %v", err)
	}
}
