package sketch

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cogpad/stdlib/internal/figure"
)

const mostHeatRows = 32

// heat draws a heat map in shades. Where cells outnumber characters, each character shows the mean of several.
func (s *sketcher) heat(p figure.Plot, panel figure.Panel) {
	margin := 0
	for _, level := range p.Y.Levels {
		margin = min(max(margin, cells(level)), s.width/4)
	}
	room := s.width - margin - 1
	perColumn, perRow := (len(p.X.Levels)+room-1)/room, (len(p.Y.Levels)+mostHeatRows-1)/mostHeatRows
	columns, rows := (len(p.X.Levels)+perColumn-1)/perColumn, (len(p.Y.Levels)+perRow-1)/perRow
	width := min(room/columns, 7)
	sums, counts := make([]float64, rows*columns), make([]float64, rows*columns)
	spell, labelled := p.CellLabels(), perColumn*perRow == 1
	for _, c := range panel.Cells {
		at := c.Y/perRow*columns + c.X/perColumn
		sums[at], counts[at] = sums[at]+c.Value, counts[at]+1
		labelled = labelled && cells(spell(c.Value)) < width
	}
	s.add(oneLine(p.Y.Label))
	for i := range rows {
		row := rows - 1 - i
		if p.Y.Min > p.Y.Max {
			row = i
		}
		line := padLeft(ansi.Truncate(p.Y.Levels[row*perRow], margin, "…"), margin) + " "
		for at := row * columns; at < (row+1)*columns; at++ {
			switch mean := sums[at] / counts[at]; {
			case counts[at] == 0:
				line += strings.Repeat(" ", width)
			case labelled && s.colored:
				line += s.shade(*p.Shades, mean, padLeft(spell(mean)+" ", width))
			default:
				line += s.shade(*p.Shades, mean, strings.Repeat(" ", width))
			}
		}
		s.add(line)
	}
	var labels []string
	var places []int
	for column := range columns {
		label := p.X.Levels[column*perColumn]
		if width > 3 {
			label = ansi.Truncate(label, width-1, "…")
		}
		labels, places = append(labels, label), append(places, margin+1+column*width+(width-1)/2)
	}
	s.add(ruler(labels, places, s.width))
	if p.X.Label != "" {
		s.add(ruler([]string{oneLine(p.X.Label)}, []int{margin + 1 + columns*width/2}, s.width))
	}
	scale := ""
	for i := range 10 {
		scale += s.shade(*p.Shades, p.Shades.Min+(p.Shades.Max-p.Shades.Min)*(float64(i)+0.5)/10, " ")
	}
	s.add(strings.TrimSpace(fmt.Sprintf("%s  %s %s %s",
		oneLine(p.Shades.Label), spell(p.Shades.Min), scale, spell(p.Shades.Max))))
}

// shade sets text on a value's colour, or else fills its place with a pattern as dense as the value is high.
func (s *sketcher) shade(scale figure.Axis, value float64, text string) string {
	if !s.colored {
		patterns := []rune("·░▒▓█")
		return strings.Repeat(string(patterns[int(min(max(scale.Share(value), 0)*5, 4))]), cells(text))
	}
	c, ink := scale.Shade(value, s.grey), 16
	if figure.Dark(c) {
		ink = 231
	}
	return fmt.Sprintf("\x1b[48;5;%d;38;5;%dm%s%s", ansi.Convert256(c), ink, text, ansi.ResetStyle)
}
