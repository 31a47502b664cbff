package sheet

import (
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/source"
)

// checkSameTable refuses a row among the data that heads a further table: the
// header in another order, or only words after an empty row.
func (l *layout) checkSameTable(in source.File, r *Record) error {
	if in.LastRow > 0 {
		return nil
	}
	words, names := 0, 0
	for j, cell := range r.Cells {
		if column.IsValue(cell) || slices.Contains(in.Missing, cell) {
			return nil
		}
		if column.IsWord(cell) && j < len(l.numeric) && l.numeric[j] {
			words++
		}
		if cell != "" && !r.AfterGap && slices.Contains(l.header, cell) {
			names++
		}
	}
	if words == 0 && (l.header == nil || len(r.Cells) == l.width) || r.Filled() < 2 ||
		!r.AfterGap && 2*names <= r.Filled() {
		return nil
	}
	return in.ErrorAt(r.Line, "a second table seems to start here; "+
		"read the first with read.Options{LastRow: %d}, or this one with {Header: %d}", r.Line-1, r.Line)
}

// warnOfFooter points out the totals, means or notes that people put below their data.
func warnOfFooter(in source.File, g *grid.Grid) error {
	const longest = 8
	texts, err := g.Texts()
	rows := len(g.Lines)
	for row := max(rows-longest, 2); row < rows && len(texts) > 1; row++ {
		if sign := footerSign(texts, row); sign != "" {
			in.WarnAt(int(g.Lines[row]), "this row %s, and is read as data like any other; "+
				"if it is no data, use read.Options{LastRow: %d}", sign, g.Lines[row-1])
			break
		}
	}
	return err
}

var summaryLabels = []string{"total", "totals", "sum", "mean", "average", "median", "sd", "stdev", "grand total",
	"grand mean"}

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
		if isLabel(cell) && !earlier(j, isLabel) && (j == 0 || texts[0].At(row) == "" || column.IsNumber(t.At(row-1))) {
			return "is labelled " + column.Quote(cell)
		}
		if cell != "" {
			filled, onlyNumbers = filled+1, onlyNumbers && column.IsNumber(cell) && t.At(row-1) != ""
		}
	}
	switch lead := texts[0].At(row); {
	case lead == "" && filled > 0 && onlyNumbers && texts[0].At(texts[0].Len()-1) == "" &&
		!earlier(0, func(cell string) bool { return cell == "" }):
		return "has numbers but no first cell, like a row of means"
	case filled == 1 && column.IsWord(lead) && column.IsNumber(texts[0].At(row-1)):
		return "has only the words " + column.Quote(lead)
	}
	return ""
}
