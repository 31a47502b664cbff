package read

import (
	"fmt"
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
)

// noSeparator splits nothing, for a table of one column: cells end at line ends anyway.
const noSeparator = '\n'

// sample copies the first records, which show a file's layout. It stops at an
// error, which reading the whole file will meet again.
func sample(rows records) []*record {
	const enoughRows, enoughCells = 300, 300_000
	var first []*record
	plain, cells := 0, 0
	for r, err := range rows {
		if err != nil || plain == enoughRows || cells > enoughCells && plain > 10 {
			break
		}
		if !r.hashed {
			plain, cells = plain+1, cells+len(r.cells)
		} else if n := len(first); n > 0 && first[n-1].hashed { // only the last of a run can be a header
			r.afterGap = r.afterGap || first[n-1].afterGap
			first = first[:n-1]
		}
		first = append(first, r.clone())
	}
	return first
}

func withoutComments(first []*record) []*record {
	var rows []*record
	for _, r := range first {
		if !r.hashed {
			rows = append(rows, r)
		}
	}
	return rows
}

// delimited works out the separator of a text, and returns its records.
func (in input) delimited(text string) (records, byte, error) {
	separator := in.Separator
	if line, _ := cutLine(text); len(strings.Trim(line, `"`)) == 5 && strings.HasPrefix(strings.Trim(line, `"`), "sep=") { // a line for Excel
		text = text[len(line):]
		if separator == "" {
			separator = strings.Trim(line, `"`)[4:]
		}
	}
	if separator == "" {
		guess := in.guessSeparator(text)
		return in.scan(text, guess), guess, nil
	}
	if separator == "  " {
		separator = string(gaps)
	}
	if len(separator) != 1 || strings.ContainsAny(separator, "\"\r\n") {
		return nil, 0, fmt.Errorf(`the Separator is %q; expected one character, such as ",", ";", "\t" or " "`, separator)
	}
	return in.scan(text, separator[0]), separator[0], nil
}

// guessSeparator picks the one that gives the most even rows of the cleanest cells.
func (in input) guessSeparator(text string) byte {
	best, bestScore, tabbed := byte(noSeparator), 0.0, false
	for _, separator := range []byte{'\t', ';', ',', '|', spaces, gaps} {
		rows := withoutComments(sample(in.scan(text, separator)))
		width, even := usualWidth(rows)
		if width < 2 {
			continue
		}
		clean, numbers := cleanliness(rows)
		switch {
		case separator == '\t':
			tabbed = true
		case separator == ',' && in.Decimal != "." && isOneColumnOfCommaDecimals(rows):
			continue
		case separator == '|' && len(rows[0].cells) == 1 && width == 2: // a column of pairs, such as 2 | 7
			continue
		case separator == gaps && (tabbed || slices.ContainsFunc(rows, joinsNumbers)):
			continue
		case separator == spaces && even < 1 && (tabbed || !numbers && !in.allText):
			continue // the spaces are within cells
		case separator == spaces && len(rows[0].cells) == 1 && !rows[0].quoted[0] && (in.extension() == ".csv" || rows[1].cell(1) == "|"):
			continue // one name over one column
		}
		if score := even * (0.1 + clean); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

// usualWidth is the number of cells in the rows that hold most of the cells,
// and the share of rows that have it.
func usualWidth(rows []*record) (width int, share float64) {
	counts := map[int]int{}
	for _, r := range rows {
		n := len(r.cells)
		if counts[n]++; counts[n]*n >= counts[width]*width {
			width = n
		}
	}
	return width, float64(counts[width]) / float64(max(len(rows), 1))
}

// cleanliness is the share of cells with no other separator left in them.
func cleanliness(rows []*record) (share float64, numbers bool) {
	clean, all := 0, 0
	for _, r := range rows {
		for j, cell := range r.cells {
			number := isNumber(cell)
			if number || r.quoted[j] || !strings.ContainsAny(cell, "\t;,\"") {
				clean++
			}
			all, numbers = all+1, numbers || number
		}
	}
	return float64(clean) / float64(all), numbers
}

// joinsNumbers reports whether a cell is several numbers with spaces between them.
func joinsNumbers(r *record) bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool {
		return strings.Contains(cell, " ") && !slices.ContainsFunc(strings.Fields(cell), isWord)
	})
}

func isOneColumnOfCommaDecimals(rows []*record) bool {
	for _, r := range rows[1:] {
		text := strings.Join(r.cells, ",")
		if _, ok := column.Comma.Parse(text); !ok && !column.MeansNoNumber(text) {
			return false
		}
	}
	return len(rows[0].cells) == 1
}

// isNumber accepts any notation.
func isNumber(cell string) bool {
	if _, ok := column.Grouped.Parse(cell); ok {
		return true
	}
	_, ok := column.Comma.Parse(cell)
	return ok
}
