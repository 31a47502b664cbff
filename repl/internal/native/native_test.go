//go:build ((linux && (amd64 || arm64)) || (windows && amd64)) && !go1.27

package native

import (
	"fmt"
	"reflect"
	"runtime"
	"sync/atomic"
	"testing"
	"unsafe"

	"cogpad/repl/internal/native/ir"
)

// These tests try what package assume takes for granted about the runtime, where only machine code can.

// run compiles and runs a function, and returns the program that holds it.
func run(t *testing.T, poll func(), body func(b *ir.Builder)) *Program {
	b := ir.NewBuilder()
	for range 2 {
		next := b.NewBlock()
		b.Jump(next)
		b.Block = next
	}
	body(b)
	b.Emit(ir.Return, ir.Int64)
	p, code := &Program{Alerts: new(atomic.Int32), Poll: poll}, new(Code)
	if err := p.Compile([]Piece{{Code: code, Builder: b}}); err != nil {
		t.Fatal(err)
	}
	new(Thread).Enter(code)
	return p
}

// until repeats what turn emits until the flag is set.
func until(b *ir.Builder, flag *atomic.Int32, turn func()) {
	loop, done := b.NewBlock(), b.NewBlock()
	b.Jump(loop)
	b.Block = loop
	turn()
	b.Branch(b.Load(ir.Int32, b.Pointer(unsafe.Pointer(flag)), 0), ir.Equal, b.Int(0), loop, done)
	b.Block = done
}

func TestTheSchedulerAsksALoopToYieldThroughTheStackGuard(t *testing.T) {
	var polls atomic.Int32
	run(t, func() { polls.Add(1); runtime.Gosched() }, func(b *ir.Builder) { until(b, &polls, func() {}) })
}

// A pointer goes back and forth between two objects, so that each may be without it when it is scanned.
func TestTheCollectorHearsOfPointersThatMove(t *testing.T) {
	type holder struct{ p *[64]int }
	var done, freed atomic.Int32
	first, second := &holder{new([64]int)}, new(holder)
	runtime.AddCleanup(first.p, func(int) { freed.Store(1) }, 0)
	go func() {
		for range 20 {
			runtime.GC()
		}
		done.Store(1)
	}()
	run(t, runtime.Gosched, func(b *ir.Builder) {
		from, to := b.Pointer(unsafe.Pointer(first)), b.Pointer(unsafe.Pointer(second))
		until(b, &done, func() {
			x, y := b.Load(ir.Pointer, from, 0), b.Load(ir.Pointer, to, 0)
			b.Store(ir.Pointer, from, 0, y)
			b.Store(ir.Pointer, to, 0, x)
			CallGo(b, runtime.Gosched, nil)
		})
	})
	if freed.Load() != 0 || (first.p == nil) == (second.p == nil) {
		t.Fatalf("under %s, a pointer that machine code moved was lost", runtime.Version())
	}
}

func TestGoPassesValuesWhereTheConventionSays(t *testing.T) {
	type wide struct{ A, B, C, D, E string }
	type signature = func(int8, wide, float32, [2]uint16, *int, complex128) ([2]string, float64, bool)
	var memory struct {
		A     int8
		W     wide
		X     float32
		Pair  [2]uint16
		P     *int
		Z     complex128
		Texts [2]string
		Sum   float64
		OK    bool
	}
	memory.Texts, memory.Sum, memory.OK = [2]string{"x", "y"}, 1.5, true
	var read string
	made := &Closure{Code: ClosureCode()}
	made.Receiver = NewReceiver(reflect.TypeFor[signature](), reflect.TypeOf(memory),
		func(c *Closure, words unsafe.Pointer, held Held) Returned {
			runtime.GC()
			c.Receiver.Read(unsafe.Pointer(&memory), words)
			runtime.KeepAlive(held)
			read = fmt.Sprintln(memory.A, memory.W, memory.X, memory.Pair, *memory.P, memory.Z)
			return c.Receiver.Write(words, unsafe.Pointer(&memory))
		})
	call := *(*signature)(unsafe.Pointer(&made))
	returned := fmt.Sprintln(call(-1, wide{"a", "b", "c", "d", "e"}, 0.5, [2]uint16{2, 3}, new(4), 5+6i))
	if got := read + returned; got != "-1 {a b c d e} 0.5 [2 3] 4 (5+6i)\n[x y] 1.5 true\n" {
		t.Fatalf("under %s, arguments or results are not where assume.ConventionOf says: %s", runtime.Version(), got)
	}
}
