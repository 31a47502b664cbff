package machine

import (
	"reflect"
	"sync"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// A Layout handles raw memory that holds values of one reflect type.
type Layout struct {
	Runtime  reflect.Type
	size     uintptr
	move     func(dst, src unsafe.Pointer) // nil for one word that is no pointer
	pointers bool
	word     unsafe.Pointer // the type word of an interface holding such a value
	ptrWord  unsafe.Pointer // the same for a pointer to one
	direct   bool           // an interface holds the value itself, not its address
}

var layouts sync.Map // reflect.Type → *Layout

// LayoutOf returns the layout of t.
func LayoutOf(t reflect.Type) *Layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*Layout)
	}
	l := &Layout{
		Runtime: t, size: t.Size(), direct: assume.IsDirect(t),
		word: assume.TypeWord(t), ptrWord: assume.TypeWord(reflect.PointerTo(t)),
	}
	l.pointers = holdsPointers(t)
	l.move = l.copier()
	known, _ := layouts.LoadOrStore(t, l)
	return known.(*Layout)
}

func (l *Layout) copy(dst, src unsafe.Pointer) {
	if l.move == nil {
		*(*uint64)(dst) = *(*uint64)(src)
	} else {
		l.move(dst, src)
	}
}

func copyAs[T any](dst, src unsafe.Pointer) { *(*T)(dst) = *(*T)(src) }

func (l *Layout) copier() func(dst, src unsafe.Pointer) {
	switch kind := l.Runtime.Kind(); {
	case l.direct:
		return copyAs[unsafe.Pointer]
	case kind == reflect.String:
		return copyAs[string]
	case kind == reflect.Slice:
		return copyAs[[]byte]
	case kind == reflect.Interface:
		return copyAs[any]
	case l.pointers:
		return func(dst, src unsafe.Pointer) { l.View(dst).Set(l.View(src)) }
	case l.size == 1:
		return copyAs[uint8]
	case l.size == 8 && l.Runtime.Align() == 8:
		return nil
	}
	return func(dst, src unsafe.Pointer) {
		copy(unsafe.Slice((*byte)(dst), l.size), unsafe.Slice((*byte)(src), l.size))
	}
}

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && holdsPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsPointers(field.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}

// View returns the settable value at p.
func (l *Layout) View(p unsafe.Pointer) reflect.Value {
	var pointer any
	*assume.InterfaceAt(&pointer) = assume.Interface{Type: l.ptrWord, Data: p}
	return reflect.ValueOf(pointer).Elem()
}

// New allocates a zero value.
func (l *Layout) New() unsafe.Pointer { return reflect.New(l.Runtime).UnsafePointer() }

func (l *Layout) clone(p unsafe.Pointer) unsafe.Pointer {
	q := l.New()
	l.copy(q, p)
	return q
}

// hold copies v, which has this layout but perhaps another type, to new memory.
func (l *Layout) hold(v reflect.Value) unsafe.Pointer {
	held := reflect.New(v.Type())
	held.Elem().Set(v)
	return held.UnsafePointer()
}

// borrow returns the value at p in an interface that shares its memory.
func (l *Layout) borrow(p unsafe.Pointer) (x any) {
	if l.direct {
		p = *(*unsafe.Pointer)(p)
	}
	*assume.InterfaceAt(&x) = assume.Interface{Type: l.word, Data: p}
	return x
}

// pack returns a copy of the value at p in an interface.
func (l *Layout) pack(p unsafe.Pointer) any {
	if l.direct {
		return l.borrow(p)
	}
	return l.borrow(l.clone(p))
}

// contents is the address of the value that *x holds. It must not be written.
func (l *Layout) contents(x *any) unsafe.Pointer {
	if l.direct {
		return unsafe.Pointer(&assume.InterfaceAt(x).Data)
	}
	return assume.InterfaceAt(x).Data
}
