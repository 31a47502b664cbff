package table

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"cogpad/internal/suggest"
	"cogpad/stdlib/internal/column"
)

// A Table is rows of data in named columns. The zero Table is empty.
type Table struct {
	columns []column.Column
	index   map[string]int
	lookups *sync.Map // of a column's name to its *lookup
}

// A Kind is what a column holds.
type Kind int

const (
	// Number is a column of float64 values.
	Number = Kind(column.Number)
	// Text is a column of strings.
	Text = Kind(column.Text)
	// Bool is a column of true and false, which count as 1 and 0.
	Bool = Kind(column.Bool)
)

// String is "number", "text" or "bool".
func (k Kind) String() string {
	switch k {
	case Number:
		return "number"
	case Text:
		return "text"
	case Bool:
		return "bool"
	}
	return fmt.Sprintf("Kind(%d)", int(k))
}

// assemble checks that columns are equally long and differently named.
func assemble(columns []column.Column) (*Table, error) {
	t := &Table{columns, make(map[string]int, len(columns)), new(sync.Map)}
	for j, c := range columns {
		if _, taken := t.index[c.Name]; taken {
			return nil, fmt.Errorf("two columns would be named %q; Rename one first", c.Name)
		}
		if c.Name == "" {
			return nil, fmt.Errorf("column %d of %d has no name", j+1, len(columns))
		}
		if first := columns[0]; c.Len() != first.Len() {
			return nil, fmt.Errorf("column %q has %s, but %q has %d",
				c.Name, column.Counted(c.Len(), "value"), first.Name, first.Len())
		}
		t.index[c.Name] = j
	}
	return t, nil
}

func (t *Table) take(rows []int32) *Table {
	return &Table{column.Take(t.columns, rows), t.index, new(sync.Map)}
}

// Len is the number of rows.
func (t *Table) Len() int {
	if len(t.columns) == 0 {
		return 0
	}
	return t.columns[0].Len()
}

// Columns lists the columns' names in order.
func (t *Table) Columns() []string {
	names := make([]string, len(t.columns))
	for j, c := range t.columns {
		names[j] = c.Name
	}
	return names
}

// String gives the table's size, such as "table of 72 rows and 5 columns".
func (t *Table) String() string {
	return fmt.Sprintf("table of %s and %s", column.Counted(t.Len(), "row"), column.Counted(len(t.columns), "column"))
}

// Has reports whether the table has a column of that name.
func (t *Table) Has(name string) bool {
	_, err := t.position(name)
	return err == nil
}

func (t *Table) position(name string) (int, error) {
	if j, ok := t.index[name]; ok {
		return j, nil
	}
	if same := t.alike(name); len(same) == 1 {
		return same[0], nil
	} else if len(same) > 1 {
		return 0, fmt.Errorf("column %q could be %q or %q", name, t.columns[same[0]].Name, t.columns[same[1]].Name)
	}
	if clause := cmp.Or(t.ofPairs(name), suggest.Clause(name, t.Columns())); clause != "" {
		return 0, fmt.Errorf("no column %q%s", name, clause)
	}
	return 0, fmt.Errorf("no column %q; the table has %s", name, listed(t.Columns()))
}

// alike finds the columns that have a name in any letter case.
func (t *Table) alike(name string) []int {
	var found []int
	for j, c := range t.columns {
		if strings.EqualFold(c.Name, name) {
			found = append(found, j)
		}
	}
	return found
}

// listed quotes the first few of some names.
func listed(names []string) string {
	const most = 12
	if len(names) == 0 {
		return "none"
	}
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, column.Quote(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}

func (t *Table) column(name string) (column.Column, error) {
	j, err := t.position(name)
	if err != nil {
		return column.Column{}, err
	}
	return t.columns[j], nil
}

func (t *Table) named(names []string) ([]column.Column, error) {
	return collect(len(names), func(i int) (column.Column, error) { return t.column(names[i]) })
}

func collect[T any](n int, at func(int) (T, error)) ([]T, error) {
	values := make([]T, n)
	for i := range values {
		var err error
		if values[i], err = at(i); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func cellsOf[T any](t *Table, name string, cell func(column.Column, int) (T, error)) ([]T, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	return collect(c.Len(), func(row int) (T, error) { return cell(c, row) })
}

// Kind says what a column holds.
func (t *Table) Kind(name string) (Kind, error) {
	c, err := t.column(name)
	if err != nil {
		return 0, err
	}
	return Kind(c.Kind()), nil
}

// Strings returns any column as text, with "" for a missing value. A number
// from a file keeps its digits, so participant 007 is "007".
func (t *Table) Strings(name string) ([]string, error) { return cellsOf(t, name, textAt) }

// Floats returns a column as numbers, with NaN for a missing value and 1 and 0
// for true and false. Any other cell is an error that gives its file and line.
func (t *Table) Floats(name string) ([]float64, error) { return cellsOf(t, name, floatAt) }

// Ints returns a column of whole numbers. A missing value is an error.
func (t *Table) Ints(name string) ([]int, error) { return cellsOf(t, name, intAt) }

// Bools returns a column of true and false, or of 1 and 0. A missing value is an error.
func (t *Table) Bools(name string) ([]bool, error) { return cellsOf(t, name, boolAt) }

// Missing says which rows have no value in a column.
func (t *Table) Missing(name string) ([]bool, error) {
	return cellsOf(t, name, func(c column.Column, row int) (bool, error) { return c.Missing(row), nil })
}

func textAt(c column.Column, row int) (string, error) { return c.Text(row), nil }

func floatAt(c column.Column, row int) (float64, error) {
	x, ok := c.Number(row)
	if !ok {
		return x, c.NotNumber(row)
	}
	return x, nil
}

func intAt(c column.Column, row int) (int, error) {
	x, ok := c.Number(row)
	if ok && x == math.Trunc(x) && math.Abs(x) < column.LargestExact {
		return int(x), nil
	}
	if n, err := strconv.Atoi(c.Text(row)); err == nil {
		return n, nil
	}
	return 0, c.Unexpected(row, "a whole number")
}

func boolAt(c column.Column, row int) (bool, error) {
	x, ok := c.Number(row)
	if !ok || x != 0 && x != 1 {
		return false, c.Unexpected(row, "true, false, 1 or 0")
	}
	return x == 1, nil
}

// Slice returns rows from up to, but not including, to, as far as the table has them.
func (t *Table) Slice(from, to int) *Table {
	from, to = max(from, 0), min(to, t.Len())
	var rows []int32
	for row := from; row < to; row++ {
		rows = append(rows, int32(row))
	}
	return t.take(rows)
}

// Head returns the first n rows.
func (t *Table) Head(n int) *Table { return t.Slice(0, n) }
