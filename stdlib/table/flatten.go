package table

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/shape"
)

const (
	deepestNesting = 16
	mostColumns    = 100_000
	mostCells      = 250_000_000
)

// A node gathers what the rows hold in one place: cells, or further parts.
type node struct {
	label string
	// short marks an embedded struct or a map, whose label its parts leave out
	// unless their names would then clash.
	short bool
	cells *column.Builder

	structType mirror.Type
	fields     []shape.Field
	byField    []*node
	ordered    []*node // fields of any struct seen here
	items      []*node
	byKey      map[string]*node
}

// A flattener spreads nested values over columns.
type flattener struct {
	row, parts int
}

func flatten(rowType mirror.Type, n int, at func(int) mirror.Value) (*Table, error) {
	var f flattener
	root := &node{}
	if n == 0 { // an empty slice still has its columns
		if rowType.Kind() == reflect.Pointer {
			rowType = rowType.Elem()
		}
		if err := f.put(root, rowType.New(), 0); err != nil {
			return nil, err
		}
		t, err := f.table(1, root)
		if err != nil {
			return nil, err
		}
		return t.Head(0), nil
	}
	for f.row = range n {
		if err := f.put(root, at(f.row), 0); err != nil {
			return nil, err
		}
		if err := checkSize(n, f.parts); err != nil {
			return nil, err
		}
	}
	t, err := f.table(n, root)
	if err == nil && len(t.columns) == 0 && rowType.Kind() != reflect.Map && rowType.Kind() != reflect.Slice {
		return nil, fmt.Errorf("cannot make a table of %s: it has no fields that hold data", rowType)
	}
	return t, err
}

func (f *flattener) node(label string) *node {
	f.parts++
	return &node{label: label}
}

// cell returns n's builder, ready for the current row.
func (f *flattener) cell(n *node) *column.Builder {
	if n.cells == nil {
		n.cells = new(column.Builder)
	}
	n.cells.Pad(f.row)
	return n.cells
}

// put spreads v over n. At depth 0 a struct is a row, whatever its methods.
func (f *flattener) put(n *node, v mirror.Value, depth int) error {
	if depth > deepestNesting {
		return fmt.Errorf("cannot make a table: %s is nested more than %d deep, or holds itself", n.label, deepestNesting)
	}
	if f.parts > mostColumns {
		return fmt.Errorf("cannot make a table of more than %d columns", mostColumns)
	}
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		if v.Data.IsNil() {
			if v.Kind() == reflect.Pointer {
				if kind, ok := kindOf(v.Type.Elem()); ok {
					f.cell(n).Expect(kind)
				}
			} else if depth > 0 {
				f.cell(n)
			}
			return nil
		}
		if inner := indirect(v); inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Interface {
			return fmt.Errorf("cannot make a table: %s points to itself", v.Type)
		} else if inner.Kind() != reflect.Struct || !isCell(v, n, depth) {
			return f.put(n, inner, depth)
		}
	}
	switch {
	case !v.IsValid() || v.Kind() == reflect.Func || v.Kind() == reflect.Chan:
		return nil
	case isCell(v, n, depth):
		addCell(f.cell(n), v)
		return nil
	case v.Kind() == reflect.Struct:
		return f.putFields(n, v, depth)
	case v.Kind() == reflect.Map:
		return f.putEntries(n, v, depth)
	case isList(v):
		return f.putItems(n, v, depth)
	}
	return fmt.Errorf("cannot put %s in a table", v.Type)
}

// isCell reports whether v goes in one cell.
func isCell(v mirror.Value, n *node, depth int) bool {
	inner := v
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		inner = indirect(v)
	}
	if _, plain := kindOf(inner.Type); plain {
		return true
	}
	if inner.Kind() == reflect.Struct && (depth == 0 || n.short) {
		if inner.Type == n.structType || len(shape.Fields(inner.Type)) > 0 {
			return false
		}
	}
	if inner.Type == n.structType {
		return false
	}
	_, spelled := shape.Text(v)
	return spelled
}

func (f *flattener) putFields(n *node, v mirror.Value, depth int) error {
	if n.structType != v.Type {
		n.structType, n.fields, n.byField = v.Type, shape.Fields(v.Type), nil
		for _, field := range n.fields {
			i := slices.IndexFunc(n.ordered, func(part *node) bool { return part.label == field.Name })
			if i < 0 {
				i, n.ordered = len(n.ordered), append(n.ordered, f.node(field.Name))
				n.ordered[i].short = field.Embedded
			} else if slices.Contains(n.byField, n.ordered[i]) {
				return fmt.Errorf("two fields of %s are named %q", v.Type, field.Name)
			}
			n.byField = append(n.byField, n.ordered[i])
		}
	}
	for i, field := range n.fields {
		if err := f.put(n.byField[i], v.Field(field.Index), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) putEntries(n *node, v mirror.Value, depth int) error {
	if v.Data.Len() == 0 {
		return nil
	}
	if n.byKey == nil {
		n.byKey = map[string]*node{}
		n.short = v.Type.Key().Kind() == reflect.String
	}
	previous := map[string]bool{}
	for _, entry := range v.Entries() {
		key := cmp.Or(shape.Key(entry.Key), "(empty)")
		if previous[key] {
			return fmt.Errorf("two keys of %s are spelled %q", v.Type, key)
		}
		previous[key] = true
		if n.byKey[key] == nil {
			n.byKey[key] = f.node(key)
		}
		if err := f.put(n.byKey[key], entry.Elem, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) putItems(n *node, v mirror.Value, depth int) error {
	for i := range v.Data.Len() {
		if i == len(n.items) {
			label := strconv.Itoa(i + 1)
			if depth == 0 {
				label = "V" + label
			}
			n.items = append(n.items, f.node(label))
		}
		if err := f.put(n.items[i], v.Index(i), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// table names the columns under roots: briefly where that is unambiguous.
func (f *flattener) table(rows int, roots ...*node) (*Table, error) {
	var columns []column.Column
	var fullNames []string
	uses := map[string]int{}
	var walk func(n *node, brief, full string)
	walk = func(n *node, brief, full string) {
		parts := slices.Concat(n.ordered, n.items)
		for _, key := range sortedKeys(n.byKey) {
			parts = append(parts, n.byKey[key])
		}
		full = dotted(full, n.label)
		if n.cells != nil {
			n.cells.Pad(rows)
			name := cmp.Or(dotted(brief, n.label), "Value")
			columns, fullNames = append(columns, n.cells.Column(name)), append(fullNames, cmp.Or(full, name))
			uses[name]++
		}
		if !n.short {
			brief = dotted(brief, n.label)
		}
		for _, part := range parts {
			walk(part, brief, full)
		}
	}
	for _, root := range roots {
		walk(root, "", "")
	}
	for j, c := range columns {
		if uses[c.Name] > 1 {
			columns[j].Name = fullNames[j]
		}
	}
	return assemble(columns)
}

func dotted(prefix, label string) string {
	if prefix == "" || label == "" {
		return prefix + label
	}
	return prefix + "." + label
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
		v = indirect(v)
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
