// Package delimited splits text into rows of cells, by commas, tabs, semicolons, bars or spaces.
package delimited

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/sheet"
	"cogpad/stdlib/read/internal/source"
)

// Open works out the separator of a text, and returns its rows.
func Open(in source.File, text string) (sheet.Sheet, error) {
	line, _ := source.CutLine(text)
	if stated, ok := strings.CutPrefix(strings.Trim(line, `"`), "sep="); ok && len(stated) == 1 { // a line for Excel
		text, in.Separator = text[len(line):], cmp.Or(in.Separator, stated)
	}
	parts := unglue(text)
	separator, err := chooseSeparator(in, parts)
	if err != nil {
		return sheet.Sheet{}, err
	}
	rows := scan(in, parts, separator)
	// Blank lines must not reserve more room than the text could fill.
	width := sheet.UsualWidth(sheet.WithoutComments(sheet.Sample(rows)))
	lines := min(strings.Count(text, "\n")+1, len(text)/max(width, 1))
	return sheet.Sheet{Rows: rows, Separator: separator, Lines: lines, Bytes: len(text)}, nil
}

func chooseSeparator(in source.File, parts []string) (byte, error) {
	switch {
	case in.Separator == "":
		return guessSeparator(in, parts)
	case in.Separator == "  ":
		return sheet.Gaps, nil
	case len(in.Separator) != 1 || strings.ContainsAny(in.Separator, "\"\r\n"):
		return 0, fmt.Errorf(`the Separator is %q; expected one character, such as ",", ";", "\t" or " "`, in.Separator)
	}
	return in.Separator[0], nil
}

// unglue cuts out the header wherever it follows a whole row with no line end
// between them, as it does in results that JATOS or cat has joined.
func unglue(text string) []string {
	header, _ := source.CutLine(text)
	at := strings.IndexAny(header, ",;\t")
	if at < 0 || slices.ContainsFunc(Split(header, header[at]), column.IsValue) {
		return []string{text}
	}
	separator := header[at : at+1]
	var parts []string
	for start, from := 0, len(header); ; {
		next := strings.Index(text[from:], header)
		if next < 0 {
			return append(parts, text[start:])
		}
		before, end := text[from:from+next], from+next+len(header)
		row := before[strings.LastIndexAny(before, "\r\n")+1:]
		endsLine := end == len(text) || text[end] == '\n' || text[end] == '\r'
		if endsLine && strings.Count(row, separator) >= strings.Count(header, separator) {
			parts, start = append(parts, strings.TrimSuffix(text[start:from+next], "\ufeff")), end
		}
		from = end
	}
}
