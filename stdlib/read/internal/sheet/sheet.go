// Package sheet finds the table in rows of cells, whatever format they came from:
// its header, its data, and the titles, comments and notes around them.
package sheet

import (
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/source"
)

// A Sheet is rows of cells.
type Sheet struct {
	Rows Records
	// Separator is 0 for a workbook, whose rows end at their last value.
	Separator byte
	// Lines and Bytes are about how many rows, and how much text, to expect.
	Lines, Bytes int
	// Name is which of the file's Sheets this is, if it has such.
	Name   string
	Sheets []string
}

// Of makes a sheet of rows that are already in memory, as far as the options leave them to be read.
func Of(in source.File, rows []*Record) Sheet {
	return Sheet{Lines: len(rows), Rows: func(yield func(*Record, error) bool) {
		for _, r := range rows {
			commented := in.Comment != "" && strings.HasPrefix(r.Cells[0], in.Comment) && r.Line != in.Header
			if r.Line >= in.FirstLine() && !in.IsPast(r.Line) && !commented && !yield(r, nil) {
				return
			}
		}
	}}
}

// Table decides the sheet's layout, holds every row to it, and returns the table with that layout.
func (s Sheet) Table(in source.File) (grid.Table, error) {
	l, err := findLayout(in, s.Rows, s.Separator)
	if err != nil {
		for _, cause := range s.Rows { // a broken row explains more than what it left of the layout
			if cause != nil {
				return grid.Table{}, cause
			}
		}
		return grid.Table{}, err
	}
	f := filler{in: in, Sheet: s, layout: l, grid: grid.New(in)}
	for j := range l.width {
		f.addColumn(j)
	}
	if err := f.fill(); err != nil {
		return grid.Table{}, err
	}
	t, err := f.grid.Table(s.Separator)
	t.Layout.Sheet, t.Layout.Sheets, t.Layout.Header, t.Layout.Skipped = s.Name, s.Sheets, l.headerLine, f.skipped
	switch s.Separator {
	case 0, NoSeparator:
	case Gaps:
		t.Layout.Separator = "  "
	default:
		t.Layout.Separator = string(s.Separator)
	}
	return t, err
}

// A filler copies a sheet's data into a grid.
type filler struct {
	Sheet
	layout
	in      source.File
	grid    *grid.Grid
	skipped []int
	needed  int // cells in a full row
	// short counts the rows with fewer, and firstShort is the line of the first.
	short, firstShort int
}

func (f *filler) addColumn(j int) {
	name := ""
	if j < len(f.names) {
		name = source.Trim(f.names[j])
	}
	if f.Separator != 0 {
		name = column.Unguard(name)
	}
	if f.grid.AddColumn(name); f.ePrime {
		f.grid.MarkMissing("NULL")
	} else if strings.HasSuffix(name, ".keys") { // PsychoPy's way to say that no key was pressed
		f.grid.MarkMissing("None")
	}
}

func (f *filler) fill() error {
	if f.needed = (&Record{Cells: f.grid.Names}).Extent(); f.names == nil {
		f.needed = f.width
	}
	notes := false
	for r, err := range f.Rows {
		if err != nil && notes {
			break
		} else if err != nil {
			return err
		}
		// PsychoPy's notes on the session follow its data.
		notes = notes || r.AfterGap && r.Line >= f.firstLine && r.Cells[0] == "extraInfo" && r.Extent() == 1
		data := false
		if !notes {
			if data, err = f.isData(&f.in, r); err != nil {
				return err
			}
		}
		if data {
			if err := f.addRow(r); err != nil {
				return err
			}
		} else if r.Line != f.headerLine {
			f.skipped = append(f.skipped, r.Line)
		}
	}
	if f.short == 1 {
		f.in.WarnAt(f.firstShort, "this row has fewer than %d cells; its last columns are read as missing", f.needed)
	} else if f.short > 1 {
		f.in.WarnAt(f.firstShort,
			"this row and %d more have fewer than %d cells; their last columns are read as missing",
			f.short-1, f.needed)
	}
	if f.hasNumbers && f.in.LastRow == 0 {
		return warnOfFooter(f.in, f.grid)
	}
	return nil
}

func (f *filler) addRow(r *Record) error {
	g := f.grid
	if len(g.Lines) > 0 && (r.AfterGap || slices.Contains(f.header, r.Cells[0])) {
		if err := f.checkSameTable(f.in, r); err != nil {
			return err
		}
	}
	if r.Swallows {
		f.in.WarnAt(r.Line,
			"a quoted cell runs over several lines that look like rows; check for a stray quotation mark")
	}
	switch extent := r.Extent(); {
	case f.Separator == 0:
		for len(g.Names) < extent {
			f.addColumn(len(g.Names))
		}
	case extent > f.width || IsPadding(f.Separator) && len(r.Cells) < f.needed:
		return f.unevenRow(r)
	case len(r.Cells) < f.needed:
		if f.short++; f.short == 1 {
			f.firstShort = r.Line
		}
	}
	if err := g.AddRow(r.Line); err != nil {
		return err
	}
	for j, cell := range r.Cells[:min(len(r.Cells), len(g.Names))] {
		if r.Quoted[j] && source.Trim(cell) == "" {
			cell = ""
		} else if f.Separator != 0 {
			cell = column.Unguard(cell)
		}
		g.Set(j, cell, r.Quoted[j] && !f.quotesAll)
	}
	if len(g.Lines) == 1024 {
		g.Reserve(f.Lines, f.Bytes)
	}
	return nil
}

func (f *filler) unevenRow(r *Record) error {
	const orHeader = "or use read.Options{Header: …} if the names are on another line"
	hint := "put quotes round a cell that holds the separator, " + orHeader
	switch f.Separator {
	case Spaces, Gaps:
		hint = "where spaces separate cells, write NA for a missing value and put quotes round text with spaces"
	case ',':
		hint = "a cell that holds a comma, a decimal one too, needs quotes; " + orHeader
	}
	return f.in.ErrorAt(r.Line, "this row has %s, but the table has %s; %s",
		column.Counted(r.Extent(), "cell"), column.Counted(f.width, "column"), hint)
}
