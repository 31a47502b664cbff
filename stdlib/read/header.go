package read

import (
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
)

// A layout says where in a file the table is.
type layout struct {
	names      []string // nil if no line names the columns
	header     []string // the header as written, which may come again further down
	firstLine  int
	width      int
	numeric    []bool // for each column, whether it holds numbers
	hasNumbers bool
	quotesAll  bool // quotes then say nothing about a cell
}

func distinct(cells []string) int {
	set := map[string]bool{"": true}
	for _, cell := range cells {
		set[cell] = true
	}
	return len(set) - 1
}

// top finds the table's first row, below any titles and smaller tables.
func (in input) top(s survey) (int, error) {
	start := max(slices.IndexFunc(s.rows, s.spans), 0)
	widest := distinct(s.rows[start].cells)
	usual, _ := usualWidth(s.rows[len(s.rows)/2:])
	// What lies above the table is shorter than the table, give or take a header.
	for i := start + 1; !in.NoHeader && i < len(s.rows) && i-start <= len(s.rows)-i+2; i++ {
		r, above := s.rows[i], s.rows[start:i]
		words, _ := s.overNumbers(r)
		wider, otherExtent := distinct(r.cells) > widest, r.extent() != above[0].extent()
		unlike := !slices.ContainsFunc(above, func(a *record) bool { return len(a.cells) == len(r.cells) || len(a.cells)+1 == len(r.cells) })
		fresh := wider || unlike || r.afterGap
		if words == 0 { // with no numbers to go by, only another shape shows another table
			fitsTheRest := len(r.cells) == usual && len(s.rows[len(s.rows)-1].cells) == usual
			fresh = otherExtent && (r.afterGap || wider && fitsTheRest)
		}
		if fresh && !slices.Equal(r.cells, above[0].cells) && !isQualtrics(above[0], s.rows[start+1:]) && s.heads(i) {
			if !otherExtent && !wider && s.isData(above[len(above)-1]) {
				return 0, in.errorAt(r.line, "a second table seems to start here; say which line has the names, with read.Options{Header: %d} or {Header: %d}", above[0].line, r.line)
			}
			start, widest = i, 0
		}
		widest = max(widest, distinct(r.cells))
	}
	// Short rows just above data are data or a header, not a title.
	for start > 0 && !s.rows[start].afterGap && s.isData(s.rows[start]) &&
		(s.rows[start-1].filled() > 1 || s.isData(s.rows[start-1])) {
		start--
	}
	return start, nil
}

// isHeader decides whether row i, the table's first, names the columns.
func (in input) isHeader(s survey, i int) (bool, error) {
	r := s.rows[i]
	words, values := s.overNumbers(r)
	switch {
	case s.quotesItsValues(i):
		return true, nil
	case len(s.rows) == i+1:
		return !slices.ContainsFunc(r.cells, isValue) || !slices.Contains(r.quoted, false), nil
	case values == 0 && words > 0, words > values:
		return true, nil
	case values == 0 && slices.Contains(s.numeric, true):
		return !s.recurs(i) && !slices.ContainsFunc(r.cells, func(cell string) bool { return cell != "" && column.MeansNoNumber(cell) }), nil
	case values == 0:
		return s.repeated(i) < 2, nil
	}
	labels, rising, counts := numberedColumns(r)
	switch {
	case rising && len(labels) > 0 && !s.recurs(i) && (words > 0 || counts || namesPeople(labels[0])):
		return true, nil
	case words == 0 && rising && slices.Equal(labels, []string{""}) && s.isFullBelow(i, 0): // a pivot's corner, or a missing value
	case words == 0 && !(counts && r.cell(0) == "0" && len(r.cells) > 2): // pandas numbers columns from 0
		return false, nil
	}
	return false, in.errorAt(r.line, "this row may be the columns' names or may be data; say which with read.Options{Header: %d} or {NoHeader: true}", r.line)
}

// numberedColumns looks for a header such as subject,100,200,400: labels, then
// numbers that rise, or even count up in ones from 0 or 1.
func numberedColumns(r *record) (labels []string, rising, counts bool) {
	cells := r.cells[:r.extent()]
	first := slices.IndexFunc(cells, isValue)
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
	return slices.Contains([]string{"id", "name", "subject", "subj", "participant", "item", "condition"}, strings.ToLower(label))
}

// isQualtrics reports whether the questions' wording follows a header.
func isQualtrics(header *record, below []*record) bool {
	return len(below) > 0 && (header.cell(0) == "StartDate" && below[0].cell(0) == "Start Date" ||
		header.cell(0) == "V1" && below[0].cell(0) == "ResponseID" || len(below) > 1 && isImportIDs(below[1]))
}

func isImportIDs(r *record) bool {
	return strings.HasPrefix(r.cell(0), `{"ImportId"`) || strings.HasPrefix(r.cell(0), `{'ImportId'`)
}

// hasRowNames reports whether every row starts with a name that the header
// leaves out, as R's write.table has it.
func hasRowNames(header *record, body []*record, separator byte) bool {
	seen, lastUsed := map[string]bool{}, false
	for _, r := range body {
		if len(r.cells) != len(header.cells)+1 || seen[r.cells[0]] || !r.quoted[0] && !isPadding(separator) && separator != '\t' {
			return false
		}
		seen[r.cells[0]], lastUsed = true, lastUsed || r.extent() == len(r.cells)
	}
	return lastUsed
}

// commentedNames finds names in the comment just above the data, where NumPy puts them.
func commentedNames(first []*record, data *record) []string {
	i := slices.Index(first, data)
	if i < 1 || !first[i-1].hashed {
		return nil
	}
	names := slices.Clone(first[i-1].cells)
	if names[0] = trim(strings.TrimLeft(names[0], "#%/")); names[0] == "" {
		names = names[1:]
	}
	if len(names) != len(data.cells) || slices.ContainsFunc(names, isValue) || len(names) == 1 && strings.Contains(names[0], " ") {
		return nil
	}
	return names
}

func (in input) findLayout(first []*record, separator byte) (layout, error) {
	if in.Header > 0 {
		first = slices.DeleteFunc(first, func(r *record) bool { return r.line < in.Header })
		if len(first) == 0 || first[0].line != in.Header {
			return layout{}, in.errorAt(in.Header, "Header points to this line, which is empty")
		}
	}
	rows := withoutComments(first)
	if in.Header > 0 && first[0].hashed {
		rows = append([]*record{first[0]}, rows...)
	}
	if len(rows) == 0 {
		return layout{}, in.errorf("there is no table: the file has no rows")
	}
	if in.Header == 0 && !in.NoHeader {
		rows = joinLevels(rows)
	}
	s := newSurvey(rows)
	start, named := 0, in.Header > 0
	if !named && !(in.NoHeader && in.FirstRow > 0) {
		var err error
		if start, err = in.top(s); err == nil && !in.NoHeader {
			named, err = in.isHeader(s, start)
		}
		if err != nil {
			return layout{}, err
		}
	}
	top, body := rows[start], rows[start+1:]
	l := layout{firstLine: top.line, width: len(top.cells), numeric: s.numeric, hasNumbers: slices.Contains(s.numeric, true)}
	l.quotesAll = l.hasNumbers && !slices.ContainsFunc(rows[start:], func(r *record) bool { return slices.Contains(r.quoted[:r.extent()], false) })
	switch {
	case named && top.hashed:
		if len(body) > 0 {
			l.names = commentedNames([]*record{top, body[0]}, body[0])
		}
		if l.names == nil {
			l.names = top.cells
		}
		l.firstLine, l.width = top.line+1, len(l.names)
	case named:
		l.header, l.names, l.firstLine = top.cells, top.cells, top.line+1
		if hasRowNames(top, body, separator) {
			l.names, l.width = append([]string{""}, top.cells...), l.width+1
		}
		if in.FirstRow == 0 && len(body) > 0 && (isQualtrics(top, body) || s.isUnits(body[0])) {
			l.firstLine = body[0].line + 1
			if len(body) > 1 && isImportIDs(body[1]) {
				l.firstLine = body[1].line + 1
			}
		} else if in.FirstRow == 0 && len(body) > 1 && s.isLabels(start+1) && (separator != 0 || !top.quoted[0]) {
			l.firstLine = body[1].line
			in.warnAt(body[0].line, "this row has words over every column of numbers, and is left out as labels; to keep it, use read.Options{FirstRow: %d}", body[0].line)
		}
	default:
		usual, _ := usualWidth(rows[start:])
		l.width = max(l.width, usual)
		if !in.NoHeader {
			l.names = commentedNames(first, top)
		}
	}
	l.firstLine = max(l.firstLine, in.FirstRow)
	return l, nil
}
