package save

import (
	"bufio"
	"strings"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/table"
)

// delimited writes CSV or TSV. It does not use encoding/csv, which cannot be
// told to quote the text "NA", the one thing that tells it from a missing value.
func delimited(separator byte) func(*bufio.Writer, sheet) error {
	return func(w *bufio.Writer, s sheet) error {
		writeRow := func(cells []string, spell func(j int, cell string) string) {
			for j, cell := range cells {
				if j > 0 {
					w.WriteByte(separator)
				}
				w.WriteString(spell(j, cell))
			}
			w.WriteByte('\n')
		}
		writeRow(s.names, func(_ int, name string) string { return quoteText(name, len(s.names)) })
		for _, cells := range s.rows {
			writeRow(cells, func(j int, cell string) string {
				switch {
				case cell == "":
					return "NA"
				case s.kinds[j] == table.Bool:
					return strings.ToUpper(cell)
				case s.kinds[j] == table.Text:
					return quoteText(cell, len(cells))
				}
				return cell
			})
		}
		return nil
	}
}

// quoteText quotes whatever a reader might take for something other than this
// text: a separator, a comment, padding, a missing value or a number.
func quoteText(text string, width int) string {
	text = column.Guard(text)
	_, number := column.Point.Parse(text)
	_, truth := column.ParseBool(text)
	plain := !number && !truth && !column.MeansNoNumber(text) && text == strings.TrimSpace(text) &&
		!strings.ContainsAny(text, "\",;|\t\r\n#`\ufeff") && (width > 1 || !strings.Contains(text, " "))
	if plain {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
