package machine

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"cogpad/internal/report"
	"cogpad/internal/sharing"
	"cogpad/repl/internal/assume"
	"cogpad/stdlib/binding"
)

// A Library is the compiled code that a machine's scripts may call.
type Library interface {
	// Method returns a function whose first parameter is the receiver, or the zero Value.
	Method(receiver reflect.Type, name string) reflect.Value
	// Adapter returns nil for an interface that scripts' types cannot implement.
	Adapter(iface reflect.Type) func(binding.Adapter) any
}

// A Machine runs one session's code.
type Machine struct {
	Judge sharing.Judge // for its scripts' values. Set it before any runs

	library    Library
	stray      func(*Panic)
	natives    sync.Map     // reflect.Type → *Type
	generation atomic.Int64 // counts changes to method sets
	current    atomic.Pointer[run]
	owners     sync.Map     // goroutine id → *run
	alerts     atomic.Int32 // stopped runs that still have goroutines
	sleep      sleepers
	open       openPanics
	orders     keyOrders
	engine

	turn     sync.Mutex // held while an entry begins or finishes, and over the rest
	inScript bool       // the latest entry was a script's
	held     *Panic     // came between two entries of a script, and fails the second
	strayed  *Panic
	deferred []pending // until the session ends
}

// New returns a machine. It calls stray with the panic of a goroutine that no
// running entry can take the blame for.
func New(library Library, stray func(*Panic)) *Machine {
	m := &Machine{library: library, stray: stray, open: openPanics{byGoroutine: map[int64]*unwinding{}}}
	m.SetPolicy(DefaultPolicy)
	return m
}

// A run is one entry's execution. It owns the goroutines that the entry starts,
// so that stopping it leaves those of earlier entries alone.
type run struct {
	machine *Machine
	stopped chan struct{}
	first   int64 // the goroutine that runs the entry itself

	mu         sync.Mutex
	cause      *Panic // why it was stopped
	goroutines int
}

// grace lets a compiled call that watches ctx return its partial result before
// the script around it is interrupted.
const grace = 30 * time.Millisecond

// An Entry is what Run runs.
type Entry struct {
	Parts    []Callee
	InScript bool // it is one of a series that stops at the first failure
}

// Run calls the parts of an entry in order, then whatever they deferred.
func (m *Machine) Run(ctx context.Context, e Entry) *Panic {
	id := assume.Goroutine()
	r := &run{machine: m, stopped: make(chan struct{}), first: id, goroutines: 1}
	if held := m.begin(r, e.InScript); held != nil {
		m.finish()
		return held
	}
	m.owners.Store(id, r)
	m.beginEntry()
	release := context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		if m.current.Load() == r {
			r.stop(&Panic{Value: Interrupt{}})
		}
	})
	entry := &Function{Hidden: true, Machine: m, Registers: LayoutOf(reflect.TypeFor[struct{}]()),
		Body: func(f *Frame) {
			for _, part := range e.Parts {
				part.Call(f, nil, nil)
			}
			RunDefers(f)
			m.AwaitPanics()
		}}
	m.sleep.live.Add(1)
	stopWatching := m.sleep.watch(func() { r.stop(&Panic{Value: errDeadlock}) })
	p := Catch(func() { entry.Call(nil, nil, nil) })
	stopWatching()
	m.sleep.live.Add(-1)
	release()
	m.finish()
	if p != nil && ctx.Err() != nil {
		r.stop(&Panic{Value: Interrupt{}})
	}
	m.owners.Delete(id)
	if cause := r.leave(); cause != nil && cause.Goroutine {
		return cause
	} else if cause != nil && p != nil {
		p.Value = cause.Value
	}
	return p
}

// stop reports whether cause is the first reason to stop r.
func (r *run) stop(cause *Panic) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cause != nil || r.goroutines == 0 {
		return false
	}
	r.cause = cause
	r.machine.alerts.Add(1)
	close(r.stopped)
	return true
}

func (r *run) join() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.goroutines++; r.goroutines == 1 && r.cause != nil {
		r.machine.alerts.Add(1)
	}
}

func (r *run) leave() *Panic {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.goroutines--; r.goroutines == 0 && r.cause != nil {
		r.machine.alerts.Add(-1)
	}
	return r.cause
}

// owner is the calling goroutine's run. One that compiled code started belongs
// to the running entry, if there is one.
func (m *Machine) owner() *run {
	if r, ok := m.owners.Load(assume.Goroutine()); ok {
		return r.(*run)
	}
	return m.current.Load()
}

// Stopped is closed when the calling goroutine should stop waiting and Poll.
func (m *Machine) Stopped() <-chan struct{} {
	if r := m.owner(); r != nil {
		return r.stopped
	}
	return nil
}

// Poll panics if the calling goroutine's entry has been stopped.
func (m *Machine) Poll() {
	if m.alerts.Load() != 0 {
		m.pollSlowly()
	}
}

func (m *Machine) pollSlowly() {
	select {
	case <-m.Stopped():
		panic(&Panic{Value: Interrupt{}})
	default:
	}
}

// Go calls f on a new goroutine of the caller's entry. Its panic would end a Go
// program; here it ends the running entry.
func (m *Machine) Go(f func()) {
	m.Outlive()
	r := m.owner()
	if r == nil {
		r = &run{machine: m, stopped: make(chan struct{})}
	}
	r.join()
	m.sleep.live.Add(1)
	ctx := report.Caller()
	go func() {
		defer report.Serve(ctx)()
		defer m.sleep.live.Add(-1)
		id := assume.Goroutine()
		m.owners.Store(id, r)
		defer r.leave()
		defer m.owners.Delete(id)
		defer m.open.settle(id)
		if p := Catch(f); p != nil && !p.IsInterrupt() {
			m.blame(p, r)
		}
	}()
}

// Go is the go statement.
func Go(call Call) Op {
	return func(f *Frame) {
		postponed := call.postpone(f)
		f.fn.Machine.Go(func() { postponed.run(nil) })
	}
}

// Do wraps a host function as a part of an entry.
type Do func()

// Call implements Callee.
func (do Do) Call(*Frame, []unsafe.Pointer, []unsafe.Pointer) { do() }

// Block calls wait, which may never return, so that it can be interrupted. If it
// is, undo is called should wait return after all.
func (m *Machine) Block(wait, undo func()) {
	done, stopped := make(chan *Panic), m.Stopped()
	defer m.doze()()
	go func() {
		p := Catch(wait)
		select {
		case done <- p:
		case <-stopped:
			undo()
		}
	}()
	select {
	case p := <-done:
		if p != nil {
			panic(p)
		}
	case <-stopped:
		panic(&Panic{Value: Interrupt{}})
	}
}
