package picture

import (
	"context"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
)

// A surface is what a figure is drawn on.
type surface interface {
	fill(path vg.Path, c color.NRGBA)
	stroke(path vg.Path, p pen)
	// write starts text's baseline at a point, turned anticlockwise by angle radians.
	write(text string, f face, at vg.Point, angle float64, c color.NRGBA)
}

// A stoppable surface draws nothing more once its context is done.
type stoppable struct {
	surface
	ctx context.Context
}

func (s stoppable) fill(path vg.Path, c color.NRGBA) {
	if s.ctx.Err() == nil {
		s.surface.fill(path, c)
	}
}

func (s stoppable) stroke(path vg.Path, p pen) {
	if s.ctx.Err() == nil {
		s.surface.stroke(path, p)
	}
}

type pen struct {
	color  color.NRGBA
	width  float64
	dashes []float64
}

var (
	black = color.NRGBA{0, 0, 0, 255}
	white = color.NRGBA{255, 255, 255, 255}
)

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

func point(x, y float64) vg.Point { return vg.Point{X: vg.Length(x), Y: vg.Length(y)} }

func polyline(points ...vg.Point) vg.Path {
	path := make(vg.Path, 0, len(points)+1)
	path.Move(points[0])
	for _, p := range points[1:] {
		path.Line(p)
	}
	return path
}

func polygon(points ...vg.Point) vg.Path {
	path := polyline(points...)
	path.Close()
	return path
}

// A box is a rectangle.
type box struct{ left, bottom, right, top float64 }

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.top - b.bottom }
func (b box) midX() float64   { return (b.left + b.right) / 2 }
func (b box) midY() float64   { return (b.bottom + b.top) / 2 }

func (b box) path() vg.Path {
	return polygon(point(b.left, b.bottom), point(b.right, b.bottom), point(b.right, b.top), point(b.left, b.top))
}

// cell is one of the equal parts of b, counted from the top left, with gaps between them.
func (b box) cell(i, columns, rows int, gapX, gapY float64) box {
	width := (b.width() - gapX*float64(columns-1)) / float64(columns)
	height := (b.height() - gapY*float64(rows-1)) / float64(rows)
	left, top := b.left+float64(i%columns)*(width+gapX), b.top-float64(i/columns)*(height+gapY)
	return box{left, top - height, left + width, top}
}

// How much of a text's width lies before its anchor.
const (
	flushLeft  = 0
	centred    = 0.5
	flushRight = 1
)

// A label is a line of text, anchored halfway up its capitals.
type label struct {
	text         string
	face         face
	x, y         float64
	align, angle float64
	light        bool
}

func (l label) draw(s surface) {
	if l.text == "" {
		return
	}
	if !l.face.has('−') {
		l.text = strings.ReplaceAll(l.text, "−", "-")
	}
	back, down := l.align*l.face.width(l.text), l.face.capital()/2
	sin, cos := math.Sincos(l.angle)
	c := black
	if l.light {
		c = white
	}
	s.write(l.text, l.face, point(l.x-back*cos+down*sin, l.y-back*sin-down*cos), l.angle, c)
}

// drawLines draws each line below the last, as the text is turned.
func (l label) drawLines(s surface, lines []string) {
	sin, cos := math.Sincos(l.angle)
	for i, text := range lines {
		line, down := l, float64(i)*l.face.leading()
		line.text, line.x, line.y = text, l.x+down*sin, l.y-down*cos
		line.draw(s)
	}
}

// vectors is a surface on one of gonum/plot's canvases.
type vectors struct{ vg.Canvas }

func (v vectors) fill(path vg.Path, c color.NRGBA) {
	v.SetColor(c)
	v.Fill(path)
}

func (v vectors) stroke(path vg.Path, p pen) { v.strokeFrom(path, p, 0) }

// strokeFrom goes on with the dashes of a line that has come so far.
func (v vectors) strokeFrom(path vg.Path, p pen, travelled float64) {
	var dashes []vg.Length
	for _, dash := range p.dashes {
		dashes = append(dashes, vg.Length(dash))
	}
	v.SetColor(p.color)
	v.SetLineWidth(vg.Length(p.width))
	v.SetLineDash(dashes, vg.Length(travelled))
	v.Stroke(path)
}

func (v vectors) write(text string, f face, at vg.Point, angle float64, c color.NRGBA) {
	v.SetColor(c)
	if angle != 0 {
		v.Push()
		defer v.Pop()
		v.Translate(at)
		v.Rotate(angle)
		at = vg.Point{}
	}
	v.FillString(f.plot(), at, text)
}
