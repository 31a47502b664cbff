package picture

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"cogpad/stdlib/internal/figure"
)

const (
	symbolRadius = 2.1
	lineWidth    = 1.1
	laneWidth    = 5 // between the error bars of groups
)

var (
	outline = pen{color: black, width: 0.5}
	dashes  = [][]float64{nil, {4, 2}, {1.1, 1.6}, {5, 1.6, 1.1, 1.6}, {8, 2.5}, {2.4, 2.4}}
)

// A panel draws data within a pair of axes.
type panel struct {
	painter
	box
	xAxis, yAxis figure.Axis
	shift        float64 // of the series that is being drawn
}

// farOutside keeps a wild value from overflowing the arithmetic of clipping.
const farOutside = 1e9

func (p panel) x(value float64) float64 {
	return p.left + p.shift + p.width()*min(max(p.xAxis.Share(value), -farOutside), farOutside)
}

func (p panel) y(value float64) float64 {
	return p.bottom + p.height()*min(max(p.yAxis.Share(value), -farOutside), farOutside)
}

func (p panel) clampX(value float64) float64 { return min(max(p.x(value), p.left), p.right) }
func (p panel) clampY(value float64) float64 { return min(max(p.y(value), p.bottom), p.top) }

func (p panel) clipper() *draw.Canvas {
	return &draw.Canvas{Rectangle: vg.Rectangle{Min: point(p.left, p.bottom), Max: point(p.right, p.top)}}
}

func (p panel) drawRules(heights []float64) {
	for _, height := range heights {
		if p.yAxis.Holds(height) {
			y := p.y(height)
			p.stroke(polyline(point(p.left, y), point(p.right, y)), pen{faded(black, 0.6), 0.5, []float64{2.5, 2}})
		}
	}
}

func (p panel) drawSeries(content figure.Panel) {
	all, gap := slices.Clone(content.Series), content.Gap(p.xAxis)*p.width()
	slices.SortStableFunc(all, func(a, b figure.Series) int { return cmp.Compare(a.Mark, b.Mark) })
	observations, histograms, individuals := 0, 0, 0
	for _, s := range all {
		switch s.Mark {
		case figure.Cloud:
			observations += len(s.Points)
		case figure.Bins:
			histograms++
		case figure.Faint:
			individuals += len(runs(s.Points, hasHeight))
		}
	}
	for _, s := range all {
		ink := s.Look.Ink(p.grey)
		p.shift = s.Shift(laneWidth, gap, p.width())
		switch s.Mark {
		case figure.Faint:
			p.drawIndividuals(s, min(max(1.4/math.Sqrt(float64(individuals)), 0.08), 0.35))
		case figure.Bins:
			p.drawBins(s, histograms > 1)
		case figure.Bars:
			p.drawBars(s)
			p.drawWhiskers(s, pen{color: black, width: 0.7})
		case figure.Cloud:
			p.drawWhiskers(s, pen{color: ink, width: 0.5})
			crowding := min(max(math.Log10(float64(observations))-1.5, 0)/2.5, 1)
			if slices.ContainsFunc(all, func(s figure.Series) bool { return s.Mark > figure.Curve }) {
				crowding = max(crowding, 0.7) // to let the means stand out
			}
			p.drawSymbols(s, symbolRadius*(0.9-0.5*crowding), 0.85-0.6*crowding)
		case figure.Curve, figure.Joined, figure.Symbols:
			if s.Mark == figure.Curve || s.Mark == figure.Joined && len(s.Points) > figure.MostWhiskers {
				p.drawBand(s)
			} else {
				p.drawWhiskers(s, pen{color: ink, width: 0.7})
			}
			if s.Mark != figure.Symbols {
				p.drawLine(s)
			}
			if s.Mark != figure.Curve {
				p.drawSymbols(s, symbolRadius, 1)
			}
		}
	}
}

func (p painter) linePen(style figure.Style) pen {
	return pen{style.Look.Ink(p.grey), lineWidth, dashes[style.Dash%len(dashes)]}
}

// runs splits points wherever one is not wanted.
func runs(points []figure.Point, wanted func(figure.Point) bool) (all [][]figure.Point) {
	start := 0
	for i := 0; i <= len(points); i++ {
		if i == len(points) || !wanted(points[i]) {
			if i > start {
				all = append(all, points[start:i])
			}
			start = i + 1
		}
	}
	return all
}

func hasHeight(at figure.Point) bool { return !math.IsNaN(at.Y) }

func (p panel) drawLine(s figure.Series) {
	for _, run := range runs(s.Points, hasHeight) {
		if len(run) == 1 && s.Mark == figure.Curve {
			p.drawSymbols(figure.Series{Style: s.Style, Points: run}, lineWidth, 1)
		}
		p.join(run, p.linePen(s.Style))
	}
}

func (p panel) drawIndividuals(s figure.Series, opacity float64) {
	for _, run := range runs(s.Points, hasHeight) {
		if len(run) == 1 {
			p.drawSymbols(figure.Series{Style: s.Style, Points: run}, lineWidth, 2*opacity)
		}
		p.join(run, pen{color: faded(s.Look.Ink(p.grey), opacity), width: 0.45})
	}
}

func (p panel) join(points []figure.Point, with pen) {
	line := make([]vg.Point, len(points))
	for i, at := range points {
		line[i] = point(p.x(at.X), p.y(at.Y))
	}
	for _, part := range p.clipper().ClipLinesXY(line) {
		p.stroke(polyline(part...), with)
	}
}

func (p panel) drawBand(s figure.Series) {
	ink := s.Look.Ink(p.grey)
	for _, run := range runs(s.Points, figure.Point.HasInterval) {
		if len(run) == 1 {
			p.drawWhiskers(figure.Series{Points: run}, pen{color: ink, width: 0.7})
			continue
		}
		around := make([]vg.Point, 2*len(run))
		for i, at := range run {
			around[i], around[len(around)-1-i] = point(p.x(at.X), p.y(at.Low)), point(p.x(at.X), p.y(at.High))
		}
		if around = p.clipper().ClipPolygonXY(around); len(around) > 2 {
			p.fill(polygon(around...), faded(ink, 0.18))
		}
	}
}

// drawWhiskers draws error bars. One that runs off the axis has no cap there.
func (p panel) drawWhiskers(s figure.Series, with pen) {
	const half = 1.8
	for _, at := range s.Points {
		if !at.HasInterval() || !p.xAxis.Holds(at.X) {
			continue
		}
		x := p.x(at.X)
		path := polyline(point(x, p.clampY(at.Low)), point(x, p.clampY(at.High)))
		for _, end := range []float64{at.Low, at.High} {
			if p.yAxis.Holds(end) {
				path = append(path, polyline(point(x-half, p.y(end)), point(x+half, p.y(end)))...)
			}
		}
		p.stroke(path, with)
	}
}

func (p panel) drawSymbols(s figure.Series, radius, opacity float64) {
	for _, at := range s.Points {
		if p.xAxis.Holds(at.X) && p.yAxis.Holds(at.Y) {
			p.drawSymbol(s.Style, p.x(at.X), p.y(at.Y), radius, opacity)
		}
	}
}

// drawSymbol draws a shape that tells looks apart without their colours.
func (p painter) drawSymbol(style figure.Style, x, y, radius, opacity float64) {
	look, shape := style.Look, style.Look.Shape
	path, ink := symbol(shape%5, x, y, radius), faded(look.Ink(p.grey), opacity)
	if style.Hollow != (shape/5%2 == 1) {
		p.fill(path, faded(white, opacity))
		p.stroke(path, pen{color: ink, width: radius / 3})
		return
	}
	p.fill(path, ink)
}

func symbol(shape int, x, y, r float64) vg.Path {
	regular := func(corners int, r, turn float64) vg.Path {
		points := make([]vg.Point, corners)
		for i := range points {
			sin, cos := math.Sincos(turn + 2*math.Pi*float64(i)/float64(corners))
			points[i] = point(x+r*sin, y+r*cos)
		}
		return polygon(points...)
	}
	switch shape {
	case 1:
		return regular(4, 1.28*r, math.Pi/4)
	case 2:
		return regular(3, 1.4*r, 0)
	case 3:
		return regular(4, 1.3*r, 0)
	case 4:
		return regular(3, 1.4*r, math.Pi)
	}
	k := r * 4 * (math.Sqrt2 - 1) / 3 // four Bézier curves then make a circle
	var path vg.Path
	path.Move(point(x+r, y))
	path.CubeTo(point(x+r, y+k), point(x+k, y+r), point(x, y+r))
	path.CubeTo(point(x-k, y+r), point(x-r, y+k), point(x-r, y))
	path.CubeTo(point(x-r, y-k), point(x-k, y-r), point(x, y-r))
	path.CubeTo(point(x+k, y-r), point(x+r, y-k), point(x+r, y))
	path.Close()
	return path
}

func (p panel) drawBars(s figure.Series) {
	for _, at := range s.Points {
		bar := box{p.clampX(at.From), p.clampY(0), p.clampX(at.To), p.clampY(at.Y)}
		if !math.IsNaN(at.Y) && bar.width() != 0 {
			p.fill(bar.path(), s.Look.Paint(p.grey))
			p.stroke(bar.path(), pen{color: black, width: min(outline.width, math.Abs(bar.width())/8)})
		}
	}
}

// drawBins draws a histogram; one that shares its panel lets the others show through.
func (p panel) drawBins(s figure.Series, shared bool) {
	if !shared {
		p.drawBars(s)
		return
	}
	floor := p.clampY(0)
	steps := []vg.Point{point(p.clampX(s.Points[0].From), floor)}
	for _, at := range s.Points {
		steps = append(steps, point(p.clampX(at.From), p.clampY(at.Y)), point(p.clampX(at.To), p.clampY(at.Y)))
	}
	steps = append(steps, point(float64(steps[len(steps)-1].X), floor))
	p.drawSeeThrough(s.Style, polygon(steps...), polyline(steps...))
}

func (p painter) drawSeeThrough(style figure.Style, area, border vg.Path) {
	p.fill(area, faded(style.Look.Ink(p.grey), 0.25))
	with := p.linePen(style)
	with.width = 0.8
	p.stroke(border, with)
}

// drawCells draws a heat map, with its values if all of them fit. A cell with no value is hatched.
func (p panel) drawCells(cells []figure.Cell, scale figure.Axis, spell func(float64) string) {
	width, height := p.width()/float64(len(p.xAxis.Levels)), p.height()/float64(len(p.yAxis.Levels))
	if len(cells) < len(p.xAxis.Levels)*len(p.yAxis.Levels) {
		p.hatch()
	}
	small := p.small
	small.size--
	labelled := height > 1.3*small.size
	for _, c := range cells {
		// Cells overlap a little, or viewers would show pale seams between them.
		const overlap = 0.1
		x, y := p.x(float64(c.X)), p.y(float64(c.Y))
		p.fill(box{x - width/2 - overlap, y - height/2 - overlap, x + width/2 + overlap,
			y + height/2 + overlap}.path(), scale.Shade(c.Value, p.grey))
		labelled = labelled && small.width(spell(c.Value))+3 < width
	}
	if !labelled {
		return
	}
	for _, c := range cells {
		light := figure.Dark(scale.Shade(c.Value, p.grey))
		label{text: spell(c.Value), face: small, x: p.x(float64(c.X)), y: p.y(float64(c.Y)), align: centred,
			light: light}.draw(p)
	}
}

// hatch marks the whole panel as empty, so that no gap passes for a pale value.
func (p panel) hatch() {
	for x := p.left - p.height(); x < p.right; x += 3.5 {
		for _, part := range p.clipper().ClipLinesXY([]vg.Point{point(x, p.bottom), point(x+p.height(), p.top)}) {
			p.stroke(polyline(part...), pen{color: faded(black, 0.3), width: 0.3})
		}
	}
}
