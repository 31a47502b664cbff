// Package arm64 assembles for 64-bit Arm.
//
// Generated code keeps nothing on the goroutine's stack: it runs on the frame of the routine that entered it, and a
// function keeps its return address in its own frame. The first word of the thread is the address of the gate.
package arm64

import (
	"slices"

	"cogpad/repl/internal/native/asm"
	"cogpad/repl/internal/native/ir"
	"cogpad/repl/internal/native/regalloc"
)

const (
	addressScratch register = 16
	offsetScratch  register = 17
	frame          register = 19
	thread         register = 20
	scratch        register = 25 // where the runtime's barrier leaves its room
	callee         register = 26
	goroutine      register = 28
	link           register = 30
	zero           register = 31
	stack          register = 31 // in an address, or with a constant

	f0    = regalloc.FirstFloat
	spare = f0 + 30
)

// Processor follows Go's calling convention.
var Processor = asm.Processor{
	Target: regalloc.Target{
		Ints: slices.Concat(regalloc.Range(0, 16), regalloc.Range(21, 25)), IntArgs: 16,
		Floats: regalloc.Range(f0, spare), FloatArgs: 16,
		Callee: callee, Spare: spare, Immediate: isImmediate,
	},
	Assembler: func(b *asm.Buffer) asm.Assembler { return &assembler{Buffer: b} },
	Rounds:    true,
}

func isImmediate(v *ir.Value, i int) bool {
	c := v.Args[i]
	switch v.Op {
	case ir.Add, ir.Sub, ir.Shl, ir.Shr, ir.Sar, ir.Compare, ir.Branch, ir.Check, ir.Select:
		return i == 1 && !c.Kind.IsFloat() && fits12(c.Int)
	case ir.Store:
		return i == len(v.Args)-1 && c.Int == 0 && !v.Kind.IsFloat()
	}
	return false
}

type assembler struct {
	*asm.Buffer
	barrier *asm.Label
}

func (a *assembler) Prologue() { a.access(stores[ir.Int64], link, at(frame, 0)) }

func isFloat(r register) bool { return r >= f0 }

// whole is the kind that fills a register.
func whole(r register) ir.Kind {
	if isFloat(r) {
		return ir.Float64
	}
	return ir.Int64
}

func (a *assembler) copy(dst, src register) {
	switch {
	case dst == src:
	case isFloat(dst) && isFloat(src):
		a.op(fmov|double, dst, src, 0)
	case isFloat(dst):
		a.op(bitsToDouble, dst, src, 0)
	case isFloat(src):
		a.op(doubleToBits, dst, src, 0)
	default:
		a.op(orr, dst, zero, src)
	}
}

func (a *assembler) fetch(dst register, src regalloc.Place) {
	switch {
	case src.Where == regalloc.InRegister:
		a.copy(dst, src.Register)
	case src.Where == regalloc.InSlot:
		a.access(loads[whole(dst)], dst, at(frame, src.Offset))
	case src.Bits == 0:
		a.copy(dst, zero)
	case isFloat(dst):
		a.referring(loadFloatLiteral|uint32(dst-f0), a.Literal(src.Bits))
	default:
		a.constant(dst, src.Bits)
	}
}

func (a *assembler) Move(dst, src regalloc.Place, kind ir.Kind) {
	if dst.Where == regalloc.InRegister {
		a.fetch(dst.Register, src)
		return
	}
	if src.Where != regalloc.InRegister || kind == ir.Pointer && isFloat(src.Register) {
		a.fetch(scratch, src)
		src = regalloc.At(scratch)
	}
	if kind != ir.Pointer {
		kind = whole(src.Register)
	}
	a.store(kind, at(frame, dst.Offset), src.Register)
}

func (a *assembler) store(kind ir.Kind, to address, src register) {
	if kind == ir.Pointer {
		a.tellCollector(to, src)
	}
	a.access(stores[kind], src, to)
}

func (a *assembler) jumpIfCollecting(to asm.Label) {
	a.constant(addressScratch, int64(a.BarrierFlag))
	a.access(loads[ir.Uint32], addressScratch, at(addressScratch, 0))
	a.referring(cbnz|uint32(addressScratch), to)
}

// tellCollector is the write barrier for a pointer that is about to be stored.
func (a *assembler) tellCollector(to address, src register) {
	if a.barrier == nil {
		a.barrier = new(a.Aside(a.barrierRoutine))
	}
	back := a.NewLabel()
	a.jumpIfCollecting(a.Aside(func() {
		a.access(loads[ir.Pointer], addressScratch, to)
		a.copy(offsetScratch, src)
		a.referring(branchLink, *a.barrier)
		a.Jump(back)
	}))
	a.Bind(back)
}

// barrierRoutine reports the pointers in addressScratch and offsetScratch, and changes no register that holds a value.
func (a *assembler) barrierRoutine() {
	// Go keeps a frame pointer in the word below the stack pointer, so the top of this frame is left empty.
	const size = 320
	saved := slices.Concat([]register{link, scratch, addressScratch, offsetScratch}, regalloc.Range(f0, spare+1))
	each := func(codes []uint32, registers []register) {
		for _, r := range registers {
			a.access(codes[whole(r)], r, at(stack, int32(8*slices.Index(saved, r))))
		}
	}
	a.plus(stack, stack, -size)
	each(stores[:], saved)
	a.constant(addressScratch, int64(a.Barrier))
	a.op(blr, 0, addressScratch, 0)
	each(loads[:], []register{addressScratch, offsetScratch})
	a.access(stores[ir.Pointer], addressScratch, at(scratch, 0))
	a.access(stores[ir.Pointer], offsetScratch, at(scratch, 8))
	each(loads[:], saved)
	a.plus(stack, stack, size)
	a.Word(ret)
}

func addressOf(in regalloc.Instruction) address {
	to := at(in.Args[0].Register, int32(in.Value.Int))
	if _, index := in.Value.Addressing(); index != nil {
		to.index, to.scale = in.Args[1].Register, in.Value.Scale
	}
	return to
}

func (a *assembler) Instruction(in regalloc.Instruction) {
	switch v, dst := in.Value, in.Dst.Register; v.Op {
	case ir.Address:
		a.lea(dst, addressOf(in))
	case ir.Load:
		a.access(loads[v.Kind], dst, addressOf(in))
	case ir.Store:
		src := zero
		if last := in.Args[len(in.Args)-1]; last.Where == regalloc.InRegister {
			src = last.Register
		}
		a.store(v.Kind, addressOf(in), src)
	case ir.Thread:
		a.copy(dst, thread)
	case ir.FrameEnd:
		a.plus(dst, frame, int64(a.FrameSize))
	case ir.Check:
		a.Branch(in, false, a.Aside(func() { a.fail(in) }))
	case ir.CallGo:
		a.callGo(v.Site)
	case ir.CallNative:
		a.plus(frame, frame, int64(a.FrameSize))
		a.op(blr, 0, callee, 0)
		a.Called(v.Site)
		a.plus(frame, frame, -int64(a.FrameSize))
	case ir.Return:
		a.leave()
	case ir.Unreachable:
		a.Word(undefined)
	default:
		a.compute(in)
	}
}

func (a *assembler) callGo(site ir.Site) {
	a.access(loads[ir.Int64], addressScratch, at(thread, 0))
	a.op(blr, 0, addressScratch, 0)
	a.Called(site)
}

func (a *assembler) fail(check regalloc.Instruction) {
	a.fetch(scratch, check.Args[0])
	a.fetch(1, check.Args[1])
	a.copy(0, scratch)
	a.constant(callee, check.Value.Int)
	a.callGo(check.Value.Site)
	a.Word(undefined)
}

// leave clears the frame's pointers, unless that would need the barrier: they only delay collection.
func (a *assembler) leave() {
	if len(a.Pointers) > 0 {
		cleared := a.NewLabel()
		a.jumpIfCollecting(cleared)
		for _, offset := range a.Pointers {
			a.access(stores[ir.Pointer], zero, at(frame, offset))
		}
		a.Bind(cleared)
	}
	a.access(loads[ir.Int64], link, at(frame, 0))
	a.Word(ret)
}

// compare sets the flags, and returns the code for the instruction's condition.
func (a *assembler) compare(in regalloc.Instruction) uint32 {
	x, y := in.Args[0].Register, in.Args[1]
	switch kind := in.Value.Args[0].Kind; {
	case kind.IsFloat():
		a.op(fcmp|precision(kind), 0, x, y.Register)
	case y.Where != regalloc.Constant:
		a.op(subs, zero, x, y.Register)
	case y.Bits < 0:
		a.op(addsConstant|uint32(-y.Bits)<<10, zero, x, 0)
	default:
		a.op(subsConstant|uint32(y.Bits)<<10, zero, x, 0)
	}
	return conditions[in.Value.Cond]
}

func (a *assembler) Branch(in regalloc.Instruction, when bool, to asm.Label) {
	condition := conditions[ir.BelowEqual]
	if in.Value.Op == ir.Preempted {
		a.access(loads[ir.Int64], addressScratch, at(goroutine, a.StackGuard))
		a.plus(offsetScratch, stack, 0)
		a.op(subs, zero, offsetScratch, addressScratch)
	} else {
		condition = a.compare(in)
	}
	if !when {
		condition ^= 1
	}
	a.referring(branchIf|condition, to)
}
