package bulk

import (
	"reflect"
	"strings"
)

// Concurrent reports whether a model is known to write nothing that its calls share. Ours never do,
// but they may hold functions and models of the user's.
func Concurrent(model any) bool { return ours(reflect.ValueOf(model)) }

func ours(v reflect.Value) bool {
	v = reflect.Indirect(v)
	if v.Kind() != reflect.Struct || !strings.HasPrefix(v.Type().PkgPath(), "cogpad/models/") {
		return false
	}
	return holdsOnlyOurs(v)
}

func holdsOnlyOurs(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Func:
		return v.IsNil()
	case reflect.Interface:
		return v.IsNil() || ours(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			if !holdsOnlyOurs(v.Field(i)) {
				return false
			}
		}
	}
	return true
}
