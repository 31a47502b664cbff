package picture

import (
	"fmt"

	"gonum.org/v1/plot/vg"

	"cogpad/stdlib/internal/figure"
)

// leastFontSize is how small a diagram's text may become, in points, to fit its page.
const leastFontSize = 4

// lettering is a font at a size, as a diagram measures with it.
type lettering struct {
	font Font
	size float64
}

func (l lettering) FontSize() float64 { return l.size }

func (l lettering) Width(text string, bold bool) float64 {
	return l.font.face(l.size, bold).width(text)
}

// Room is the width and height in mm that a plot's diagram would like on this page, with its heading.
func (p Page) Room(plot figure.Plot) (width, height float64) {
	width, height = plot.Diagram.Size(lettering{p.Font, p.FontSize})
	if plot.Letter != "" || plot.Title != "" {
		height += 2 * p.FontSize
	}
	return (width + 2*edge + p.FontSize) / pointsPerMM, (height + 2*edge + p.FontSize) / pointsPerMM
}

// A diagramCanvas is the part of a page on which a diagram paints itself.
type diagramCanvas struct {
	lettering
	painter painter
	area    box
}

func (p *plot) drawDiagram(font Font) error {
	p.title = p.axis.wrap(p.Title, p.outer.width()-p.letterWidth())
	p.drawHeading()
	c := diagramCanvas{lettering{font, p.small.size}, p.painter, p.outer.inside(margins{top: p.titleHeight()})}
	for ; c.size >= leastFontSize; c.size -= 0.25 {
		if width, height := p.Diagram.Size(c.lettering); width <= c.area.width() && height <= c.area.height() {
			return p.Diagram.Paint(c)
		}
	}
	width, height := p.Diagram.Size(lettering{font, p.small.size})
	return fmt.Errorf("the diagram needs about %.0f×%.0f mm; give a larger Size", width/pointsPerMM, height/pointsPerMM)
}

func (c diagramCanvas) Size() (width, height float64) { return c.area.width(), c.area.height() }

func (c diagramCanvas) place(at figure.XY) (x, y float64) {
	return c.area.left + at.X, c.area.top - at.Y
}

func (c diagramCanvas) Text(text string, at figure.XY, align float64, bold bool) {
	x, y := c.place(at)
	label{text: text, face: c.font.face(c.size, bold), x: x, y: y, align: align}.draw(c.painter)
}

func (c diagramCanvas) Line(style figure.Style, points ...figure.XY) {
	line := make([]vg.Point, len(points))
	for i, at := range points {
		line[i] = point(c.place(at))
	}
	if len(line) > 1 {
		c.painter.stroke(polyline(line...), c.pen(style))
	}
}

func (c diagramCanvas) Box(style figure.Style, topLeft, bottomRight figure.XY) {
	var b box
	b.left, b.top = c.place(topLeft)
	b.right, b.bottom = c.place(bottomRight)
	if !style.Hollow {
		c.painter.fill(b.path(), faded(style.Look.Ink(c.painter.grey), 0.12))
	}
	c.painter.stroke(b.path(), c.pen(style))
}

func (c diagramCanvas) pen(style figure.Style) pen {
	with := c.painter.linePen(style)
	with.width = c.size / 11
	return with
}
