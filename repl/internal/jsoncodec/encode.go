package jsoncodec

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"cogpad/internal/mirror"
	"cogpad/repl/internal/printing"
)

// deepest is the most arrays and objects that a value may nest. It keeps encoding inside a worker's stack.
const deepest = 20_000

// ErrTooDeep is the error of a value that Go would encode, and that cogpad cannot.
var ErrTooDeep = fmt.Errorf("this value nests more than %d deep, which is cogpad's limit for JSON; "+
	"keep a long chain in a slice", deepest)

// Plain returns a compiled value that encodes as x would.
func Plain(x any) (any, error) { return new(encoder).plain(mirror.Of(x)) }

// An encoder knows the way from the whole value to the part in hand.
type encoder struct {
	depth      int
	references int
	open       map[reference]bool
}

// A reference identifies a pointer, map or slice.
type reference struct {
	t       mirror.Type
	address unsafe.Pointer
	length  int
}

// follow calls encode on a pointer, map or slice, unless that is inside itself.
func (e *encoder) follow(v mirror.Value, encode func(mirror.Value) (any, error)) (any, error) {
	const unchecked = 1000 // as in encoding/json, so that an error names the same type
	e.references++
	defer func() { e.references-- }()
	if e.references <= unchecked {
		return encode(v)
	}
	r := reference{t: v.Type, address: v.Data.UnsafePointer()}
	if v.Kind() == reflect.Slice {
		r.length = v.Data.Len()
	}
	if e.open[r] {
		return nil, &json.UnsupportedValueError{Str: "encountered a cycle via " + v.Type.String()}
	}
	if e.open == nil {
		e.open = map[reference]bool{}
	}
	e.open[r] = true
	defer delete(e.open, r)
	return encode(v)
}

type marshaler = func() ([]byte, error)

func (e *encoder) plain(v mirror.Value) (any, error) {
	if !v.IsValid() {
		return nil, nil
	}
	if v.Kind() == reflect.Interface {
		return e.plain(v.Elem())
	}
	if v.Kind() == reflect.Pointer && v.Data.IsNil() {
		return nil, nil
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
	if v.Kind() == reflect.Pointer {
		return e.follow(v, func(v mirror.Value) (any, error) { return e.plain(v.Elem()) })
	}
	e.depth++
	defer func() { e.depth-- }()
	if e.depth > deepest+1 { // the innermost are numbers and strings
		return nil, ErrTooDeep
	}
	switch v.Kind() {
	case reflect.Struct:
		return e.plainStruct(v)
	case reflect.Map:
		return e.follow(v, e.plainMap)
	case reflect.Slice:
		return e.follow(v, e.plainList)
	case reflect.Array:
		return e.plainList(v)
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

func (e *encoder) plainList(v mirror.Value) (_ any, err error) {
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
		if list[i], err = e.plain(v.Index(i)); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (e *encoder) plainMap(v mirror.Value) (any, error) {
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
			object[key], err = e.plain(entry.Elem)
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
func (e *encoder) plainStruct(v mirror.Value) (any, error) {
	var fields []reflect.StructField
	var values []any
	for _, m := range members(v.Type) {
		field := m.in(v, false)
		if !field.IsValid() || omitted(m, field) {
			continue
		}
		value, err := e.plain(field)
		if err == nil && value != nil && m.quoted(field.Type) && !marshalsItself(field) {
			var text []byte
			text, err = json.Marshal(value)
			value = string(text)
		}
		if err != nil {
			return nil, err
		}
		fields = append(fields, reflect.StructField{
			Name: "F" + strconv.Itoa(len(fields)), Type: reflect.TypeFor[any](),
			Tag: reflect.StructTag(`json:"` + m.name + `,"`),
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
		nilPointer := v.Kind() == reflect.Pointer && v.Data.IsNil()
		if nilPointer || own && isZero() || !own && v.Data.IsZero() {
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
