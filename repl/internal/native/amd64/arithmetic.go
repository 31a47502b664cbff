package amd64

import (
	"cogpad/repl/internal/native/ir"
	"cogpad/repl/internal/native/regalloc"
)

var (
	groups = map[ir.Op]register{
		ir.Add: groupAdd, ir.Sub: groupSub, ir.And: groupAnd, ir.Or: groupOr, ir.Xor: groupXor,
		ir.Shl: groupShl, ir.Shr: groupShr, ir.Sar: groupSar,
		ir.Div: groupIdiv, ir.Rem: groupIdiv, ir.UDiv: groupDiv, ir.URem: groupDiv, ir.MulHigh: groupImul,
	}
	floatOpcodes  = map[ir.Op]opcode{ir.Add: 0x58, ir.Mul: 0x59, ir.Sub: 0x5c, ir.Div: 0x5e}
	roundingModes = map[ir.Op]byte{ir.Floor: 1, ir.Ceil: 2, ir.Trunc: 3}
)

func precision(kind ir.Kind) opcode {
	if kind == ir.Float32 {
		return single
	}
	return double
}

func (a *assembler) compute(in regalloc.Instruction) {
	switch v, dst, x := in.Value, in.Dst.Register, in.Args[0].Register; {
	case v.Op == ir.Convert || v.Op == ir.Bits:
		a.convert(v, dst, x)
	case v.Op == ir.Compare:
		a.truth(in)
	case v.Op == ir.Select:
		condition := a.compare(in)
		a.fetch(scratch, in.Args[3])
		a.op(wide|escape|0x40|opcode(condition), scratch, reg(in.Args[2].Register))
		a.copy(dst, scratch)
	case v.Op == ir.Extend:
		a.op(loads[v.Kind], dst, reg(x))
	case v.Kind.IsFloat():
		a.float(in)
	case ir.Div <= v.Op && v.Op <= ir.MulHigh:
		a.divide(v.Op, dst, x, in.Args[1])
	case ir.Shl <= v.Op && v.Op <= ir.Sar:
		a.shift(groups[v.Op], dst, x, in.Args[1])
	default:
		a.integer(v.Op, dst, x, in.Args[1])
	}
}

func (a *assembler) truth(in regalloc.Instruction) {
	const set = byteWide | escape | 0x90
	condition := a.compare(in)
	a.op(set|opcode(condition), 0, reg(scratch))
	if isFloatEquality(in.Value) && condition == ifEqual {
		a.op(set|ifParity^1, 0, reg(rdx))
		a.op(twoRegisters(groupAnd), scratch, reg(rdx))
	} else if isFloatEquality(in.Value) {
		a.op(set|ifParity, 0, reg(rdx))
		a.op(twoRegisters(groupOr), scratch, reg(rdx))
	}
	a.op(loads[ir.Uint8], in.Dst.Register, reg(scratch))
}

func twoRegisters(group register) opcode { return wide | opcode(group)<<3 | 3 }

// twoAddress makes dst = x op y out of an instruction that overwrites its first operand.
func (a *assembler) twoAddress(code opcode, dst, x register, y regalloc.Place, spare register) {
	if y != regalloc.At(dst) || x == dst {
		spare = dst
	}
	a.copy(spare, x)
	a.op(code, spare, a.operand(y))
	a.copy(dst, spare)
}

func (a *assembler) integer(op ir.Op, dst, x register, y regalloc.Place) {
	if op != ir.Sub && y == regalloc.At(dst) {
		x, y = dst, regalloc.At(x)
	}
	switch constant := y.Where == regalloc.Constant; {
	case op == ir.Add && constant:
		a.op(lea, dst, at(x, int32(y.Bits)))
	case op == ir.Add && dst != x:
		a.op(lea, dst, operand{form: memory, base: x, index: y.Register})
	case op == ir.Mul && constant:
		a.op(wide|0x69, dst, reg(x))
		a.Word(uint32(y.Bits))
	case op == ir.Mul:
		a.twoAddress(imul, dst, x, y, scratch)
	case constant:
		a.copy(dst, x)
		a.immediate(groups[op], reg(dst), y.Bits)
	default:
		a.twoAddress(twoRegisters(groups[op]), dst, x, y, scratch)
	}
}

// shift borrows rcx, where a variable count has to be.
func (a *assembler) shift(group, dst, x register, count regalloc.Place) {
	if count.Where == regalloc.Constant {
		a.copy(dst, x)
		a.op(wide|0xc1, group, reg(dst))
		a.bytes(byte(count.Bits))
		return
	}
	a.copy(scratch, x)
	a.copy(rdx, rcx)
	a.copy(rcx, count.Register)
	a.op(wide|0xd3, group, reg(scratch))
	a.copy(rcx, rdx)
	a.copy(dst, scratch)
}

// divide borrows rax, which with rdx holds the dividend, or the product for MulHigh.
func (a *assembler) divide(op ir.Op, dst, x register, y regalloc.Place) {
	done := a.NewLabel()
	a.fetch(scratch, y)
	if dst != rax {
		a.copy(floatScratch, rax)
	}
	a.copy(rax, x)
	switch op {
	case ir.Div, ir.Rem: // the processor refuses to divide the least integer by −1
		a.immediate(groupCmp, reg(scratch), -1)
		a.jumpIf(ifEqual, a.Aside(func() {
			a.op(unaryGroup, groupNeg, reg(rax))
			a.constant(rdx, 0)
			a.Jump(done)
		}))
		a.bytes(0x48, 0x99) // cqo
	case ir.UDiv, ir.URem:
		a.constant(rdx, 0)
	}
	a.op(unaryGroup, groups[op], reg(scratch))
	a.Bind(done)
	if op == ir.Div || op == ir.UDiv {
		a.copy(dst, rax)
	} else {
		a.copy(dst, rdx)
	}
	if dst != rax {
		a.copy(rax, floatScratch)
	}
}

func (a *assembler) float(in regalloc.Instruction) {
	v, dst, x := in.Value, in.Dst.Register, in.Args[0].Register
	sign := int64(1) << (8*v.Kind.Size() - 1)
	masked := func(code opcode, mask int64) {
		a.op(double|loadFloat, floatScratch, a.literal(mask))
		a.copy(dst, x)
		a.op(code, dst, reg(floatScratch))
	}
	switch v.Op {
	case ir.Neg:
		masked(xorFloat, sign)
	case ir.Abs:
		masked(andFloat, sign-1)
	case ir.Sqrt:
		a.copy(dst, x) // or it would wait for what dst held
		a.op(precision(v.Kind)|escape|0x51, dst, reg(dst))
	case ir.Floor, ir.Ceil, ir.Trunc:
		a.copy(dst, x)
		a.op(prefix66|escape3A|0x0b, dst, reg(dst))
		a.bytes(roundingModes[v.Op])
	case ir.Min, ir.Max:
		if in.Args[1].Where == regalloc.Constant { // max(x, 0), which has the bits of |x| unless x is below zero
			a.op(xorFloat, floatScratch, reg(floatScratch))
			a.op(precision(v.Kind)|maxFloat, floatScratch, reg(x))
			a.op(double|loadFloat, dst, a.literal(sign-1))
			a.op(andFloat, dst, reg(floatScratch))
			return
		}
		a.extreme(v, dst, x, in.Args[1].Register, sign)
	default:
		a.twoAddress(precision(v.Kind)|escape|floatOpcodes[v.Op], dst, x, in.Args[1], floatScratch)
	}
}

// extreme computes as compiled Go does. The processor's minimum is its second operand if either is a NaN or both are
// zeros, so the bits of t = min(x, y) and min(t, x) are joined; and max(x, y) is −min(−x, −y).
func (a *assembler) extreme(v *ir.Value, dst, x, y register, sign int64) {
	least := precision(v.Kind) | minFloat
	if v.Op == ir.Max {
		a.op(double|loadFloat, floatZero, a.literal(sign))
		a.copy(floatScratch, floatZero)
		a.op(xorFloat, floatZero, reg(x))
		a.op(xorFloat, floatScratch, reg(y))
	} else {
		a.copy(floatZero, x)
		a.copy(floatScratch, y)
	}
	a.copy(dst, floatZero)
	a.op(least, dst, reg(floatScratch))
	a.copy(floatScratch, dst)
	a.op(least, floatScratch, reg(floatZero))
	a.op(orFloat, dst, reg(floatScratch))
	if v.Op == ir.Max {
		a.op(double|loadFloat, floatScratch, a.literal(sign))
		a.op(xorFloat, dst, reg(floatScratch))
	}
	a.op(xorFloat, floatZero, reg(floatZero))
}

func (a *assembler) convert(v *ir.Value, dst, x register) {
	switch from := v.Args[0].Kind; {
	case v.Op == ir.Bits && from == ir.Float32:
		a.op(floatToBits, x, reg(dst))
	case v.Op == ir.Bits:
		a.copy(dst, x)
	case from.IsFloat() && v.Kind.IsFloat():
		a.copy(dst, x)
		a.op(precision(from)|escape|0x5a, dst, reg(dst))
	case from.IsFloat():
		a.op(wide|precision(from)|escape|0x2c, dst, reg(x))
	default:
		a.op(xorFloat, dst, reg(dst))
		a.op(wide|precision(v.Kind)|escape|0x2a, dst, reg(x))
	}
}
