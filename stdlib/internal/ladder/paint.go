package ladder

import "cogpad/stdlib/internal/figure"

// Lengths, in font sizes.
const (
	rowHeight = 1.9
	boxHeight = 1.5
	padding   = 0.45
	indent    = 1.3
	shortest  = 3.5 // rung
)

// Size is the room that the ladder needs, in points.
func (l Ladder) Size(face figure.Typeface) (width, height float64) {
	em, rows := face.FontSize(), 1
	var widths [2]float64
	for side, heading := range l.Headings {
		widths[side] = face.Width(heading, true)
	}
	for _, section := range l.Sections {
		rows, width = rows+1+len(section.Rows), max(width, face.Width(section.Heading, true))
		for _, row := range section.Rows {
			for side, item := range row.Items {
				widths[side] = max(widths[side],
					float64(item.Depth)*indent*em+face.Width(item.Text, false)+2*padding*em)
			}
		}
	}
	return max(width, widths[0]+shortest*em+widths[1]), float64(rows) * rowHeight * em
}

// Paint draws the right outline as the mirror image of the left, so that no rung crosses a branch.
func (l Ladder) Paint(c figure.Canvas) error {
	em := c.FontSize()
	room, _ := c.Size()
	width, _ := l.Size(c)
	// at is a place that lies some way in from one side's outer edge.
	at := func(side int, inset, y float64) figure.XY {
		if side == 1 {
			inset = width - inset
		}
		return figure.XY{X: (room-width)/2 + inset, Y: y}
	}
	y := rowHeight * em / 2
	for side, heading := range l.Headings {
		c.Text(heading, at(side, 0, y), float64(side), true)
	}
	for _, section := range l.Sections {
		y += rowHeight * em
		c.Text(section.Heading, at(0, width/2, y), 0.5, true)
		for i, row := range section.Rows {
			y += rowHeight * em
			var inner [2]figure.XY
			for side, item := range row.Items {
				if item.Text == "" {
					continue
				}
				from := float64(item.Depth) * indent * em
				inner[side] = at(side, from+c.Width(item.Text, false)+2*padding*em, y)
				left, right := min(at(side, from, y).X, inner[side].X), max(at(side, from, y).X, inner[side].X)
				c.Box(row.boxStyle(side), figure.XY{X: left, Y: y - boxHeight*em/2},
					figure.XY{X: right, Y: y + boxHeight*em/2})
				c.Text(item.Text, figure.XY{X: (left + right) / 2, Y: y}, 0.5, false)
				if parent := section.parent(i, side); parent >= 0 {
					stem, top := from-indent*em/2, y-(float64(i-parent)*rowHeight-boxHeight/2)*em
					c.Line(figure.Style{Look: looks[None]}, at(side, stem, top), at(side, stem, y), at(side, from, y))
				}
			}
			paintRung(c, row, inner)
		}
	}
	return nil
}

func (r Row) boxStyle(side int) figure.Style {
	switch {
	case r.Rung == Matched:
		return figure.Style{Look: looks[Matched]}
	case r.Rung == Inferred && side == 1:
		return figure.Style{Look: looks[Inferred], Dash: 1}
	}
	return figure.Style{Look: looks[None], Hollow: true}
}

func paintRung(c figure.Canvas, row Row, ends [2]figure.XY) {
	if row.Rung != None {
		c.Line(row.boxStyle(1), ends[0], ends[1])
	}
	if tip, barb := ends[1], c.FontSize()/2; row.Rung == Inferred {
		c.Line(figure.Style{Look: looks[Inferred]},
			figure.XY{X: tip.X - barb, Y: tip.Y - barb/2}, tip, figure.XY{X: tip.X - barb, Y: tip.Y + barb/2})
	}
}
