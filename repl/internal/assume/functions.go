package assume

import (
	"reflect"
	"unsafe"
)

// FuncPointer returns the one word that is a function value. The value can be
// called as any type whose arguments and results have the same kinds.
func FuncPointer(fn reflect.Value) unsafe.Pointer {
	x := fn.Interface()
	return InterfaceAt(&x).Data
}

// methodValue is the memory of a method value with a pointer receiver.
type methodValue struct {
	code     uintptr
	receiver unsafe.Pointer
}

// A Maker recognises the functions that reflect.MakeFunc has made of one method of *T.
type Maker[T any] struct {
	stub, method uintptr // code addresses
	offset       uintptr // of the implementation in reflect's closure
}

// MakerOf measures an example, which is the method bound to any *T.
func MakerOf[T any](example func([]reflect.Value) []reflect.Value) Maker[T] {
	const word, farthest = unsafe.Sizeof(uintptr(0)), 16
	method := *(*unsafe.Pointer)(unsafe.Pointer(&example))
	fn := FuncPointer(reflect.MakeFunc(reflect.TypeFor[func()](), example))
	for offset := word; offset < farthest*word; offset += word {
		if *(*uintptr)(unsafe.Add(fn, offset)) == uintptr(method) {
			return Maker[T]{stub: *(*uintptr)(fn), method: *(*uintptr)(method), offset: offset}
		}
	}
	panic("cogpad was built with a version of Go whose reflect.MakeFunc it does not know")
}

// Receiver returns the *T behind a function value, or nil if that was made in another way.
func (m *Maker[T]) Receiver(fn unsafe.Pointer) *T {
	if *(*uintptr)(fn) == m.stub {
		if method := *(**methodValue)(unsafe.Add(fn, m.offset)); method.code == m.method {
			return (*T)(method.receiver)
		}
	}
	return nil
}
