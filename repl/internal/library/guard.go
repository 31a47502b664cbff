package library

import (
	"reflect"
	"slices"
	"strings"

	"cogpad/internal/mirror"
	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/printing"
)

// opaque packages only store, compare and return what they are given as any.
var opaque = []string{"container/heap", "container/list", "context", "sync", "sync/atomic"}

// trusted packages may be given a script's values as any. Ours look at them
// through package mirror.
func trusted(path string) bool {
	return slices.Contains(opaque, path) || strings.HasPrefix(path, "cogpad/stdlib/") ||
		strings.HasPrefix(path, "cogpad/models/")
}

func takesAny(fn reflect.Type) bool {
	return slices.ContainsFunc(slices.Collect(fn.Ins()), mentionsAny)
}

func mentionsAny(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Interface:
		return t.NumMethod() == 0
	case reflect.Slice, reflect.Array, reflect.Map:
		return t.Name() == "" && mentionsAny(t.Elem())
	}
	return false
}

// guarded refuses to give fn a script's value, however deeply nested, as any.
func guarded(name string, fn reflect.Value) reflect.Value {
	return wrap(fn.Type(), fn, func(args []reflect.Value) []reflect.Value {
		for _, arg := range args {
			if !mentionsAny(arg.Type()) {
				continue
			}
			if found := scriptType(mirror.Of(arg.Interface()), map[uintptr]bool{}); found != "" {
				machine.Fail("%s takes any value, but as compiled code it cannot see the fields and methods of your "+
					"type %s; pass it built-in or compiled types (a map, a slice, a string) instead", name, found)
			}
		}
		return args
	})
}

func scriptType(v mirror.Value, seen map[uintptr]bool) string {
	if !v.IsValid() {
		return ""
	}
	if v.Type.Declared != nil {
		return v.Type.String()
	}
	if !printing.MayHoldScript(v.Type.Runtime) {
		return ""
	}
	var parts []mirror.Value
	switch v.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice:
		if seen[v.Data.Pointer()] {
			return ""
		}
		seen[v.Data.Pointer()] = true
		defer delete(seen, v.Data.Pointer())
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		parts = append(parts, v.Elem())
	case reflect.Slice, reflect.Array:
		for i := range v.Data.Len() {
			parts = append(parts, v.Index(i))
		}
	case reflect.Map:
		for _, entry := range v.Entries() {
			parts = append(parts, entry.Key, entry.Elem)
		}
	case reflect.Struct:
		for i, field := range v.Type.Fields() {
			if field.Exported {
				parts = append(parts, v.Field(i))
			}
		}
	}
	for _, part := range parts {
		if found := scriptType(part, seen); found != "" {
			return found
		}
	}
	return ""
}
