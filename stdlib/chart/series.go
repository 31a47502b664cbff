package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"cogpad/stdlib/internal/figure"
)

// mostSymbols is how many points a line can have and still mark each.
const mostSymbols = 25

// series turns a sample into what is drawn of it: its marks, and perhaps their trend.
func (b *builder) series(l layer, s sample, edges []float64) ([]figure.Series, error) {
	var main figure.Series
	var err error
	switch l.kind {
	case histogram:
		main.Mark, main.Points = figure.Bins, count(s.rows, edges)
	case scatter, curve:
		main.Mark = figure.Curve
		if l.kind == scatter {
			main.Mark, s.rows = figure.Cloud, slices.DeleteFunc(s.rows, func(r row) bool { return math.IsNaN(r.y) })
		}
		main.Points = make([]figure.Point, len(s.rows))
		for i, r := range s.rows {
			main.Points[i] = figure.Point{X: r.x, Y: r.y, Low: r.low, High: r.high}
		}
	default:
		main.Mark = map[kind]figure.Mark{line: figure.Joined, points: figure.Symbols, bar: figure.Bars}[l.kind]
		if main.Points, err = b.means(l, s.rows); err != nil {
			return nil, err
		}
	}
	if b.points += len(main.Points); b.points > mostPoints {
		return nil, fmt.Errorf("a chart can draw at most %d points; draw means, a Histogram or a sample of the rows", mostPoints)
	}
	if b.y.log && l.kind != histogram {
		for _, p := range main.Points {
			if p.Y <= 0 {
				return nil, fmt.Errorf("a log axis cannot show %v, which comes from column %q", p.Y, l.y)
			}
		}
	}
	all := []figure.Series{main}
	if l.trend {
		if fitted, ok := b.trend(main.Points); ok {
			all = append(all, fitted)
		} else {
			b.warn("a trend needs two different values of %q, so one is not drawn", l.x)
		}
	}
	return all, nil
}

// means averages the rows at each x.
func (b *builder) means(l layer, rows []row) ([]figure.Point, error) {
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.x, b.x) })
	var all []figure.Point
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n].x-rows[0].x <= 1e-14*math.Abs(rows[0].x) { // 0.1+0.2 is 0.3
			n++
		}
		same := rows[:n]
		rows = rows[n:]
		p := figure.Point{X: same[0].x, Y: same[0].y, Low: same[0].low, High: same[0].high}
		switch {
		case n > 1 && l.low != "":
			return nil, fmt.Errorf("error bars from column %q need one row for each point, but %d rows share a value of %q; tell them apart with By or Split", l.low, n, l.x)
		case n > 1:
			p = b.mean(l, p.X, observations(same, l.per != ""))
		}
		all = append(all, p)
	}
	return all, nil
}

// observations lists the rows' values, or each unit's mean of them.
func observations(rows []row, perUnit bool) []float64 {
	var ys, counts []float64
	place := map[int]int{}
	for _, r := range rows {
		if math.IsNaN(r.y) {
			continue
		}
		if !perUnit {
			ys = append(ys, r.y)
			continue
		}
		i, seen := place[r.unit]
		if !seen {
			i, place[r.unit], ys, counts = len(ys), len(ys), append(ys, 0), append(counts, 0)
		}
		ys[i], counts[i] = ys[i]+r.y, counts[i]+1
	}
	for i, n := range counts {
		ys[i] /= n
	}
	return ys
}

func (b *builder) mean(l layer, x float64, ys []float64) figure.Point {
	mean, sd := stat.MeanStdDev(ys, nil)
	n, half := float64(len(ys)), math.NaN()
	if n > 1 {
		switch l.spread {
		case CI:
			half = b.critical(len(ys)-1) * sd / math.Sqrt(n)
		case SE:
			half = sd / math.Sqrt(n)
		case SD:
			half = sd
		}
		b.note(l.caption())
	}
	return figure.Point{X: x, Y: mean, Low: mean - half, High: mean + half}
}

// caption says what a layer's means and error bars are.
func (l layer) caption() string {
	text := "Means over "
	if l.name != "" {
		text = l.name + ": means over "
	}
	bars := [...]string{CI: ", with 95% confidence intervals", SE: " ± one standard error", SD: " ± one standard deviation", None: ""}
	return words(text + cmp.Or(l.per, "rows") + bars[l.spread] + ".")
}

// critical is Student's t for a 95% interval. It is slow to find, and most points share theirs.
func (b *builder) critical(df int) float64 {
	if b.criticals[df] == 0 {
		b.criticals[df] = distuv.StudentsT{Sigma: 1, Nu: float64(df)}.Quantile(0.975)
	}
	return b.criticals[df]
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
		fitted.Points = append(fitted.Points, figure.Point{X: b.x.back(x), Y: b.y.back(intercept + slope*x), Low: math.NaN(), High: math.NaN()})
	}
	return fitted, true
}
