// Package jsoncodec is encoding/json for values that may be, or hold, a script's
// values. It walks the script's types by that package's documented rules, and
// leaves all reading and writing of JSON text to it.
package jsoncodec

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"cogpad/internal/mirror"
)

// A member is a struct field as JSON sees it.
type member struct {
	name    string
	path    []int
	through []string // the embedded structs on the way
	tagged  bool
	options []string
}

// members flattens embedded structs, and keeps the fields that no other hides.
func members(t mirror.Type) []member {
	var all []member
	var collect func(t mirror.Type, outer member, open []mirror.Type)
	collect = func(t mirror.Type, outer member, open []mirror.Type) {
		for i, field := range t.Fields() {
			inner := field.Type
			if inner.Kind() == reflect.Pointer {
				inner = inner.Elem()
			}
			embedded, tag := field.Embedded && inner.Kind() == reflect.Struct, field.Tag.Get("json")
			if tag == "-" || !field.Exported && !embedded {
				continue
			}
			words := strings.Split(tag, ",")
			if !validName(words[0]) {
				words[0] = ""
			}
			m := member{cmp.Or(words[0], field.Name), append(slices.Clip(outer.path), i), outer.through,
				words[0] != "", words[1:]}
			if m.tagged || !embedded {
				all = append(all, m)
			} else if !slices.Contains(open, inner) {
				m.through = append(slices.Clip(m.through), field.Name)
				collect(inner, m, append(open, inner))
			}
		}
	}
	collect(t, member{}, []mirror.Type{t})
	return slices.DeleteFunc(slices.Clone(all), func(m member) bool {
		return slices.ContainsFunc(all, func(rival member) bool {
			if rival.name != m.name || slices.Equal(rival.path, m.path) {
				return false
			}
			return len(rival.path) < len(m.path) || len(rival.path) == len(m.path) && (rival.tagged || !m.tagged)
		})
	})
}

func validName(name string) bool {
	return !strings.ContainsFunc(name, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", c)
	})
}

// quoted reports whether the member's value is written inside a JSON string.
func (m member) quoted(t mirror.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return slices.Contains(m.options, "string") && (t.Kind() <= reflect.Float64 || t.Kind() == reflect.String)
}

// in finds the member in a struct. A nil embedded pointer is filled in, or else
// ends the search.
func (m member) in(v mirror.Value, fill bool) mirror.Value {
	for _, i := range m.path {
		if v.Kind() == reflect.Pointer {
			if v.Data.IsNil() && fill {
				allocate(v)
			}
			if v = v.Elem(); !v.IsValid() {
				return v
			}
		}
		v = v.Field(i)
	}
	return v
}

func allocate(pointer mirror.Value) { assign(pointer.Data, pointer.Type.Elem().New().Addr().Data) }

// assign copies between two types of one layout.
func assign(dst, src reflect.Value) {
	reflect.NewAt(src.Type(), dst.Addr().UnsafePointer()).Elem().Set(src)
}

// method looks on v and, as encoding/json does, on its address.
func method[F any](v mirror.Value, name string) (F, bool) {
	if v.Data.CanAddr() && v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface {
		v = v.Addr()
	}
	return mirror.Method[F](v, name)
}

// namedType gives encoding/json's errors the script's name for a type.
type namedType struct {
	reflect.Type
	name string
}

func (t namedType) String() string { return t.name }

func named(t mirror.Type) reflect.Type { return namedType{t.Runtime, t.String()} }
