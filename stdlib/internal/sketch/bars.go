package sketch

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cogpad/stdlib/internal/figure"
)

const mostBars = 60

// bars draws a bar a line, with its value and interval in figures.
func (s *sketcher) bars(p figure.Plot, panel figure.Panel) {
	type bar struct {
		figure.Point
		look              figure.Look
		level, key, value string
		interval          string
	}
	var bars []bar
	largest, whole := 0.0, true
	for _, series := range panel.Series {
		key := ""
		for _, k := range p.Legend {
			if slices.Contains(k.Styles, series.Style) {
				key = k.Label
			}
		}
		for _, at := range series.Points {
			if !math.IsNaN(at.Y) {
				bars = append(bars, bar{Point: at, look: series.Look, key: key,
					level: p.X.Levels[int(math.Round(at.X))]})
				largest, whole = max(largest, math.Abs(at.Y)), whole && at.Y == math.Trunc(at.Y) && math.IsNaN(at.Low)
			}
		}
	}
	if len(bars) > mostBars {
		s.legend(p)
		s.field(p, panel)
		return
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(a.X, b.X) })
	var levelWidth, keyWidth, valueWidth, intervalWidth int
	for i := range bars {
		b := &bars[i]
		b.level, b.key = ansi.Truncate(b.level, s.width/4, "…"), ansi.Truncate(b.key, s.width/5, "…")
		b.value = figure.Round(b.Y, largest, whole)
		if !math.IsNaN(b.Low + b.High) {
			b.interval = fmt.Sprintf(" [%s, %s]",
				figure.Round(b.Low, largest, false), figure.Round(b.High, largest, false))
		}
		if b.key != "" {
			b.key = "  " + b.key
		}
		levelWidth, keyWidth = max(levelWidth, cells(b.level)), max(keyWidth, cells(b.key))
		valueWidth, intervalWidth = max(valueWidth, cells(b.value)), max(intervalWidth, cells(b.interval))
	}
	room := max(s.width-levelWidth-keyWidth-valueWidth-intervalWidth-4, 4)
	column := func(value float64) int { return int(math.Round(min(max(p.Y.Share(value), 0), 1) * float64(room))) }
	s.add(oneLine(byline(p.Y.Label, p.X.Label, p.LegendTitle)))
	for i, b := range bars {
		if i > 0 && math.Round(bars[i-1].X) == math.Round(b.X) {
			b.level = ""
		}
		from, to := min(column(0), column(b.Y)), max(column(0), column(b.Y))
		drawn := strings.Repeat(" ", from) + s.tint(strings.Repeat(string(blockOf(b.look)), to-from), b.look)
		s.add(padRight(b.level, levelWidth) + padRight(b.key, keyWidth) + " │" + padRight(drawn, room) + "  " +
			padLeft(b.value, valueWidth) + b.interval)
	}
}

// byline reads "rt by distance and group".
func byline(value string, factors ...string) string {
	factors = slices.DeleteFunc(factors, func(factor string) bool { return factor == "" })
	if value == "" || len(factors) == 0 {
		return value + strings.Join(factors, " and ")
	}
	return value + " by " + strings.Join(factors, " and ")
}
