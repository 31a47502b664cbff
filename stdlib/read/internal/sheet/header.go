package sheet

import (
	"iter"
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/source"
)

func distinct(cells []string) int {
	set := map[string]bool{"": true}
	for _, cell := range cells {
		set[cell] = true
	}
	return len(set) - 1
}

// top finds the table's first row, below any titles and smaller tables.
func top(in source.File, s survey) (int, error) {
	start := max(slices.IndexFunc(s.rows, s.spans), 0)
	widest := distinct(s.rows[start].Cells)
	usual := s.widths.Usual
	// What lies above the table is shorter than the table, give or take a header.
	for i := start + 1; !in.NoHeader && i < len(s.rows) && i-start <= s.length-i+2; i++ {
		r, above := s.rows[i], s.rows[start:i]
		words, _ := s.overNumbers(r)
		wider, otherExtent := distinct(r.Cells) > widest, r.Extent() != above[0].Extent()
		unlike := !slices.ContainsFunc(above, func(a *Record) bool {
			return len(a.Cells) == len(r.Cells) || len(a.Cells)+1 == len(r.Cells)
		})
		fresh := wider || unlike || r.AfterGap
		if words == 0 { // with no numbers to go by, only another shape shows another table
			fitsTheRest := len(r.Cells) == usual && len(s.rows[len(s.rows)-1].Cells) == usual
			fresh = otherExtent && (r.AfterGap || wider && fitsTheRest)
		}
		if fresh && !slices.Equal(r.Cells, above[0].Cells) && !isQualtrics(above[0], s.rows[start+1:]) && s.heads(i) {
			if !otherExtent && !wider && s.isData(above[len(above)-1]) {
				return 0, in.ErrorAt(r.Line, "a second table seems to start here; "+
					"say which line has the names, with read.Options{Header: %d} or {Header: %d}",
					above[0].Line, r.Line)
			}
			start, widest = i, 0
		}
		widest = max(widest, distinct(r.Cells))
	}
	// Short rows just above data are data or a header, not a title.
	for start > 0 && !s.rows[start].AfterGap && s.isData(s.rows[start]) &&
		(s.rows[start-1].Filled() > 1 || s.isData(s.rows[start-1])) {
		start--
	}
	return start, nil
}

// isHeader decides whether row i, the table's first, names the columns.
func isHeader(in source.File, s survey, i int) (bool, error) {
	r := s.rows[i]
	words, values := s.overNumbers(r)
	switch {
	case s.quotesItsValues(i):
		return true, nil
	case len(s.rows) == i+1:
		return !slices.ContainsFunc(r.Cells, column.IsValue) || !slices.Contains(r.Quoted, false), nil
	case values == 0 && words > 0, words > values:
		return true, nil
	case values == 0 && slices.Contains(s.numeric, true):
		return s.repeated(i, false) == 0 && !slices.ContainsFunc(r.Cells, func(cell string) bool {
			return cell != "" && column.MeansNoNumber(cell)
		}), nil
	case values == 0:
		return s.repeated(i, true) < 2, nil
	}
	labels, rising, counts := numberedColumns(r)
	switch {
	case rising && len(labels) > 0 && s.repeated(i, false) == 0 && (words > 0 || counts || namesPeople(labels[0])):
		return true, nil
	// a pivot's corner, or a missing value
	case words == 0 && rising && slices.Equal(labels, []string{""}) && s.isFullBelow(i, 0):
	case words == 0 && !(counts && r.Cell(0) == "0" && len(r.Cells) > 2): // pandas numbers columns from 0
		return false, nil
	}
	return false, in.ErrorAt(r.Line, "this row may be the columns' names or may be data; "+
		"say which with read.Options{Header: %d} or {NoHeader: true}", r.Line)
}

// numberedColumns looks for a header such as subject,100,200,400: labels, then
// numbers that rise, or even count up in ones from 0 or 1.
func numberedColumns(r *Record) (labels []string, rising, counts bool) {
	cells := r.Cells[:r.Extent()]
	first := slices.IndexFunc(cells, column.IsValue)
	rising, counts = len(cells)-first > 1, len(cells)-first > 1
	previous := 0.0
	for j, cell := range cells[first:] {
		x, ok := column.Point.Parse(cell)
		rising = rising && ok && (j == 0 || x > previous)
		counts = counts && ok && (j == 0 && (cell == "0" || cell == "1") || j > 0 && x == previous+1)
		previous = x
	}
	return cells[:first], rising, counts
}

func namesPeople(label string) bool {
	return slices.Contains([]string{"id", "name", "subject", "subj", "participant", "item", "condition"},
		strings.ToLower(label))
}

// isQualtrics reports whether the questions' wording follows a header.
func isQualtrics(header *Record, below []*Record) bool {
	return len(below) > 0 && (header.Cell(0) == "StartDate" && below[0].Cell(0) == "Start Date" ||
		header.Cell(0) == "V1" && below[0].Cell(0) == "ResponseID" || len(below) > 1 && isImportIDs(below[1]))
}

func isImportIDs(r *Record) bool {
	return strings.HasPrefix(r.Cell(0), `{"ImportId"`) || strings.HasPrefix(r.Cell(0), `{'ImportId'`)
}

// hasRowNames reports whether every row starts with a name that the header
// leaves out, as R's write.table has it.
func hasRowNames(header *Record, body iter.Seq[*Record], separator byte) bool {
	seen, lastUsed := map[string]bool{}, false
	for r := range body {
		if len(r.Cells) != len(header.Cells)+1 || seen[r.Cells[0]] ||
			!r.Quoted[0] && !IsPadding(separator) && separator != '\t' {
			return false
		}
		seen[r.Cells[0]], lastUsed = true, lastUsed || r.Extent() == len(r.Cells)
	}
	return lastUsed
}

// commentedNames finds names in the comment just above the data, where NumPy puts them.
func commentedNames(first []*Record, data *Record) []string {
	i := slices.Index(first, data)
	if i < 1 || !first[i-1].Hashed {
		return nil
	}
	names := slices.Clone(first[i-1].Cells)
	if names[0] = source.Trim(strings.TrimLeft(names[0], "#%/")); names[0] == "" {
		names = names[1:]
	}
	if len(names) != len(data.Cells) || slices.ContainsFunc(names, column.IsValue) ||
		len(names) == 1 && strings.Contains(names[0], " ") {
		return nil
	}
	return names
}
