package native

import (
	"reflect"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// A Closure begins a function value of our own making, which compiled Go can call without reflection.
type Closure struct {
	Code     uintptr        // ClosureCode
	Receiver *Receiver      // takes the calls, unless it is nil
	Forward  unsafe.Pointer // the function value that takes them otherwise
}

// ClosureCode is the first word of every Closure, and of no other function value. It is 0 if there can be none.
func ClosureCode() uintptr { return routines.receive }

// Held has the pointers among a call's arguments, which the collector cannot see in the words.
type Held [12]unsafe.Pointer

// Returned does the same for its results. It is a struct so as to be returned in registers.
type Returned struct{ A, B, C, D unsafe.Pointer }

// A Handler serves a call, whose words are on the goroutine's stack. It keeps held alive until it has read them.
type Handler func(closure *Closure, words unsafe.Pointer, held Held) Returned

// A Receiver serves calls of one type of function.
type Receiver struct {
	handle   Handler
	count    int
	pointers [len(Held{})]uintptr // their offsets among the words
	in, out  []transfer
}

// A transfer is one part of an argument or a result.
type transfer struct {
	word, memory uintptr // offsets
	size         uint8   // 0 for a pointer
}

// The words are the registers for integers, those for floats, and at stackWords, what the caller has on the stack.
const floatWords = 16 * 8

// NewReceiver is given a struct of the function's arguments and then its results. It returns nil if they are too many.
func NewReceiver(fn, memory reflect.Type, handle Handler) *Receiver {
	convention := assume.ConventionOf(fn)
	if convention == nil {
		return nil
	}
	r := &Receiver{handle: handle, in: transfers(convention.In, memory, 0)}
	r.out = transfers(convention.Out, memory, len(convention.In))
	in, out := pointersOf(r.in), pointersOf(r.out)
	if r.count = copy(r.pointers[:], in); r.count < len(in) || len(out) > reflect.TypeFor[Returned]().NumField() {
		return nil
	}
	return r
}

func transfers(values [][]assume.Passed, memory reflect.Type, first int) (all []transfer) {
	for i, parts := range values {
		for _, part := range parts {
			t := transfer{word: stackWords + part.At, memory: memory.Field(first+i).Offset + part.Offset}
			if part.InRegister && part.IsFloat() {
				t.word = floatWords + 8*part.At
			} else if part.InRegister {
				t.word = 8 * part.At
			}
			if part.Kind != reflect.UnsafePointer {
				t.size = uint8(KindOf(part.Kind).Size())
			}
			all = append(all, t)
		}
	}
	return all
}

func pointersOf(transfers []transfer) (words []uintptr) {
	for _, t := range transfers {
		if t.size == 0 {
			words = append(words, t.word)
		}
	}
	return words
}

// Read copies the arguments from the words to the struct.
func (r *Receiver) Read(memory, words unsafe.Pointer) {
	for _, t := range r.in {
		if dst, src := unsafe.Add(memory, t.memory), unsafe.Add(words, t.word); t.size == 0 {
			*(*unsafe.Pointer)(dst) = *(*unsafe.Pointer)(src)
		} else {
			copyNumber(dst, src, t.size)
		}
	}
}

// Write copies the results from the struct to the words, and leaves no pointer in the struct.
func (r *Receiver) Write(words, memory unsafe.Pointer) (returned Returned) {
	for _, t := range r.out {
		if dst, src := unsafe.Add(words, t.word), unsafe.Add(memory, t.memory); t.size == 0 {
			pointer := (*unsafe.Pointer)(src)
			returned = Returned{*pointer, returned.A, returned.B, returned.C}
			*(*uintptr)(dst), *pointer = uintptr(*pointer), nil
		} else {
			copyNumber(dst, src, t.size)
		}
	}
	for _, t := range r.in {
		if t.size == 0 {
			*(*unsafe.Pointer)(unsafe.Add(memory, t.memory)) = nil
		}
	}
	return returned
}

func copyNumber(dst, src unsafe.Pointer, size uint8) {
	switch size {
	case 8:
		*(*uint64)(dst) = *(*uint64)(src)
	case 4:
		*(*uint32)(dst) = *(*uint32)(src)
	case 2:
		*(*uint16)(dst) = *(*uint16)(src)
	default:
		*(*uint8)(dst) = *(*uint8)(src)
	}
}
