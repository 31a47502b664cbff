package machine

import (
	"fmt"
	"reflect"
	"unsafe"

	"cogpad/internal/mirror"
	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/printing"
	"cogpad/stdlib/binding"
)

// A Box is a value of a script's type inside an empty interface. Two boxes are
// equal, and hash alike, exactly when the script's values would.
type Box struct {
	t     *Type
	value any
}

// Unbox implements mirror.Boxed.
func (b Box) Unbox() mirror.Value {
	return mirror.Value{Type: b.t.Mirror(), Data: reflect.ValueOf(b.value)}
}

// Format prints the value for compiled code that hands it to package fmt.
func (b Box) Format(state fmt.State, verb rune) {
	printing.Fprintf(state, fmt.FormatString(state, verb), b)
}

// Call implements binding.Script.
func (b Box) Call(method string, pointers ...any) {
	found := b.t.methodNamed(method)
	if found.callee == nil || len(found.pointerTypes) != len(pointers) {
		Fail("%s no longer has the method %s that it had when this value was made; make the value again",
			b.t.Name, method)
	}
	s := found.signature.Signature()
	t := s.machine.takeThread()
	places := t.incoming(s)
	for i, expected := range found.pointerTypes {
		have := reflect.TypeOf(pointers[i])
		if have != expected && !have.Elem().AssignableTo(expected.Elem()) {
			Fail("the method %s of %s has changed its signature since this value was made; make the value again",
				method, b.t.Name)
		}
		if i < len(s.in) {
			s.in[i].copy(places[1+i], assume.InterfaceAt(&pointers[i]).Data)
		}
	}
	split, data := 1+len(s.in), assume.InterfaceAt(&b.value).Data
	if way := found.way; way.slot == nil || data == nil ||
		!t.runIncoming(way.slot.Peek(), unsafe.Add(data, way.offset)) {
		_, receiver := b.Contents()
		fromOutside(found.callee, append([]unsafe.Pointer{receiver}, places[1:split]...), places[split:])
	}
	for i, result := range s.out {
		result.copy(assume.InterfaceAt(&pointers[len(s.in)+i]).Data, places[split+i])
	}
	if s.memory.pointers {
		s.memory.View(t.call.memory).SetZero()
	}
	t.release()
}

// adapted is a Box inside a compiled interface.
type adapted interface{ Adapted() binding.Script }

// Canonical takes a script's value out of its adapter.
func Canonical(x any) any {
	if a, ok := x.(adapted); ok {
		return a.Adapted()
	}
	return x
}

// dynamic splits a canonical interface value that is not nil.
func (m *Machine) dynamic(x any) (*Type, any) {
	if box, ok := x.(Box); ok {
		return box.t, box.value
	}
	return m.NativeType(reflect.TypeOf(x)), x
}

// box copies the value at p into a canonical interface value.
func (t *Type) box(p unsafe.Pointer) any {
	if t.Native {
		return t.pack(p)
	}
	return Box{t, t.pack(p)}
}

var (
	anyType   = reflect.TypeFor[any]()
	errorType = reflect.TypeFor[error]()
)

// loadInterface reads the interface of type t at p.
func (t *Type) loadInterface(p unsafe.Pointer) any {
	switch t.Runtime {
	case anyType:
		return Canonical(*(*any)(p))
	case errorType:
		return Canonical(*(*error)(p))
	}
	return Canonical(t.View(p).Interface())
}

// storeInterface writes x, which implements t, to the interface at p.
func (t *Type) storeInterface(p unsafe.Pointer, x any) {
	switch {
	case t.Runtime == anyType:
		*(*any)(p) = x
	case x == nil:
		*(*any)(p) = nil
	case t.Runtime == errorType:
		*(*error)(p) = t.adapt(x).(error)
	default:
		t.storeCompiled(p, t.adapt(x))
	}
}

// A conversion is the first word of an interface, when it holds what has another in an empty interface.
type conversion struct{ empty, word unsafe.Pointer }

// storeCompiled remembers the latest conversion, since reflection checks every method each time.
func (t *Type) storeCompiled(p unsafe.Pointer, x any) {
	from, to := assume.InterfaceAt(&x), (*assume.Interface)(p)
	if known := t.conversion.Load(); known != nil && known.empty == from.Type {
		*to = assume.Interface{Type: known.word, Data: from.Data}
		return
	}
	converted := t.New()
	t.View(converted).Set(reflect.ValueOf(x))
	*to = *(*assume.Interface)(converted)
	t.conversion.Store(&conversion{from.Type, (*assume.Interface)(converted).Type})
}

// adapt makes x, which has the methods of the compiled interface t, implement it.
func (t *Type) adapt(x any) any {
	box, boxed := x.(Box)
	switch {
	case t.Runtime.NumMethod() == 0, !boxed && t.Runtime == errorType:
		return x
	case !boxed:
		if !reflect.TypeOf(x).Implements(t.Runtime) {
			Fail("a %T cannot be used as a %s: its methods need the session", x, t.Name)
		}
		return x
	}
	adapter := t.adapter.Load()
	if adapter != nil {
		return (*adapter)(binding.Adapter{Script: box})
	}
	isMatrix := t.Runtime.PkgPath() == "gonum.org/v1/gonum/mat"
	if isMatrix {
		refuseBypassedMatrix(box)
	}
	if special := adaptSpecially(t.Runtime, box); special != nil {
		return special
	}
	if adapter = new(t.machine.library.Adapter(t.Runtime)); *adapter == nil {
		Fail("%s", NoAdapter(box.t.Name, t.Name))
	}
	if !isMatrix && t.Runtime != readerType && t.Runtime != writerType {
		t.adapter.Store(adapter)
	}
	return (*adapter)(binding.Adapter{Script: box})
}

// NoAdapter explains why a script's type cannot go into a compiled interface.
func NoAdapter(concrete, iface string) string {
	return fmt.Sprintf("cogpad cannot pass your type %s to compiled code as a %s; pass a value of a compiled type "+
		"(one that it embeds, perhaps), or declare an interface of your own with the same methods", concrete, iface)
}

// Assert stores x at p if x has, or implements, the type t.
func (t *Type) Assert(p unsafe.Pointer, x any) bool {
	if x == nil {
		return false
	}
	if t.Runtime.Kind() == reflect.Interface {
		dynamic, _ := t.machine.dynamic(x)
		if dynamic.missingMethod(t) != "" {
			return false
		}
		t.storeInterface(p, x)
		return true
	}
	if box, ok := x.(Box); ok {
		if box.t != t {
			return false
		}
		x = box.value
	} else if assume.InterfaceAt(&x).Type != t.word && !t.isGenericInstance(x) ||
		!t.Native && assume.InterfaceAt(&x).Type == t.word {
		return false
	}
	if t.direct {
		*(*unsafe.Pointer)(p) = assume.InterfaceAt(&x).Data
	} else {
		t.copy(p, assume.InterfaceAt(&x).Data)
	}
	return true
}

// isGenericInstance reports whether compiled code made x with t, a type such as iter.Seq[int].
func (t *Type) isGenericInstance(x any) bool {
	return !t.Native && t.Runtime.Kind() == reflect.Func && reflect.TypeOf(x).String() == t.Name
}

// Equal compares two canonical interface values.
func Equal(a, b any) bool {
	if x, ok := a.(Box); ok && !x.t.Comparable {
		if y, ok := b.(Box); ok && x.t == y.t {
			panic(runtimeError("runtime error: comparing uncomparable type " + x.t.Name))
		}
	}
	return a == b
}
