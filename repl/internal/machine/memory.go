package machine

import (
	"reflect"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// Copy assigns src to dst.
func Copy(dst Loc, src Operand) Op {
	layout, from := src.Type.Layout, src.Loc
	return func(f *Frame) { layout.copy(dst.at(f), from.at(f)) }
}

// Allocate makes a new variable on the heap.
func Allocate(dst Loc, t *Type) Op {
	return func(f *Frame) { *at[unsafe.Pointer](dst, f) = t.New() }
}

// Local starts the life of a variable that is kept in the frame.
func Local(dst Loc, variable Operand) Op {
	return func(f *Frame) {
		p := variable.at(f)
		variable.Type.View(p).SetZero()
		*at[unsafe.Pointer](dst, f) = p
	}
}

// Load reads at an offset from a pointer.
func Load(dst Operand, pointer Loc, offset uintptr) Op {
	layout, to := dst.Type.Layout, dst.Loc
	return func(f *Frame) { layout.copy(to.at(f), unsafe.Add(nonNil(*at[unsafe.Pointer](pointer, f)), offset)) }
}

// Store assigns at an offset from a pointer.
func Store(pointer Loc, offset uintptr, src Operand) Op {
	layout, from := src.Type.Layout, src.Loc
	return func(f *Frame) { layout.copy(unsafe.Add(nonNil(*at[unsafe.Pointer](pointer, f)), offset), from.at(f)) }
}

// LoadElement is dst = slice[index].
func LoadElement(dst Operand, slice, index Loc) Op {
	layout, to := dst.Type.Layout, dst.Loc
	return func(f *Frame) {
		layout.copy(to.at(f), element(at[assume.Slice](slice, f), *at[int](index, f), layout.size))
	}
}

// StoreElement is slice[index] = src.
func StoreElement(slice, index Loc, src Operand) Op {
	layout, from := src.Type.Layout, src.Loc
	return func(f *Frame) {
		layout.copy(element(at[assume.Slice](slice, f), *at[int](index, f), layout.size), from.at(f))
	}
}

func element(s *assume.Slice, i int, size uintptr) unsafe.Pointer {
	checkIndex(i, s.Len)
	return unsafe.Add(s.Data, uintptr(i)*size)
}

// FieldAddress is &pointer.field.
func FieldAddress(dst, pointer Loc, offset uintptr) Op {
	return func(f *Frame) {
		*at[unsafe.Pointer](dst, f) = unsafe.Add(nonNil(*at[unsafe.Pointer](pointer, f)), offset)
	}
}

// checkIndex has the runtime raise its own error.
func checkIndex(i, n int) {
	if uint(i) >= uint(n) {
		_ = make([]struct{}, n)[i]
	}
}

// ElementAddress is &x[index], for a slice or a pointer to an array.
func ElementAddress(dst Loc, x Operand, index Loc, elem *Type, arrayLen int) Op {
	size := int(elem.size)
	if x.Type.Runtime.Kind() == reflect.Slice {
		return func(f *Frame) {
			*at[unsafe.Pointer](dst, f) = element(at[assume.Slice](x.Loc, f), *at[int](index, f), elem.size)
		}
	}
	return func(f *Frame) {
		array, i := nonNil(*at[unsafe.Pointer](x.Loc, f)), *at[int](index, f)
		checkIndex(i, arrayLen)
		*at[unsafe.Pointer](dst, f) = unsafe.Add(array, i*size)
	}
}

// Element is x[index], for an array or a string.
func Element(dst, x Operand, index Loc) Op {
	if x.Type.Runtime.Kind() == reflect.String {
		return binary(dst.Loc, x.Loc, index, func(s string, i int) byte { return s[i] })
	}
	n, size := x.Type.Runtime.Len(), int(dst.Type.size)
	return func(f *Frame) {
		i := *at[int](index, f)
		checkIndex(i, n)
		dst.Type.copy(dst.at(f), unsafe.Add(x.at(f), i*size))
	}
}
