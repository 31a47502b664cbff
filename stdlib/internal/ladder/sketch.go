package ladder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Sketch draws the ladder in text.
func (l Ladder) Sketch(width int, colored bool) []string {
	const gap = 7
	texts := make([][2][]string, len(l.Sections))
	widths := [2]int{ansi.StringWidth(l.Headings[0]), ansi.StringWidth(l.Headings[1])}
	for i, section := range l.Sections {
		for side := range widths {
			texts[i][side] = section.outline(side)
			for _, text := range texts[i][side] {
				widths[side] = max(widths[side], ansi.StringWidth(text))
			}
		}
	}
	room := max(width-gap, 2)
	widths[0] = min(widths[0], max(room/2, room-widths[1]))
	widths[1] = min(widths[1], room-widths[0])
	line := func(left, right string, rung Rung) string {
		left, right = ansi.Truncate(left, widths[0], "…"), ansi.Truncate(right, widths[1], "…")
		length := widths[0] - ansi.StringWidth(left) + gap - 2
		bar := strings.Repeat([...]string{None: " ", Matched: "─", Inferred: "┄"}[rung], length)
		if rung == Inferred {
			bar = strings.TrimSuffix(bar, "┄") + "▸"
		}
		if colored && rung != None {
			bar = fmt.Sprintf("\x1b[38;5;%dm%s%s", ansi.Convert256(looks[rung].Ink(false)), bar, ansi.ResetStyle)
		}
		return strings.TrimRight(left+" "+bar+" "+right, " ")
	}
	bold := func(text string) string {
		if colored {
			return "\x1b[1m" + text + ansi.ResetStyle
		}
		return text
	}
	lines := []string{bold(line(l.Headings[0], l.Headings[1], None))}
	for i, section := range l.Sections {
		lines = append(lines, "", bold(ansi.Truncate(section.Heading+":", width, "…")))
		for j, row := range section.Rows {
			lines = append(lines, line(texts[i][0][j], texts[i][1][j], row.Rung))
		}
	}
	return lines
}

// outline writes one side's items after the branches that lead to them.
func (s Section) outline(side int) []string {
	margins := make([][]rune, len(s.Rows))
	for i, row := range s.Rows {
		margins[i] = slices.Repeat([]rune{' '}, 2*row.Items[side].Depth)
	}
	for i, row := range s.Rows {
		parent, column := s.parent(i, side), 2*row.Items[side].Depth-2
		if parent < 0 || row.Items[side].Text == "" {
			continue
		}
		margins[i][column] = '└'
		for above := parent + 1; above < i; above++ {
			for len(margins[above]) <= column {
				margins[above] = append(margins[above], ' ', ' ')
			}
			if mark := &margins[above][column]; *mark == '└' {
				*mark = '├'
			} else if *mark == ' ' {
				*mark = '│'
			}
		}
	}
	texts := make([]string, len(s.Rows))
	for i, row := range s.Rows {
		texts[i] = string(margins[i]) + row.Items[side].Text
	}
	return texts
}
