package machine

import (
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"unsafe"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/native"
)

// A Signature makes and calls function values of one type.
type Signature struct {
	*Layout
	in, out []*Layout
	machine *Machine // nil for a signature that only calls

	once     sync.Once
	receiver *native.Receiver
	memory   *Layout // a struct of the arguments and then the results
}

func newSignature(t reflect.Type, m *Machine) *Signature {
	s := &Signature{Layout: LayoutOf(t), machine: m}
	for in := range t.Ins() {
		s.in = append(s.in, LayoutOf(in))
	}
	for out := range t.Outs() {
		s.out = append(s.out, LayoutOf(out))
	}
	return s
}

// Signature describes a function type.
func (t *Type) Signature() *Signature {
	if t.signature.Load() == nil {
		t.signature.CompareAndSwap(nil, newSignature(t.Runtime, t.machine))
	}
	return t.signature.Load()
}

// StructOf returns a struct type with these fields.
func StructOf(fields []reflect.Type) reflect.Type {
	named := make([]reflect.StructField, len(fields))
	for i, t := range fields {
		named[i] = reflect.StructField{Name: "F" + strconv.Itoa(i), Type: t}
	}
	return reflect.StructOf(named)
}

// Receiver takes compiled code's calls of a function value. If it is nil, package reflect has to.
func (s *Signature) Receiver() *native.Receiver {
	s.once.Do(func() {
		s.memory = LayoutOf(StructOf(slices.AppendSeq(slices.Collect(s.Runtime.Ins()), s.Runtime.Outs())))
		if s.machine.off == nil {
			s.receiver = native.NewReceiver(s.Runtime, s.memory.Runtime, receive)
		}
	})
	return s.receiver
}

// A funcValue is a function value that a script made, or where there is no machine code, what stands behind one.
type funcValue struct {
	native.Closure
	signature *Signature
	slot      *Slot          // of its function; noSlot if machine code cannot call that
	context   unsafe.Pointer // the last argument of the function's Dynamic code
	callee    Callee         // if it is nil, the context is the captured variables
}

var noSlot = new(Slot)

// Call implements Callee.
func (v *funcValue) Call(caller *Frame, args, results []unsafe.Pointer) {
	if v.callee != nil {
		v.callee.Call(caller, args, results)
	} else {
		v.slot.Function().call(caller, v.context, args, results)
	}
}

// closure returns a function value that compiled code can call too.
func (s *Signature) closure(slot *Slot, context unsafe.Pointer, callee Callee) unsafe.Pointer {
	v := &funcValue{signature: s, slot: slot, context: context, callee: callee}
	if v.Receiver = s.Receiver(); v.Receiver == nil {
		v.Forward = assume.FuncPointer(reflect.MakeFunc(s.Runtime, v.fromReflect))
	}
	if s.machine.off != nil {
		return v.Forward
	}
	v.Code = native.ClosureCode()
	return unsafe.Pointer(v)
}

// Func returns a value of whichever function the slot holds when it is called.
func (s *Signature) Func(slot *Slot) unsafe.Pointer { return s.closure(slot, nil, nil) }

// Take returns a value of the function that the slot holds now.
func (s *Signature) Take(slot *Slot) unsafe.Pointer { return s.Func(slot.Function().pinned()) }

// bind returns a value of a method with the receiver of type t at p, which must not change.
func (s *Signature) bind(method Callee, t *Type, p unsafe.Pointer) unsafe.Pointer {
	data := p
	if t.direct {
		data = *(*unsafe.Pointer)(p)
	}
	if way := dispatchOf(t, method); way.slot != nil && data != nil {
		return s.closure(way.slot, unsafe.Add(data, way.offset), bound{method, p})
	}
	return s.closure(noSlot, nil, bound{method, p})
}

func (v *funcValue) fromReflect(in []reflect.Value) []reflect.Value {
	s := v.signature
	memory := make([]unsafe.Pointer, len(in)+len(s.out))
	args, results := memory[:len(in):len(in)], memory[len(in):]
	for i, arg := range in {
		args[i] = s.in[i].hold(arg)
	}
	out := make([]reflect.Value, len(results))
	for i, layout := range s.out {
		results[i] = layout.New()
		out[i] = layout.View(results[i])
	}
	fromOutside(v, args, results)
	return out
}

// receive is a native.Handler.
func receive(closure *native.Closure, words unsafe.Pointer, held native.Held) native.Returned {
	v := (*funcValue)(unsafe.Pointer(closure))
	t := v.signature.machine.takeThread()
	places := t.incoming(v.signature)
	v.Receiver.Read(t.call.memory, words)
	runtime.KeepAlive(held)
	if split := 1 + len(v.signature.in); !t.runIncoming(v.slot.Peek(), v.context) {
		fromOutside(v, slices.Clone(places[1:split]), places[split:])
	}
	returned := v.Receiver.Write(words, t.call.memory)
	t.release()
	return returned
}

// made recognises the function values that package reflect made for us.
var made assume.Maker[funcValue]

func init() { made = assume.MakerOf[funcValue](new(funcValue).fromReflect) }

// scriptFunc returns nil for a function value that is compiled code's.
func scriptFunc(fn unsafe.Pointer) *funcValue {
	if *(*uintptr)(fn) == native.ClosureCode() {
		return (*funcValue)(fn)
	}
	return made.Receiver(fn)
}

// callee finds what a function value calls. A script's own functions are called
// directly, which is faster and lets recover see who deferred them.
func (s *Signature) callee(fn unsafe.Pointer) Callee {
	if fn == nil {
		return Do(func() { panic(errNilPointer) })
	}
	if value := scriptFunc(fn); value != nil {
		return value
	}
	return &Native{fn: reflect.ValueOf(s.borrow(unsafe.Pointer(&fn))), signature: s}
}

// MakeClosure captures values in a struct of the given layout.
func MakeClosure(dst Loc, s *Signature, slot *Slot, layout *Layout, values []Operand) Op {
	offsets := make([]uintptr, len(values))
	for i := range offsets {
		offsets[i] = layout.Runtime.Field(i).Offset
	}
	return func(f *Frame) {
		captured := layout.New()
		for i, value := range values {
			value.Type.copy(unsafe.Add(captured, offsets[i]), value.at(f))
		}
		*at[unsafe.Pointer](dst, f) = s.closure(slot, captured, nil)
	}
}

// TakeFunction makes a value of the function that the slot holds now.
func TakeFunction(dst Loc, s *Signature, slot *Slot) Op {
	return func(f *Frame) { *at[unsafe.Pointer](dst, f) = s.Take(slot) }
}

// TakeMethod binds the method that the slot holds now to a receiver.
func TakeMethod(dst Loc, s *Signature, slot *Slot, receiver Operand) Op {
	return func(f *Frame) {
		*at[unsafe.Pointer](dst, f) = s.bind(slot.Function().pinned(), receiver.Type,
			receiver.Type.clone(receiver.at(f)))
	}
}
