package native

import (
	"unsafe"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/native/ir"
)

// maxLocal is the size of the largest object that is kept in the arena.
const maxLocal = 64 << 10

// prepare leaves only instructions that an assembler knows. The function's first two blocks end with jumps, and
// hold no object: the polling for its entry goes after the first, and the claim on the arena after the second.
func (p *Program) prepare(b *ir.Builder, polls bool) {
	b.Optimize()
	b.Arrange()
	placeObjects(b)
	if polls {
		p.addPolls(b)
	}
	b.Arrange()
}

// CallGo adds a call of the Go function f, whose arguments and results must all go in registers.
func CallGo[F any](b *ir.Builder, f F, args []*ir.Value, results ...ir.Kind) (*ir.Value, []*ir.Value) {
	return b.Call(ir.CallGo, b.Pointer(assume.Func(f)), args, results...)
}

// placeObjects puts each object in the arena if it can, and otherwise in the heap.
func placeObjects(b *ir.Builder) {
	offsets, total := map[*ir.Value]int64{}, int64(0)
	for v := range b.All {
		if o := v.Object; v.Op == ir.New && o.Local && !o.Pointers && 0 < o.Size && o.Size <= maxLocal {
			offsets[v], total = total, total+(o.Size+7)&^7
		}
	}
	var used, base *ir.Value
	if total > 0 {
		b.Extend(b.Blocks[0].Succs[0], func() { used, base = claimArena(b, total) })
	}
	for _, block := range b.Blocks {
		b.Rewrite(block, func(v *ir.Value) *ir.Value {
			offset, local := offsets[v]
			switch {
			case local:
				object := b.Offset(base, offset)
				if !v.Object.Filled {
					zero(b, object, v.Object.Size)
				}
				return object
			case v.Op == ir.New:
				args := []*ir.Value{b.Int(v.Object.Size), b.Pointer(v.Object.Type), b.Int(1)}
				_, results := CallGo(b, assume.Runtime.Allocate, args, ir.Pointer)
				return results[0]
			case v.Op == ir.Return && total > 0:
				b.Store(ir.Int64, b.Emit(ir.Thread, ir.Int64), unsafe.Offsetof(Thread{}.arenaUsed), used)
			}
			return nil
		})
	}
	b.Resolve()
	b.Tidy()
}

// claimArena returns how much of the arena was used before, and the address of so many more bytes.
func claimArena(b *ir.Builder, bytes int64) (used, base *ir.Value) {
	const arena, arenaUsed = unsafe.Offsetof(Thread{}.arena), unsafe.Offsetof(Thread{}.arenaUsed)
	thread := func() *ir.Value { return b.Emit(ir.Thread, ir.Int64) }
	used = b.Load(ir.Int64, thread(), arenaUsed)
	needed, grow := b.Plus(used, bytes), b.ColdBlock()
	b.Store(ir.Int64, thread(), arenaUsed, needed)
	words := b.Load(ir.Int64, thread(), arena+unsafe.Offsetof(assume.Slice{}.Len))
	b.Require(b.Binary(ir.Shr, needed, b.Int(3)), ir.BelowEqual, words, grow)
	b.Rejoin(grow, func() { CallGo(b, (*Thread).growArena, []*ir.Value{thread(), needed}) })
	return used, b.Element(b.Load(ir.Pointer, thread(), arena), used, 1)
}

func zero(b *ir.Builder, object *ir.Value, size int64) {
	const inline = 256
	if size > inline {
		CallGo(b, assume.Runtime.Clear, []*ir.Value{object, b.Int(size)})
		return
	}
	for offset := range (size + 7) / 8 {
		b.Store(ir.Int64, object, uintptr(8*offset), b.Int(0))
	}
}

// addPolls lets every loop and every recursion yield to the scheduler, which is also when it learns that it should
// stop. Go code that it calls may take the scheduler's request for itself, so then it looks at the alerts too.
func (p *Program) addPolls(b *ir.Builder) {
	var callsGo, callsNative bool
	for v := range b.All {
		callsGo, callsNative = callsGo || v.Op == ir.CallGo && !v.Block.Cold, callsNative || v.Op == ir.CallNative
	}
	poll := func(block *ir.Block, scheduler, alerts bool) {
		b.Extend(block, func() {
			yield := b.ColdBlock()
			if scheduler {
				next := b.NewBlock()
				b.Emit(ir.Preempted, ir.Int64)
				b.To(yield, next)
				b.Block = next
			}
			if alerts {
				b.Require(b.Load(ir.Int32, b.Pointer(unsafe.Pointer(p.Alerts)), 0), ir.Equal, b.Int(0), yield)
			}
			b.Rejoin(yield, func() { CallGo(b, p.Poll, nil) })
		})
	}
	for _, latch := range b.BackEdges() {
		poll(latch, true, latch.Succs[0].Loop.GoCall)
	}
	if callsGo || callsNative {
		poll(b.Blocks[0], callsNative, callsGo)
	}
}
