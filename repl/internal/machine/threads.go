package machine

import (
	"sync"
	"unsafe"

	"cogpad/repl/internal/native"
)

// A thread is a native.Thread with what the machine adds. Generated code has the address of both.
type thread struct {
	native.Thread
	home *sync.Pool

	// These are what an Entry takes.
	args, results *unsafe.Pointer
	captured      unsafe.Pointer
	depth         int
	registers     unsafe.Pointer // of own

	own      *Frame // of the function that was entered, if it is Framed
	deferred *deferred
	scratch  Frame
	memory   [64]errandMemory
	used     *errandMemory // by the latest errand
	call     *incoming     // the latest from compiled code
	calls    []*incoming
}

func (m *Machine) takeThread() *thread {
	pool := m.threads.Load()
	if t, ok := pool.Get().(*thread); ok {
		return t
	}
	return &thread{home: pool, scratch: Frame{fn: &m.outside}}
}

func (t *thread) release() {
	t.forgetErrand()
	t.args, t.results, t.captured = nil, nil, nil
	t.home.Put(t)
}

func (t *thread) enter(code *native.Code, at nesting, captured unsafe.Pointer, args, results []unsafe.Pointer) {
	t.depth, t.scratch.threads, t.captured = at.depth, at.threads+1, captured
	t.args, t.results = unsafe.SliceData(args), unsafe.SliceData(results)
	t.Enter(code)
}

// unwind takes a panic out through the thread's calls, noting their places. The thread is not used again.
func (t *thread) unwind(p *Panic) *Panic {
	trace := t.scratch.fn.Machine.Program.Backtrace(&t.Thread)
	depth := t.depth + len(trace) - 1
	if f := t.own; f != nil { // it adds its own place
		f.registers, f.pos, trace = t.registers, trace[len(trace)-1].Pos, trace[:len(trace)-1]
	}
	for i, place := range trace {
		site := Site{place.Function, place.Pos}
		if !place.Hidden {
			p.Trace = append(p.Trace, site)
		}
		p = t.unwindCall(p, site, depth-i)
	}
	return p
}

// runCode runs a function's Entry. The frame is nil unless the function is Framed.
func (m *Machine) runCode(
	code *native.Code, f *Frame, at nesting, captured unsafe.Pointer, args, results []unsafe.Pointer,
) {
	t := m.takeThread()
	if t.own = f; f != nil {
		t.registers, f.threads = f.registers, at.threads+1
	}
	if p := t.try(func() { t.enter(code, at, captured, args, results) }); p != nil {
		panic(t.unwind(p))
	}
	t.own, t.registers = nil, nil
	t.release()
}

// incoming is the memory in which a thread receives compiled code's calls of one signature.
type incoming struct {
	signature *Signature
	memory    unsafe.Pointer
	places    []unsafe.Pointer // of a receiver, of each argument, and of each result
}

// incoming chooses the memory for a call, and returns its places.
func (t *thread) incoming(s *Signature) []unsafe.Pointer {
	const most = 8
	for _, t.call = range t.calls {
		if t.call.signature == s {
			return t.call.places
		}
	}
	s.Receiver()
	t.call = &incoming{s, s.memory.New(), []unsafe.Pointer{nil}}
	for field := range s.memory.Runtime.Fields() {
		t.call.places = append(t.call.places, unsafe.Add(t.call.memory, field.Offset))
	}
	t.calls = append(t.calls[len(t.calls)/most:], t.call)
	return t.call.places
}

// runIncoming is the short way for compiled code to call fn, which may be nil, with the last argument of its Dynamic
// code. It reports whether the way could be taken.
func (t *thread) runIncoming(fn *Function, context unsafe.Pointer) bool {
	if fn == nil || fn.Framed {
		return false
	}
	code := fn.entry.Load()
	if code == nil {
		return false
	}
	places, split := t.call.places, 1+len(t.call.signature.in)
	args := places[1:split]
	if fn.Method {
		if args, places[0] = places[:split], context; !fn.ByReference {
			places[0] = unsafe.Pointer(&t.captured)
		}
	}
	if !fn.Hidden {
		fn.Machine.Poll()
	}
	if p := t.try(func() { t.enter(code, nesting{}, context, args, places[split:]) }); p != nil {
		panicOutside(t.unwind(p))
	}
	places[0] = nil
	return true
}

func (t *thread) try(enter func()) (p *Panic) {
	returned := false
	defer func() {
		if !returned {
			p = asPanic(recover())
		}
	}()
	enter()
	returned = true
	return nil
}

// An Errand is an op that machine code has the machine carry out, because it has no instructions of its own for
// that, or none for this case. The code writes the operands to registers that Prepare gives it, calls Run, and reads
// the results from the same registers.
type Errand struct {
	registers *Layout
	op        Op
	own       bool
	number    int32
}

// NewErrand describes one. If own is set, the op needs the true frame of a Framed function.
func (m *Machine) NewErrand(registers *Layout, op Op, own bool) *Errand {
	return &Errand{registers, op, own, m.errands.Add(1)}
}

type errandMemory struct {
	layout    *Layout
	registers unsafe.Pointer
}

// Prepare returns the registers. A thread runs one errand at a time, since a call that it makes takes another thread.
func (e *Errand) Prepare(running unsafe.Pointer) unsafe.Pointer {
	t := (*thread)(running)
	t.forgetErrand()
	memory := &t.memory[int(e.number)%len(t.memory)]
	if memory.layout != e.registers {
		*memory = errandMemory{e.registers, e.registers.New()}
	}
	t.used = memory
	return memory.registers
}

func (t *thread) forgetErrand() {
	if t.used != nil && t.used.layout.pointers {
		t.used.layout.View(t.used.registers).SetZero()
	}
	t.used = nil
}

// Run carries out the op for a function whose call is so deep.
func (e *Errand) Run(running unsafe.Pointer, depth int) {
	t := (*thread)(running)
	if e.own {
		t.own.registers = t.used.registers
		e.op(t.own)
		t.own.registers = t.registers
	} else {
		t.scratch.registers, t.scratch.depth = t.used.registers, depth
		e.op(&t.scratch)
	}
	t.scratch.fn.Machine.Poll()
}
