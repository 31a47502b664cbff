package table

import (
	"errors"
	"fmt"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/shape"
)

// From makes a table of a slice of structs, with a row for each struct and a
// column for each field.
//
// An embedded struct's fields, and a map's keys, become columns under their own
// names. A nested struct gives names such as "Split.Slope", and a slice gives
// "Quantiles.1", "Quantiles.2" and so on. A value with a String method, such as
// a Choice, becomes text. A nil pointer is a missing value. The tag
// `table:"name"` renames a field, and `table:"-"` leaves it out. One of our
// own trials that timed out has a missing RT.
//
// From also takes a table; one struct, as one row; a slice of maps; a map from
// names to slices, as columns; any other map, with its keys in "Key"; a matrix
// or a slice of slices, as "V1", "V2" and so on; and a slice of plain values,
// or just one, as "Value".
func From(value any) (*Table, error) {
	switch x := value.(type) {
	case nil:
		return nil, errors.New("cannot make a table of nil")
	case *Table:
		if x == nil {
			return From(nil)
		}
		return x, nil
	case Table:
		return &x, nil
	case []column.Column:
		return assemble(x)
	}
	v := shape.Indirect(mirror.Of(value))
	if !v.IsValid() {
		return From(nil)
	}
	if m, ok := value.(mat.Matrix); ok {
		return fromMatrix(m)
	}
	if tables, _, ok := shape.Summary(mirror.Of(value)); ok && len(tables) > 0 {
		return From(tables[0])
	}
	if _, listed := shape.Listed(mirror.Of(value)); listed {
		return flatten(v.Type, 1, func(int) mirror.Value { return mirror.Of(value) })
	}
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		t, err := flatten(v.Type.Elem(), v.Data.Len(), v.Index)
		if err != nil {
			return nil, err
		}
		return t.withoutTimeouts(value)
	case reflect.Map:
		return fromMap(v)
	}
	return flatten(v.Type, 1, func(int) mirror.Value { return v })
}

func fromMatrix(m mat.Matrix) (*Table, error) {
	_, width := m.Dims()
	columns := make([]column.Column, width)
	for j := range columns {
		columns[j] = column.OfNumbers(fmt.Sprintf("V%d", j+1), mat.Col(nil, j, m))
	}
	return assemble(columns)
}

func fromMap(v mirror.Value) (*Table, error) {
	entries := v.Entries()
	var columns []column.Column
	for _, entry := range entries {
		if values := shape.Indirect(entry.Elem); entry.Key.Kind() == reflect.String && shape.IsList(values) {
			c, err := listColumn(entry.Key.Data.String(), values)
			if err != nil {
				return nil, err
			}
			columns = append(columns, c)
		}
	}
	if len(columns) == len(entries) && len(entries) > 0 {
		return assemble(columns)
	}
	s := newSheet()
	for row, entry := range entries {
		err := errors.Join(s.AddKey(row, entry.Key), s.Add(row, entry.Elem), checkSize(len(entries), s.Parts()))
		if err != nil {
			return nil, err
		}
	}
	return s.table(len(entries))
}

// New makes a table of named columns, each a slice of numbers, strings or bools:
//
//	table.New([]string{"distance", "rt"}, []int{1, 2}, []float64{640, 610})
func New(names []string, columns ...any) (*Table, error) {
	if len(names) != len(columns) {
		return nil, fmt.Errorf("table.New was given %s but %s",
			column.Counted(len(names), "name"), column.Counted(len(columns), "column"))
	}
	built, err := collect(len(names), func(j int) (column.Column, error) {
		return listColumn(names[j], shape.Indirect(mirror.Of(columns[j])))
	})
	if err != nil {
		return nil, err
	}
	return assemble(built)
}

func listColumn(name string, values mirror.Value) (column.Column, error) {
	if !shape.IsList(values) {
		return column.Column{}, fmt.Errorf("column %q must be a slice, not %s", name, typeOf(values))
	}
	var b column.Builder
	if kind, ok := kindOf(values.Type.Elem()); ok {
		b.Expect(kind)
	}
	for i := range values.Data.Len() {
		if !addCell(&b, values.Index(i)) {
			return column.Column{}, fmt.Errorf("column %q must hold numbers, strings or bools, not %s",
				name, typeOf(values.Index(i)))
		}
	}
	return b.Column(name), nil
}

func typeOf(v mirror.Value) string {
	if !v.IsValid() {
		return "nil"
	}
	return v.Type.String()
}
