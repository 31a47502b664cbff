package table

import (
	"errors"
	"fmt"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/column"
)

// From makes a table of a slice of structs, with a row for each struct and a
// column for each field.
//
// An embedded struct's fields, and a map's keys, become columns under their own
// names. A nested struct gives names such as "Split.Slope", and a slice gives
// "Quantiles.1", "Quantiles.2" and so on. A value with a String method, such as
// a Choice, becomes text. A nil pointer is a missing value. The tag
// `table:"name"` renames a field, and `table:"-"` leaves it out.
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
	v := indirect(mirror.Of(value))
	if !v.IsValid() {
		return From(nil)
	}
	if m, ok := value.(mat.Matrix); ok {
		return fromMatrix(m)
	}
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		return flatten(v.Type.Elem(), v.Data.Len(), v.Index)
	case reflect.Map:
		return fromMap(v)
	}
	return flatten(v.Type, 1, func(int) mirror.Value { return v })
}

// indirect follows a few pointers and interfaces.
func indirect(v mirror.Value) mirror.Value {
	for range deepestNesting {
		if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
			v = v.Elem()
		}
	}
	return v
}

func isList(v mirror.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Array }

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
		if values := indirect(entry.Elem); entry.Key.Kind() == reflect.String && isList(values) {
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
	var f flattener
	keys, values := &node{label: "Key"}, &node{}
	for row, entry := range entries {
		f.row = row
		if err := errors.Join(f.put(keys, entry.Key, 1), f.put(values, entry.Elem, 0), checkSize(len(entries), f.parts)); err != nil {
			return nil, err
		}
	}
	return f.table(len(entries), keys, values)
}

// New makes a table of named columns, each a slice of numbers, strings or bools:
//
//	table.New([]string{"distance", "rt"}, []int{1, 2}, []float64{640, 610})
func New(names []string, columns ...any) (*Table, error) {
	if len(names) != len(columns) {
		return nil, fmt.Errorf("table.New was given %s but %s", column.Counted(len(names), "name"), column.Counted(len(columns), "column"))
	}
	built, err := collect(len(names), func(j int) (column.Column, error) {
		return listColumn(names[j], indirect(mirror.Of(columns[j])))
	})
	if err != nil {
		return nil, err
	}
	return assemble(built)
}

func listColumn(name string, values mirror.Value) (column.Column, error) {
	if !isList(values) {
		return column.Column{}, fmt.Errorf("column %q must be a slice, not %s", name, typeOf(values))
	}
	var b column.Builder
	if kind, ok := kindOf(values.Type.Elem()); ok {
		b.Expect(kind)
	}
	for i := range values.Data.Len() {
		if !addCell(&b, values.Index(i)) {
			return column.Column{}, fmt.Errorf("column %q must hold numbers, strings or bools, not %s", name, typeOf(values.Index(i)))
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
