package machine

import (
	"go/token"
	"sync"
	"sync/atomic"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// MaxDepth is the deepest that script calls may nest. It keeps runaway
// recursion well inside a worker's stack.
const MaxDepth = 50_000

// A Loc is where a value lives while a function runs.
type Loc struct {
	Fixed  unsafe.Pointer // constants and globals, whose place does not depend on the frame
	Offset uintptr        // in the frame's registers
}

func (l Loc) at(f *Frame) unsafe.Pointer {
	if l.Fixed != nil {
		return l.Fixed
	}
	return unsafe.Add(f.registers, l.Offset)
}

// Add is the place of a part of the value at l.
func (l Loc) Add(offset uintptr) Loc {
	if l.Fixed != nil {
		l.Fixed = unsafe.Add(l.Fixed, offset)
	}
	l.Offset += offset
	return l
}

func at[T any](l Loc, f *Frame) *T { return (*T)(l.at(f)) }

// An Operand is a value of a known type.
type Operand struct {
	Loc
	Type *Type
}

// An Op is one thing that the host does for a running function.
type Op func(*Frame)

// A Callee is anything that a script can call. It is given the addresses of its
// arguments, which it must not write, and of the places for its results. It may
// change the list args. The caller is nil if it is compiled code.
type Callee interface {
	Call(caller *Frame, args, results []unsafe.Pointer)
}

// A Function is a lowered function.
type Function struct {
	Name      string
	Hidden    bool    // a library's function or a wrapper: not the script's own
	Wrapper   bool    // only passes a call on, so recover sees through it
	Registers *Layout // a struct of all its values
	Body      Op
	Recovered Op // returns the results after a recovered panic
	Machine   *Machine
	frames    sync.Pool

	Compile     func() error // installs its machine code; nil if it can have none
	Loops       bool
	Framed      bool // even its machine code needs a Frame, to recover or for its defers
	Method      bool
	ByReference bool // it is a method whose receiver an interface holds by its address
	heat
	self Slot
}

// pinned returns a slot that will always hold fn.
func (fn *Function) pinned() *Slot {
	if fn.self.Peek() == nil {
		fn.self.Set(fn)
	}
	return &fn.self
}

// nesting says how far in a call is.
type nesting struct {
	depth   int // in calls
	threads int // how often machine code was entered on the way
}

// A Frame is one call of a Function.
type Frame struct {
	fn            *Function
	registers     unsafe.Pointer
	captured      unsafe.Pointer
	start         assume.Step    // the function as yaegi compiled it
	engine        unsafe.Pointer // yaegi's view of the registers
	args, results []unsafe.Pointer
	scratch       []unsafe.Pointer // the arguments and results of the call that it is making
	parent        *Frame
	nesting
	pos       token.Pos
	defers    []pending
	panicking *Panic // set while deferred calls run because of it
}

// Call implements Callee.
func (fn *Function) Call(caller *Frame, args, results []unsafe.Pointer) {
	fn.call(caller, nil, args, results)
}

func (fn *Function) call(caller *Frame, captured unsafe.Pointer, args, results []unsafe.Pointer) {
	var at nesting
	if caller != nil {
		if at = (nesting{caller.depth + 1, caller.threads}); at.depth > MaxDepth {
			Fail("stack overflow: calls are nested more than %d deep; does the recursion ever end?", MaxDepth)
		}
	}
	if !fn.Hidden {
		fn.Machine.Poll()
	}
	body, code := fn.Body, fn.machineCode(caller, at)
	if code != nil && !fn.Framed {
		fn.Machine.runCode(code, nil, at, captured, args, results)
		return
	} else if code != nil {
		body = func(f *Frame) { fn.Machine.runCode(code, f, at, captured, args, results) }
	}
	f, _ := fn.frames.Get().(*Frame)
	if f == nil {
		f = &Frame{fn: fn, registers: fn.Registers.New()}
	}
	f.captured, f.args, f.results, f.parent, f.nesting = captured, args, results, caller, at
	if p := f.try(body); p != nil {
		f.unwind(p)
	}
	if fn.Registers.pointers { // an idle frame must keep nothing alive
		fn.Registers.View(f.registers).SetZero()
	}
	f.captured, f.args, f.results, f.parent = nil, nil, nil, nil
	fn.frames.Put(f)
}

// A Slot holds a function that is lowered when first called, and that the
// prompt may replace.
type Slot struct {
	Resolve func() *Function
	current atomic.Pointer[Function]
}

// Function returns the present definition.
func (s *Slot) Function() *Function {
	if fn := s.current.Load(); fn != nil {
		return fn
	}
	return s.Resolve()
}

// Peek returns nil if the slot is not resolved.
func (s *Slot) Peek() *Function { return s.current.Load() }

// Set gives the slot its definition; nil makes it resolve again.
func (s *Slot) Set(fn *Function) { s.current.Store(fn) }

// Call implements Callee.
func (s *Slot) Call(caller *Frame, args, results []unsafe.Pointer) {
	s.Function().call(caller, nil, args, results)
}

// A Placed op knows the place in the source that it stands for.
type Placed struct {
	Op  Op
	Pos token.Pos
}

// Sequence runs ops in order, keeping the frame's position up to date.
func Sequence(ops []Placed) Op {
	if len(ops) == 1 {
		op, pos := ops[0].Op, ops[0].Pos
		return func(f *Frame) {
			f.pos = pos
			op(f)
		}
	}
	return func(f *Frame) {
		for i := range ops {
			f.pos = ops[i].Pos
			ops[i].Op(f)
		}
	}
}

// Enter copies a call's arguments to its parameters.
func Enter(params []Operand) Op {
	return func(f *Frame) {
		for i := range params {
			params[i].Type.copy(params[i].at(f), f.args[i])
		}
	}
}

// Capture copies a closure's variable from its offset among those captured.
func Capture(dst Operand, offset uintptr) Op {
	return func(f *Frame) { dst.Type.copy(dst.at(f), unsafe.Add(f.captured, offset)) }
}

// Return hands results to the caller.
func Return(values []Operand) Op {
	return func(f *Frame) {
		for i := range values {
			values[i].Type.copy(f.results[i], values[i].at(f))
		}
	}
}
