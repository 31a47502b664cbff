package assume

import (
	"reflect"
	"unsafe"
)

// MaxAllocation is the runtime's limit on one object, in bytes.
const MaxAllocation = 1 << 48

// A Slice is the memory of a slice. A string's is the same, less Cap.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// An Interface is the memory of an empty interface. Any other has the same size, and is nil when both words are.
type Interface struct{ Type, Data unsafe.Pointer }

// InterfaceAt returns the words of *x.
func InterfaceAt(x *any) *Interface { return (*Interface)(unsafe.Pointer(x)) }

// TypeWord is the Type of an interface that holds a value of type t.
func TypeWord(t reflect.Type) unsafe.Pointer {
	described := any(t)
	return InterfaceAt(&described).Data
}

// IsDirect reports whether an interface holds a value of type t itself, and not its address.
func IsDirect(t reflect.Type) bool {
	if t.Size() != unsafe.Sizeof(unsafe.Pointer(nil)) {
		return false
	}
	zero := reflect.Zero(t).Interface()
	return InterfaceAt(&zero).Data == nil
}
