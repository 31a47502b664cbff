package picture

import (
	"context"
	"image/color"
	"io"
	"math"
	"strings"
	"time"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"

	"cogpad/stdlib/internal/figure"
)

// PDF writes f with its fonts embedded. The same figure gives the same bytes.
func PDF(ctx context.Context, w io.Writer, f figure.Figure, page Page) error {
	width, height := page.size()
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: float64(width), Ht: float64(height)}})
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	sheet := &pdfPage{doc: doc, height: float64(height), font: page.Font, opacity: 255}
	if err := paint(ctx, sheet, f, page); err != nil {
		return err
	}
	return doc.Output(w)
}

// A pdfPage draws with fpdf itself, since gonum/plot's PDF canvas garbles all
// text outside ASCII: Greek letters, accents and the minus sign.
type pdfPage struct {
	doc     *fpdf.Fpdf
	height  float64
	font    Font
	opacity uint8
}

func (p *pdfPage) at(point vg.Point) (x, y float64) {
	return float64(point.X), p.height - float64(point.Y)
}

func (p *pdfPage) channels(c color.NRGBA) (r, g, b int) {
	if c.A != p.opacity {
		p.opacity = c.A
		p.doc.SetAlpha(float64(c.A)/255, "Normal")
	}
	return int(c.R), int(c.G), int(c.B)
}

func (p *pdfPage) trace(path vg.Path, style string) {
	for _, part := range path {
		x, y := p.at(part.Pos)
		switch part.Type {
		case vg.MoveComp:
			p.doc.MoveTo(x, y)
		case vg.LineComp:
			p.doc.LineTo(x, y)
		case vg.CurveComp:
			x1, y1 := p.at(part.Control[0])
			x2, y2 := p.at(part.Control[1])
			p.doc.CurveBezierCubicTo(x1, y1, x2, y2, x, y)
		case vg.CloseComp:
			p.doc.ClosePath()
		}
	}
	p.doc.DrawPath(style)
}

func (p *pdfPage) fill(path vg.Path, c color.NRGBA) {
	p.doc.SetFillColor(p.channels(c))
	p.trace(path, "F")
}

func (p *pdfPage) stroke(path vg.Path, with pen) {
	p.doc.SetDrawColor(p.channels(with.color))
	p.doc.SetLineWidth(with.width)
	p.doc.SetDashPattern(with.dashes, 0)
	p.trace(path, "D")
}

func (p *pdfPage) write(text string, f face, at vg.Point, angle float64, c color.NRGBA) {
	family, style := strings.ReplaceAll(p.font.family, " ", ""), ""
	if f.bold {
		style = "B"
	}
	p.doc.AddUTF8FontFromBytes(family, style, f.source) // only the first call loads it
	p.doc.SetFont(family, style, f.size)
	p.doc.SetTextColor(p.channels(c))
	x, y := p.at(at)
	if angle != 0 {
		p.doc.TransformBegin()
		defer p.doc.TransformEnd()
		p.doc.TransformRotate(angle*180/math.Pi, x, y)
	}
	p.doc.Text(x, y, strings.Map(func(r rune) rune {
		if r > unicode.ReplacementChar || !f.has(r) { // fpdf stops at 16 bits
			return '?'
		}
		return r
	}, text))
}
