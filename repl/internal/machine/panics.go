package machine

import (
	"fmt"
	"go/token"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/printing"
	"cogpad/stdlib/host"
)

// A Panic is a panic on its way up through a script's functions.
type Panic struct {
	Value     any
	Trace     []Site // innermost first
	Goroutine bool   // it ended a goroutine that the script started
	recovered bool
	foreign   bool // compiled code raised it, with a value of its own
}

// A Site is a place in one of the script's own functions.
type Site struct {
	Function string
	Pos      token.Pos
}

// Interrupt is the Value of the Panic that stops an entry from outside.
type Interrupt struct{}

func (Interrupt) Error() string { return "interrupted" }

// Error describes the panic's value, for compiled code that recovers it.
func (p *Panic) Error() string { return printing.Sprint(p.Value) }

// IsInterrupt reports whether the entry was stopped from outside.
func (p *Panic) IsInterrupt() bool {
	_, ok := p.Value.(Interrupt)
	return ok
}

// Recoverable returns the value, unless the panic is one that scripts cannot stop.
func (p *Panic) Recoverable() (any, bool) {
	switch p.Value.(type) {
	case Interrupt, host.Failure, host.Exit:
		return nil, false
	}
	return p.Value, true
}

// Fail ends the running entry with a message.
func Fail(format string, args ...any) { panic(host.Failure{Err: fmt.Errorf(format, args...)}) }

// Catch calls f, and returns its panic if it has one.
func Catch(f func()) (p *Panic) {
	defer func() { p = asPanic(recover()) }()
	f()
	return nil
}

func asPanic(recovered any) *Panic {
	switch r := recovered.(type) {
	case nil:
		return nil
	case *Panic:
		return r
	}
	p := &Panic{Value: Canonical(recovered), foreign: true}
	if left, ok := leftTraces.LoadAndDelete(assume.Goroutine()); ok && reflect.DeepEqual(left.(*Panic).Value, p.Value) {
		p.Trace = left.(*Panic).Trace
	}
	return p
}

// leftTraces keeps, by goroutine, the backtrace of a panic that is crossing compiled code bare.
var leftTraces sync.Map

// fromOutside makes a call for compiled code. A library's panic goes back to it
// as it was raised, since the library may be waiting to recover it.
func fromOutside(callee Callee, args, results []unsafe.Pointer) {
	if p := Catch(func() { callee.Call(nil, args, results) }); p != nil {
		panicOutside(p)
	}
}

func panicOutside(p *Panic) {
	if _, recoverable := p.Recoverable(); !p.foreign || !recoverable {
		panic(p)
	}
	leftTraces.Store(assume.Goroutine(), p)
	panic(p.Value)
}

// try stops a panic at every call, to note its place and let deferred calls run.
func (f *Frame) try(op Op) (p *Panic) {
	defer func() {
		if p = asPanic(recover()); p != nil && !f.fn.Hidden {
			p.Trace = append(p.Trace, Site{f.fn.Name, f.pos})
		}
	}()
	op(f)
	return nil
}

// unwind runs the deferred calls of a frame that panicked. It returns only if
// one of them recovers.
func (f *Frame) unwind(p *Panic) {
	for len(f.defers) > 0 {
		if p != f.panicking {
			f.fn.Machine.replacePanic(f.panicking, p)
		}
		fatal := false
		if p != nil {
			if _, exiting := p.Value.(host.Exit); exiting {
				break
			}
			_, recoverable := p.Recoverable()
			fatal = !recoverable
		}
		f.panicking = p
		switch next := f.try((*Frame).runLastDeferred); {
		case fatal:
		case next != nil:
			p = next
		case p != nil && p.recovered:
			p = nil
		}
	}
	if p != f.panicking && f.panicking != nil {
		f.fn.Machine.replacePanic(f.panicking, p)
	}
	f.panicking = nil
	if p != nil {
		panic(p)
	}
	if f.fn.Recovered != nil {
		f.fn.Recovered(f)
	}
}

func (f *Frame) runLastDeferred() {
	last := len(f.defers) - 1
	call := f.defers[last]
	f.defers[last], f.defers = pending{}, f.defers[:last]
	call.run(f)
}

// RunDefers runs a frame's deferred calls as it returns.
func RunDefers(f *Frame) {
	for len(f.defers) > 0 {
		f.runLastDeferred()
	}
}

// DeferStack stores the frame that owns a function's deferred calls: its own
// or, for statements at the prompt, the entry's.
func DeferStack(dst Loc, entry bool) Op {
	return func(f *Frame) {
		owner := f
		if entry {
			owner = f.parent
		}
		*at[*Frame](dst, f) = owner
	}
}

// Defer adds a call to the frame stored at owner.
func Defer(owner Loc, call Call) Op {
	return func(f *Frame) {
		frame := *at[*Frame](owner, f)
		frame.defers = append(frame.defers, call.postpone(f))
	}
}

// DeferToEnd leaves a call for the end of the session.
func DeferToEnd(call Call) Op {
	return func(f *Frame) {
		m, postponed := f.fn.Machine, call.postpone(f)
		m.turn.Lock()
		defer m.turn.Unlock()
		m.deferred = append(m.deferred, postponed)
	}
}

// Ending is the entry that ends a session. It makes the calls that DeferToEnd
// has left, and then fails for a goroutine's panic that no entry has failed for.
func (m *Machine) Ending() Entry {
	for _, u := range m.open.others() {
		u.overdue.Store(false)
	}
	m.turn.Lock()
	defer m.turn.Unlock()
	end := ending{m.deferred, m.held}
	m.deferred, m.held = nil, nil
	return Entry{Parts: []Callee{end}}
}

type ending struct {
	deferred []pending
	held     *Panic
}

func (e ending) Call(entry *Frame, _, _ []unsafe.Pointer) {
	if e.held != nil {
		entry.defers = append(entry.defers, pending{callee: Do(func() { panic(e.held) })})
	}
	entry.defers = append(entry.defers, e.deferred...)
}

// Recover is the built-in recover.
func Recover(dst Loc) Op {
	return func(f *Frame) {
		*at[any](dst, f) = nil
		if deferrer := f.parent.deferrer(); deferrer.isPanicking() && !deferrer.panicking.recovered {
			*at[any](dst, f), deferrer.panicking.recovered = deferrer.panicking.Recoverable()
		}
	}
}

// deferrer is the nearest frame, from f outwards, that is no wrapper's. Either may be nil.
func (f *Frame) deferrer() *Frame {
	for f != nil && f.fn.Wrapper {
		f = f.parent
	}
	return f
}

func (f *Frame) isPanicking() bool { return f != nil && f.panicking != nil }

// DeferredRecover is "defer recover()", which counts as a call by the function that deferred it.
type DeferredRecover struct{}

// Call implements Callee.
func (DeferredRecover) Call(caller *Frame, _, _ []unsafe.Pointer) {
	if caller != nil {
		Recover(Loc{Fixed: unsafe.Pointer(new(any))})(caller)
	}
}

// Raise is the built-in panic.
func Raise(value Operand) Op {
	return func(f *Frame) {
		x := value.Type.loadInterface(value.at(f))
		if x == nil {
			x = new(runtime.PanicNilError)
		}
		panic(&Panic{Value: x})
	}
}

// A runtimeError is a runtime.Error that the runtime cannot be made to raise,
// because it names a script's type.
type runtimeError string

func (e runtimeError) Error() string { return string(e) }
func (runtimeError) RuntimeError()   {}

var (
	errNilPointer = runtimeError("runtime error: invalid memory address or nil pointer dereference")
	errDivisor    = runtimeError("runtime error: integer divide by zero")
	errShift      = runtimeError("runtime error: negative shift amount")
)

func nonNil(p unsafe.Pointer) unsafe.Pointer {
	if p == nil {
		panic(errNilPointer)
	}
	return p
}

func runtimeErrorf(format string, args ...any) runtimeError {
	return runtimeError(fmt.Sprintf(format, args...))
}

// RaiseIteratorError panics as Go does when an iterator misbehaves.
func RaiseIteratorError(fault string) Op {
	message := "range function continued iteration after function for loop body returned false"
	if strings.Contains(fault, "panic") {
		message = "range function recovered a loop body panic and did not resume panicking"
	}
	return func(*Frame) { panic(runtimeError("runtime error: " + message)) }
}
