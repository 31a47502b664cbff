package table

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"cogpad/internal/report"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
)

// A Row is one row, as Filter and Derive show it to a function. Asking it for
// a column that is not there, or for a number where there is a word, makes
// that call fail.
type Row struct {
	visit *visit
	index int
}

// A visit is one pass of a function over a table's rows.
type visit struct {
	table *Table
	found map[string]column.Column
	err   error
	// unnoticed names a column whose missing value the function took for a number.
	unnoticed string
	asked     bool // whether the function asked about missing values
}

func (t *Table) visit(each func(Row)) error {
	v := &visit{table: t, found: map[string]column.Column{}}
	for row := 0; row < t.Len() && v.err == nil; row++ {
		v.unnoticed, v.asked = "", false
		each(Row{v, row})
	}
	return v.err
}

func (r Row) column(name string) (column.Column, bool) {
	c, ok := r.visit.found[name]
	if !ok {
		var err error
		if c, err = r.visit.table.column(name); err != nil {
			r.visit.err = cmp.Or(r.visit.err, err)
			return c, false
		}
		r.visit.found[name] = c
	}
	return c, true
}

// Index is the row's number, from 0.
func (r Row) Index() int { return r.index }

// Text is a cell as text, or "" if it is missing.
func (r Row) Text(name string) string {
	if c, ok := r.column(name); ok {
		return c.Text(r.index)
	}
	return ""
}

// Float is a cell as a number, or NaN if it is missing.
func (r Row) Float(name string) float64 {
	c, ok := r.column(name)
	if !ok {
		return math.NaN()
	}
	x, err := floatAt(c, r.index)
	if r.visit.err = cmp.Or(r.visit.err, err); math.IsNaN(x) {
		r.visit.unnoticed = c.Name
	}
	return x
}

// Bool is a cell of true or false, or of 1 or 0. It is false if missing.
func (r Row) Bool(name string) bool {
	if math.IsNaN(r.Float(name)) {
		return false
	}
	c, _ := r.column(name)
	truth, err := boolAt(c, r.index)
	r.visit.err = cmp.Or(r.visit.err, err)
	return truth
}

// Missing reports whether a cell has no value.
func (r Row) Missing(name string) bool {
	r.visit.asked = true
	c, ok := r.column(name)
	return !ok || c.Missing(r.index)
}

// Filter keeps the rows for which keep is true:
//
//	t.Filter(func(r table.Row) bool { return r.Float("rt") < 2000 })
//
// A comparison with a missing number is false. Filter warns of the rows that
// it drops in that way, unless keep has asked r.Missing.
func (t *Table) Filter(h *host.Host, keep func(Row) bool) (*Table, error) {
	if keep == nil {
		return nil, errNoFunction
	}
	var rows []int32
	var lost int
	var names []string
	err := t.visit(func(r Row) {
		if keep(r) {
			rows = append(rows, int32(r.index))
		} else if name := r.visit.unnoticed; name != "" && !r.visit.asked {
			if lost++; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if lost > 0 {
		report.Warnf(h.Context(), "Filter dropped %s with no value for %s", column.Counted(lost, "row"), listed(names))
	}
	return t.keep(rows), nil
}

var errNoFunction = errors.New("the function is nil")

// keep takes some rows. A column that was text only because of the others
// becomes numbers.
func (t *Table) keep(rows []int32) *Table {
	kept := t.take(rows)
	for j, c := range kept.columns {
		kept.columns[j] = c.Settle()
	}
	return kept
}

// Complete keeps the rows that have a value in each of the named columns, or,
// with no names, in every column.
func (t *Table) Complete(names ...string) (*Table, error) {
	columns, err := t.named(names)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		columns = t.columns
	}
	return t.keep(completeRows(t.Len(), columns)), nil
}

func completeRows(n int, columns []column.Column) []int32 {
	var rows []int32
	for row := range n {
		if !slices.ContainsFunc(columns, func(c column.Column) bool { return c.Missing(row) }) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// Derive adds a column of numbers, or replaces the one with exactly that name:
//
//	t.Derive("ms", func(r table.Row) float64 { return 1000 * r.Float("rt") })
//
// NaN is a missing value, so arithmetic on one stays missing.
func (t *Table) Derive(name string, value func(Row) float64) (*Table, error) {
	if value == nil {
		return nil, errNoFunction
	}
	values := make([]float64, t.Len())
	if err := t.visit(func(r Row) { values[r.index] = value(r) }); err != nil {
		return nil, err
	}
	return t.with(column.OfNumbers(name, values))
}

// DeriveText is Derive for a column of text, in which "" is a missing value.
func (t *Table) DeriveText(name string, value func(Row) string) (*Table, error) {
	if value == nil {
		return nil, errNoFunction
	}
	var texts column.Packer
	if err := t.visit(func(r Row) { texts.Add(value(r)) }); err != nil {
		return nil, err
	}
	return t.with(column.OfTexts(name, texts.Texts(), column.Source{}))
}
