package arm64

import (
	"cogpad/repl/internal/native/ir"
	"cogpad/repl/internal/native/regalloc"
)

var (
	intOpcodes = map[ir.Op]uint32{
		ir.Add: add, ir.Sub: sub, ir.Mul: mul, ir.MulHigh: smulh, ir.Div: sdiv, ir.Rem: sdiv, ir.UDiv: udiv,
		ir.URem: udiv,
		ir.And:  and, ir.Or: orr, ir.Xor: eor, ir.Shl: lslv, ir.Shr: lsrv, ir.Sar: asrv,
	}
	floatOpcodes = map[ir.Op]uint32{
		ir.Add: fadd, ir.Sub: fsub, ir.Mul: fmul, ir.Div: fdiv, ir.Min: fmin, ir.Max: fmax,
		ir.Neg: fneg, ir.Abs: fabs, ir.Sqrt: fsqrt, ir.Floor: frintm, ir.Ceil: frintp, ir.Trunc: frintz,
	}
)

func precision(kind ir.Kind) uint32 {
	if kind == ir.Float64 {
		return double
	}
	return 0
}

func (a *assembler) compute(in regalloc.Instruction) {
	v, dst, x := in.Value, in.Dst.Register, in.Args[0].Register
	var y regalloc.Place
	if len(in.Args) > 1 {
		y = in.Args[1]
	}
	switch {
	case v.Op == ir.Convert || v.Op == ir.Bits:
		a.convert(v, dst, x)
	case v.Op == ir.Compare:
		a.op(csinc|(a.compare(in)^1)<<12, dst, zero, zero)
	case v.Op == ir.Select:
		a.op(csel|a.compare(in)<<12, dst, in.Args[2].Register, in.Args[3].Register)
	case v.Op == ir.Extend && v.Kind.IsSigned():
		a.bitField(sbfm, dst, x, 0, 8*v.Kind.Size()-1)
	case v.Op == ir.Extend:
		a.bitField(ubfm, dst, x, 0, 8*v.Kind.Size()-1)
	case v.Kind.IsFloat():
		a.op(floatOpcodes[v.Op]|precision(v.Kind), dst, x, y.Register)
	case y.Where == regalloc.Constant:
		a.withConstant(v.Op, dst, x, y.Bits)
	case v.Op == ir.Rem || v.Op == ir.URem:
		a.op(intOpcodes[v.Op], scratch, x, y.Register)
		a.op(msub|uint32(x)<<10, dst, scratch, y.Register)
	default:
		a.op(intOpcodes[v.Op], dst, x, y.Register)
	}
}

// bitField rotates x to the right, and keeps what were its bits up to top.
func (a *assembler) bitField(code uint32, dst, x register, rotation, top int64) {
	a.op(code|uint32(rotation&63)<<16|uint32(top&63)<<10, dst, x, 0)
}

func (a *assembler) withConstant(op ir.Op, dst, x register, n int64) {
	switch op {
	case ir.Add:
		a.plus(dst, x, n)
	case ir.Sub:
		a.plus(dst, x, -n)
	case ir.Shl:
		a.bitField(ubfm, dst, x, -n, 63-n)
	case ir.Shr:
		a.bitField(ubfm, dst, x, n, 63)
	case ir.Sar:
		a.bitField(sbfm, dst, x, n, 63)
	}
}

func (a *assembler) convert(v *ir.Value, dst, x register) {
	switch from := v.Args[0].Kind; {
	case v.Op == ir.Bits && from == ir.Float32:
		a.op(singleToBits, dst, x, 0)
	case v.Op == ir.Bits:
		a.copy(dst, x)
	case from == ir.Float32 && v.Kind == ir.Float64:
		a.op(widen, dst, x, 0)
	case from == ir.Float64 && v.Kind == ir.Float32:
		a.op(narrow, dst, x, 0)
	case from.IsFloat():
		a.op(fcvtzs|precision(from), dst, x, 0)
	default:
		a.op(scvtf|precision(v.Kind), dst, x, 0)
	}
}
