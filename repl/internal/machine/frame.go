package machine

import (
	"go/token"
	"sync"
	"sync/atomic"
	"unsafe"
)

// MaxDepth is the deepest that script calls may nest. It keeps runaway
// recursion well inside a worker's stack.
const MaxDepth = 50_000

// A Loc is where a value lives while a function runs.
type Loc struct {
	Fixed  unsafe.Pointer // constants, whose place does not depend on the frame
	Area   int
	Offset uintptr
}

// The areas of a frame. Each of yaegi's variables is an area of its own.
const (
	Registers = iota
	Captured
	FirstVariable
)

func (l Loc) at(f *Frame) unsafe.Pointer {
	if l.Fixed != nil {
		return l.Fixed
	}
	return unsafe.Add(f.areas[l.Area], l.Offset)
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
	Registers *Layout // a struct of the values that yaegi does not hold
	Variables int     // how many values yaegi holds
	Body      Op
	Recovered Op // returns the results after a recovered panic
	Machine   *Machine
	frames    sync.Pool
}

// A Frame is one call of a Function.
type Frame struct {
	fn            *Function
	areas         []unsafe.Pointer
	args, results []unsafe.Pointer
	scratch       []unsafe.Pointer // the arguments and results of the call that it is making
	parent        *Frame
	depth         int
	pos           token.Pos
	defers        []pending
	panicking     *Panic // set while deferred calls run because of it
}

// Call implements Callee.
func (fn *Function) Call(caller *Frame, args, results []unsafe.Pointer) {
	fn.call(caller, nil, args, results)
}

func (fn *Function) call(caller *Frame, captured unsafe.Pointer, args, results []unsafe.Pointer) {
	f, _ := fn.frames.Get().(*Frame)
	if f == nil {
		f = &Frame{fn: fn, areas: make([]unsafe.Pointer, FirstVariable+fn.Variables)}
		f.areas[Registers] = fn.Registers.New()
	}
	f.areas[Captured], f.args, f.results, f.parent, f.depth = captured, args, results, caller, 0
	if caller != nil {
		if f.depth = caller.depth + 1; f.depth > MaxDepth {
			Fail("stack overflow: calls are nested more than %d deep; does the recursion ever end?", MaxDepth)
		}
	}
	if !fn.Hidden {
		fn.Machine.Poll()
	}
	if p := f.try(fn.Body); p != nil {
		f.unwind(p)
	}
	fn.Registers.View(f.areas[Registers]).SetZero()
	clear(f.scratch)
	f.areas[Captured], f.args, f.results, f.parent = nil, nil, nil, nil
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

// Return hands results to the caller.
func Return(values []Operand) Op {
	return func(f *Frame) {
		for i := range values {
			values[i].Type.copy(f.results[i], values[i].at(f))
		}
	}
}
