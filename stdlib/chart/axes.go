package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/stdlib/internal/figure"
)

var errTooWide = errors.New("the values are too large or too small to draw; rescale them first")

// tooClose reports whether ticks between a and b would need more digits than can be trusted.
func tooClose(a, b float64) bool { return math.Abs(b-a) <= max(1e-11*math.Abs(a), 1e-290) }

// around is a range for a single value.
func around(x float64) (low, high float64) {
	if math.Abs(x) < 1e-280 {
		return -1, 1
	}
	return x - math.Abs(x)/10, x + math.Abs(x)/10
}

func categoryAxis(label string, f factor, margin float64) figure.Axis {
	return figure.Axis{Label: label, Levels: f.labels(), Min: -margin, Max: float64(len(f.levels)-1) + margin}
}

// An extent gathers the values that an axis must hold.
type extent struct {
	scale
	low, high float64
	fractions bool
	margin    float64 // on each side, as a share of the range
}

func newExtent(s scale) extent {
	return extent{scale: s, low: math.Inf(1), high: math.Inf(-1), margin: 0.05}
}

func (e *extent) add(values ...float64) {
	for _, x := range values {
		if !math.IsNaN(x) && (x > 0 || !e.log) {
			e.low, e.high, e.fractions = min(e.low, x), max(e.high, x), e.fractions || x != math.Trunc(x)
		}
	}
}

// axis leaves a margin around the values, but none below bars that stand on zero.
func (e extent) axis(label string, grounded bool) (figure.Axis, error) {
	a := figure.Axis{Label: label, Log: e.log, Min: e.from, Max: e.to, Whole: !e.fractions}
	if e.fixed {
		if e.log && min(e.from, e.to) <= 0 {
			return a, fmt.Errorf("a log axis cannot run from %v to %v", e.from, e.to)
		}
		a.Whole = a.Whole && math.Abs(e.to-e.from) >= 2
		return a, nil
	}
	low, high := e.forward(e.low), e.forward(e.high)
	if tooClose(e.low, e.high) {
		a.Whole = false
		if e.log {
			low, high = low-0.1, high+0.1
		} else if low, high = around(low); grounded && e.low == 0 {
			low = 0
		}
	}
	margin := (high - low) * e.margin
	a.Min, a.Max = e.back(low-margin), e.back(high+margin)
	switch {
	case grounded && e.log:
		a.Min = min(a.Min, e.low/2)
	case grounded && low == 0:
		a.Min = 0
	case grounded && high == 0:
		a.Max = 0
	}
	if !finite(a.Max-a.Min) || e.log && a.Min < 1e-300 {
		return a, errTooWide
	}
	return a, nil
}

// axes fits the axes to everything that the panels hold.
func (b *builder) axes() (err error) {
	across, up := newExtent(b.x), newExtent(b.y)
	up.add(b.rules...)
	if b.staggered {
		across.margin = 0.12
	}
	grounded := false
	var values []float64
	b.eachPoint(func(mark figure.Mark, p figure.Point) {
		if mark <= figure.Bars {
			grounded = true
			up.add(0)
		}
		if mark == figure.Bins {
			across.add(p.From, p.To)
		} else {
			across.add(p.X)
		}
		if shown := (figure.Axis{Min: b.x.from, Max: b.x.to}); !b.x.fixed || shown.Holds(p.X) || mark == figure.Bins {
			up.add(p.Y, p.Low, p.High)
		}
		if len(values) <= mostValueTicks && (len(b.layers) == 1 || mark != figure.Curve) &&
			!slices.Contains(values, p.X) {
			values = append(values, p.X)
		}
	})
	if up.low > up.high {
		return fmt.Errorf("no point lies within XRange(%v, %v)", b.x.from, b.x.to)
	}
	xLabel := b.labelOf(b.x, func(l layer) string { return cmp.Or(l.xLabel, l.x) })
	switch {
	case b.categorical && (b.x.log || b.x.fixed):
		return errors.New("LogX and XRange need numbers along x, but bars and text make it an axis of categories")
	case b.categorical:
		b.out.X = categoryAxis(xLabel, b.categories, 0.6)
	default:
		if b.out.X, err = across.axis(xLabel, false); err != nil {
			return err
		}
		if !b.x.fixed {
			b.out.X.Values = designLevels(values, b.x)
		}
	}
	yLabel := b.labelOf(b.y, func(l layer) string { return cmp.Or(l.yLabel, l.y, "Count") })
	if b.out.Y, err = up.axis(yLabel, grounded); err != nil {
		return err
	}
	b.eachPoint(func(mark figure.Mark, p figure.Point) {
		visible := b.out.Y.Holds(p.Y) && (mark == figure.Bins || b.out.X.Holds(p.X))
		if !visible && mark != figure.Curve && !math.IsNaN(p.Y) && (mark != figure.Bins || p.Y > 0) {
			b.outside++
		}
	})
	if b.outside > 0 {
		b.warn("the chart's ranges hide or cut off %d of its values", b.outside)
	}
	return nil
}

func (b *builder) eachPoint(visit func(figure.Mark, figure.Point)) {
	for _, panel := range b.out.Panels {
		for _, s := range panel.Series {
			for _, p := range s.Points {
				visit(s.Mark, p)
			}
		}
	}
}

const mostValueTicks = 10

// designLevels returns values if they look like the levels of a design, which
// then make better ticks than round numbers: few, short and well apart.
func designLevels(values []float64, s scale) []float64 {
	if len(values) < 2 || len(values) > mostValueTicks {
		return nil
	}
	slices.Sort(values)
	span := s.forward(values[len(values)-1]) - s.forward(values[0])
	for i, x := range values {
		values[i] = figure.Tidy(x)
		if len(fmt.Sprint(values[i])) > 5 || i > 0 && s.forward(x)-s.forward(values[i-1]) < span/16 {
			return nil
		}
	}
	return values
}
