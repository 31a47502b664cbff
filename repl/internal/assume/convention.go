package assume

import (
	"reflect"
	"runtime"
	"unsafe"
)

// A Part is one number, bool or pointer of a value.
type Part struct {
	Kind   reflect.Kind // UnsafePointer for any pointer
	Offset uintptr
}

// IsFloat reports whether p goes in a floating-point register.
func (p Part) IsFloat() bool { return p.Kind == reflect.Float32 || p.Kind == reflect.Float64 }

// Parts lists the parts of a type in order, and gives the length of its longest array. Its caller limits the size.
func Parts(t reflect.Type) (parts []Part, longest int) {
	var add func(t reflect.Type, offset uintptr)
	words := func(offset, size uintptr, kinds ...reflect.Kind) {
		for i, kind := range kinds {
			parts = append(parts, Part{kind, offset + uintptr(i)*size})
		}
	}
	add = func(t reflect.Type, offset uintptr) {
		const word, pointer = unsafe.Sizeof(offset), reflect.UnsafePointer
		switch kind := t.Kind(); kind {
		case reflect.Struct:
			for field := range t.Fields() {
				add(field.Type, offset+field.Offset)
			}
		case reflect.Array:
			longest = max(longest, t.Len())
			for i := 0; i < t.Len() && t.Size() > 0; i++ {
				add(t.Elem(), offset+uintptr(i)*t.Elem().Size())
			}
		case reflect.Complex64:
			words(offset, 4, reflect.Float32, reflect.Float32)
		case reflect.Complex128:
			words(offset, 8, reflect.Float64, reflect.Float64)
		case reflect.String:
			words(offset, word, pointer, reflect.Int)
		case reflect.Slice:
			words(offset, word, pointer, reflect.Int, reflect.Int)
		case reflect.Interface:
			words(offset, word, pointer, pointer)
		case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func:
			words(offset, word, pointer)
		default:
			words(offset, word, kind)
		}
	}
	add(t, 0)
	return parts, longest
}

// A Passed part is in the numbered register of its class, or else at an offset among the arguments on the stack.
type Passed struct {
	Part
	InRegister bool
	At         uintptr
}

// A Convention says where compiled Go puts the arguments and results of one type of function.
type Convention struct {
	In, Out [][]Passed
	Stack   uintptr // the bytes that they take on the stack
}

// MaxStack is the most bytes of arguments and results on the stack that ConventionOf accepts.
const MaxStack = 256

// ConventionOf follows "Go internal ABI specification" (src/cmd/compile/abi-internal.md). It returns nil past MaxStack.
func ConventionOf(fn reflect.Type) *Convention {
	c := new(Convention)
	for _, side := range []struct {
		passed *[][]Passed
		count  int
		at     func(int) reflect.Type
	}{{&c.In, fn.NumIn(), fn.In}, {&c.Out, fn.NumOut(), fn.Out}} {
		var used [2]uintptr
		for i := range side.count {
			if side.at(i).Size() > MaxStack {
				return nil
			}
			*side.passed = append(*side.passed, c.assign(side.at(i), &used))
		}
		c.align(unsafe.Alignof(c.Stack))
	}
	if c.Stack > MaxStack {
		return nil
	}
	return c
}

func (c *Convention) align(to uintptr) { c.Stack = (c.Stack + to - 1) / to * to }

// assign puts a value wholly in registers, given how many for integers and for floats are used, or wholly on the stack.
func (c *Convention) assign(t reflect.Type, used *[2]uintptr) []Passed {
	registers := [2]uintptr{16, 16}
	if runtime.GOARCH == "amd64" {
		registers = [2]uintptr{9, 15}
	}
	parts, longest := Parts(t)
	passed, after := make([]Passed, len(parts)), *used
	for i, part := range parts {
		class := 0
		if part.IsFloat() {
			class = 1
		}
		passed[i] = Passed{part, true, after[class]}
		after[class]++
	}
	if t.Size() > 0 && longest <= 1 && after[0] <= registers[0] && after[1] <= registers[1] {
		*used = after
		return passed
	}
	c.align(uintptr(t.Align()))
	for i, part := range parts {
		passed[i] = Passed{part, false, c.Stack + part.Offset}
	}
	c.Stack += t.Size()
	return passed
}
