// Package grid gathers a file's cells and makes a table's columns of them. With
// every cell in hand, it decides the decimal mark and each column's kind.
package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/source"
)

// The limits of any table.
const (
	MostColumns = 100_000
	MostCells   = 250_000_000
)

// A Table is a file's columns, and how they were found.
type Table struct {
	Columns []column.Column
	Layout  Layout
}

// Layout is read.Layout, which documents the fields.
type Layout struct {
	Format, Sheet             string
	Sheets                    []string
	Separator, Decimal        string
	Header, FirstRow, LastRow int
	Skipped                   []int
	Missing                   []string
}

// A Grid gathers cells, column by column.
type Grid struct {
	// Names has "" for a column with none.
	Names []string
	// Lines says where each row is in the file.
	Lines []int32

	in       source.File
	cells    []*column.Packer
	verbatim []bool   // the column stays text as written
	marks    []string // the column's own mark of a missing value, if any
	index    map[string]int
	missing  []string // the marks that were met
	// given and bytes count the cells that the file has, and their text.
	given, bytes int
}

// New makes an empty grid for a file.
func New(in source.File) *Grid { return &Grid{in: in, index: map[string]int{}} }

// Positional is the name of column j if it has no other.
func Positional(j int) string { return fmt.Sprintf("V%d", j+1) }

// IsText reports whether the options ask for a column as text.
func IsText(in source.File, name string) bool {
	return in.AllText || slices.ContainsFunc(in.Text, func(text string) bool { return strings.EqualFold(text, name) })
}

// MarkMissing makes a text a missing value in the last column, beside the usual ones.
func (g *Grid) MarkMissing(mark string) { g.marks[len(g.marks)-1] = mark }

// AddColumn adds a column.
func (g *Grid) AddColumn(name string) {
	j := len(g.Names)
	if j < len(g.in.Names) {
		name = g.in.Names[j]
	}
	g.Names, g.cells, g.marks = append(g.Names, name), append(g.cells, new(column.Packer)), append(g.marks, "")
	g.verbatim = append(g.verbatim, IsText(g.in, cmp.Or(name, Positional(j))))
}

// AddFilled adds a column whose cells are all known.
func (g *Grid) AddFilled(name string, cells *column.Packer) {
	g.AddColumn(name)
	g.cells[len(g.cells)-1] = cells
}

// AddRow starts a row.
func (g *Grid) AddRow(line int) error {
	g.Lines = append(g.Lines, int32(line))
	if len(g.Lines)%4096 == 0 {
		if err := g.in.Host.Context().Err(); err != nil {
			return err
		}
	}
	return g.checkSize()
}

// CheckSize refuses a table past the limits.
func CheckSize(rows, columns int) error {
	if columns > MostColumns || rows > MostCells || rows*columns > MostCells {
		return fmt.Errorf("the table is too large: the limits are %d columns and %d million cells",
			MostColumns, MostCells/1_000_000)
	}
	return nil
}

func (g *Grid) checkSize() error {
	// Cells that the file leaves out take memory too, which must stay in proportion to the file.
	const freeCells, sparsest = 20_000_000, 250
	rows, width := len(g.Lines), len(g.Names)
	err := CheckSize(rows, width)
	switch {
	case err != nil:
	case g.bytes > source.TableLimit:
		err = fmt.Errorf("the table has more than %d MB of text, which is the limit", source.TableLimit>>20)
	case rows*width > max(freeCells, sparsest*g.given):
		err = fmt.Errorf("the table has %d rows and %d columns by here, but the file gives fewer than 1 in %d of "+
			"those cells, which is the limit; expected rows that share their columns", rows, width, sparsest)
	default:
		return nil
	}
	if rows == 0 {
		return g.in.Errorf("%w", err)
	}
	return g.in.ErrorAt(int(g.Lines[rows-1]), "%w", err)
}

// Set fills column j of the last row. In a literal cell, NA is a word.
func (g *Grid) Set(j int, cell string, literal bool) {
	marked := !g.verbatim[j] && !literal && (column.MeansMissing(cell) || cell == g.marks[j])
	if marked || len(g.in.Missing) > 0 && isListed(cell, g.in.Missing) {
		g.noteMissing(cell)
		cell = ""
	}
	p := g.cells[j]
	if above := len(g.Lines) - 1; p.Len() < above {
		p.Pad(above)
	}
	p.Add(cell)
	g.given, g.bytes = g.given+1, g.bytes+len(cell)
}

// Put is Set by the column's name, which may be new. It reports false if the row already has that cell.
func (g *Grid) Put(name, cell string, literal bool) bool {
	j, ok := g.index[name]
	if !ok {
		j, g.index[name] = len(g.Names), len(g.Names)
		g.AddColumn(name)
	}
	if g.cells[j].Len() == len(g.Lines) {
		return false
	}
	if ok || g.checkSize() == nil { // otherwise the next row is refused
		g.Set(j, cell, literal)
	}
	return true
}

func (g *Grid) noteMissing(mark string) {
	if mark != "" && !slices.Contains(g.missing, mark) {
		g.missing = append(g.missing, strings.Clone(mark))
	}
}

func isListed(cell string, marks []string) bool {
	if slices.Contains(marks, cell) {
		return true
	}
	whole, fraction, _ := strings.Cut(strings.Replace(cell, ",", ".", 1), ".")
	// -999.00 is -999, but 9,000 may not be 9.
	return strings.Trim(fraction, "0") == "" && whole != "" && !column.Ambiguous(cell) && slices.Contains(marks, whole)
}

// Reserve makes room for about so many rows, like those so far, from a file of that size.
func (g *Grid) Reserve(rows, bytes int) {
	more := min(rows, MostCells/len(g.cells)) - len(g.Lines)
	if more <= 0 {
		return
	}
	for _, p := range g.cells {
		size := min(p.Texts().Size()*more/len(g.Lines), bytes)
		p.Reserve(more, size+size/4)
		bytes -= size
	}
	g.Lines = slices.Grow(g.Lines, more)
}

// Texts is the cells of each column.
func (g *Grid) Texts() ([]column.Texts, error) {
	if err := g.checkSize(); err != nil {
		return nil, err
	}
	texts := make([]column.Texts, len(g.cells))
	for j, p := range g.cells {
		p.Pad(len(g.Lines))
		texts[j] = p.Texts()
	}
	return texts, nil
}

// Table names the columns and works out their kinds. separator is what split
// the cells, or 0 if the format spells numbers in one way only.
func (g *Grid) Table(separator byte) (Table, error) {
	texts, err := g.Texts()
	if err != nil {
		return Table{}, err
	}
	path, lines := g.in.Path, g.Lines // so that the table does not keep the grid
	place := func(row int) string { return fmt.Sprintf("%s:%d", path, lines[row]) }
	notations := notations(g.in, texts, separator)
	headed := slices.ContainsFunc(g.Names, func(name string) bool { return name != "" })
	width := len(texts)
	for width > 1 && g.Names[width-1] == "" && texts[width-1].Blank() {
		width--
	}
	names, err := finalNames(g.in, g.Names[:width])
	if err != nil {
		return Table{}, err
	}
	var t Table
	for j, name := range names {
		from := column.Source{Place: place, Notation: notations[j]}
		switch {
		case headed && g.Names[j] == "" && texts[j].Blank():
		case g.verbatim[j]:
			t.Columns = append(t.Columns, column.OfTexts(name, texts[j], from))
		default:
			c := column.Infer(name, texts[j], from)
			t.Columns = append(t.Columns, c)
			t.Layout.Decimal = withMark(t.Layout.Decimal, c, texts[j], notations[j])
			g.noteMissingNumbers(c, texts[j])
		}
	}
	if t.Layout.Missing = g.missing; len(lines) > 0 {
		t.Layout.FirstRow, t.Layout.LastRow = int(lines[0]), int(lines[len(lines)-1])
	}
	return t, nil
}

// noteMissingNumbers finds the marks, such as None, that are missing values only among numbers.
func (g *Grid) noteMissingNumbers(c column.Column, written column.Texts) {
	if c.Kind() == column.Text || c.HasCells(written) {
		return
	}
	for row := range c.Len() {
		if c.Missing(row) {
			g.noteMissing(written.At(row))
		}
	}
}
