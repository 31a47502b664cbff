// Package figure describes what a chart holds, in the units of its data.
// Package picture draws a Figure for print, and package sketch in text.
package figure

import (
	"math"
	"slices"

	"cogpad/stdlib/internal/digest"
)

// A Figure is one or more plots in a grid.
type Figure struct {
	Title   string
	Plots   []Plot
	Columns int
	Grey    bool
}

// A Plot is one or more panels that share their axes and legend.
type Plot struct {
	Letter, Title string
	X, Y          Axis
	Panels        []Panel
	Columns       int
	LegendTitle   string
	Legend        []Key
	Shades        *Axis     // the colour scale of a heat map, or nil
	Rules         []float64 // heights of reference lines
	Diagram       Diagram   // if set, it stands in place of axes and panels
	Notes         []string  // what a caption must say, such as what the error bars are
}

// A Panel is one pair of axes.
type Panel struct {
	Title  string
	Series []Series
	Cells  []Cell
}

// A Mark is a way to draw points.
type Mark int

// The marks, in the order in which they are drawn.
const (
	Bins    Mark = iota // touching bars
	Bars                // bars from zero
	Faint               // a pale line for each person, with breaks between them
	Cloud               // a small symbol for each observation
	Curve               // a line
	Joined              // a line through symbols
	Symbols             // symbols alone
)

// A Series is points that are drawn alike.
type Series struct {
	Style
	Points []Point
	// Lane is its place, of Lanes, among series that are drawn a little apart so that
	// their error bars show. It is no part of the data. Without Lanes it stays where it is.
	Lane, Lanes int
}

// MostWhiskers is how many points a line can have before its intervals become a band.
const MostWhiskers = 25

// HasWhiskers reports whether s is means with separate error bars.
func (s Series) HasWhiskers() bool {
	return (s.Mark == Symbols || s.Mark == Joined && len(s.Points) <= MostWhiskers) &&
		slices.ContainsFunc(s.Points, Point.HasInterval)
}

// Shift is how far s is drawn from its place, when lanes would best be step apart.
// They stay within 40% of the gap between x values each way, and within the margin of an axis so long.
func (s Series) Shift(step, gap, axis float64) float64 {
	if s.Lanes < 2 {
		return 0
	}
	outermost := float64(s.Lanes-1) / 2
	return (float64(s.Lane) - outermost) * min(step, 0.8*gap/float64(s.Lanes), 0.06*axis/outermost)
}

// Gap is the least distance between the x values of a panel's error bars, as a share of the axis.
func (p Panel) Gap(x Axis) float64 {
	var shares []float64
	for _, s := range p.Series {
		if s.Lanes > 1 && s.HasWhiskers() {
			for _, at := range s.Points {
				shares = append(shares, x.Share(at.X))
			}
		}
	}
	slices.Sort(shares)
	gap := 1.0
	for i := 1; i < len(shares); i++ {
		if distance := shares[i] - shares[i-1]; distance > 1e-9 {
			gap = min(gap, distance)
		}
	}
	return gap
}

// A Style says how a series is drawn.
type Style struct {
	Mark   Mark
	Look   Look
	Dash   int  // 0 is solid
	Hollow bool // whether symbols are outlines
}

// A Point is a value, and an interval around it unless Low and High are NaN.
// A NaN for Y breaks a line.
type Point struct {
	X, Y      float64
	Low, High float64
	From, To  float64 // the edges of a bar or bin
}

// HasInterval reports whether p has an error bar.
func (p Point) HasInterval() bool { return !math.IsNaN(p.Low) && !math.IsNaN(p.High) }

// A Cell is a heat map's value at a level of each axis.
type Cell struct {
	X, Y  int
	Value float64
}

// A Key is an entry of a legend.
type Key struct {
	Label  string
	Styles []Style
}

// Feed adds f's data and words to a digest.
func (f Figure) Feed(d *digest.Digest) {
	floats := func(xs ...float64) {
		for _, x := range xs {
			d.Float(x)
		}
	}
	texts := func(texts ...string) {
		for _, text := range texts {
			d.Text(text)
		}
	}
	texts(f.Title)
	for _, plot := range f.Plots {
		texts(plot.Title, plot.X.Label, plot.Y.Label, plot.LegendTitle)
		if plot.Diagram != nil {
			texts(plot.Diagram.Words()...)
		}
		texts(plot.X.Levels...)
		texts(plot.Y.Levels...)
		floats(plot.Rules...)
		for _, key := range plot.Legend {
			texts(key.Label)
		}
		for _, panel := range plot.Panels {
			texts(panel.Title)
			for _, s := range panel.Series {
				d.Int(int64(len(s.Points)))
				for _, p := range s.Points {
					floats(p.X, p.Y, p.Low, p.High)
				}
			}
			for _, c := range panel.Cells {
				floats(float64(c.X), float64(c.Y), c.Value)
			}
		}
	}
}
