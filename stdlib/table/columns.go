package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/shape"
)

// Select keeps the named columns, in that order.
func (t *Table) Select(names ...string) (*Table, error) {
	columns, err := t.named(names)
	if err != nil {
		return nil, err
	}
	return assemble(columns)
}

// Drop leaves out the named columns.
func (t *Table) Drop(names ...string) (*Table, error) {
	dropped, err := t.named(names)
	if err != nil {
		return nil, err
	}
	return assemble(t.except(dropped))
}

func (t *Table) except(some []column.Column) []column.Column {
	names := map[string]bool{}
	for _, c := range some {
		names[c.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(t.columns), func(c column.Column) bool { return names[c.Name] })
}

// Rename gives a column another name.
func (t *Table) Rename(from, to string) (*Table, error) {
	j, err := t.position(from)
	if err != nil {
		return nil, err
	}
	columns := slices.Clone(t.columns)
	columns[j].Name = to
	return assemble(columns)
}

// with puts each column in place of the one of its name, or else at the end.
func (t *Table) with(added ...column.Column) (*Table, error) {
	columns := slices.Clone(t.columns)
	for _, c := range added {
		if len(t.columns) > 0 && c.Len() != t.Len() {
			return nil, fmt.Errorf("column %q has %s, but the table has %s",
				c.Name, column.Counted(c.Len(), "value"), column.Counted(t.Len(), "row"))
		}
		if j, ok := t.index[c.Name]; ok {
			columns[j] = c
		} else {
			columns = append(columns, c)
		}
	}
	return assemble(columns)
}

// With adds a column, or replaces the one with exactly that name. values is a
// slice with a value for each row, or one value for them all.
func (t *Table) With(name string, values any) (*Table, error) {
	v := mirror.Of(values)
	if list := shape.Indirect(v); shape.IsList(list) {
		c, err := listColumn(name, list)
		if err != nil {
			return nil, err
		}
		return t.with(c)
	}
	var b column.Builder
	if !addCell(&b, v) {
		return nil, fmt.Errorf("column %q must be a slice, a number, a string or a bool, not %s", name, typeOf(v))
	}
	return t.with(column.Take([]column.Column{b.Column(name)}, make([]int32, t.Len()))...)
}

// Split cuts a column's text at a separator, and adds the parts as new columns:
// t.Split("problem", "|", "left", "right") makes numbers of "2 | 7". The
// separator " " is any run of spaces. Every cell that is not missing must have
// as many parts as there are names.
func (t *Table) Split(name, separator string, into ...string) (*Table, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	if len(slices.Compact(slices.Sorted(slices.Values(into)))) != len(into) || len(into) == 0 {
		return nil, fmt.Errorf(`Split was given the new names %q; expected a different one for each part, `+
			`as in Split(%q, %q, "left", "right")`, into, name, separator)
	}
	packers := make([]column.Packer, len(into))
	for row := range c.Len() {
		var parts []string
		switch {
		case c.Missing(row):
			parts = make([]string, len(into))
		case separator == " ":
			parts = strings.Fields(c.Text(row))
		default:
			parts = strings.Split(c.Text(row), separator)
		}
		if len(parts) != len(into) {
			return nil, c.Unexpected(row,
				fmt.Sprintf("%s with %q between them", column.Counted(len(into), "part"), separator))
		}
		for j, part := range parts {
			packers[j].Add(strings.TrimSpace(part))
		}
	}
	columns := make([]column.Column, len(into))
	for j := range columns {
		columns[j] = column.Infer(into[j], packers[j].Texts(), c.Source())
	}
	return t.with(columns...)
}

// AsText makes text of the named columns, so that Regress takes codes such as
// 1, 2 and 3 for categories.
func (t *Table) AsText(names ...string) (*Table, error) {
	columns, err := t.named(names)
	if err != nil {
		return nil, err
	}
	for j, c := range columns {
		var texts column.Packer
		for row := range c.Len() {
			texts.Add(c.Text(row))
		}
		columns[j] = column.OfTexts(c.Name, texts.Texts(), c.Source()).Ordered(c.Order())
	}
	return t.with(columns...)
}

// Round rounds the named columns, or with no names every column of numbers, to
// so many decimals. It is for a table that goes into a paper.
func (t *Table) Round(decimals int, names ...string) (*Table, error) {
	if decimals < 0 || decimals > 17 {
		return nil, fmt.Errorf("cannot round to %d decimals; expected 0 to 17", decimals)
	}
	columns, err := t.named(names)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		columns = slices.DeleteFunc(slices.Clone(t.columns),
			func(c column.Column) bool { return c.Kind() != column.Number })
	}
	for j, c := range columns {
		values, err := c.Numbers()
		if err != nil {
			return nil, err
		}
		for i, x := range values {
			// exact, as scaling by ten is not
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', decimals, 64), 64)
			if values[i] = rounded; rounded == 0 {
				values[i] = math.Abs(rounded)
			}
		}
		columns[j] = column.OfNumbers(c.Name, values)
	}
	return t.with(columns...)
}

// Matrix returns the named columns, or with no names all of them, as a matrix
// with a row for each row. A missing value is NaN.
func (t *Table) Matrix(names ...string) (*mat.Dense, error) {
	columns, err := t.named(names)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		columns = t.columns
	}
	if t.Len() == 0 {
		return nil, fmt.Errorf("cannot make a matrix of a %v", t)
	}
	m := mat.NewDense(t.Len(), len(columns), nil)
	for j, c := range columns {
		values, err := c.Numbers()
		if err != nil {
			return nil, err
		}
		m.SetCol(j, values)
	}
	return m, nil
}
