package shape

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"cogpad/internal/mirror"
)

const (
	// DeepestNesting bounds how far values are followed.
	DeepestNesting = 16
	// MostColumns bounds a table's width.
	MostColumns = 100_000
)

// A Sheet spreads rows of nested values over named columns. Whoever uses it
// says how a column, of type C, keeps its cells.
type Sheet[C any] struct {
	// Put adds a row's cell to a column. Rows come in order, but a column may
	// lack some, and v may be a nil pointer or hold nothing.
	Put func(cells *C, row int, v mirror.Value)
	// Whole, if set, keeps in one cell a part of a row that would be spread. A row's fields have depth 1.
	Whole func(v mirror.Value, depth int) bool

	keys, values node[C]
	row, parts   int
}

// A Column is the cells under one name.
type Column[C any] struct {
	Name  string
	Cells *C
}

// A node gathers what the rows hold in one place: cells, or further parts.
type node[C any] struct {
	label string
	// short marks an embedded struct, a map or a value that lists its columns.
	// Its parts leave out its label unless their names would then clash.
	short bool
	cells *C
	// filled marks cells that are more than nil pointers, which are no column beside the parts of other rows.
	filled bool
	row    int // the last, counted from 1, that had a named part here

	structType mirror.Type // the last that was spread by its fields
	fields     []Field
	byField    []*node[C]
	ordered    []*node[C] // fields and listed columns, as they first came
	byName     map[string]*node[C]
	items      []*node[C]
	byKey      map[string]*node[C]
}

// Add spreads a row.
func (s *Sheet[C]) Add(row int, v mirror.Value) error {
	s.row = row
	return s.put(&s.values, v, 0)
}

// AddKey spreads the key that a row has in a map, under the name "Key".
func (s *Sheet[C]) AddKey(row int, v mirror.Value) error {
	s.row, s.keys.label = row, "Key"
	return s.put(&s.keys, v, 1)
}

// Parts is how many columns there are so far, or a few more.
func (s *Sheet[C]) Parts() int { return s.parts }

func (s *Sheet[C]) node(label string) *node[C] {
	s.parts++
	return &node[C]{label: label}
}

func (s *Sheet[C]) cell(n *node[C], v mirror.Value) {
	if n.cells == nil {
		n.cells = new(C)
	}
	n.filled = n.filled || v.Kind() != reflect.Pointer || !v.Data.IsNil()
	s.Put(n.cells, s.row, v)
}

// put spreads v over n.
func (s *Sheet[C]) put(n *node[C], v mirror.Value, depth int) error {
	switch {
	case depth > DeepestNesting:
		return fmt.Errorf("cannot make a table: %s is nested more than %d deep, or holds itself",
			n.label, DeepestNesting)
	case s.parts > MostColumns:
		return fmt.Errorf("cannot make a table of more than %d columns", MostColumns)
	case !v.IsValid() || v.Kind() == reflect.Interface && v.Data.IsNil():
		if depth > 0 {
			s.cell(n, mirror.Value{})
		}
		return nil
	case IsPlain(v.Type):
		s.cell(n, v)
		return nil
	case v.Kind() == reflect.Pointer && v.Data.IsNil():
		if IsPlain(v.Type.Elem()) || s.keepsWhole(v, depth) {
			s.cell(n, v)
		}
		return nil
	case v.Type == n.structType:
		return s.putFields(n, v, depth)
	case !(n.short && IsRecord(v)) && s.keepsWhole(v, depth):
		s.cell(n, v)
		return nil
	}
	if list, ok := Listed(v); ok {
		return s.putListed(n, list, depth)
	}
	inner := Indirect(v)
	switch {
	case refers(inner):
		return fmt.Errorf("cannot make a table: %s points to itself", v.Type)
	case refers(v) && inner.Kind() != reflect.Struct:
		return s.put(n, inner, depth)
	case v.Kind() == reflect.Func || v.Kind() == reflect.Chan:
		return nil
	case inner.Type != n.structType && isSpelled(v, depth == 0 || n.short):
		s.cell(n, v)
		return nil
	case inner.Kind() == reflect.Struct:
		return s.putFields(n, inner, depth)
	case v.Kind() == reflect.Map:
		return s.putEntries(n, v, depth)
	case IsList(v):
		return s.putItems(n, v, depth)
	}
	return fmt.Errorf("cannot put %s in a table", v.Type)
}

func (s *Sheet[C]) keepsWhole(v mirror.Value, depth int) bool {
	return depth > 0 && s.Whole != nil && s.Whole(v, depth)
}

// isSpelled reports whether v goes in one cell, as its text. A struct that is a
// row, or embedded in one, gives its fields whatever its methods.
func isSpelled(v mirror.Value, outermost bool) bool {
	if outermost && IsRecord(v) {
		return false
	}
	_, spelled := Text(v)
	return spelled
}

// named finds or makes n's part of that name.
func (s *Sheet[C]) named(n *node[C], name string) *node[C] {
	if n.byName[name] == nil {
		if n.byName == nil {
			n.byName = map[string]*node[C]{}
		}
		n.byName[name] = s.node(name)
		n.ordered = append(n.ordered, n.byName[name])
	}
	return n.byName[name]
}

func (s *Sheet[C]) putFields(n *node[C], v mirror.Value, depth int) error {
	if n.structType != v.Type {
		n.structType, n.fields, n.byField = v.Type, Fields(v.Type), nil
		for _, field := range n.fields {
			part := s.named(n, field.Name)
			if slices.Contains(n.byField, part) {
				return fmt.Errorf("two fields of %s are named %q", v.Type, field.Name)
			}
			part.short, n.byField = part.short || field.Embedded, append(n.byField, part)
		}
	}
	for i, field := range n.fields {
		if err := s.put(n.byField[i], v.Field(field.Index), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sheet[C]) putListed(n *node[C], list iter.Seq2[string, any], depth int) error {
	n.short = true
	for name, value := range list {
		if err := s.putOnce(s.named(n, cmp.Or(name, "(empty)")), mirror.Of(value), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sheet[C]) putEntries(n *node[C], v mirror.Value, depth int) error {
	if n.byKey == nil && v.Data.Len() > 0 {
		n.byKey, n.short = map[string]*node[C]{}, v.Type.Key().Kind() == reflect.String
	}
	for _, entry := range v.Entries() {
		key := cmp.Or(Key(entry.Key), "(empty)")
		if n.byKey[key] == nil {
			n.byKey[key] = s.node(key)
		}
		if err := s.putOnce(n.byKey[key], entry.Elem, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sheet[C]) putOnce(n *node[C], v mirror.Value, depth int) error {
	if n.row == s.row+1 {
		return fmt.Errorf("two keys or columns of one value are spelled %q", n.label)
	}
	n.row = s.row + 1
	return s.put(n, v, depth)
}

func (s *Sheet[C]) putItems(n *node[C], v mirror.Value, depth int) error {
	for i := range v.Data.Len() {
		if i == len(n.items) {
			label := strconv.Itoa(i + 1)
			if depth == 0 {
				label = "V" + label
			}
			n.items = append(n.items, s.node(label))
		}
		if err := s.put(n.items[i], v.Index(i), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// Columns names the columns so far: briefly where that is unambiguous.
func (s *Sheet[C]) Columns() []Column[C] {
	var columns []Column[C]
	var fullNames []string
	uses := map[string]int{}
	var walk func(n *node[C], brief, full string)
	walk = func(n *node[C], brief, full string) {
		parts := slices.Concat(n.ordered, n.items)
		for _, key := range slices.SortedFunc(maps.Keys(n.byKey), CompareText) {
			parts = append(parts, n.byKey[key])
		}
		full = Dotted(full, n.label)
		if n.cells != nil && (n.filled || len(parts) == 0) {
			name := cmp.Or(Dotted(brief, n.label), "Value")
			columns, fullNames = append(columns, Column[C]{name, n.cells}), append(fullNames, cmp.Or(full, name))
			uses[name]++
		}
		if !n.short {
			brief = Dotted(brief, n.label)
		}
		for _, part := range parts {
			walk(part, brief, full)
		}
	}
	walk(&s.keys, "", "")
	walk(&s.values, "", "")
	for j, c := range columns {
		if uses[c.Name] > 1 {
			columns[j].Name = fullNames[j]
		}
	}
	return columns
}

// Dotted names a part of a part, as in "Split.Slope".
func Dotted(prefix, label string) string {
	if prefix == "" || label == "" {
		return prefix + label
	}
	return prefix + "." + label
}
