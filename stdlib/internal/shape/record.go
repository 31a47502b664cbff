package shape

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"sync"

	"cogpad/internal/mirror"
)

// A Field is a struct field that holds data.
type Field struct {
	Name     string
	Index    int
	Type     mirror.Type
	Embedded bool
}

var compiledFields sync.Map // of reflect.Type to []Field

// Fields lists the exported fields of a compiled struct, or all of a script's,
// as their `table` tags name them. The caller must not change the list.
func Fields(t mirror.Type) []Field {
	if t.Declared == nil {
		if known, ok := compiledFields.Load(t.Runtime); ok {
			return known.([]Field)
		}
	}
	var fields []Field
	for i, f := range t.Fields() {
		tag, kind := f.Tag.Get("table"), f.Type.Kind()
		visible := f.Exported || t.Declared != nil || f.Embedded && kind == reflect.Struct
		if visible && tag != "-" && f.Name != "_" && kind != reflect.Func && kind != reflect.Chan {
			fields = append(fields, Field{cmp.Or(tag, f.Name), i, f.Type, f.Embedded && tag == ""})
		}
	}
	if t.Declared == nil {
		compiledFields.Store(t.Runtime, fields)
	}
	return fields
}

// A summarizer is a result, such as a test's, that reads best as a few tables and
// sentences. Its first table stands for it wherever a table is needed.
type summarizer interface {
	Summary() (tables []any, lines []string)
}

// Summary returns what a compiled value's Summary method gives, if it has one.
func Summary(v mirror.Value) (tables []any, lines []string, ok bool) {
	if !v.IsValid() || v.Type.Declared != nil || !v.Type.Runtime.Implements(reflect.TypeFor[summarizer]()) ||
		!v.Data.CanInterface() || refers(v) && v.Data.IsNil() {
		return nil, nil, false
	}
	tables, lines = v.Data.Interface().(summarizer).Summary()
	return tables, lines, true
}

// A lister names its own columns. It is how a model, which cannot import this
// package, gives columns that are not fixed fields, such as a fit's parameters.
type lister interface {
	Columns(yield func(name string, value any) bool)
}

// Listed returns what v's Columns method yields, if v has one. A struct that
// only borrows it from an embedded field has none, as it would hide the others.
// One that embeds a lister and has its own method too tags that field `table:"-"`.
func Listed(v mirror.Value) (iter.Seq2[string, any], bool) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	inner := v
	if v.Kind() == reflect.Pointer {
		inner = v.Elem()
	}
	if kind := inner.Kind(); kind != reflect.Struct && kind != reflect.Map && !IsList(inner) {
		return nil, false
	}
	list, ok := columnsMethod(v)
	if ok && inner.Kind() == reflect.Struct {
		for i, f := range inner.Type.Fields() {
			if !f.Embedded || f.Tag.Get("table") == "-" {
				continue
			}
			if _, borrowed := columnsMethod(inner.Field(i)); borrowed || lists(f.Type) {
				return nil, false
			}
		}
	}
	return list, ok
}

func lists(t mirror.Type) bool {
	return t.Declared == nil && t.Runtime.NumMethod() > 0 && t.Runtime.Implements(reflect.TypeFor[lister]())
}

func columnsMethod(v mirror.Value) (iter.Seq2[string, any], bool) {
	switch {
	case v.Type.Declared != nil:
		return mirror.Method[func(func(string, any) bool)](v, "Columns")
	case lists(v.Type) && v.Data.CanInterface():
		if l, ok := v.Data.Interface().(lister); ok {
			return l.Columns, true
		}
	}
	return nil, false
}

// A Member is a named part of a record.
type Member struct {
	Name  string
	Value mirror.Value
}

// Members lists the parts of a record, which is a struct or a value with a
// Columns method, or a pointer to one. The parts of an embedded struct, and of a
// field that lists its columns, stand in its place unless their names would clash.
func Members(v mirror.Value) []Member { return members(v, 0) }

func members(v mirror.Value, depth int) (all []Member) {
	if list, ok := Listed(v); ok {
		for name, value := range list {
			all = append(all, Member{name, mirror.Of(value)})
		}
		return all
	}
	if v = Indirect(v); v.Kind() != reflect.Struct {
		return nil
	}
	fields := Fields(v.Type)
	for _, f := range fields {
		part := v.Field(f.Index)
		own := []Member{{f.Name, part}}
		if _, listed := Listed(part); (listed || f.Embedded) && depth < DeepestNesting {
			inner := members(part, depth+1)
			clash := slices.ContainsFunc(inner, func(m Member) bool {
				return slices.ContainsFunc(all, func(other Member) bool { return other.Name == m.Name }) ||
					slices.ContainsFunc(fields, func(other Field) bool { return other.Name == m.Name })
			})
			if !clash && (listed || len(inner) > 0) {
				own = inner
			}
		}
		all = append(all, own...)
	}
	return all
}

// IsRecord reports whether v has named parts that hold data.
func IsRecord(v mirror.Value) bool {
	if _, ok := Listed(v); ok {
		return true
	}
	v = Indirect(v)
	return v.Kind() == reflect.Struct && len(Fields(v.Type)) > 0
}

// Indirect follows a few pointers and interfaces.
func Indirect(v mirror.Value) mirror.Value {
	for i := 0; i < DeepestNesting && refers(v); i++ {
		v = v.Elem()
	}
	return v
}

func refers(v mirror.Value) bool { return v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface }

// IsList reports whether v is a slice or an array.
func IsList(v mirror.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Array }

// IsPlain reports whether t is a kind of number, string or bool.
func IsPlain(t mirror.Type) bool {
	return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}
