package chart

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"cogpad/stdlib/internal/figure"
)

// series turns each of a layer's samples into what is drawn of it: its marks, and perhaps its individuals or trend.
func (b *builder) series(l layer, samples []sample, edges []float64) (all [][]figure.Series, err error) {
	main, individuals := make([][]figure.Point, len(samples)), make([][]figure.Point, len(samples))
	if slices.Contains(ofMeans, l.kind) {
		if main, individuals, err = b.means(l, samples); err != nil {
			return nil, err
		}
	}
	mark := map[kind]figure.Mark{
		line: figure.Joined, points: figure.Symbols, bar: figure.Bars,
		scatter: figure.Cloud, curve: figure.Curve, histogram: figure.Bins,
	}[l.kind]
	for i, s := range samples {
		switch l.kind {
		case histogram:
			main[i] = count(s.rows, edges)
		case scatter, curve:
			for _, r := range s.rows {
				if l.kind == curve || !math.IsNaN(r.y) {
					main[i] = append(main[i], figure.Point{X: r.x, Y: r.y, Low: r.low, High: r.high})
				}
			}
		}
		drawn := []figure.Series{{Style: figure.Style{Mark: mark}, Points: main[i]}}
		if individuals[i] != nil {
			drawn = append(drawn, figure.Series{Style: figure.Style{Mark: figure.Faint}, Points: individuals[i]})
		}
		if err := b.admit(l, drawn); err != nil {
			return nil, err
		}
		if l.trend {
			if fitted, ok := b.trend(main[i]); ok {
				drawn = append(drawn, fitted)
			} else {
				b.warn("a trend needs two different values of %q, so one is not drawn", l.x)
			}
		}
		all = append(all, drawn)
	}
	return all, nil
}

// admit checks that the chart has room for more points, and that its axis can show them.
func (b *builder) admit(l layer, all []figure.Series) error {
	for _, s := range all {
		if b.points += len(s.Points); b.points > mostPoints {
			return fmt.Errorf("a chart can draw at most %d points; draw means, a Histogram or a sample of the rows",
				mostPoints)
		}
		for _, p := range s.Points {
			if b.y.log && l.kind != histogram && p.Y <= 0 {
				return fmt.Errorf("a log axis cannot show %v, which comes from column %q", p.Y, l.y)
			}
		}
	}
	return b.ctx.Err()
}

func (s scale) forward(x float64) float64 {
	if s.log {
		return math.Log10(x)
	}
	return x
}

func (s scale) back(x float64) float64 {
	if s.log {
		return math.Pow(10, x)
	}
	return x
}

// trend is the least-squares line through points, as the axes show them.
func (b *builder) trend(points []figure.Point) (figure.Series, bool) {
	var xs, ys []float64
	for _, p := range points {
		if !math.IsNaN(p.Y) {
			xs, ys = append(xs, b.x.forward(p.X)), append(ys, b.y.forward(p.Y))
		}
	}
	fitted := figure.Series{Style: figure.Style{Mark: figure.Curve}}
	if len(xs) == 0 || slices.Min(xs) == slices.Max(xs) {
		return fitted, false
	}
	intercept, slope := stat.LinearRegression(xs, ys, nil, false)
	for _, x := range []float64{slices.Min(xs), slices.Max(xs)} {
		fitted.Points = append(fitted.Points,
			figure.Point{X: b.x.back(x), Y: b.y.back(intercept + slope*x), Low: math.NaN(), High: math.NaN()})
	}
	return fitted, true
}
