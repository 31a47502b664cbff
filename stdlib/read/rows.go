package read

import (
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
)

// A sheet is rows of cells, from delimited text or from a workbook.
type sheet struct {
	rows records
	// separator is 0 for a workbook, whose rows end at their last value.
	separator byte
	// lines and bytes are about how many rows, and how much text, to expect.
	lines, bytes int
}

// columns finds the table in a sheet and reads it.
func (in input) columns(s sheet) ([]column.Column, error) {
	first := sample(s.rows)
	l, err := in.findLayout(first, s.separator)
	if err != nil {
		for _, cause := range s.rows { // a broken row explains more than what it left of the layout
			if cause != nil {
				return nil, cause
			}
		}
		return nil, err
	}
	g := &grid{in: in}
	for j := range l.width {
		name := ""
		if j < len(l.names) {
			name = trim(l.names[j])
		}
		if s.separator != 0 {
			name = column.Unguard(name)
		}
		g.addColumn(name)
	}
	if err := in.fill(g, s, l); err != nil {
		return nil, err
	}
	return g.columns(s.separator)
}

func (in input) fill(g *grid, s sheet, l layout) error {
	var short, firstShort int
	needed := (&record{cells: g.names}).extent()
	if l.names == nil {
		needed = l.width
	}
	for r, err := range s.rows {
		if err != nil {
			return err
		}
		if r.line < l.firstLine || l.isAside(r) {
			continue
		}
		if r.cells[0] == "extraInfo" && r.afterGap && r.extent() == 1 { // PsychoPy's notes on the session follow
			break
		}
		if err := in.checkSameTable(r, l, len(g.lines)); err != nil {
			return err
		}
		if r.swallows {
			in.warnAt(r.line, "a quoted cell runs over several lines that look like rows; check for a stray quotation mark")
		}
		switch extent := r.extent(); {
		case s.separator == 0:
			for len(g.names) < extent {
				g.addColumn("")
			}
		case extent > l.width || isPadding(s.separator) && len(r.cells) < needed:
			return in.unevenRow(r, s.separator, l)
		case len(r.cells) < needed:
			if short++; short == 1 {
				firstShort = r.line
			}
		}
		if err := g.addRow(r.line); err != nil {
			return err
		}
		for j, cell := range r.cells[:min(len(r.cells), len(g.names))] {
			if r.quoted[j] && trim(cell) == "" {
				cell = ""
			} else if s.separator != 0 {
				cell = column.Unguard(cell)
			}
			g.set(j, cell, r.quoted[j] && !l.quotesAll)
		}
		if len(g.lines) == 1024 {
			g.reserve(s.lines, s.bytes)
		}
	}
	if short == 1 {
		in.warnAt(firstShort, "this row has fewer than %d cells; its last columns are read as missing", needed)
	} else if short > 1 {
		in.warnAt(firstShort, "this row and %d more have fewer than %d cells; their last columns are read as missing", short-1, needed)
	}
	if l.hasNumbers && in.LastRow == 0 {
		g.warnOfFooter()
	}
	return nil
}

// isAside reports whether a row among the data is a comment, the header of a
// further file that was appended, or the line that ends Gorilla's files.
func (l layout) isAside(r *record) bool {
	lead := r.cells[0]
	if r.hashed {
		spreadsheetError := lead == "#N/A" || lead == "#NV" || lead == strings.ToUpper(lead) && strings.ContainsAny(lead[len(lead)-1:], "!?")
		return len(r.cells) != l.width || lead == "#" || strings.HasPrefix(lead, "# ") || !strings.HasPrefix(lead, "#") || l.numeric[0] && !spreadsheetError
	}
	if lead == "END OF FILE" && r.extent() == 1 && l.width > 1 {
		return true
	}
	return l.hasNumbers && len(l.header) > 0 && len(r.cells) == len(l.header) && strings.Trim(lead, `"`) == l.header[0] &&
		slices.Equal(r.cells[1:], l.header[1:]) && slices.ContainsFunc(l.header, isWord)
}

func (in input) unevenRow(r *record, separator byte, l layout) error {
	hint := "put quotes round a cell that holds the separator, or use read.Options{Header: …} if the names are on another line"
	switch separator {
	case spaces, gaps:
		hint = "where spaces separate cells, write NA for a missing value and put quotes round text with spaces"
	case ',':
		hint = "a cell that holds a comma, a decimal one too, needs quotes; or use read.Options{Header: …} if the names are on another line"
	}
	return in.errorAt(r.line, "this row has %s, but the table has %s; %s", column.Counted(r.extent(), "cell"), column.Counted(l.width, "column"), hint)
}
