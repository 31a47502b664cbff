package jsoncodec

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"cogpad/internal/mirror"
	"cogpad/repl/internal/printing"
)

// deepest is the nesting at which a value is taken to hold a cycle.
const deepest = 10_000

// Plain returns a compiled value that encodes as x would.
func Plain(x any) (any, error) { return plain(mirror.Of(x), 0) }

type marshaler = func() ([]byte, error)

func plain(v mirror.Value, depth int) (any, error) {
	if !v.IsValid() {
		return nil, nil
	}
	if v.Kind() == reflect.Interface {
		return plain(v.Elem(), depth)
	}
	if v.Kind() == reflect.Pointer && v.Data.IsNil() {
		return nil, nil
	}
	if depth > deepest {
		return nil, &json.UnsupportedValueError{Str: "encountered a cycle via " + v.Type.String()}
	}
	if v.Type.Declared == nil && !printing.MayHoldScript(v.Type.Runtime) {
		if v.Data.CanAddr() {
			v = v.Addr()
		}
		return v.Data.Interface(), nil
	}
	if marshal, ok := method[marshaler](v, "MarshalJSON"); ok {
		text, err := marshal()
		if err == nil {
			err = json.Unmarshal(text, new(json.RawMessage))
		}
		if err != nil {
			return nil, &json.MarshalerError{Type: named(v.Type), Err: err}
		}
		return json.RawMessage(text), nil
	}
	if marshal, ok := method[marshaler](v, "MarshalText"); ok {
		text, err := marshal()
		if err != nil {
			return nil, fmt.Errorf("json: error calling MarshalText for type %s: %w", v.Type, err)
		}
		return string(text), nil
	}
	switch v.Kind() {
	case reflect.Pointer:
		return plain(v.Elem(), depth+1)
	case reflect.Struct:
		return plainStruct(v, depth+1)
	case reflect.Map:
		return plainMap(v, depth+1)
	case reflect.Slice, reflect.Array:
		return plainList(v, depth+1)
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128:
		return nil, &json.UnsupportedTypeError{Type: named(v.Type)}
	}
	return v.Data.Interface(), nil
}

func marshalsItself(v mirror.Value) bool {
	_, asJSON := method[marshaler](v, "MarshalJSON")
	_, asText := method[marshaler](v, "MarshalText")
	return asJSON || asText
}

func plainList(v mirror.Value, depth int) (_ any, err error) {
	if v.Kind() == reflect.Slice {
		if v.Data.IsNil() {
			return nil, nil
		}
		if elem := v.Type.Elem(); elem.Kind() == reflect.Uint8 && !marshalsItself(elem.New()) {
			return v.Data.Bytes(), nil
		}
	}
	list := make([]any, v.Data.Len())
	for i := range list {
		if list[i], err = plain(v.Index(i), depth); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func plainMap(v mirror.Value, depth int) (any, error) {
	if _, err := keyText(v.Type.Key().New()); err == errNoKey {
		return nil, &json.UnsupportedTypeError{Type: named(v.Type)}
	}
	if v.Data.IsNil() {
		return nil, nil
	}
	object := map[string]any{}
	for _, entry := range v.Entries() {
		key, err := keyText(entry.Key)
		if err == nil {
			object[key], err = plain(entry.Elem, depth)
		}
		if err != nil {
			return nil, err
		}
	}
	return object, nil
}

var errNoKey = fmt.Errorf("json: unsupported type of key")

func keyText(key mirror.Value) (string, error) {
	marshal, marshals := mirror.Method[marshaler](key, "MarshalText")
	switch {
	case key.Kind() == reflect.String:
		return key.Data.String(), nil
	case marshals && (key.Data.CanAddr() || key.Kind() == reflect.Pointer && key.Data.IsNil()):
		return "", nil // an addressable key is only a probe of the type
	case marshals:
		text, err := marshal()
		return string(text), err
	case key.Data.CanInt():
		return strconv.FormatInt(key.Data.Int(), 10), nil
	case key.Data.CanUint():
		return strconv.FormatUint(key.Data.Uint(), 10), nil
	}
	return "", errNoKey
}

// plainStruct builds a struct that has just the members to be written.
func plainStruct(v mirror.Value, depth int) (any, error) {
	var fields []reflect.StructField
	var values []any
	for _, m := range members(v.Type) {
		field := m.in(v, false)
		if !field.IsValid() || omitted(m, field) {
			continue
		}
		value, err := plain(field, depth)
		if err == nil && value != nil && m.quoted(field.Type) && !marshalsItself(field) {
			var text []byte
			text, err = json.Marshal(value)
			value = string(text)
		}
		if err != nil {
			return nil, err
		}
		fields = append(fields, reflect.StructField{
			Name: "F" + strconv.Itoa(len(fields)), Type: reflect.TypeFor[any](), Tag: reflect.StructTag(`json:"` + m.name + `,"`),
		})
		values = append(values, value)
	}
	object := reflect.New(reflect.StructOf(fields)).Elem()
	for i := range values {
		object.Field(i).Set(reflect.ValueOf(&values[i]).Elem())
	}
	return object.Interface(), nil
}

func omitted(m member, v mirror.Value) bool {
	if slices.Contains(m.options, "omitzero") {
		isZero, own := method[func() bool](v, "IsZero")
		if nilPointer := v.Kind() == reflect.Pointer && v.Data.IsNil(); nilPointer || own && isZero() || !own && v.Data.IsZero() {
			return true
		}
	}
	if !slices.Contains(m.options, "omitempty") {
		return false
	}
	switch v.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
		return v.Data.Len() == 0
	case reflect.Struct, reflect.Chan, reflect.Func:
		return false
	}
	return v.Data.IsZero()
}
