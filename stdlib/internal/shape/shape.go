// Package shape is the one rule that gives a Go value its columns: which parts
// count, what they are named, and what is written as text. Showing, tables and
// JSON files agree by sharing it.
package shape

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"cogpad/internal/mirror"
)

// Text is what v's String or Error method says. Maps, floats and records of
// numbers have none here, since such a method would round or merge their data.
func Text(v mirror.Value) (string, bool) {
	if !v.IsValid() || v.Type.Declared == nil && v.Kind() != reflect.Interface && v.Data.Type().NumMethod() == 0 {
		return "", false
	}
	inner := v
	if inner.Kind() == reflect.Interface {
		inner = inner.Elem()
	}
	if inner.Kind() == reflect.Pointer {
		inner = inner.Elem()
	}
	if !inner.IsValid() || inner.Kind() == reflect.Map || inner.Data.CanFloat() || isMeasurement(inner.Type) {
		return "", false
	}
	if _, listed := Listed(v); listed {
		return "", false
	}
	if inner.Type.Runtime == reflect.TypeFor[time.Time]() && inner.Data.CanInterface() {
		return inner.Data.Interface().(time.Time).Format(time.RFC3339Nano), true
	}
	return v.Text()
}

// isMeasurement reports whether t is a list of floats, or a struct that has a
// float among its fields and no list of other things.
func isMeasurement(t mirror.Type) bool {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64:
		return true
	case reflect.Slice, reflect.Array:
		return t.Elem().Kind() == reflect.Float64
	case reflect.Struct:
		floats := false
		for _, field := range Fields(t) {
			if isMeasurement(field.Type) {
				floats = true
			} else if field.Type.Kind() == reflect.Slice {
				return false
			}
		}
		return floats
	}
	return false
}

// Float is a float's value. A float32 gives the number that it prints as.
func Float(v mirror.Value) float64 {
	x := v.Data.Float()
	if v.Kind() == reflect.Float32 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
	}
	return x
}

// Key spells a map's key.
func Key(v mirror.Value) string {
	if text, ok := v.Text(); ok {
		return text
	}
	switch v.Kind() {
	case reflect.String:
		return v.Data.String()
	case reflect.Interface:
		return Key(v.Elem())
	case reflect.Struct:
		parts := make([]string, v.Data.NumField())
		for i := range parts {
			parts[i] = Key(v.Field(i))
		}
		return strings.Join(parts, " ")
	}
	return fmt.Sprint(v.Data)
}
