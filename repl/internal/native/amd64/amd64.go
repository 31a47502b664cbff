// Package amd64 assembles for x86-64. It needs no extension of the instruction set, but for rounding floats.
//
// Generated code keeps nothing on the goroutine's stack: a function pops its return address into its frame. So the
// stack pointer always points at the return address of the routine that entered, with the thread just above it.
package amd64

import (
	"golang.org/x/sys/cpu"

	"cogpad/repl/internal/native/asm"
	"cogpad/repl/internal/native/ir"
	"cogpad/repl/internal/native/regalloc"
)

const (
	rax register = iota
	rcx
	rdx
	rbx
	rsp
	_ // Go's frame pointer
	rsi
	rdi
	r8
	r9
	r10
	r11
	frame
	r13
	goroutine
	scratch // rdx is a second

	xmm0         = regalloc.FirstFloat
	floatScratch = xmm0 + 14
	floatZero    = xmm0 + 15 // Go expects it to be zero
)

// Processor follows Go's calling convention.
var Processor = asm.Processor{
	Target: regalloc.Target{
		Ints: []register{rax, rbx, rcx, rdi, rsi, r8, r9, r10, r11, r13}, IntArgs: 9,
		Floats: regalloc.Range(xmm0, floatScratch), FloatArgs: 14,
		Callee: rdx, Spare: floatScratch, Immediate: isImmediate,
	},
	Assembler: func(b *asm.Buffer) asm.Assembler { return &assembler{Buffer: b} },
	Rounds:    cpu.X86.HasSSE41,
}

func isImmediate(v *ir.Value, i int) bool {
	c := v.Args[i]
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.Shr, ir.Sar, ir.Compare, ir.Branch, ir.Check:
		return i == 1 && (c.Kind.IsFloat() || fits32(c.Int))
	case ir.Div, ir.Rem, ir.UDiv, ir.URem, ir.MulHigh:
		return i == 1
	case ir.Max:
		return i == 1 && c.Int == 0
	case ir.Select:
		return i == 1 && fits32(c.Int) || i == 3
	case ir.Store:
		return i == len(v.Args)-1 && fits32(c.Int) && (c.Int == 0 || v.Kind.Size() >= 4 && v.Kind != ir.Pointer)
	}
	return false
}

type assembler struct {
	*asm.Buffer
	barrier *asm.Label
}

func (a *assembler) Prologue() { a.pop(at(frame, 0)) }

func isFloat(r register) bool { return r >= xmm0 }

func (a *assembler) copy(dst, src register) {
	switch {
	case dst == src:
	case isFloat(dst) && isFloat(src):
		a.op(moveFloat, dst, reg(src))
	case isFloat(dst):
		a.op(wide|bitsToFloat, dst, reg(src))
	case isFloat(src):
		a.op(wide|floatToBits, src, reg(dst))
	default:
		a.op(load, dst, reg(src))
	}
}

func (a *assembler) fetch(dst register, src regalloc.Place) {
	switch {
	case src.Where == regalloc.InRegister:
		a.copy(dst, src.Register)
	case isFloat(dst) && src.Where == regalloc.Constant && src.Bits == 0:
		a.op(xorFloat, dst, reg(dst))
	case isFloat(dst):
		a.op(double|loadFloat, dst, a.operand(src))
	case src.Where == regalloc.Constant:
		a.constant(dst, src.Bits)
	default:
		a.op(load, dst, a.operand(src))
	}
}

func (a *assembler) operand(p regalloc.Place) operand {
	switch p.Where {
	case regalloc.InSlot:
		return at(frame, p.Offset)
	case regalloc.Constant:
		return a.literal(p.Bits)
	}
	return reg(p.Register)
}

func (a *assembler) Move(dst, src regalloc.Place, kind ir.Kind) {
	if dst.Where == regalloc.InRegister {
		a.fetch(dst.Register, src)
		return
	}
	if src.Where != regalloc.InRegister || kind == ir.Pointer && isFloat(src.Register) {
		a.fetch(rdx, src)
		src = regalloc.At(rdx)
	}
	if isFloat(src.Register) {
		kind = ir.Float64
	} else if kind != ir.Pointer {
		kind = ir.Int64
	}
	a.store(kind, a.operand(dst), src)
}

// loads also extend a register's low part.
var loads = [...]opcode{
	ir.Int64: load, ir.Int32: wide | 0x63, ir.Int16: wide | escape | 0xbf, ir.Int8: wide | escape | 0xbe,
	ir.Uint32: 0x8b, ir.Uint16: escape | 0xb7, ir.Uint8: byteWide | escape | 0xb6,
	ir.Pointer: load, ir.Float32: single | loadFloat, ir.Float64: double | loadFloat,
}

func (a *assembler) store(kind ir.Kind, to operand, src regalloc.Place) {
	if kind == ir.Pointer {
		a.tellCollector(to, src)
	}
	size := kind.Size()
	width := [...]opcode{1: byteWide, 2: prefix66 | 1, 4: 1, 8: wide | 1}[size]
	switch {
	case src.Where == regalloc.Constant:
		a.op(width|0xc6, 0, to)
		for i := range min(size, 4) {
			a.bytes(byte(src.Bits >> (8 * i)))
		}
	case kind.IsFloat():
		a.op(precision(kind)|storeFloat, src.Register, to)
	default:
		a.op(width|0x88, src.Register, to)
	}
}

func (a *assembler) jumpIfCollecting(to asm.Label) {
	flag := operand{form: absolute, offset: int32(a.BarrierFlag)}
	if !fits32(int64(a.BarrierFlag)) {
		a.constant(scratch, int64(a.BarrierFlag))
		flag = at(scratch, 0)
	}
	a.op(0x83, groupCmp, flag)
	a.bytes(0)
	a.jumpIf(ifNotEqual, to)
}

// tellCollector is the write barrier for a pointer that is about to be stored. A constant one is nil.
func (a *assembler) tellCollector(to operand, src regalloc.Place) {
	if a.barrier == nil {
		a.barrier = new(a.Aside(a.barrierRoutine))
	}
	back := a.NewLabel()
	a.jumpIfCollecting(a.Aside(func() {
		a.op(lea, scratch, to)
		a.push(a.operand(src))
		a.call(*a.barrier)
		a.pop(reg(scratch))
		a.Jump(back)
	}))
	a.Bind(back)
}

// barrierRoutine reports the pointer at scratch and the one on the stack, and changes no register.
func (a *assembler) barrierRoutine() {
	const floats = int32(floatZero - xmm0)
	const saved = 8 * (floats + 2)
	each := func(float, integer opcode) {
		for i := range floats {
			a.op(double|float, xmm0+register(i), at(rsp, 8*i))
		}
		a.op(integer, rax, at(rsp, 8*floats))
		a.op(integer, r11, at(rsp, 8*floats+8))
	}
	a.immediate(groupSub, reg(rsp), int64(saved))
	each(storeFloat, store)
	a.op(indirect, groupCall, a.literal(int64(a.Barrier))) // leaves the room in r11
	for i, pointer := range []operand{at(rsp, saved+8), at(scratch, 0)} {
		a.op(load, rax, pointer)
		a.op(store, rax, at(r11, int32(8*i)))
	}
	each(loadFloat, load)
	a.immediate(groupAdd, reg(rsp), int64(saved))
	a.ret()
}

func address(in regalloc.Instruction) operand {
	to := at(in.Args[0].Register, int32(in.Value.Int))
	if _, index := in.Value.Addressing(); index != nil {
		to.index, to.scale = in.Args[1].Register, in.Value.Scale
	}
	return to
}

func (a *assembler) Instruction(in regalloc.Instruction) {
	switch v, dst := in.Value, in.Dst.Register; v.Op {
	case ir.Address:
		a.op(lea, dst, address(in))
	case ir.Load:
		a.op(loads[v.Kind], dst, address(in))
	case ir.Store:
		a.store(v.Kind, address(in), in.Args[len(in.Args)-1])
	case ir.Thread:
		a.op(load, dst, at(rsp, 8))
	case ir.FrameEnd:
		a.op(lea, dst, at(frame, a.FrameSize))
	case ir.Check:
		a.Branch(in, false, a.Aside(func() { a.fail(in) }))
	case ir.CallGo:
		a.callGo(v.Site)
	case ir.CallNative:
		a.immediate(groupAdd, reg(frame), int64(a.FrameSize))
		a.op(indirect, groupCall, reg(rdx))
		a.Called(v.Site)
		a.immediate(groupSub, reg(frame), int64(a.FrameSize))
	case ir.Return:
		a.leave()
	case ir.Unreachable:
		a.bytes(0x0f, 0x0b)
	default:
		a.compute(in)
	}
}

func (a *assembler) callGo(site ir.Site) {
	a.op(indirect, groupCall, a.literal(int64(a.Gate)))
	a.Called(site)
}

func (a *assembler) fail(check regalloc.Instruction) {
	a.fetch(scratch, check.Args[0])
	a.fetch(rbx, check.Args[1])
	a.copy(rax, scratch)
	a.constant(rdx, check.Value.Int)
	a.callGo(check.Value.Site)
	a.bytes(0x0f, 0x0b)
}

// leave clears the frame's pointers, unless that would need the barrier: they only delay collection.
func (a *assembler) leave() {
	if len(a.Pointers) > 0 {
		cleared := a.NewLabel()
		a.jumpIfCollecting(cleared)
		for _, offset := range a.Pointers {
			a.op(double|storeFloat, floatZero, at(frame, offset))
		}
		a.Bind(cleared)
	}
	a.push(at(frame, 0))
	a.ret()
}

// compare sets the flags, and returns the code for the instruction's condition.
func (a *assembler) compare(in regalloc.Instruction) byte {
	x, y := in.Args[0].Register, in.Args[1]
	switch kind := in.Value.Args[0].Kind; {
	case kind == ir.Float64:
		a.op(prefix66|escape|0x2e, x, a.operand(y))
		return floatConditions[in.Value.Cond]
	case kind == ir.Float32:
		a.op(escape|0x2e, x, a.operand(y))
		return floatConditions[in.Value.Cond]
	case y.Where != regalloc.Constant:
		a.op(wide|0x3b, x, reg(y.Register))
	case y.Bits == 0:
		a.op(test, x, reg(x))
	default:
		a.immediate(groupCmp, reg(x), y.Bits)
	}
	return intConditions[in.Value.Cond]
}

func isFloatEquality(v *ir.Value) bool { return v.Args[0].Kind.IsFloat() && v.Cond <= ir.NotEqual }

func (a *assembler) Branch(in regalloc.Instruction, when bool, to asm.Label) {
	var condition byte = ifNotAbove
	if in.Value.Op == ir.Preempted {
		a.op(wide|0x3b, rsp, at(goroutine, a.StackGuard))
	} else {
		condition = a.compare(in)
	}
	if !when {
		condition ^= 1
	}
	past := a.NewLabel()
	if in.Value.Op != ir.Preempted && isFloatEquality(in.Value) {
		a.jumpIf(ifParity, map[byte]asm.Label{ifEqual: past, ifNotEqual: to}[condition])
	}
	a.jumpIf(condition, to)
	a.Bind(past)
}
