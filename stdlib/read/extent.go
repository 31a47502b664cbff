package read

import (
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
)

// checkSameTable refuses a row among the data that heads a further table: the
// header in another order, or only words after an empty row.
func (in input) checkSameTable(r *record, l layout, rowsAbove int) error {
	if in.LastRow > 0 || rowsAbove == 0 || !r.afterGap && !slices.Contains(l.header, r.cells[0]) {
		return nil
	}
	words, names := 0, 0
	for j, cell := range r.cells {
		if isValue(cell) || slices.Contains(in.Missing, cell) {
			return nil
		}
		if isWord(cell) && j < len(l.numeric) && l.numeric[j] {
			words++
		}
		if cell != "" && !r.afterGap && slices.Contains(l.header, cell) {
			names++
		}
	}
	if words == 0 && (l.header == nil || len(r.cells) == l.width) || r.filled() < 2 || !r.afterGap && 2*names <= r.filled() {
		return nil
	}
	return in.errorAt(r.line, "a second table seems to start here; read the first with read.Options{LastRow: %d}, or this one with {Header: %d}", r.line-1, r.line)
}

// warnOfFooter points out the totals, means or notes that people put below their data.
func (g *grid) warnOfFooter() {
	const longest = 8
	texts := g.texts()
	rows := len(g.lines)
	for row := max(rows-longest, 2); row < rows && len(texts) > 1; row++ {
		if sign := footerSign(texts, row); sign != "" {
			g.in.warnAt(int(g.lines[row]), "this row %s, and is read as data like any other; if it is no data, use read.Options{LastRow: %d}", sign, g.lines[row-1])
			return
		}
	}
}

var summaryLabels = []string{"total", "totals", "sum", "mean", "average", "median", "sd", "stdev", "grand total", "grand mean"}

// footerSign says what sets a row apart from those above, or gives "".
func footerSign(texts []column.Texts, row int) string {
	earlier := func(j int, matches func(string) bool) bool {
		for i := range row {
			if matches(texts[j].At(i)) {
				return true
			}
		}
		return false
	}
	isLabel := func(cell string) bool {
		return slices.Contains(summaryLabels, strings.ToLower(strings.TrimRight(cell, ": ")))
	}
	filled, onlyNumbers := 0, true
	for j, t := range texts {
		cell := t.At(row)
		if isLabel(cell) && !earlier(j, isLabel) && (j == 0 || texts[0].At(row) == "" || isNumber(t.At(row-1))) {
			return "is labelled " + column.Quote(cell)
		}
		if cell != "" {
			filled, onlyNumbers = filled+1, onlyNumbers && isNumber(cell) && t.At(row-1) != ""
		}
	}
	switch lead := texts[0].At(row); {
	case lead == "" && filled > 0 && onlyNumbers && texts[0].At(texts[0].Len()-1) == "" && !earlier(0, func(cell string) bool { return cell == "" }):
		return "has numbers but no first cell, like a row of means"
	case filled == 1 && isWord(lead) && isNumber(texts[0].At(row-1)):
		return "has only the words " + column.Quote(lead)
	}
	return ""
}
