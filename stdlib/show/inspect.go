package show

import (
	"reflect"
	"slices"
	"strings"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/shape"
)

// A reference identifies a pointer, map or slice, to find cycles.
type reference struct {
	address uintptr
	length  int
	kind    reflect.Type
}

func referenceTo(v mirror.Value) (reference, bool) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map:
		return reference{v.Data.Pointer(), 0, v.Data.Type()}, !v.Data.IsNil()
	case reflect.Slice:
		return reference{v.Data.Pointer(), v.Data.Len(), v.Data.Type()}, v.Data.Len() > 0
	}
	return reference{}, false
}

// enter notes that v is being laid out, until leave, or reports false if it already is.
func (p *printer) enter(v mirror.Value) bool {
	ref, refers := referenceTo(v)
	if refers && slices.Contains(p.path, ref) {
		return false
	}
	p.path = append(p.path, ref)
	return true
}

func (p *printer) leave() { p.path = p.path[:len(p.path)-1] }

// concrete looks inside an interface.
func concrete(v mirror.Value) mirror.Value {
	if v.Kind() == reflect.Interface {
		return v.Elem()
	}
	return v
}

// A member is a named part of a value.
type member struct {
	name     string
	value    mirror.Value
	embedded bool
	index    int // of a struct's field
}

// receiver returns a pointer to a copy of a compiled struct that has nothing
// to show but its methods, such as a big.Int or a mat.Dense, and otherwise v.
func receiver(v mirror.Value) mirror.Value {
	if v.Kind() != reflect.Struct || v.Type.Declared != nil || !v.Data.CanInterface() {
		return v
	}
	if reflect.PointerTo(v.Type.Runtime).NumMethod() == 0 || len(fields(v)) > 0 {
		return v
	}
	copied := v.Type.New()
	copied.Data.Set(v.Data)
	return copied.Addr()
}

// ownText is what v's String or Error method says. A method that a struct only
// borrows from one embedded field does not count, as it would hide the others.
func ownText(v mirror.Value) (string, bool) {
	text, ok := receiver(v).Text()
	if !ok || isListed(v) {
		return "", false
	}
	if v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	if v.Kind() != reflect.Struct {
		return text, true
	}
	members := fields(v)
	borrowed := len(members) > 1 && slices.ContainsFunc(members, func(m member) bool {
		if !m.embedded {
			return false
		}
		inner, ok := m.value.Text()
		return ok && inner == text
	})
	return text, !borrowed
}

// A matrix is anything with gonum's Dims and At.
type matrix struct {
	rows, columns int
	at            func(i, j int) float64
}

func matrixOf(v mirror.Value) (matrix, bool) {
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.Data.IsNil() {
		return matrix{}, false
	}
	if v = receiver(v); v.Type.Declared == nil && v.Type.Runtime.NumMethod() < 2 {
		return matrix{}, false
	}
	dims, ok := mirror.Method[func() (int, int)](v, "Dims")
	if !ok {
		return matrix{}, false
	}
	at, ok := mirror.Method[func(i, j int) float64](v, "At")
	if !ok {
		return matrix{}, false
	}
	rows, columns := dims()
	return matrix{rows, columns, at}, true
}

// special reports whether v is shown by its methods rather than its parts.
func special(v mirror.Value) bool {
	if _, ok := ownText(v); ok {
		return true
	}
	_, ok := matrixOf(v)
	return ok
}

// isListed reports whether v names its own columns.
func isListed(v mirror.Value) bool {
	_, ok := shape.Listed(v)
	return ok
}

// record returns the struct that v is or points to, if that is shown by its fields, or v if it names its own columns.
func record(v mirror.Value) (mirror.Value, bool) {
	if v = concrete(v); isListed(v) {
		return v, true
	}
	inner := v
	if v.Kind() == reflect.Pointer {
		inner = v.Elem()
	}
	return inner, inner.Kind() == reflect.Struct && !special(v) && len(fields(inner)) > 0
}

// isAtom reports whether v has no parts to lay out.
func isAtom(v mirror.Value) bool {
	switch v = concrete(v); v.Kind() {
	case reflect.Pointer:
		if v.Data.IsNil() {
			return true
		}
		fallthrough
	case reflect.Struct, reflect.Slice, reflect.Array, reflect.Map:
		text, ok := ownText(v)
		_, tabular := tableOf(v)
		return ok && !tabular && !strings.Contains(text, "\n")
	}
	return true
}

func isList(v mirror.Value) bool {
	return (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && !special(v) && !isListed(v)
}

// floatOf returns v's number if v is shown as a floating-point number.
func floatOf(v mirror.Value) (float64, bool) {
	if v = concrete(v); !v.IsValid() || !v.Data.CanFloat() {
		return 0, false
	}
	if _, ok := v.Text(); ok {
		return 0, false
	}
	if v.Kind() == reflect.Float32 {
		return widen(v.Data.Float()), true
	}
	return v.Data.Float(), true
}

func isNumber(v mirror.Value) bool {
	if v = concrete(v); !v.IsValid() || !(v.Data.CanInt() || v.Data.CanUint() || v.Data.CanFloat()) {
		return false
	}
	_, named := v.Text()
	return !named
}

func typeName(t mirror.Type) string {
	return strings.NewReplacer("main.", "", "interface {}", "any").Replace(t.String())
}
