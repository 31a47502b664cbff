// Package variable finds the tables among the variables that R or MATLAB has saved.
package variable

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/source"
)

// A Variable is a saved value, as far as tables are concerned. It has Fields, or Columns, or is neither.
type Variable struct {
	// Name is its own, and Path is how its language would write it, such as study$trials.
	Name, Path string
	// Fields are the parts of a struct or a list.
	Fields []Variable
	// Rows and Width are the size of what Columns gives. A vector has one column.
	Rows, Width int
	// Columns decodes the values. A column that has no name of its own has "".
	Columns func() ([]column.Column, error)
	// RowNames, if set, gives the column that leads when the variable is read by itself.
	RowNames func() (column.Column, error)
	// IsTable marks a data frame and its kin, which never becomes part of another table.
	IsTable bool
	// Minor marks a lone vector, a row of settings and the like, which are read unasked only if nothing else is there.
	Minor bool
	// Table, if set, reads the variable as a table in place of Columns.
	Table func() (grid.Table, error)
	// Obstacle says why what may be a table cannot be read, and what to do.
	Obstacle string
}

func (v Variable) isArray() bool  { return v.Columns != nil && !v.IsTable && v.Rows > 0 && v.Width > 0 }
func (v Variable) isScalar() bool { return v.isArray() && v.Rows == 1 && v.Width == 1 }
func (v Variable) isVector() bool { return v.isArray() && v.Rows > 1 && v.Width == 1 }

// Named gives an array's columns as part of a table: rt, or pos.1 and pos.2.
func (v Variable) Named() ([]column.Column, error) {
	columns, err := v.Columns()
	for j, c := range columns {
		if len(columns) == 1 && (c.Name == "" || !v.IsTable) {
			columns[j].Name = v.Name
		} else {
			columns[j].Name = v.Name + "." + cmp.Or(c.Name, strconv.Itoa(j+1))
		}
	}
	return columns, err
}

// A candidate is a table that a file offers.
type candidate struct {
	Variable
	// leftOut names the fields beside the table's columns that do not fit them.
	leftOut []string
}

// candidates lists the tables in a variable.
func candidates(v Variable) []candidate {
	switch {
	case v.IsTable || v.Obstacle != "" || v.isArray() && v.Width > 1 && v.Rows > 1:
		return []candidate{{Variable: v}}
	case v.isArray() && !v.isScalar():
		if v.Minor = true; v.Width == 1 && v.Name != "" {
			v.Columns = v.Named
		}
		return []candidate{{Variable: v}}
	}
	var found []candidate
	lengths := sharedLengths(v.Fields)
	for _, rows := range lengths {
		c := sideBySide(v, rows)
		if len(lengths) > 1 {
			c.Path += fmt.Sprintf("[%d rows]", rows)
		}
		found = append(found, c)
	}
	for _, field := range v.Fields {
		for _, c := range candidates(field) {
			c.Minor = c.Minor || field.isArray() && slices.Contains(lengths, field.Rows)
			found = append(found, c)
		}
	}
	if !slices.ContainsFunc(v.Fields, Variable.isScalar) {
		return found
	}
	// Single values make a row by themselves, or go with the one vector beside them.
	rows := 1
	if i := slices.IndexFunc(v.Fields, Variable.isVector); i >= 0 && len(found) == 1 {
		rows = v.Fields[i].Rows
	} else if len(found) > 0 {
		return found
	}
	c := sideBySide(v, rows)
	c.Minor = true
	return []candidate{c}
}

// sharedLengths lists the numbers of rows that a named vector shares with some other array.
func sharedLengths(fields []Variable) []int {
	const most = 20 // a list with more is plainly no set of tables
	arrays, vectors := map[int]int{}, map[int]bool{}
	for _, field := range fields {
		if field.isArray() && field.Name != "" {
			arrays[field.Rows]++
			vectors[field.Rows] = vectors[field.Rows] || field.isVector()
		}
	}
	maps.DeleteFunc(arrays, func(rows, count int) bool { return count < 2 || !vectors[rows] })
	if len(arrays) > most {
		return nil
	}
	return slices.Sorted(maps.Keys(arrays))
}

// sideBySide makes a table of the fields that have so many rows. A single value, such as an id, fills a column.
func sideBySide(group Variable, rows int) candidate {
	c := candidate{Variable: Variable{Path: cmp.Or(group.Path, "variables"), Rows: rows, IsTable: true}}
	var parts []Variable
	for _, field := range group.Fields {
		if field.isArray() && field.Rows == rows || field.isScalar() {
			parts, c.Width = append(parts, field), c.Width+field.Width
		} else if field.Rows > 0 || len(field.Fields) > 0 {
			c.leftOut = append(c.leftOut, field.Path)
		}
	}
	c.Columns = func() ([]column.Column, error) { return Join(parts, rows) }
	return c
}

// Join puts variables side by side, each of so many rows or of one, which is repeated.
func Join(parts []Variable, rows int) ([]column.Column, error) {
	var columns []column.Column
	var first []int32
	for _, part := range parts {
		own, err := part.Named()
		if err != nil {
			return nil, err
		}
		if part.Rows != rows {
			if first == nil {
				first = make([]int32, rows)
			}
			own = column.Take(own, first)
		}
		columns = append(columns, own...)
	}
	return columns, nil
}

// Table reads the table that the options name, or else the only one there is.
func Table(in source.File, saved Variable) (grid.Table, error) {
	found := candidates(saved)
	var all, major []string
	for _, c := range found {
		if all = append(all, c.Path); !c.Minor {
			major = append(major, c.Path)
		}
	}
	if len(major) == 0 {
		major = all
	}
	switch {
	case len(found) == 0:
		return grid.Table{}, in.Errorf("there is no table: expected a data frame, a struct, a matrix or vectors")
	case in.Sheet == "" && len(major) > 1:
		return grid.Table{}, in.Errorf("%w", grid.Several(major))
	}
	i := slices.Index(all, major[0])
	if in.Sheet != "" {
		var err error
		if i, err = grid.Chosen(in, all); err != nil {
			return grid.Table{}, err
		}
	}
	t, err := found[i].read(in)
	t.Layout.Sheet, t.Layout.Sheets = all[i], all
	return t, err
}

func (c candidate) read(in source.File) (grid.Table, error) {
	switch err := grid.CheckSize(c.Rows, c.Width); {
	case c.Obstacle != "":
		return grid.Table{}, in.Errorf("%s is %s", column.Quote(c.Path), c.Obstacle)
	case err != nil:
		return grid.Table{}, in.Errorf("%w", err)
	case c.Table != nil:
		return c.Table()
	case in.Header > 0 || in.FirstRow > 0 || in.LastRow > 0:
		return grid.Table{}, in.Errorf("the options Header, FirstRow and LastRow count lines, which %s has not; "+
			"take rows from the table with Slice", column.Quote(c.Path))
	}
	columns, err := c.Columns()
	if err == nil && c.RowNames != nil {
		var lead column.Column
		lead, err = c.RowNames()
		columns = slices.Insert(columns, 0, lead)
	}
	if err != nil {
		return grid.Table{}, in.Errorf("%w", err)
	}
	if len(c.leftOut) > 0 && in.Sheet == "" {
		in.Warn("the table has %s; left out, for having another shape: %s",
			column.Counted(c.Rows, "row"), grid.Listed(c.leftOut))
	}
	return grid.Typed(in, columns)
}
