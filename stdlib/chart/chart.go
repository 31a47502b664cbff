// Package chart draws figures fit for a journal from the columns of a table or
// the fields of a slice of structs.
//
//	c := chart.Line(trials, "distance", "rt").By("group")
//	c
//	Save("figure.pdf", c.Labels("Distance", "Response time (ms)"))
//
// Line, Points and Bar show the mean of the rows at each x, with its 95%
// confidence interval; Scatter shows every row. Where a column plainly names
// participants, means are over them and intervals are within-subject. Data can
// be anything that table.From takes, such as map[string][]float64{"x": xs, "y": ys}.
//
// Each method returns a changed copy. A mistake, such as an unknown column,
// fails the entry that shows or saves the chart.
package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"cogpad/internal/report"
	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/internal/picture"
	"cogpad/stdlib/table"
)

// A Chart is a figure that can be shown, or saved as PNG, SVG or PDF.
type Chart struct {
	layers []layer
	parts  []Chart // of Panels
	across int     // parts or split panels in a row; 0 chooses
	title  string
	x, y   scale
	shades scale
	split  string
	order  []string
	rules  []float64
	page   page
	err    error

	diagram     figure.Diagram // in place of layers
	description string
	notes       []string
}

// A scale is what was asked of an axis.
type scale struct {
	label    string
	labelled bool
	log      bool
	fixed    bool
	from, to float64
}

// A page is what was asked of the whole picture. Zeros choose.
type page struct {
	width, height float64
	dpi           int
	font          *picture.Font
	fontSize      float64
	grey          bool
}

type kind string

const (
	line      kind = "line chart"
	points    kind = "chart of means"
	scatter   kind = "scatter plot"
	bar       kind = "bar chart"
	histogram kind = "histogram"
	heat      kind = "heat map"
	curve     kind = "curve"

	quantiles           kind = "quantile plot"
	delta               kind = "delta plot"
	conditionalAccuracy kind = "conditional accuracy plot"
)

// A layer is one table drawn in one way.
type layer struct {
	kind           kind
	data           *table.Table
	x, y, value    string
	name           string
	by, per        string
	counting       counting
	individuals    bool
	cuts           table.Distribution
	xLabel, yLabel string // in place of the columns' names
	spread         Spread
	low, high      string // columns of an interval's ends, or of its half-width in low alone
	trend          bool
	binWidth       float64
	downward       bool // whether a heat map's first row is at the top
}

func newChart(data any, l layer) Chart {
	t, err := table.From(data)
	if err != nil {
		return Chart{err: err}
	}
	l.data = t
	c := Chart{layers: []layer{l}}
	for _, name := range []string{l.x, l.y, l.value}[:l.kind.columns()] {
		if _, err := t.Kind(name); err != nil {
			return c.fail(err)
		}
	}
	return c
}

func (k kind) columns() int {
	switch k {
	case histogram, quantiles:
		return 1
	case heat:
		return 3
	}
	return 2
}

// Line joins the means of column y at each value of column x. Where several
// rows share an x, error bars show the mean's 95% confidence interval.
func Line(data any, x, y string) Chart { return newChart(data, layer{kind: line, x: x, y: y}) }

// Points is Line without the line: people's means, say, to put a model's line over.
func Points(data any, x, y string) Chart { return newChart(data, layer{kind: points, x: x, y: y}) }

// Bar draws a bar from zero to the mean of column y at each value of column x.
// Where several rows share an x, error bars show the mean's 95% confidence interval.
func Bar(data any, x, y string) Chart { return newChart(data, layer{kind: bar, x: x, y: y}) }

// Scatter draws a point for every row.
func Scatter(data any, x, y string) Chart { return newChart(data, layer{kind: scatter, x: x, y: y}) }

// Histogram counts the values of column x in bins of equal width. A bin holds
// its lower edge and not its upper one. For a plain slice of numbers, x is
// only the axis's label.
func Histogram(data any, x string) Chart {
	t, err := table.From(data)
	if err != nil {
		return Chart{err: err}
	}
	if !slices.Equal(t.Columns(), []string{"Value"}) {
		return newChart(t, layer{kind: histogram, x: x})
	}
	c := newChart(t, layer{kind: histogram, x: "Value"})
	c.x.label, c.x.labelled = x, true
	return c
}

// Heat colours a cell for each pair of values of columns x and y by the mean of column value.
func Heat(data any, x, y, value string) Chart {
	return newChart(data, layer{kind: heat, x: x, y: y, value: value})
}

// Matrix is a heat map of a matrix, with row 0 at the top. NaN leaves a cell empty.
func Matrix(m mat.Matrix) Chart {
	if m == nil {
		return Chart{err: errors.New("the matrix is nil")}
	}
	rows, columns := m.Dims()
	if rows*columns > mostCells {
		return Chart{err: tooManyCells(rows, columns)}
	}
	var is, js []int
	var values []float64
	for i := range rows {
		for j := range columns {
			is, js, values = append(is, i), append(js, j), append(values, m.At(i, j))
		}
	}
	t, err := table.New([]string{"Row", "Column", "Value"}, is, js, values)
	if err != nil {
		return Chart{err: err}
	}
	return newChart(t, layer{kind: heat, x: "Column", y: "Row", value: "Value", downward: true})
}

// Curve draws f between two values of x, with gaps where it is NaN or infinite.
//
//	chart.Scatter(cells, "Split", "MeanRT").Add(chart.Curve(predicted, 1, 8))
func Curve(f func(x float64) float64, from, to float64) Chart {
	const steps = 240
	if f == nil || !finite(to-from) || from >= to {
		return Chart{err: fmt.Errorf("Curve needs a function and a range from low to high, but was given %v to %v",
			from, to)}
	}
	xs := make([]float64, 0, 2*steps+1)
	for i := range steps {
		share := float64(i) / steps
		xs = append(xs, from+(to-from)*share)
		if from > 0 && to/from > 20 { // so that it is smooth on a log axis too
			xs = append(xs, from*math.Pow(to/from, share))
		}
	}
	slices.Sort(xs)
	xs = slices.Compact(append(xs, to))
	ys := make([]float64, len(xs))
	for i, x := range xs {
		ys[i] = f(x)
	}
	return newChart(map[string][]float64{"x": xs, "y": ys}, layer{kind: curve, x: "x", y: "y"})
}

// Add draws other charts' data on c's axes. Name each with Named to get a legend.
//
//	chart.Points(people, "distance", "rt").Named("People").Add(chart.Line(model, "distance", "rt").Named("Model"))
//
// Where c leaves something open, such as a label or a log axis, the first of the others that sets it decides.
func (c Chart) Add(others ...Chart) Chart {
	for _, other := range others {
		switch {
		case other.err != nil:
			return c.fail(other.err)
		case c.parts != nil || other.parts != nil:
			return c.fail(errors.New("Add joins single charts; add the layers first, then call Panels"))
		case c.diagram != nil || other.diagram != nil:
			return c.fail(errors.New("a diagram has no axes to share; put the charts side by side with Panels"))
		case c.split != "" && other.split != "" && c.split != other.split:
			return c.fail(fmt.Errorf("one layer is split by %q and another by %q", c.split, other.split))
		}
		c.layers, c.rules = slices.Concat(c.layers, other.layers), slices.Concat(c.rules, other.rules)
		c.order, c.across = slices.Concat(c.order, other.order), cmp.Or(c.across, other.across)
		c.notes, c.description = slices.Concat(c.notes, other.notes), ""
		c.title, c.split = cmp.Or(c.title, other.title), cmp.Or(c.split, other.split)
		c.x, c.y, c.shades, c.page = c.x.or(other.x), c.y.or(other.y), c.shades.or(other.shades), c.page.or(other.page)
	}
	if len(c.layers) > 1 && slices.ContainsFunc(c.layers, func(l layer) bool { return l.kind == heat }) {
		return c.fail(errors.New("a heat map cannot share its axes; put the charts side by side with Panels"))
	}
	return c
}

func (s scale) or(other scale) scale {
	if !s.labelled {
		s.label, s.labelled = other.label, other.labelled
	}
	if !s.fixed {
		s.from, s.to, s.fixed = other.from, other.to, other.fixed
	}
	s.log = s.log || other.log
	return s
}

func (p page) or(other page) page {
	return page{
		cmp.Or(p.width, other.width), cmp.Or(p.height, other.height), cmp.Or(p.dpi, other.dpi),
		cmp.Or(p.font, other.font), cmp.Or(p.fontSize, other.fontSize), p.grey || other.grey,
	}
}

// Panels sets charts side by side, lettered A, B, C and so on, in rows of
// two, or of three if there are three, five, six or more. Columns changes that.
// Methods called on the result, but for Title and Columns, apply to every chart.
func Panels(charts ...Chart) Chart {
	c := Chart{parts: slices.Clone(charts)}
	if len(charts) == 0 || len(charts) > 26 {
		return c.fail(fmt.Errorf("Panels takes 1 to 26 charts, but was given %d", len(charts)))
	}
	for _, part := range charts {
		if part.parts != nil {
			return c.fail(errors.New("Panels cannot hold other Panels; give it all the charts at once"))
		}
		c.err, c.page = cmp.Or(c.err, part.err), c.page.or(part.page)
	}
	c.page.width, c.page.height = 0, 0
	return c
}

// Err says why c cannot be drawn, or is nil.
func (c Chart) Err() error {
	_, _, err := c.build(report.Caller())
	return err
}

func (c Chart) fail(err error) Chart {
	if c.err == nil {
		c.err = err
	}
	return c
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
