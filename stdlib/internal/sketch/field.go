package sketch

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cogpad/stdlib/internal/figure"
)

const (
	fieldRows = 15
	noDots    = '⠀' // Braille patterns give each character two dots across and four down
)

// A field is a grid of characters between two axes. Row 0 is the lowest.
type field struct {
	x, y    figure.Axis
	columns int
	shift   float64 // of the series that is being drawn, in characters
	glyphs  [fieldRows][]glyph
}

type glyph struct {
	r    rune
	look figure.Look
}

// place is the position of a value among n characters: the axis runs from the middle of the first to that of the last.
func place(a figure.Axis, value float64, n int) float64 { return a.Share(value)*float64(n-1) + 0.5 }

func (f *field) column(x float64) int {
	return int(min(max(place(f.x, x, f.columns)+f.shift, 0), float64(f.columns-1)))
}
func (f *field) row(y float64) int { return int(min(max(place(f.y, y, fieldRows), 0), fieldRows-1)) }

func (s *sketcher) field(p figure.Plot, panel figure.Panel) {
	f := field{x: p.X, y: p.Y}
	var yLabels [fieldRows]string
	margin := 0
	for _, tick := range p.Y.Ticks(6) {
		yLabels[f.row(tick.Value)], margin = tick.Label, max(margin, cells(tick.Label))
	}
	f.columns = max(s.width-margin-4, 10)
	for i := range f.glyphs {
		f.glyphs[i] = slices.Repeat([]glyph{{' ', figure.Look{Neutral: true}}}, f.columns)
	}
	for _, height := range p.Rules {
		for i := 0; i < f.columns && p.Y.Holds(height); i++ {
			f.glyphs[f.row(height)][i].r = '┄'
		}
	}
	all := slices.Clone(panel.Series)
	slices.SortStableFunc(all, func(a, b figure.Series) int { return cmp.Compare(a.Mark, b.Mark) })
	f.blocks(all)
	gap := panel.Gap(p.X) * float64(f.columns)
	for _, draw := range []func(figure.Series){f.strokes, func(series figure.Series) { f.symbols(series, s.colored) }} {
		for _, series := range all {
			f.shift = series.Shift(2, gap, float64(f.columns))
			draw(series)
		}
	}
	f.shift = 0
	s.add(oneLine(p.Y.Label))
	for row := fieldRows - 1; row >= 0; row-- {
		line := padLeft(yLabels[row], margin) + " │"
		if yLabels[row] != "" {
			line = padLeft(yLabels[row], margin) + " ┤"
		}
		for _, g := range f.glyphs[row] {
			line += s.tint(string(g.r), g.look)
		}
		s.add(line)
	}
	axis := []rune(strings.Repeat("─", f.columns))
	var labels []string
	var columns []int
	for _, tick := range p.X.Ticks(f.columns / 9) {
		if p.X.Levels != nil {
			tick.Label = ansi.Truncate(tick.Label, max(f.columns/len(p.X.Levels)-1, 8), "…")
		}
		axis[f.column(tick.Value)] = '┬'
		labels, columns = append(labels, tick.Label), append(columns, margin+2+f.column(tick.Value))
	}
	s.add(padLeft("└", margin+2) + string(axis))
	s.add(ruler(labels, columns, s.width))
	s.add(ruler([]string{oneLine(p.X.Label)}, []int{margin + 2 + f.columns/2}, s.width))
}

// blocks draws bars and bins, the shorter in front of the taller.
func (f *field) blocks(all []figure.Series) {
	type bar struct {
		figure.Point
		look figure.Look
	}
	var bars []bar
	for _, s := range all {
		for _, at := range s.Points {
			if s.Mark <= figure.Bars && at.Y != 0 && !math.IsNaN(at.Y) && (f.x.Holds(at.From) || f.x.Holds(at.To)) {
				bars = append(bars, bar{at, s.Look})
			}
		}
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(math.Abs(b.Y), math.Abs(a.Y)) })
	for _, b := range bars {
		low, high := min(f.row(0), f.row(b.Y)), max(f.row(0), f.row(b.Y))
		left, right := min(f.column(b.From), f.column(b.To)), max(f.column(b.From), f.column(b.To))
		for column := left; column < max(right, left+1); column++ {
			for row := low; row <= high; row++ {
				r := blockOf(b.look)
				if row == high && b.Y > 0 && b.look.Neutral && f.y.Holds(b.Y) {
					_, part := math.Modf(place(f.y, b.Y, fieldRows))
					if row == low {
						part = max(2*part-1, 0)
					}
					r = '▁' + rune(part*8)
				}
				f.glyphs[row][column] = glyph{r, b.look}
			}
		}
	}
}

// dot sets the Braille dot at a position counted in characters.
func (f *field) dot(x, y float64, look figure.Look) {
	if !(x >= 0 && x < float64(f.columns) && y >= 0 && y < fieldRows) {
		return
	}
	g := &f.glyphs[int(y)][int(x)]
	if g.r < noDots || g.r > noDots+0xFF {
		g.r = noDots
	}
	bits := [4][2]rune{{0x40, 0x80}, {0x04, 0x20}, {0x02, 0x10}, {0x01, 0x08}}
	g.r, g.look = g.r|bits[int(4*y)%4][int(2*x)%2], look
}

func (f *field) position(at figure.Point) (x, y float64) {
	return place(f.x, at.X, f.columns) + f.shift, place(f.y, at.Y, fieldRows)
}

// segment draws the part of a line that lies within the field's rows, unless it lies wholly to one side.
func (f *field) segment(x0, y0, x1, y1 float64, look figure.Look) {
	if max(x0, x1) < 0 || min(x0, x1) > float64(f.columns) {
		return
	}
	steps := math.Ceil(min(max(2*math.Abs(x1-x0), 4*math.Abs(y1-y0)), 2000))
	first, last := 0.0, steps
	if y0 != y1 {
		bottom, top := -y0/(y1-y0)*steps, (fieldRows-y0)/(y1-y0)*steps
		first, last = max(math.Floor(min(bottom, top)), 0), min(max(bottom, top)+1, steps)
	}
	for k := first; k < last; k++ {
		f.dot(x0+(x1-x0)*k/steps, y0+(y1-y0)*k/steps, look)
	}
}

// strokes draws lines and error bars.
func (f *field) strokes(s figure.Series) {
	for _, at := range s.Points { // whole lines would bury the mean's
		if s.Mark == figure.Faint && f.x.Holds(at.X) && f.y.Holds(at.Y) {
			f.glyphs[f.row(at.Y)][f.column(at.X)] = glyph{'·', s.Look}
		}
	}
	if s.Mark == figure.Curve || s.Mark == figure.Joined {
		for i, at := range s.Points {
			x0, y0 := f.position(s.Points[max(i-1, 0)])
			x1, y1 := f.position(at)
			f.dot(x1, y1, s.Look)
			f.segment(x0, y0, x1, y1, s.Look)
		}
	}
	for _, at := range s.Points {
		if len(s.Points) > f.columns/2 || math.IsNaN(at.Low+at.High) || !f.x.Holds(at.X) ||
			f.row(at.Low) == f.row(at.High) {
			continue
		}
		for row := min(f.row(at.Low), f.row(at.High)); row <= max(f.row(at.Low), f.row(at.High)); row++ {
			f.glyphs[row][f.column(at.X)] = glyph{'│', s.Look}
		}
	}
}

func (f *field) symbols(s figure.Series, colored bool) {
	const crowd = 150
	points := s.Points
	switch {
	case s.Mark <= figure.Faint || s.Mark == figure.Curve && (colored || s.Look.Of == 1):
		return
	case s.Mark == figure.Curve: // without colour, only symbols tell lines apart
		points = nil
		for i := len(s.Points) / 10; i < len(s.Points); i += len(s.Points)/5 + 1 {
			points = append(points, s.Points[i])
		}
	}
	for _, at := range points {
		switch {
		case !f.x.Holds(at.X) || !f.y.Holds(at.Y):
		case len(points) > crowd && (colored || s.Look.Neutral):
			x, y := f.position(at)
			f.dot(x, y, s.Look)
		default:
			f.glyphs[f.row(at.Y)][f.column(at.X)] = glyph{symbolOf(s.Look), s.Look}
		}
	}
}
