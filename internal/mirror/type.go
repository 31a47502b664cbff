// Package mirror is reflection that also understands a script's values.
//
// The interpreter erases a script's types, so package reflect alone sees
// neither their names, their real field names nor their methods. Code that
// takes values of any type from a script looks at them through Of.
package mirror

import "reflect"

// Declared is what the interpreter knows of a script's type.
type Declared interface {
	// String spells the type as fmt's %T does.
	String() string
	Elem() Type
	Key() Type
	Fields() []Field
	// Method returns the named method bound to receiver, or the zero Value.
	Method(receiver reflect.Value, name string) reflect.Value
	// Pointer is the type of a pointer to this type.
	Pointer() Type
	// Box makes the interface value that a script would hold.
	Box(reflect.Value) any
}

// A Type is a compiled type or a script's.
type Type struct {
	Runtime  reflect.Type
	Declared Declared // nil for a compiled type
}

// A Field is a struct field, as it was declared.
type Field struct {
	Name     string
	Type     Type
	Tag      reflect.StructTag
	Exported bool
	Embedded bool
}

// Kind is the kind of the type's underlying type.
func (t Type) Kind() reflect.Kind { return t.Runtime.Kind() }

// String spells the type as fmt's %T does.
func (t Type) String() string {
	if t.Declared != nil {
		return t.Declared.String()
	}
	return t.Runtime.String()
}

// Elem is the element type of an array, channel, map, pointer or slice.
func (t Type) Elem() Type {
	if t.Declared != nil {
		return t.Declared.Elem()
	}
	return Type{Runtime: t.Runtime.Elem()}
}

// Key is the key type of a map.
func (t Type) Key() Type {
	if t.Declared != nil {
		return t.Declared.Key()
	}
	return Type{Runtime: t.Runtime.Key()}
}

// Pointer is the type of a pointer to t.
func (t Type) Pointer() Type {
	if t.Declared != nil {
		return t.Declared.Pointer()
	}
	return Type{Runtime: reflect.PointerTo(t.Runtime)}
}

// Fields lists a struct's fields in order. The caller must not change the list.
func (t Type) Fields() []Field {
	if t.Declared != nil {
		return t.Declared.Fields()
	}
	fields := make([]Field, t.Runtime.NumField())
	for i := range fields {
		f := t.Runtime.Field(i)
		fields[i] = Field{f.Name, Type{Runtime: f.Type}, f.Tag, f.IsExported(), f.Anonymous}
	}
	return fields
}

// New returns a settable zero value of the type.
func (t Type) New() Value { return Value{t, reflect.New(t.Runtime).Elem()} }
