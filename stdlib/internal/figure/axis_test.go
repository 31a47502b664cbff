package figure

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

func TestTicks(t *testing.T) {
	for expected, a := range map[string]Axis{
		"0.0 0.2 0.4 0.6 0.8 1.0": {Min: -0.05, Max: 1.05},
		"−20 −10 0 10":            {Min: 12, Max: -25},
		"1 2 3":                   {Min: 0.9, Max: 3.1, Whole: true},
		"1 2 5 10 20 50":          {Min: 0.9, Max: 60, Log: true},
		"0.01 0.1 1 10 100":       {Min: 0.01, Max: 100, Log: true},
		"1e0 1e2 1e4 1e6 1e8":     {Min: 1, Max: 5e8, Log: true},
		"0 1e−7 2e−7 3e−7":        {Min: 0, Max: 3.5e-7},
		"1 2 4 8":                 {Min: 0.5, Max: 9, Values: []float64{1, 2, 4, 8}},
	} {
		var labels []string
		for _, tick := range a.Ticks(6) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != expected {
			t.Errorf("got %s, expected %s", got, expected)
		}
	}
}

func TestEveryLabelSpellsItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(1e-20, 1e20).Draw(t, "low")
		a := Axis{
			Min: low, Max: low * (1 + rapid.Float64Range(1e-9, 1e9).Draw(t, "growth")),
			Log: rapid.Bool().Draw(t, "log"),
		}
		ticks := a.Ticks(rapid.IntRange(0, 9).Draw(t, "most"))
		if len(ticks) == 0 {
			t.Fatal("no ticks")
		}
		for _, tick := range ticks {
			if x, _ := strconv.ParseFloat(strings.ReplaceAll(tick.Label, "−", "-"), 64); x != tick.Value {
				t.Fatalf("%v is labelled %q", tick.Value, tick.Label)
			}
		}
	})
}
