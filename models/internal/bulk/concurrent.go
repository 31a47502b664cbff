package bulk

import (
	"reflect"
	"strings"

	"cogpad/internal/mirror"
	"cogpad/internal/sharing"
)

// Concurrent reports whether a model, or a function that one holds, is known to write nothing that its calls share.
// Our own never do, but our models may hold functions and models of the user's.
func Concurrent(model any) bool {
	if boxed, ok := model.(mirror.Boxed); ok {
		learns := boxed.Unbox().Method("Learn").IsValid()
		return sharing.MethodWritesNothing(model, "Respond") && (!learns || sharing.MethodWritesNothing(model, "Learn"))
	}
	v := reflect.Indirect(reflect.ValueOf(model))
	switch v.Kind() {
	case reflect.Func:
		return v.IsNil() || sharing.FuncWritesNothing(model)
	case reflect.Struct:
		if !strings.HasPrefix(v.Type().PkgPath(), "cogpad/models/") {
			return false
		}
		held := reflect.New(v.Type()).Elem()
		held.Set(v)
		return partsConcurrent(held)
	}
	return false
}

func partsConcurrent(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Func, reflect.Interface:
		// Going by its address reaches an unexported field too.
		return v.IsNil() || Concurrent(reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem().Interface())
	case reflect.Struct:
		for i := range v.NumField() {
			if !partsConcurrent(v.Field(i)) {
				return false
			}
		}
	}
	return true
}
