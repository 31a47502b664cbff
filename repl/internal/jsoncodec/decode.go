package jsoncodec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"cogpad/internal/mirror"
)

// Options are those of a json.Decoder.
type Options struct{ UseNumber, DisallowUnknownFields bool }

// IsPlain reports whether encoding/json can decode into target by itself.
func IsPlain(target any) bool {
	v := mirror.Of(target)
	if v.Kind() == reflect.Pointer && v.Elem().Kind() == reflect.Interface {
		return v.Type.Declared == nil && v.Elem().Elem().Type.Declared == nil
	}
	return v.Type.Declared == nil
}

// Unmarshal is json.Unmarshal for a target that is not plain.
func Unmarshal(data []byte, target any, options Options) error {
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return err
	}
	v := mirror.Of(target)
	if v.Kind() != reflect.Pointer || v.Data.IsNil() {
		return &json.InvalidUnmarshalError{Type: named(v.Type)}
	}
	d := decoder{Options: options}
	if err := d.value(textOf(data), v.Elem()); err != nil {
		return err
	}
	return d.first
}

// A decoder goes on after a value of the wrong type, and keeps the first such error.
type decoder struct {
	Options
	first     error
	structure string
	path      []string
}

func (d *decoder) save(err error) {
	if mismatch, ok := err.(*json.UnmarshalTypeError); ok && len(d.path) > 0 {
		if mismatch.Field == "" {
			mismatch.Struct = d.structure
		}
		mismatch.Field = strings.TrimSuffix(strings.Join(d.path, ".")+"."+mismatch.Field, ".")
	}
	if d.first == nil {
		d.first = err
	}
}

func (d *decoder) mismatch(t text, want mirror.Type) error {
	end := int64(len(t.raw))
	if t.raw[0] == '{' || t.raw[0] == '[' {
		end = 1
	}
	d.save(&json.UnmarshalTypeError{Value: t.kind(), Type: named(want), Offset: t.offset + end})
	return nil
}

type unmarshaler = func([]byte) error

func (d *decoder) value(t text, v mirror.Value) error {
	null := t.raw[0] == 'n'
	switch {
	case v.Kind() == reflect.Interface && !null && v.Elem().Kind() == reflect.Pointer && v.Elem().Elem().IsValid():
		return d.value(t, v.Elem().Elem())
	case v.Type.Declared == nil:
		return d.compiled(t, v)
	case null && (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface):
		v.Data.SetZero()
		return nil
	case v.Kind() == reflect.Pointer:
		if v.Data.IsNil() {
			allocate(v)
		}
		return d.value(t, v.Elem())
	case v.Kind() == reflect.Interface:
		return d.mismatch(t, v.Type)
	}
	if unmarshal, ok := method[unmarshaler](v, "UnmarshalJSON"); ok {
		return unmarshal(t.raw)
	}
	if unmarshal, ok := method[unmarshaler](v, "UnmarshalText"); ok && !null {
		var content string
		if json.Unmarshal(t.raw, &content) != nil {
			return d.mismatch(t, v.Type)
		}
		return unmarshal([]byte(content))
	}
	switch kind := v.Kind(); {
	case null || kind <= reflect.Complex128 || kind == reflect.String,
		kind == reflect.Slice && t.raw[0] == '"' && v.Type.Elem().Kind() == reflect.Uint8:
		return d.compiled(t, v)
	case kind == reflect.Struct && t.raw[0] == '{':
		return d.fields(t, v)
	case kind == reflect.Map && t.raw[0] == '{':
		return d.entries(t, v)
	case (kind == reflect.Slice || kind == reflect.Array) && t.raw[0] == '[':
		return d.list(t, v)
	}
	return d.mismatch(t, v.Type)
}

func (d *decoder) compiled(t text, v mirror.Value) error {
	inner := json.NewDecoder(bytes.NewReader(t.raw))
	if d.UseNumber {
		inner.UseNumber()
	}
	if d.DisallowUnknownFields {
		inner.DisallowUnknownFields()
	}
	err := inner.Decode(v.Data.Addr().Interface())
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	if !holdsStruct(v.Type.Runtime) {
		mismatch.Field = "" // Go 1.27 puts indices here
	}
	if mismatch.Offset += t.offset; v.Type.Declared != nil {
		mismatch.Type = named(v.Type)
	}
	d.save(mismatch)
	return nil
}

func holdsStruct(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array, reflect.Map, reflect.Pointer, reflect.Slice:
		return t.Elem() != t && holdsStruct(t.Elem())
	}
	return t.Kind() == reflect.Struct
}

func (d *decoder) fields(t text, v mirror.Value) error {
	all, outer, path := members(v.Type), d.structure, d.path
	defer func() { d.structure, d.path = outer, path }()
	return t.parts(func(key string, value text) error {
		i := slices.IndexFunc(all, func(m member) bool { return m.name == key })
		if i < 0 {
			i = slices.IndexFunc(all, func(m member) bool { return strings.EqualFold(m.name, key) })
		}
		if i < 0 {
			if d.DisallowUnknownFields {
				d.save(fmt.Errorf("json: unknown field %q", key))
			}
			return nil
		}
		m, field := all[i], all[i].in(v, true)
		d.structure, d.path = bareName(v.Type), append(append(path, m.through...), m.name)
		if m.quoted(field.Type) && value.raw[0] != 'n' {
			var content string
			if json.Unmarshal(value.raw, &content) != nil {
				d.save(fmt.Errorf("json: invalid use of ,string struct tag, trying to unmarshal unquoted value into %s",
					field.Type))
				return nil
			}
			value.raw = []byte(content)
			if !json.Valid(value.raw) || strings.ContainsAny(strings.TrimSpace(content)[:1], "[{") {
				return fmt.Errorf("json: invalid use of ,string struct tag, trying to unmarshal %q into %s",
					content, field.Type)
			}
		}
		return d.value(value, field)
	})
}

// bareName is a type's name without its package; "" if it has none.
func bareName(t mirror.Type) string {
	if _, name, _ := strings.Cut(t.String(), "."); !strings.HasPrefix(t.String(), "struct {") {
		return name
	}
	return ""
}

func (d *decoder) entries(t text, v mirror.Value) error {
	keyType := v.Type.Key()
	_, readsText := method[unmarshaler](keyType.New(), "UnmarshalText")
	isInteger := reflect.Int <= keyType.Kind() && keyType.Kind() <= reflect.Uintptr
	if !readsText && !isInteger && keyType.Kind() != reflect.String {
		return d.mismatch(t, v.Type)
	}
	if v.Data.IsNil() {
		v.Data.Set(reflect.MakeMap(v.Data.Type()))
	}
	as := func(t reflect.Type, v mirror.Value) reflect.Value {
		return reflect.NewAt(t, v.Data.Addr().UnsafePointer()).Elem()
	}
	return t.parts(func(name string, value text) error {
		key, elem := keyType.New(), v.Type.Elem().New()
		if err := d.value(value, elem); err != nil {
			return err
		}
		if unmarshal, ok := method[unmarshaler](key, "UnmarshalText"); ok {
			if err := unmarshal([]byte(name)); err != nil {
				return err
			}
		} else if !isInteger {
			key.Data.SetString(name)
		} else if json.Unmarshal([]byte(name), key.Data.Addr().Interface()) != nil {
			d.save(&json.UnmarshalTypeError{Value: "number " + name, Type: named(keyType), Offset: value.offset})
			return nil
		}
		v.Data.SetMapIndex(as(v.Data.Type().Key(), key), as(v.Data.Type().Elem(), elem))
		return nil
	})
}

func (d *decoder) list(t text, v mirror.Value) error {
	n, isSlice := 0, v.Kind() == reflect.Slice
	err := t.parts(func(_ string, value text) error {
		if n++; isSlice && n > v.Data.Len() {
			v.Data.Grow(1)
			v.Data.SetLen(n)
		}
		if n > v.Data.Len() {
			return nil
		}
		return d.value(value, v.Index(n-1))
	})
	switch {
	case err != nil:
	case isSlice && n == 0:
		v.Data.Set(reflect.MakeSlice(v.Data.Type(), 0, 0))
	case isSlice:
		v.Data.SetLen(n)
	default:
		for ; n < v.Data.Len(); n++ {
			v.Data.Index(n).SetZero()
		}
	}
	return err
}
