package library

import (
	"encoding/json"
	"iter"
	"reflect"
	"slices"
	"sort"
	"unsafe"

	"cogpad/internal/mirror"
	"cogpad/repl/internal/jsoncodec"
	"cogpad/repl/internal/machine"
)

// values replaces the functions that look inside what they are given.
func (l *Library) values() map[string]any {
	return map[string]any{
		"errors.Is": is,
		"errors.As": l.as,

		"sort.Slice":       func(x any, less func(i, j int) bool) { sort.Slice(unboxed(x), less) },
		"sort.SliceStable": func(x any, less func(i, j int) bool) { sort.SliceStable(unboxed(x), less) },
		"sort.SliceIsSorted": func(x any, less func(i, j int) bool) bool {
			return sort.SliceIsSorted(unboxed(x), less)
		},
		"slices.sortOrdered": sortOrdered,
		"slices.shareMemory": shareMemory,
		"iter.pull": func(seq func(func(struct{}) bool)) (func() (struct{}, bool), func()) {
			l.Machine.Outlive()
			return iter.Pull(seq)
		},

		"encoding/json.Marshal": func(x any) ([]byte, error) { return marshal(x, json.Marshal) },
		"encoding/json.MarshalIndent": func(x any, prefix, indent string) ([]byte, error) {
			return marshal(x, func(plain any) ([]byte, error) { return json.MarshalIndent(plain, prefix, indent) })
		},
		"(*encoding/json.Encoder).Encode": func(e *json.Encoder, x any) error {
			_, err := marshal(x, func(plain any) ([]byte, error) { return nil, e.Encode(plain) })
			return err
		},
		"encoding/json.Unmarshal": func(data []byte, x any) error {
			if jsoncodec.IsPlain(x) {
				return json.Unmarshal(data, x)
			}
			return jsoncodec.Unmarshal(data, x, jsoncodec.Options{})
		},
		"(*encoding/json.Decoder).Decode": l.decode,
		"(*encoding/json.Decoder).UseNumber": func(d *json.Decoder) {
			d.UseNumber()
			l.optionsOf(d).UseNumber = true
		},
		"(*encoding/json.Decoder).DisallowUnknownFields": func(d *json.Decoder) {
			d.DisallowUnknownFields()
			l.optionsOf(d).DisallowUnknownFields = true
		},
	}
}

func unboxed(x any) any {
	if x == nil {
		return nil
	}
	return mirror.Of(x).Data.Interface()
}

func marshal(x any, encode func(any) ([]byte, error)) ([]byte, error) {
	plain, err := jsoncodec.Plain(x)
	if err == jsoncodec.ErrTooDeep {
		machine.Fail("%w", err)
	} else if err != nil {
		return nil, err
	}
	return encode(plain)
}

func (l *Library) optionsOf(d *json.Decoder) *jsoncodec.Options {
	return l.decoders.Ensure(unsafe.Pointer(d), func() *jsoncodec.Options { return new(jsoncodec.Options) })
}

func (l *Library) decode(d *json.Decoder, x any) error {
	if jsoncodec.IsPlain(x) {
		return d.Decode(x)
	}
	var raw json.RawMessage
	if err := d.Decode(&raw); err != nil {
		return err
	}
	return jsoncodec.Unmarshal(raw, x, *l.optionsOf(d))
}

// anyCause reports whether test holds of err or of anything that it wraps.
func anyCause(err error, test func(error) bool) bool {
	if err == nil {
		return false
	}
	if test(err) {
		return true
	}
	switch wrapper := err.(type) {
	case interface{ Unwrap() error }:
		return anyCause(wrapper.Unwrap(), test)
	case interface{ Unwrap() []error }:
		return slices.ContainsFunc(wrapper.Unwrap(), func(cause error) bool { return anyCause(cause, test) })
	}
	return false
}

func is(err, target error) bool {
	if err == nil || target == nil {
		return err == target
	}
	comparable := mirror.Of(target).Type.Runtime.Comparable()
	return anyCause(err, func(cause error) bool {
		if comparable && machine.Canonical(cause) == machine.Canonical(target) {
			return true
		}
		matcher, ok := cause.(interface{ Is(error) bool })
		return ok && matcher.Is(target)
	})
}

func (l *Library) as(err error, target any) bool {
	if err == nil {
		return false
	}
	if target == nil {
		panic("errors: target cannot be nil")
	}
	pointer := mirror.Of(target)
	if pointer.Kind() != reflect.Pointer || pointer.Data.IsNil() {
		panic("errors: target must be a non-nil pointer")
	}
	if elem := pointer.Elem(); elem.Kind() != reflect.Interface && l.asError(elem.Interface()) == nil {
		panic("errors: *target must be interface or implement error")
	}
	want := l.Machine.TypeOf(pointer.Type.Elem())
	return anyCause(err, func(cause error) bool {
		if want.Assert(pointer.Data.UnsafePointer(), machine.Canonical(cause)) {
			return true
		}
		converter, ok := cause.(interface{ As(any) bool })
		return ok && converter.As(target)
	})
}

func sortOrdered(x any) {
	switch s := unboxed(x).(type) {
	case []int:
		slices.Sort(s)
	case []float64:
		slices.Sort(s)
	case []string:
		slices.Sort(s)
	default:
		v := reflect.ValueOf(s)
		sort.Slice(s, func(i, j int) bool {
			return mirror.Compare(mirror.Of(v.Index(i).Interface()), mirror.Of(v.Index(j).Interface())) < 0
		})
	}
}

func shareMemory(a, b any) bool {
	x, y := mirror.Of(a).Data, mirror.Of(b).Data
	size := x.Type().Elem().Size()
	xEnd, yEnd := x.Pointer()+uintptr(x.Len())*size, y.Pointer()+uintptr(y.Len())*size
	return x.Len() > 0 && y.Len() > 0 && x.Pointer() < yEnd && y.Pointer() < xEnd
}
