package machine

import (
	"reflect"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// A Call is a call site. With no Callee, it calls the function value at Func.
type Call struct {
	Callee    Callee
	Func      Loc
	Signature *Signature // of Func
	Args      []Operand
	Results   []Operand // a deferred call's have only their types
}

func (c *Call) target(f *Frame) Callee {
	if c.Callee != nil {
		return c.Callee
	}
	return c.Signature.callee(*at[unsafe.Pointer](c.Func, f))
}

// Op makes the call.
func (c Call) Op() Op {
	if native, ok := c.Callee.(*Native); ok {
		if op := native.inline(c.Args, c.Results); op != nil {
			return op
		}
	}
	split, total := len(c.Args), len(c.Args)+len(c.Results)
	return func(f *Frame) {
		if len(f.scratch) < total {
			f.scratch = make([]unsafe.Pointer, total)
		}
		args, results := f.scratch[:split:split], f.scratch[split:total]
		for i := range args {
			args[i] = c.Args[i].at(f)
		}
		for i := range results {
			results[i] = c.Results[i].at(f)
		}
		c.target(f).Call(f, args, results)
	}
}

// A pending call has been evaluated by a go or defer statement, but not made.
type pending struct {
	callee        Callee
	args, results []unsafe.Pointer
}

func (c *Call) postpone(f *Frame) pending {
	p := pending{callee: c.target(f)}
	for _, arg := range c.Args {
		p.args = append(p.args, arg.Type.clone(arg.at(f)))
	}
	for _, result := range c.Results {
		p.results = append(p.results, result.Type.New())
	}
	if invoke, ok := p.callee.(Invoke); ok {
		p.callee, p.args[0] = invoke.dispatch(p.args[0])
	}
	return p
}

func (p pending) run(caller *Frame) { p.callee.Call(caller, p.args, p.results) }

// A Signature makes and calls function values of one type.
type Signature struct {
	*Layout
	in, out []*Layout
}

// NewSignature describes a function type.
func NewSignature(t reflect.Type) *Signature {
	s := &Signature{Layout: LayoutOf(t)}
	for in := range t.Ins() {
		s.in = append(s.in, LayoutOf(in))
	}
	for out := range t.Outs() {
		s.out = append(s.out, LayoutOf(out))
	}
	return s
}

// A funcValue is what stands behind a function value that a script made.
type funcValue struct {
	signature *Signature
	callee    Callee
}

// Func returns a function value that compiled code can call too.
func (s *Signature) Func(callee Callee) reflect.Value {
	return reflect.MakeFunc(s.Runtime, (&funcValue{s, callee}).fromCompiled)
}

func (v *funcValue) fromCompiled(in []reflect.Value) []reflect.Value {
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
	fromOutside(v.callee, args, results)
	return out
}

// callee finds what a function value calls. A script's own functions are called
// directly, which is faster and lets recover see who deferred them.
func (s *Signature) callee(fn unsafe.Pointer) Callee {
	if fn == nil {
		return Do(func() { panic(errNilPointer) })
	}
	if value := made.Receiver(fn); value != nil {
		return value.callee
	}
	return &Native{fn: reflect.ValueOf(s.borrow(unsafe.Pointer(&fn))), signature: s}
}

// made recognises the results of Signature.Func.
var made assume.Maker[funcValue]

func init() { made = assume.MakerOf[funcValue](new(funcValue).fromCompiled) }

// A closure is a function with the variables that it captured.
type closure struct {
	slot     *Slot
	captured unsafe.Pointer
}

func (c *closure) Call(caller *Frame, args, results []unsafe.Pointer) {
	c.slot.Function().call(caller, c.captured, args, results)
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
		*at[unsafe.Pointer](dst, f) = assume.FuncPointer(s.Func(&closure{slot, captured}))
	}
}

// TakeFunction makes a value of the function that the slot holds now.
func TakeFunction(dst Loc, s *Signature, slot *Slot) Op {
	return func(f *Frame) { *at[unsafe.Pointer](dst, f) = assume.FuncPointer(s.Func(slot.Function())) }
}

// TakeMethod binds the method that the slot holds now to a receiver.
func TakeMethod(dst Loc, s *Signature, slot *Slot, receiver Operand) Op {
	return func(f *Frame) {
		method := bound{slot.Function(), receiver.Type.clone(receiver.at(f))}
		*at[unsafe.Pointer](dst, f) = assume.FuncPointer(s.Func(method))
	}
}
