package read

import (
	"errors"

	"cogpad/stdlib/host"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/table"
)

// Table reads a table: text with commas, tabs, semicolons, bars or spaces
// between its cells, an Excel workbook (.xlsx), JSON, an E-Prime log, a NumPy
// matrix, or a file of MATLAB (.mat) or R (.rds, .rda, .RData).
//
// It finds the header below any title, comments or smaller table, and names the
// columns V1, V2 and so on if there is none. NA, NaN and empty cells are
// missing. A column with a cell that is no number is text, and its Floats then
// gives that cell's file and line. Options settles what a file leaves in doubt.
//
// The limits are 1 GB of data or 256 MB of unzipped workbook, 100,000 columns
// and 250 million cells.
func Table(h *host.Host, path string) (*table.Table, error) { return Options{}.Table(h, path) }

// Table is read.Table with these options.
func (o Options) Table(h *host.Host, path string) (*table.Table, error) {
	t, err := inputOf(h, path, o).table()
	if err != nil {
		return nil, err
	}
	return table.From(t.Columns)
}

// A Layout is how Table reads a file. The fields that Options has too mean the same there.
type Layout struct {
	// Format is "text", "Excel", "JSON", "E-Prime log", "NumPy", "MATLAB" or "R".
	Format string
	// Sheet is the table that is read, in a file that can hold several.
	Sheet string
	// Sheets lists all of those.
	Sheets []string
	// Separator is "" for a single column, and for formats that have none.
	Separator string
	// Decimal is the mark of the numbers that are written out, or "" if none has a fraction.
	Decimal string
	// Header, FirstRow and LastRow are the lines of the names and of the first and last data, or 0.
	Header, FirstRow, LastRow int
	// Skipped lists the lines that were found to be titles, comments, units or repeats of the header.
	Skipped []int
	// Missing lists the marks that were read as missing values, besides empty cells.
	Missing []string
}

// LayoutOf reads a file as Table does, and says what was decided about it.
// Where the file has several tables and none is chosen, it only lists them.
func LayoutOf(h *host.Host, path string) (Layout, error) { return Options{}.LayoutOf(h, path) }

// LayoutOf is read.LayoutOf with these options.
func (o Options) LayoutOf(h *host.Host, path string) (Layout, error) {
	t, err := inputOf(h, path, o).table()
	if several, ok := errors.AsType[grid.Several](err); ok {
		return Layout{Format: t.Layout.Format, Sheets: several}, nil
	} else if err != nil {
		return Layout{}, err
	}
	return Layout(t.Layout), nil
}
