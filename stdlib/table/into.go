package table

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cogpad/internal/mirror"
	"cogpad/internal/report"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/shape"
)

// Into undoes From: it sets a slice of structs to the table's rows.
//
//	var rows []struct{ Participant string; RT float64 }
//	t.Into(&rows)
//
// Fields find their columns by name, whatever the letter case, spaces and
// underscores, or by a tag such as `table:"key_resp.rt"`. A map field takes the
// columns that no other field does. A number or bool field with no column is an
// error, and any other draws a warning. A missing value becomes NaN, "" or a
// nil pointer; for an int or a bool it is an error.
func (t *Table) Into(h *host.Host, slice any) error {
	target := mirror.Of(slice)
	if target.Kind() != reflect.Pointer || target.Data.IsNil() || target.Elem().Kind() != reflect.Slice ||
		target.Elem().Type.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("expected a pointer to a slice of structs, as in Into(&rows), not %s", typeOf(target))
	}
	target = target.Elem()
	b := binder{table: t, used: map[string]bool{}}
	fill, err := b.bindStruct(target.Type.Elem(), "", "", 0)
	if err != nil {
		return err
	}
	if len(b.used) == 0 && !b.hasMap {
		return fmt.Errorf("no field of %s has a column; the table has %s", target.Type.Elem(), listed(t.Columns()))
	}
	if len(b.unfilled) > 0 {
		report.Warnf(h.Context(), "Into found no column for %s", listed(b.unfilled))
	}
	b.spare = slices.DeleteFunc(slices.Clone(t.columns), func(c column.Column) bool { return b.used[c.Name] })
	rows := mirror.Value{Type: target.Type, Data: reflect.MakeSlice(target.Data.Type(), t.Len(), t.Len())}
	for row := range t.Len() {
		if err := fill(rows.Index(row), row); err != nil {
			return err
		}
	}
	target.Data.Set(rows.Data)
	return nil
}

// A filler sets a value from a row.
type filler func(v mirror.Value, row int) error

// A binder matches the parts of a struct type with a table's columns.
type binder struct {
	table    *Table
	used     map[string]bool
	unfilled []string
	hasMap   bool
	spare    []column.Column
}

func (b *binder) find(names ...string) (column.Column, error) {
	squeeze := func(name string) string {
		separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		return strings.ToLower(strings.Join(strings.FieldsFunc(name, separates), ""))
	}
	var err error
	for _, name := range names {
		same := Filter(b.table.Columns(), func(other string) bool { return squeeze(other) == squeeze(name) })
		if len(same) == 1 && !b.table.Has(name) {
			name = same[0]
		}
		var c column.Column
		if c, err = b.table.column(name); err == nil {
			b.used[c.Name] = true
			return c, nil
		}
	}
	return column.Column{}, err
}

// bindStruct takes the prefix of its fields' columns in brief and in full, as From names them.
func (b *binder) bindStruct(t mirror.Type, brief, full string, depth int) (filler, error) {
	fields := shape.Fields(t)
	fillers, err := collect(len(fields), func(i int) (filler, error) {
		f := fields[i]
		if f.Embedded && f.Type.Kind() == reflect.Struct {
			return b.bindStruct(f.Type, brief, shape.Dotted(full, f.Name), depth+1)
		}
		return b.bind(f.Type, shape.Dotted(brief, f.Name), shape.Dotted(full, f.Name), depth+1)
	})
	return func(v mirror.Value, row int) error {
		for i, fill := range fillers {
			if err := fill(v.Field(fields[i].Index), row); err != nil {
				return err
			}
		}
		return nil
	}, err
}

func (b *binder) bind(t mirror.Type, brief, full string, depth int) (filler, error) {
	set, isCell := setterFor(t)
	switch kind := t.Kind(); {
	case isCell:
		c, err := b.find(full, brief)
		if err == nil {
			return func(v mirror.Value, row int) error { return set(v, c, row) }, nil
		}
		if plain, ok := kindOf(t); ok && plain != column.Text && !isEnumeration(t) {
			return nil, fmt.Errorf("field %s: %w (the tag `table:\"-\"` leaves a field out)", brief, err)
		}
	case depth > shape.DeepestNesting:
	case kind == reflect.Struct && len(shape.Fields(t)) > 0:
		return b.bindStruct(t, brief, full, depth)
	case kind == reflect.Slice || kind == reflect.Array:
		if fill := b.bindList(t, brief); fill != nil {
			return fill, nil
		}
	case kind == reflect.Map && t.Key().Kind() == reflect.String && !b.hasMap:
		if set, ok := setterFor(t.Elem()); ok {
			b.hasMap = true
			return func(v mirror.Value, row int) error { return b.fillMap(v, full+".", set, row) }, nil
		}
	}
	b.unfilled = append(b.unfilled, brief)
	return func(mirror.Value, int) error { return nil }, nil
}

// bindList reads name.1, name.2 and so on. A slice ends at its last value.
func (b *binder) bindList(t mirror.Type, name string) filler {
	set, ok := setterFor(t.Elem())
	var items []column.Column
	for ok && (t.Kind() == reflect.Slice || len(items) < t.Runtime.Len()) {
		c, err := b.find(shape.Dotted(name, strconv.Itoa(len(items)+1)))
		if err != nil {
			break
		}
		items = append(items, c)
	}
	if len(items) == 0 || t.Kind() == reflect.Array && len(items) < t.Runtime.Len() {
		return nil
	}
	return func(v mirror.Value, row int) error {
		n := len(items)
		if t.Kind() == reflect.Slice {
			for n > 0 && items[n-1].Missing(row) {
				n--
			}
			v.Data.Set(reflect.MakeSlice(t.Runtime, n, n))
		}
		for i, c := range items[:n] {
			if err := set(v.Index(i), c, row); err != nil {
				return err
			}
		}
		return nil
	}
}

func (b *binder) fillMap(v mirror.Value, prefix string, set setter, row int) error {
	v.Data.Set(reflect.MakeMap(v.Data.Type()))
	for _, c := range b.spare {
		if c.Missing(row) {
			continue
		}
		key, element := v.Type.Key().New(), v.Type.Elem().New()
		key.Data.SetString(strings.TrimPrefix(c.Name, prefix))
		if err := set(element, c, row); err != nil {
			return err
		}
		v.Data.SetMapIndex(key.Data, element.Data)
	}
	return nil
}
