package variable

import (
	"errors"
	"fmt"
	"slices"

	"cogpad/stdlib/internal/column"
)

// Stack makes one table of groups, such as participants, that each hold just one. Each group's single
// values are repeated down its rows, after a column that numbers the groups. It reports false for other groups.
func Stack(path, counter string, count int, group func(i int) Variable) (Variable, bool) {
	stacked := Variable{Path: path, IsTable: true}
	var parts []Variable
	for i := range count {
		g := group(i)
		found := slices.DeleteFunc(candidates(g), func(c candidate) bool { return c.Minor })
		if len(found) != 1 || found[0].Columns == nil {
			return Variable{}, false
		}
		part := withLead(found[0].Variable, g, counter, i+1)
		parts = append(parts, part)
		stacked.Rows, stacked.Width = stacked.Rows+part.Rows, max(stacked.Width, part.Width)
	}
	stacked.Columns = func() ([]column.Column, error) { return stack(parts) }
	return stacked, count > 0
}

// withLead puts the group's number before its table, and its single values unless the table has them already.
func withLead(table, group Variable, counter string, number int) Variable {
	lead := []Variable{{Name: counter, Rows: 1, Width: 1, Columns: func() ([]column.Column, error) {
		return []column.Column{column.OfNumbers("", []float64{float64(number)})}, nil
	}}}
	for _, field := range group.Fields {
		if field.isScalar() && table.Path != group.Path {
			lead = append(lead, field)
		}
	}
	return Variable{Rows: table.Rows, Width: table.Width + len(lead), Columns: func() ([]column.Column, error) {
		before, errBefore := Join(lead, table.Rows)
		columns, err := table.Columns()
		return append(before, columns...), errors.Join(errBefore, err)
	}}
}

func stack(parts []Variable) ([]column.Column, error) {
	var columns []column.Column
	var pieces [][]column.Column
	for i, part := range parts {
		own, err := part.Columns()
		if err != nil {
			return nil, err
		}
		if i == 0 {
			columns, pieces = own, make([][]column.Column, len(own))
		}
		if !slices.EqualFunc(own, columns, func(a, b column.Column) bool { return a.Name == b.Name }) {
			return nil, fmt.Errorf("element %d has other columns than the first; expected the same in each", i+1)
		}
		for j, c := range own {
			pieces[j] = append(pieces[j], c)
		}
	}
	for j, c := range columns {
		columns[j] = column.Concat(c.Name, pieces[j]).Settle()
	}
	return columns, nil
}
