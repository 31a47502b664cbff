package bulk

import (
	"reflect"
	"strings"

	"cogpad/internal/mirror"
	"cogpad/internal/sharing"
)

// Concurrent reports whether a model, or a function that one holds, is known to write nothing that its calls share.
// Our own never do, but our models may hold functions and models of the user's.
func Concurrent(model any) bool { return concurrent(model, 0) }

func concurrent(model any, depth int) bool {
	if boxed, ok := model.(mirror.Boxed); ok {
		learns := boxed.Unbox().Method("Learn").IsValid()
		return sharing.MethodWritesNothing(model, "Respond") && (!learns || sharing.MethodWritesNothing(model, "Learn"))
	}
	v := reflect.ValueOf(model)
	if v.Kind() == reflect.Func {
		return v.IsNil() || sharing.FuncWritesNothing(model)
	}
	if v = reflect.Indirect(v); !v.IsValid() || !isOurs(v.Type()) {
		return false
	}
	if !v.CanAddr() {
		held := reflect.New(v.Type()).Elem()
		held.Set(v)
		v = held
	}
	return partsConcurrent(v, depth)
}

func isOurs(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && strings.HasPrefix(t.PkgPath(), "cogpad/models/")
}

// partsConcurrent looks for the user's code in the fields of our structs.
func partsConcurrent(v reflect.Value, depth int) bool {
	const deepest = 12 // ends a cycle of pointers
	switch kind := v.Kind(); {
	case depth > deepest:
		return false
	case kind == reflect.Func || kind == reflect.Interface:
		// Going by its address reaches an unexported field too.
		return v.IsNil() || concurrent(reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem().Interface(), depth+1)
	case kind == reflect.Pointer && isOurs(v.Type().Elem()):
		return v.IsNil() || partsConcurrent(v.Elem(), depth+1)
	case isOurs(v.Type()):
		for i := range v.NumField() {
			if !partsConcurrent(v.Field(i), depth+1) {
				return false
			}
		}
	}
	return true
}
