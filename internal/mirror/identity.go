package mirror

import (
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"cogpad/internal/weakmap"
)

var (
	ranks    weakmap.Map[uint64]
	lastRank atomic.Uint64
)

// rank numbers objects as they are first met. Nil comes before them all.
func rank(p unsafe.Pointer) uint64 {
	if p == nil {
		return 0
	}
	return ranks.Ensure(p, func() uint64 { return lastRank.Add(1) })
}

// MayHoldIdentity reports whether a map's key of type t can be, or hold, a pointer or a channel.
func MayHoldIdentity(t Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Chan, reflect.Interface:
		return true
	case reflect.Array:
		return MayHoldIdentity(t.Elem())
	case reflect.Struct:
		return slices.ContainsFunc(t.Fields(), func(field Field) bool { return MayHoldIdentity(field.Type) })
	}
	return false
}

// Enrol gives the new pointers and channels in a map's key their places in the order of Compare, after all others.
func (v Value) Enrol() {
	switch v.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Chan:
		rank(v.Data.UnsafePointer())
	case reflect.Interface:
		v.Elem().Enrol()
	case reflect.Array:
		for i := range v.Data.Len() {
			v.Index(i).Enrol()
		}
	case reflect.Struct:
		for i := range v.Data.NumField() {
			v.Field(i).Enrol()
		}
	}
}
