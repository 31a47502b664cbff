package grid

import (
	"fmt"
	"slices"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/source"
)

// Typed makes a table of columns whose kinds the file states. It applies the options Names, Missing and Text.
func Typed(in source.File, columns []column.Column) (Table, error) {
	written := make([]string, len(columns))
	for j, c := range columns {
		written[j] = c.Name
	}
	copy(written, in.Names)
	names, err := finalNames(in, written)
	if err != nil {
		return Table{}, err
	}
	var t Table
	path := in.Path
	from := column.Source{Place: func(row int) string { return fmt.Sprintf("%s, row %d", path, row+1) }}
	for j, c := range columns {
		if len(in.Missing) > 0 {
			c = t.withoutListed(c, in.Missing)
		}
		if IsText(in, names[j]) {
			c = column.Spelled(c.Len(), c.Text).Ordered(c.Order())
		}
		t.Columns = append(t.Columns, c.Named(names[j]).From(from))
	}
	return t, nil
}

func (t *Table) withoutListed(c column.Column, marks []string) column.Column {
	rows := make([]int32, c.Len())
	for row := range rows {
		rows[row] = int32(row)
		if cell := c.Text(row); cell != "" && slices.Contains(marks, cell) {
			if rows[row] = -1; !slices.Contains(t.Layout.Missing, cell) {
				t.Layout.Missing = append(t.Layout.Missing, cell)
			}
		}
	}
	return column.Take([]column.Column{c}, rows)[0]
}
