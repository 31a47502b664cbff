package table

import (
	"fmt"
	"slices"

	"cogpad/internal/report"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
)

// Stack puts tables one below another, matching their columns by name. A column
// that some of them lack is missing in their rows, with a warning.
func Stack(h *host.Host, tables ...*Table) (*Table, error) {
	if i := slices.Index(tables, nil); i >= 0 {
		return nil, fmt.Errorf("table %d of %d to stack is nil", i+1, len(tables))
	}
	union := &Table{index: map[string]int{}}
	var parts [][]column.Column
	for i, t := range tables {
		for _, c := range t.columns {
			j, ok := 0, false
			if i > 0 {
				j, ok = union.match(c.Name, t)
			}
			if !ok {
				j, union.index[c.Name] = len(parts), len(parts)
				union.columns, parts = append(union.columns, c), append(parts, make([]column.Column, len(tables)))
			}
			parts[j][i] = c
		}
	}
	var partial []string
	columns := make([]column.Column, len(parts))
	for j, part := range parts {
		name, lacking := union.columns[j].Name, false
		for i, t := range tables {
			if part[i].Name == "" {
				part[i], lacking = column.Blank(name, t.Len()), lacking || t.Len() > 0
			}
		}
		if lacking {
			partial = append(partial, name)
		}
		columns[j] = column.Concat(name, part).Settle()
	}
	if len(partial) > 0 {
		report.Warnf(h.Context(), "not all the stacked tables have %s; the values are missing there", listed(partial))
	}
	return assemble(columns)
}

// match finds the column that stands for other's column of that name: the same
// name, or one in another letter case if neither table has both.
func (t *Table) match(name string, other *Table) (int, bool) {
	if j, ok := t.index[name]; ok {
		return j, true
	}
	if same := t.alike(name); len(same) == 1 && len(other.alike(name)) == 1 {
		return same[0], true
	}
	return 0, false
}
