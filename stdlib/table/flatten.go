package table

import (
	"cmp"
	"fmt"
	"reflect"

	"cogpad/internal/mirror"
	"cogpad/internal/report"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/shape"
)

const (
	mostColumns = shape.MostColumns
	mostCells   = 250_000_000
)

// A sheet spreads nested values over a table's columns.
type sheet struct{ shape.Sheet[column.Builder] }

func newSheet() *sheet {
	var s sheet
	s.Put = func(b *column.Builder, row int, v mirror.Value) {
		b.Pad(row)
		if v.Kind() == reflect.Pointer && v.Data.IsNil() {
			kind, _ := kindOf(v.Type.Elem())
			b.Expect(kind)
		} else {
			addCell(b, v)
		}
	}
	return &s
}

func (s *sheet) table(rows int) (*Table, error) {
	return assemble(Map(s.Columns(), func(c shape.Column[column.Builder]) column.Column {
		c.Cells.Pad(rows)
		return c.Cells.Column(c.Name)
	}))
}

func flatten(rowType mirror.Type, n int, at func(int) mirror.Value) (*Table, error) {
	s := newSheet()
	if n == 0 { // an empty slice still has its columns
		if rowType.Kind() == reflect.Pointer {
			rowType = rowType.Elem()
		}
		if err := s.Add(0, rowType.New()); err != nil {
			return nil, err
		}
		t, err := s.table(1)
		if err != nil {
			return nil, err
		}
		return t.Head(0), nil
	}
	ctx := report.Caller()
	for row := range n {
		if err := cmp.Or(s.Add(row, at(row)), checkSize(n, s.Parts()), ctx.Err()); err != nil {
			return nil, err
		}
	}
	t, err := s.table(n)
	if err == nil && len(t.columns) == 0 && rowType.Kind() != reflect.Map && rowType.Kind() != reflect.Slice {
		return nil, fmt.Errorf("cannot make a table of %s: it has no fields that hold data", rowType)
	}
	return t, err
}

// kindOf is the kind of column that holds a plain type.
func kindOf(t mirror.Type) (column.Kind, bool) {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return column.Bool, true
	case kind >= reflect.Int && kind <= reflect.Float64:
		return column.Number, true
	case kind == reflect.String || kind == reflect.Complex64 || kind == reflect.Complex128:
		return column.Text, true
	}
	return 0, false
}

// addCell appends v, and reports whether it fits in one cell.
func addCell(b *column.Builder, v mirror.Value) bool {
	if text, ok := shape.Text(v); ok {
		b.Text(text)
		return true
	}
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = shape.Indirect(v)
	}
	switch data := v.Data; {
	case !v.IsValid():
		b.Pad(b.Len() + 1)
	case data.CanFloat():
		b.Number(shape.Float(v))
	case data.CanInt() && data.Int() > -column.LargestExact && data.Int() < column.LargestExact:
		b.Number(float64(data.Int()))
	case data.CanUint() && data.Uint() < column.LargestExact:
		b.Number(float64(data.Uint()))
	case data.CanInt() || data.CanUint() || data.CanComplex(): // a float64 would lose part of it
		b.Text(fmt.Sprint(data))
	case v.Kind() == reflect.Bool:
		b.Bool(data.Bool())
	case v.Kind() == reflect.String:
		b.Text(data.String())
	default:
		return false
	}
	return true
}
