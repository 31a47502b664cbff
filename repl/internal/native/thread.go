package native

import (
	"runtime"
	"unsafe"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/native/regalloc"
)

// A Slot is what a thread's stack is made of, so that one layout suits the frames of all functions.
type Slot struct {
	Number  uintptr
	Pointer unsafe.Pointer
}

// MaxOverflow is the most numbers and pointers that a call can pass besides those in registers.
const MaxOverflow = 64

// A Thread is the memory of one entry into generated code, and of the calls that it makes to other generated code.
// It serves one goroutine, and only one entry at a time.
type Thread struct {
	//lint:ignore U1000 the assembly for arm64 uses it
	gate   uintptr
	top    uintptr // the innermost frame, while Go runs
	resume uintptr // where its function goes on
	Limit  uintptr // the end of the stack
	stack  []Slot

	// The arena has local arrays. Unlike the stack it never moves: when it grows, those in use stay in the old one.
	arena     []uint64
	arenaUsed uintptr // in bytes

	Relay    Relay
	Overflow [MaxOverflow]Slot // a callee reads its parameters from here first, and a caller its results
}

// A Relay is a function value that calls another with arguments on the stack. Its words hide pointers from the
// collector, so they are written just before the call and read just after.
type Relay struct {
	code   uintptr
	Target uintptr
	Stack  [assume.MaxStack]byte
}

func (t *Thread) base() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(t.stack))) }

// Enter runs code that has no parameters and no results.
func (t *Thread) Enter(code *Code) {
	t.top, t.arenaUsed, t.Relay.code = t.base(), 0, routines.relay
	if end := t.top + code.Room; end > t.Limit {
		t.Grow(end)
	}
	enter(t, code.Address)
	runtime.KeepAlive(t)
}

// Grow moves the stack to one that has room for what would end at this address in the old. Generated code finds its
// frame again after each call of Go.
func (t *Thread) Grow(end uintptr) {
	used := t.top - t.base()
	larger := make([]Slot, 2*(end-t.base())/regalloc.SlotSize)
	copy(larger, t.stack)
	t.stack = larger
	t.top, t.Limit = t.base()+used, t.base()+uintptr(len(larger))*regalloc.SlotSize
}

func (t *Thread) growArena(bytes uintptr) { t.arena = make([]uint64, 2*bytes/8) }
