package mirror

import (
	"fmt"
	"reflect"
)

// A Value pairs a Type with the data. Read and set numbers and strings through
// Data; reach parts through Value's methods, which keep their types. Every
// field of a script's struct can be read and set, lower-case ones too.
type Value struct {
	Type Type
	Data reflect.Value
}

// Boxed is a script's value inside an interface.
type Boxed interface{ Unbox() Value }

// Of looks at x. The result is not valid if x is nil.
func Of(x any) Value {
	if boxed, ok := x.(Boxed); ok {
		return boxed.Unbox()
	}
	return compiled(reflect.ValueOf(x))
}

func compiled(data reflect.Value) Value {
	if !data.IsValid() {
		return Value{}
	}
	return Value{Type{Runtime: data.Type()}, data}
}

// part pairs a part of a value with its type. The interpreter cuts a recursive
// type short with stand-ins of the same layout, which part undoes.
func part(t Type, data reflect.Value) Value {
	if data.Type() == t.Runtime {
		return Value{t, data}
	}
	if !data.CanAddr() {
		held := reflect.New(data.Type()).Elem()
		held.Set(data)
		data = held
	}
	return Value{t, reflect.NewAt(t.Runtime, data.Addr().UnsafePointer()).Elem()}
}

// IsValid reports whether v holds anything.
func (v Value) IsValid() bool { return v.Data.IsValid() }

// Kind is reflect.Invalid if v holds nothing.
func (v Value) Kind() reflect.Kind { return v.Data.Kind() }

// Index is an element of an array or slice.
func (v Value) Index(i int) Value { return part(v.Type.Elem(), v.Data.Index(i)) }

// Field is field i of a struct.
func (v Value) Field(i int) Value {
	if v.Type.Declared == nil {
		return compiled(v.Data.Field(i))
	}
	return part(v.Type.Fields()[i].Type, v.Data.Field(i))
}

// Elem is what a pointer points to or an interface holds; not valid for nil.
func (v Value) Elem() Value {
	switch {
	case v.Data.IsNil():
		return Value{}
	case v.Kind() == reflect.Pointer:
		return part(v.Type.Elem(), v.Data.Elem())
	case v.Data.CanInterface():
		return Of(v.Data.Interface())
	}
	if v.Data.CanAddr() { // an unexported field of a compiled type may hold a script's value
		return Of(reflect.NewAt(v.Data.Type(), v.Data.Addr().UnsafePointer()).Elem().Interface())
	}
	return compiled(v.Data.Elem())
}

// Addr is a pointer to v, whose Data must be addressable.
func (v Value) Addr() Value { return part(v.Type.Pointer(), v.Data.Addr()) }

// Interface returns v as an interface value, so that Of(v.Interface()) is v again.
func (v Value) Interface() any {
	switch {
	case !v.IsValid():
		return nil
	case v.Type.Declared != nil && v.Kind() != reflect.Interface:
		return v.Type.Declared.Box(v.Data)
	}
	return v.Data.Interface()
}

// Method returns v's exported method as a function value, or the zero Value.
func (v Value) Method(name string) reflect.Value {
	switch {
	case !v.IsValid() || !v.Data.CanInterface():
		return reflect.Value{}
	case v.Kind() == reflect.Interface:
		return v.Elem().Method(name)
	case v.Type.Declared != nil:
		return v.Type.Declared.Method(v.Data, name)
	}
	return v.Data.MethodByName(name)
}

// Method returns v's method of that name if it has the signature F.
func Method[F any](v Value, name string) (F, bool) {
	if method := v.Method(name); method.IsValid() {
		f, ok := method.Interface().(F)
		return f, ok
	}
	var none F
	return none, false
}

// Text calls v's Error or String method, if it has one and is no nil pointer.
func (v Value) Text() (string, bool) {
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.Data.IsNil() || !v.Data.CanInterface() {
		return "", false
	}
	if v.Kind() == reflect.Interface {
		return v.Elem().Text()
	}
	if v.Type.Declared == nil {
		if v.Data.NumMethod() == 0 {
			return "", false
		}
		switch x := v.Data.Interface().(type) {
		case error:
			return x.Error(), true
		case fmt.Stringer:
			return x.String(), true
		}
		return "", false
	}
	for _, name := range []string{"Error", "String"} {
		if text, ok := Method[func() string](v, name); ok {
			return text(), true
		}
	}
	return "", false
}
