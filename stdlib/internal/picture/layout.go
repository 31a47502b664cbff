package picture

import (
	"context"
	"fmt"
	"math"

	"cogpad/stdlib/internal/figure"
)

const (
	edge       = 3 // around the page
	tickLength = 3
	axisWidth  = 0.6
)

// A painter draws one figure.
type painter struct {
	surface
	grey                 bool
	small, axis, heading face
}

// margins are the room that a plot needs around its panels.
type margins struct{ left, bottom, right, top float64 }

func (b box) inside(m margins) box {
	return box{b.left + m.left, b.bottom + m.bottom, b.right - m.right, b.top - m.top}
}

func paint(ctx context.Context, s surface, f figure.Figure, page Page) error {
	size := page.FontSize
	s = stoppable{s, ctx}
	p := painter{s, f.Grey, page.Font.face(size, false), page.Font.face(size+1, false), page.Font.face(size+2, true)}
	whole := box{0, 0, page.Width * pointsPerMM, page.Height * pointsPerMM}
	p.fill(whole.path(), white)
	area := whole.inside(margins{edge, edge, edge, edge})
	if lines := p.heading.wrap(f.Title, area.width()); len(lines) > 0 {
		label{face: p.heading, x: area.left, y: area.top - p.heading.size/2}.drawLines(p, lines)
		area.top -= float64(len(lines))*p.heading.leading() + size/2
	}
	rows := (len(f.Plots) + f.Columns - 1) / f.Columns
	plots := make([]*plot, len(f.Plots))
	for i := range plots {
		plots[i] = &plot{painter: p, Plot: f.Plots[i], outer: area.cell(i, f.Columns, rows, 1.5*size, size)}
	}
	// Ticks depend on the panels' sizes and the margins on the ticks, so measure twice.
	for range 2 {
		for _, plot := range plots {
			if plot.Diagram == nil {
				plot.measure()
			}
		}
		align(plots, f.Columns)
	}
	for _, plot := range plots {
		if plot.Diagram != nil {
			if err := plot.drawDiagram(page.Font); err != nil {
				return err
			}
			continue
		}
		if panel := plot.panel(0); panel.width() < 3*size || panel.height() < 3*size {
			return fmt.Errorf("%g×%g mm leaves no room for the data beside the chart's text; "+
				"give a larger Size, a smaller FontSize or shorter labels", page.Width, page.Height)
		}
		plot.draw()
	}
	return ctx.Err()
}

// align gives the plots of a row, and of a column, the same margins.
func align(plots []*plot, columns int) {
	for i, a := range plots {
		for j, b := range plots {
			if i/columns == j/columns {
				a.margins.top = max(a.margins.top, b.margins.top)
				a.margins.bottom = max(a.margins.bottom, b.margins.bottom)
			}
			if i%columns == j%columns {
				a.margins.left = max(a.margins.left, b.margins.left)
			}
		}
	}
}

// A plot is a figure's plot, measured for its place on the page.
type plot struct {
	painter
	figure.Plot
	outer   box
	margins margins

	title, xLabel, yLabel []string
	panelTitleLines       int
	legend                []legendRow
	xTicks, yTicks        ticks
	shadeTicks            ticks
}

func (p *plot) rows() int { return (len(p.Panels) + p.Columns - 1) / p.Columns }

func (p *plot) panelTitleHeight() float64 {
	if p.panelTitleLines == 0 {
		return 0
	}
	return float64(p.panelTitleLines)*p.small.leading() + 2
}

func (p *plot) panel(i int) box {
	gapY := p.panelTitleHeight() + p.small.size
	if len(p.Panels)%p.Columns != 0 { // a panel above an empty place has its own tick labels
		gapY = max(gapY, tickLength+p.small.leading())
	}
	return p.outer.inside(p.margins).cell(i, p.Columns, p.rows(), 1.6*p.small.size, gapY)
}

func (p *plot) letterWidth() float64 {
	if p.Letter == "" {
		return 0
	}
	return p.heading.width(p.Letter) + 0.8*p.small.size
}

func (p *plot) titleHeight() float64 {
	if p.Letter == "" && len(p.title) == 0 {
		return 0
	}
	return p.heading.leading() + float64(max(len(p.title)-1, 0))*p.axis.leading() + 2
}

// yDepth is how far the vertical axis's ticks and label reach.
func (p *plot) yDepth() float64 {
	return float64(len(p.yLabel))*p.axis.leading() + p.small.size/2 + p.yTicks.depth + 2 + tickLength
}

func (p *plot) measure() {
	gap := p.small.size / 2
	inner, panel := p.outer.inside(p.margins), p.panel(0)
	p.title = p.axis.wrap(p.Title, p.outer.width()-p.letterWidth())
	p.xLabel, p.yLabel = p.axis.wrap(p.X.Label, inner.width()), p.axis.wrap(p.Y.Label, inner.height()+2*p.small.size)
	p.xTicks, p.yTicks = p.across(p.X, panel.width()), p.upward(p.Y, panel.height())
	p.legend = p.legendRows(p.outer.right - inner.left)
	p.panelTitleLines = 0
	for _, each := range p.Panels {
		p.panelTitleLines = max(p.panelTitleLines, len(p.small.wrap(each.Title, panel.width())))
	}
	m := margins{
		left:   p.yDepth(),
		bottom: float64(len(p.xLabel))*p.axis.leading() + gap + p.xTicks.depth + 2 + tickLength,
		right:  max(p.xTicks.after, gap),
		top:    p.titleHeight() + p.legendHeight() + max(p.panelTitleHeight(), gap),
	}
	m.left = max(m.left, p.xTicks.before)
	if p.legend != nil && p.panelTitleLines > 0 {
		m.top += gap
	}
	if p.Shades != nil {
		p.shadeTicks = p.upward(*p.Shades, inner.height())
		m.right = 2*p.small.size + tickLength + 2 + p.shadeTicks.depth
		if p.Shades.Label != "" {
			m.right += gap + p.axis.leading()
		}
	}
	p.margins = m
}

func (p *plot) drawHeading() {
	baseline := p.outer.top - p.heading.size*0.9
	label{text: p.Letter, face: p.heading, x: p.outer.left, y: baseline + p.heading.capital()/2}.draw(p)
	label{face: p.axis, x: p.outer.left + p.letterWidth(), y: baseline + p.axis.capital()/2}.drawLines(p, p.title)
}

func (p *plot) draw() {
	inner := p.outer.inside(p.margins)
	p.drawHeading()
	p.drawLegend(inner.left, p.outer.top-p.titleHeight())
	below := inner.bottom - tickLength - 2 - p.xTicks.depth - p.small.size/2 - p.axis.size/2
	label{face: p.axis, x: inner.midX(), y: below, align: centred}.drawLines(p, p.xLabel)
	label{face: p.axis, x: inner.left - p.yDepth() + p.axis.size/2, y: inner.midY(), align: centred,
		angle: math.Pi / 2}.drawLines(p, p.yLabel)
	for i, content := range p.Panels {
		area := panel{painter: p.painter, box: p.panel(i), xAxis: p.X, yAxis: p.Y}
		lines := p.small.wrap(content.Title, area.width())
		label{face: p.small, x: area.midX(), y: area.top + 2 + (float64(len(lines))-0.5)*p.small.leading(),
			align: centred}.drawLines(p, lines)
		if p.Shades != nil {
			area.drawCells(content.Cells, *p.Shades, p.CellLabels())
		}
		area.drawSeries(content)
		area.drawRules(p.Rules)
		area.drawAxes(p.Shades != nil)
		area.drawXTicks(p.xTicks, i+p.Columns >= len(p.Panels))
		area.drawYTicks(p.yTicks, i%p.Columns == 0)
	}
	if p.Shades != nil {
		p.drawScale(box{inner.right + p.small.size, inner.bottom, inner.right + 2*p.small.size, inner.top})
	}
}
