package prompt

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cogpad/internal/escape"
)

// narrowestColumn is the least room in which the last column is wrapped beside the others.
const narrowestColumn = 24

func (p *prompt) table(rows [][]string) { p.printf("%s", layOut(rows, p.config.Front.Wants().Width)) }

// layOut aligns rows of equal length, and wraps the last column to a width. A width of 0 is no limit.
func layOut(rows [][]string, width int) string {
	var text strings.Builder
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = escape.Line(row[i])
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	for _, row := range rows {
		line, last := "", row[len(row)-1]
		for i, cell := range row[:len(row)-1] {
			line += cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2)
		}
		indent := ansi.StringWidth(line)
		if width > 0 && width-indent < narrowestColumn && indent+ansi.StringWidth(last) > width {
			text.WriteString(ansi.Truncate(strings.TrimRight(line, " "), width, "…") + "\n")
			line, indent = "  ", 2
		}
		if width > 0 {
			last = strings.ReplaceAll(ansi.Wrap(last, width-indent, ""), "\n", "\n"+strings.Repeat(" ", indent))
		}
		if line = strings.TrimRight(line+last, " "); line != "" {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}
