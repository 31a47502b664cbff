package picture

import (
	"math"

	"cogpad/stdlib/internal/figure"
)

// A legendRow is keys side by side. The legend stands above the panels, where it can hide no data.
type legendRow []placedKey

type placedKey struct {
	figure.Key
	offset, sample float64 // where the key starts, and how wide its sample is
}

func (p *plot) legendRows(width float64) []legendRow {
	if len(p.Legend) == 0 {
		return nil
	}
	size := p.small.size
	rows := []legendRow{nil}
	offset := 0.0
	if p.LegendTitle != "" {
		rows[0] = legendRow{{Key: figure.Key{Label: p.LegendTitle}}}
		offset = p.small.width(p.LegendTitle) + size
	}
	start := offset
	if start > width/3 {
		start = 0
	}
	for _, key := range p.Legend {
		sample := 1.4 * size
		for _, style := range key.Styles {
			if style.Mark == figure.Curve || style.Mark == figure.Joined {
				sample = 2.6 * size
			}
		}
		length := sample + p.small.width(key.Label)
		if offset > start && offset+length > width {
			rows, offset = append(rows, nil), start
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], placedKey{key, offset, sample})
		offset += length + size
	}
	return rows
}

func (p *plot) legendHeight() float64 { return float64(len(p.legend)) * (p.small.leading() + 1.5) }

func (p *plot) drawLegend(left, top float64) {
	size := p.small.size
	for i, row := range p.legend {
		y := top - (float64(i)+0.5)*(p.small.leading()+1.5)
		for _, key := range row {
			x := left + key.offset
			label{text: key.Label, face: p.small, x: x + key.sample, y: y}.draw(p)
			for _, style := range key.Styles {
				p.drawSample(style, box{x, y - 0.4*size, x + key.sample - 0.4*size, y + 0.4*size})
			}
		}
	}
}

func (p painter) drawSample(style figure.Style, b box) {
	switch style.Mark {
	case figure.Bins:
		p.drawSeeThrough(style, b.path(), b.path())
		return
	case figure.Bars:
		p.fill(b.path(), style.Look.Paint(p.grey))
		p.stroke(b.path(), outline)
		return
	case figure.Curve, figure.Joined:
		p.stroke(polyline(point(b.left, b.midY()), point(b.right, b.midY())), p.linePen(style))
	}
	if style.Mark != figure.Curve {
		p.drawSymbol(style, b.midX(), b.midY(), symbolRadius, 1)
	}
}

// drawScale draws a heat map's colour scale.
func (p *plot) drawScale(b box) {
	const steps = 96
	scale := *p.Shades
	for i := range steps {
		value := scale.Min + (scale.Max-scale.Min)*(float64(i)+0.5)/steps
		bottom := b.bottom + b.height()*float64(i)/steps
		p.fill(box{b.left, bottom, b.right, min(bottom+2*b.height()/steps, b.top)}.path(), scale.Shade(value, p.grey))
	}
	p.stroke(b.path(), axisPen)
	for _, tick := range p.shadeTicks.ticks {
		y := b.bottom + b.height()*scale.Share(tick.Value)
		p.stroke(polyline(point(b.right, y), point(b.right+tickLength, y)), axisPen)
		label{text: tick.Label, face: p.small, x: b.right + tickLength + 2, y: y}.draw(p)
	}
	label{text: scale.Label, face: p.axis, x: p.outer.right - p.axis.size*0.6, y: b.midY(), align: centred,
		angle: math.Pi / 2}.draw(p)
}
