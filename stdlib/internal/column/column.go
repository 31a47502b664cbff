// Package column stores the cells of a table. Columns never change, so tables
// share them freely.
package column

import (
	"fmt"
	"math"
	"strings"
)

// A Kind is what a column's cells hold.
type Kind int

// The kinds of column.
const (
	Number Kind = iota
	Text
	Bool
)

// A Column is a named view of some cells.
type Column struct {
	Name  string
	cells *cells
	rows  []int32 // into cells, with -1 for a missing value; nil is every cell in order
}

// Cells from a file stay in their text form, which keeps "007" as it was
// written and costs little more than the file did.
type cells struct {
	kind    Kind
	numbers []float64 // if nil, texts holds the cells
	texts   Texts
	source  Source
	order   Order
	// guessed marks text that may be numbers mixed with something else.
	guessed bool
	// stacked marks numbers from several sources, which Settle has yet to check for 05 beside 5.
	stacked bool
	// pile and runs are set by Concat.
	pile *pile
	runs []run
}

// A Source says where text cells came from and how they spell numbers.
type Source struct {
	Place    func(row int) string // such as "rt.csv:12"; may be nil
	Notation Notation
}

// OfNumbers makes a column of numbers, in which NaN is missing. It keeps values.
func OfNumbers(name string, values []float64) Column {
	return Column{Name: name, cells: &cells{kind: Number, numbers: values}}
}

// OfBools makes a column of true and false from 1 and 0, in which NaN is missing. It keeps values.
func OfBools(name string, values []float64) Column {
	return Column{Name: name, cells: &cells{kind: Bool, numbers: values}}
}

// From is c with the source of its cells stated.
func (c Column) From(source Source) Column {
	stated := *c.cells
	stated.source, stated.pile, stated.runs, c.cells = source, nil, nil, &stated
	return c
}

// OfTexts makes a column of text, in which "" is missing.
func OfTexts(name string, texts Texts, source Source) Column {
	return Column{Name: name, cells: &cells{kind: Text, texts: texts, source: source}}
}

// Spelled makes a column of text, with no name yet, from each row's.
func Spelled(rows int, text func(row int) string) Column {
	var texts Packer
	texts.Reserve(rows, 0)
	for row := range rows {
		texts.Add(text(row))
	}
	return OfTexts("", texts.Texts(), Source{})
}

// Kind is what the cells hold.
func (c Column) Kind() Kind { return c.cells.kind }

// Guessed reports whether the column is text only because some cell is no number.
func (c Column) Guessed() bool { return c.cells.guessed }

// Len is the number of rows.
func (c Column) Len() int {
	if c.rows != nil {
		return len(c.rows)
	}
	return max(len(c.cells.numbers), c.cells.texts.Len())
}

// Named is c under another name.
func (c Column) Named(name string) Column {
	c.Name = name
	return c
}

func (c Column) cell(row int) int {
	if c.rows != nil {
		return int(c.rows[row])
	}
	return row
}

// Missing reports whether a row has no value.
func (c Column) Missing(row int) bool {
	switch i := c.cell(row); {
	case i < 0:
		return true
	case c.cells.numbers != nil:
		return math.IsNaN(c.cells.numbers[i])
	default:
		return c.cells.texts.At(i) == ""
	}
}

// Text spells a cell in full; a missing one is "".
func (c Column) Text(row int) string {
	switch i := c.cell(row); {
	case i < 0:
		return ""
	case c.cells.numbers == nil:
		return c.cells.texts.At(i)
	default:
		return spell(c.cells.kind, c.cells.numbers[i])
	}
}

func spell(kind Kind, x float64) string {
	switch {
	case math.IsNaN(x):
		return ""
	case kind != Bool:
		return Format(x)
	case x != 0:
		return "true"
	}
	return "false"
}

// Number is a cell as a number: NaN if it is missing, 1 and 0 for true and
// false. It reports false for any other text.
func (c Column) Number(row int) (float64, bool) {
	i := c.cell(row)
	switch {
	case i < 0:
		return math.NaN(), true
	case c.cells.numbers != nil:
		return c.cells.numbers[i], true
	}
	text := c.cells.texts.At(i)
	if x, ok := c.cells.source.Notation.Parse(text); ok {
		return x, true
	}
	if truth, ok := ParseBool(text); ok {
		return boolNumber(truth), true
	}
	return math.NaN(), MeansNoNumber(text)
}

func boolNumber(truth bool) float64 {
	if truth {
		return 1
	}
	return 0
}

// Numbers returns a fresh slice of every cell's Number, or an error that
// points to the first cell that has none.
func (c Column) Numbers() ([]float64, error) {
	values := make([]float64, c.Len())
	for row := range values {
		x, ok := c.Number(row)
		if !ok {
			return nil, c.NotNumber(row)
		}
		values[row] = x
	}
	return values, nil
}

// NotNumber explains why a row has no Number.
func (c Column) NotNumber(row int) error {
	switch {
	case !c.cells.texts.ContainsAny("0123456789"):
		return c.Unexpected(row, "a number; the column is text, with no number in it")
	case c.underHeader(row):
		return c.Unexpected(row, "a number; if this row is part of the header, skip it with read.Options{FirstRow: "+
			"…}, or if the word marks a missing value, list it in {Missing: …}")
	}
	return c.Unexpected(row, "a number"+c.cells.source.Notation.advice(c.Text(row)))
}

// underHeader reports whether a row is its file's first, with a word over a number.
func (c Column) underHeader(row int) bool {
	texts := c.cells.texts
	if c.cell(row) != 0 || c.cells.source.Place == nil || texts.Len() < 2 ||
		strings.ContainsAny(texts.At(0), "0123456789") {
		return false
	}
	_, number := c.cells.source.Notation.Parse(texts.At(1))
	return number
}

// Unexpected says where a cell is, what it holds and what it should.
func (c Column) Unexpected(row int, expected string) error {
	if c.Missing(row) {
		return fmt.Errorf("%s: column %q has a missing value, expected %s", c.Place(row), c.Name, expected)
	}
	return fmt.Errorf("%s: column %q holds %s, expected %s", c.Place(row), c.Name, Quote(c.Text(row)), expected)
}

// Place is the file and line of a row, or else its index.
func (c Column) Place(row int) string {
	if i := c.cell(row); i >= 0 && c.cells.source.Place != nil {
		return c.cells.source.Place(i)
	}
	return fmt.Sprintf("row %d", row)
}

// Source is the source for a column that is made from this one, row by row.
func (c Column) Source() Source {
	place, rows := c.cells.source.Place, c.rows // and not c, whose cells would then never be freed
	if place == nil || rows == nil {
		return c.cells.source
	}
	return Source{func(row int) string {
		if rows[row] < 0 {
			return fmt.Sprintf("row %d", row)
		}
		return place(int(rows[row]))
	}, c.cells.source.Notation}
}

// Quote quotes the start of a text for a message.
func Quote(text string) string {
	const longest = 60
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return fmt.Sprintf("%q", text)
}

// Counted gives "1 row" or "2 rows" for a message.
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Take picks the same rows from every column. A row of -1 is missing.
func Take(columns []Column, rows []int32) []Column {
	if rows == nil {
		rows = []int32{}
	}
	composed := map[*int32][]int32{} // columns that shared their rows still do
	taken := make([]Column, len(columns))
	for j, c := range columns {
		taken[j] = Column{c.Name, c.cells, rows}
		if len(c.rows) == 0 {
			continue
		}
		through, ok := composed[&c.rows[0]]
		if !ok {
			through = make([]int32, len(rows))
			for i, row := range rows {
				through[i] = -1
				if row >= 0 {
					through[i] = c.rows[row]
				}
			}
			composed[&c.rows[0]] = through
		}
		taken[j].rows = through
	}
	return taken
}

// Blank is a column of n missing values.
func Blank(name string, n int) Column {
	var b Builder
	b.Pad(n)
	return b.Column(name)
}
