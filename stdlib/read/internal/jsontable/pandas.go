package jsontable

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cogpad/stdlib/internal/column"
)

// hasSchema recognises what pandas writes with orient="table".
func hasSchema(parts []member) bool {
	schema, described := find(parts, "schema")
	data, filled := find(parts, "data")
	return len(parts) == 2 && described && filled && schema.isObject() && data.isArray()
}

// categoryOrders reads, from what hasSchema, the order of the levels of each column that is a category.
func categoryOrders(parts []member) map[string]column.Order {
	inside := func(parts []member, name string) []member {
		if m, ok := find(parts, name); ok && m.isNested() {
			return members(m)
		}
		return nil
	}
	orders := map[string]column.Order{}
	for _, field := range inside(inside(parts, "schema"), "fields") {
		if !field.isObject() {
			continue
		}
		name, named := find(members(field), "name")
		if levels := inside(inside(members(field), "constraints"), "enum"); named && levels != nil {
			orders[name.cell()] = column.OrderOf(cells(levels))
		}
	}
	return orders
}

// isSplit recognises what pandas writes with orient="split", of a frame or of a series.
func isSplit(parts []member) bool {
	data, filled := find(parts, "data")
	_, frame := find(parts, "columns")
	name, series := find(parts, "name")
	known := func(m member) bool {
		return m.name == "name" || m.isArray() && (m.name == "columns" || m.name == "index" || m.name == "data")
	}
	_, indexed := find(parts, "index")
	return filled && all(parts, known) &&
		(frame && !series && all(members(data), member.isArray) || series && indexed && !frame && !name.isNested())
}

func (r *reader) split(parts []member) error {
	data, _ := find(parts, "data")
	rows := members(data)
	var index []member
	if m, ok := find(parts, "index"); ok {
		if index = members(m); len(index) != len(rows) {
			return r.in.Errorf(`"index" has %d values, but "data" has %d rows`, len(index), len(rows))
		}
	}
	if isCount(cells(index)) {
		index = nil
	}
	labels, isFrame := find(parts, "columns")
	if len(index) > 0 {
		for range levels(index[0]) {
			r.grid.AddColumn("")
		}
	}
	if isFrame {
		for _, label := range members(labels) {
			r.grid.AddColumn(strings.Trim(strings.Join(levels(label), "."), "."))
		}
	} else {
		name, _ := find(parts, "name")
		r.grid.AddColumn(cmp.Or(name.cell(), "Value"))
	}
	for i, row := range rows {
		if err := r.addRow(row); err != nil {
			return err
		}
		var values []string
		if len(index) > 0 {
			values = levels(index[i])
		}
		if isFrame {
			values = append(values, cells(members(row))...)
		} else {
			values = append(values, row.cell())
		}
		if len(values) != len(r.grid.Names) {
			return r.in.ErrorAt(r.line, "row %d has %s, but the table has %s", i+1,
				column.Counted(len(values), "cell"), column.Counted(len(r.grid.Names), "column"))
		}
		for j, cell := range values {
			r.grid.Set(j, cell, true)
		}
	}
	return nil
}

// levels gives the parts of a label, of which a MultiIndex has several.
func levels(label member) []string {
	if label.isArray() {
		return cells(members(label))
	}
	return []string{label.cell()}
}

// isCount reports whether an index is pandas's default, 0, 1, 2 and so on, which says nothing.
func isCount(index []string) bool {
	for i, label := range index {
		if label != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

func hasNumberForName(m member) bool { return column.IsNumber(m.name) }

func isIdentifier(key string) bool { return strings.ContainsAny(key, "0123456789") }

// series reads one column of values under their index.
func (r *reader) series(parts []member) error {
	return r.fill(keyedRows(parts))
}

func keyedRows(parts []member) []row {
	indexed := !isCount(names(parts))
	rows := make([]row, len(parts))
	for i, part := range parts {
		if rows[i].member = part; indexed {
			rows[i].outer = keyed(part.name)
		}
	}
	return rows
}

// objects reads an object of objects, whose outer keys may name the rows or the columns.
func (r *reader) objects(parts []member) error {
	inner := make([][]member, len(parts))
	rectangular := true
	for i, part := range parts {
		inner[i] = members(part)
		rectangular = rectangular && slices.EqualFunc(inner[i], inner[0], func(a, b member) bool {
			return a.name == b.name
		})
	}
	orient := r.in.Orient
	if orient == "" && (!rectangular || slices.ContainsFunc(inner[0], member.holdsObjects)) {
		orient = "index"
	} else if orient == "" {
		orient = orientOf(parts, inner)
	}
	if orient == "" {
		return r.in.Errorf(`nothing shows whether %s and the other outer keys name columns or rows; say which with `+
			`read.Options{Orient: "columns"}, which is how pandas writes by default, or {Orient: "index"}`,
			column.Quote(parts[0].name))
	}
	if orient == "index" {
		return r.records(keyedRows(parts))
	}
	index := names(inner[0])
	if isCount(index) {
		index = nil
	}
	return r.columns(parts, index)
}

// areColumns reports whether an object is lists, or is lists of one length beside single values such as an id.
func areColumns(parts []member) bool {
	if all(parts, member.isNested) {
		return true
	}
	var lengths []int
	for _, part := range parts {
		if part.isArray() {
			lengths = append(lengths, len(members(part)))
		}
	}
	return len(lengths) > 0 && lengths[0] > 1 && len(slices.Compact(lengths)) == 1 &&
		!slices.ContainsFunc(parts, member.isObject) && !slices.ContainsFunc(parts, func(m member) bool {
		return isTrialField(m) && !m.isArray()
	})
}

// columns reads each part as a column, after the index if there is one. A single value fills its column.
func (r *reader) columns(parts []member, index []string) error {
	if index != nil {
		r.grid.AddColumn("")
	}
	first, lead := len(r.grid.Names), slices.IndexFunc(parts, member.isNested)
	values := make([][]member, len(parts))
	for j, part := range parts {
		if r.grid.AddColumn(part.name); !part.isNested() {
			continue
		}
		values[j] = members(part)
		if !slices.EqualFunc(values[j], values[lead], func(a, b member) bool { return a.name == b.name }) {
			return r.in.Errorf("%s and %s do not have the same rows; "+
				"expected a list of records, or columns of one length",
				column.Quote(parts[lead].name), column.Quote(part.name))
		}
	}
	for i, m := range values[lead] {
		if err := r.addRow(m); err != nil {
			return err
		}
		if index != nil {
			r.grid.Set(0, index[i], true)
		}
		for j, part := range parts {
			if part.isNested() {
				part = values[j][i]
			}
			r.grid.Set(first+j, part.cell(), true)
		}
	}
	return nil
}
