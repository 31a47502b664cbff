package arm64

import (
	"cogpad/repl/internal/native/asm"
	"cogpad/repl/internal/native/ir"
	"cogpad/repl/internal/native/regalloc"
)

type register = regalloc.Register

// Instructions on 64-bit integers and single-precision floats, with their registers and constants left as zeros.
const (
	add, sub, subs                = 0x8b000000, 0xcb000000, 0xeb000000
	and, orr, eor                 = 0x8a000000, 0xaa000000, 0xca000000
	addConstant, subConstant      = 0x91000000, 0xd1000000
	addsConstant, subsConstant    = 0xb1000000, 0xf1000000
	mul, msub, smulh, sdiv, udiv  = 0x9b007c00, 0x9b008000, 0x9b407c00, 0x9ac00c00, 0x9ac00800
	lslv, lsrv, asrv, sbfm, ubfm  = 0x9ac02000, 0x9ac02400, 0x9ac02800, 0x93400000, 0xd3400000
	movn, movz, movk, csel, csinc = 0x92800000, 0xd2800000, 0xf2800000, 0x9a800000, 0x9a800400

	fadd, fsub, fmul, fdiv, fmin, fmax = 0x1e202800, 0x1e203800, 0x1e200800, 0x1e201800, 0x1e205800, 0x1e204800
	fmov, fabs, fneg, fsqrt, fcmp      = 0x1e204000, 0x1e20c000, 0x1e214000, 0x1e21c000, 0x1e202000
	frintp, frintm, frintz             = 0x1e24c000, 0x1e254000, 0x1e25c000
	scvtf, fcvtzs, widen, narrow       = 0x9e220000, 0x9e380000, 0x1e22c000, 0x1e624000
	bitsToDouble, doubleToBits         = 0x9e670000, 0x9e660000
	singleToBits                       = 0x1e260000
	double                             = 1 << 22 // added to an instruction on floats

	branch, branchIf, cbnz, branchLink = 0x14000000, 0x54000000, 0xb5000000, 0x94000000
	blr, ret, undefined                = 0xd63f0000, 0xd65f03c0, 0
	loadLiteral, loadFloatLiteral      = 0x58000000, 0x5c000000
)

// loads and stores take an unscaled offset. See access for their other forms.
var (
	loads = [...]uint32{
		ir.Int64: 0xf8400000, ir.Int32: 0xb8800000, ir.Int16: 0x78800000, ir.Int8: 0x38800000,
		ir.Uint32: 0xb8400000, ir.Uint16: 0x78400000, ir.Uint8: 0x38400000,
		ir.Pointer: 0xf8400000, ir.Float32: 0xbc400000, ir.Float64: 0xfc400000,
	}
	stores = [...]uint32{
		ir.Int64: 0xf8000000, ir.Int32: 0xb8000000, ir.Int16: 0x78000000, ir.Int8: 0x38000000,
		ir.Uint32: 0xb8000000, ir.Uint16: 0x78000000, ir.Uint8: 0x38000000,
		ir.Pointer: 0xf8000000, ir.Float32: 0xbc000000, ir.Float64: 0xfc000000,
	}
)

// conditions' opposites differ in the lowest bit. After a NaN, of those that floats have, only NotEqual holds.
var conditions = [...]uint32{
	ir.Equal: 0x0, ir.NotEqual: 0x1, ir.Greater: 0xc, ir.GreaterEqual: 0xa, ir.Less: 0xb, ir.LessEqual: 0xd,
	ir.Above: 0x8, ir.AboveEqual: 0x2, ir.Below: 0x3, ir.BelowEqual: 0x9,
}

func fits12(n int64) bool { return -1<<12 < n && n < 1<<12 }

// op emits an instruction with its destination and two sources, of which it may ignore those that are 0.
func (a *assembler) op(code uint32, d, n, m register) {
	a.Word(code | uint32(m&31)<<16 | uint32(n&31)<<5 | uint32(d&31))
}

func (a *assembler) referring(code uint32, to asm.Label) {
	a.Refer(to)
	a.Word(code)
}

func (a *assembler) Jump(to asm.Label) { a.referring(branch, to) }

func (*assembler) AlignLoop() {}

func (*assembler) Patch(word uint32, distance int) uint32 {
	if word == branch || word == branchLink {
		return word | uint32(distance/4)&(1<<26-1)
	}
	return word | uint32(distance/4)&(1<<19-1)<<5
}

func (a *assembler) constant(dst register, n int64) {
	switch {
	case -1<<16 <= n && n < 0:
		a.Word(movn | uint32(^n)<<5 | uint32(dst))
	case n == int64(uint32(n)):
		a.Word(movz | uint32(n&0xffff)<<5 | uint32(dst))
		if high := uint32(n >> 16); high != 0 {
			a.Word(movk | 1<<21 | high<<5 | uint32(dst))
		}
	default:
		a.referring(loadLiteral|uint32(dst), a.Literal(n))
	}
}

// plus is dst = x + n. The stack pointer is allowed only if n fits 12 bits.
func (a *assembler) plus(dst, x register, n int64) {
	switch {
	case !fits12(n):
		a.constant(offsetScratch, n)
		a.op(add, dst, x, offsetScratch)
	case n < 0:
		a.op(subConstant|uint32(-n)<<10, dst, x, 0)
	default:
		a.op(addConstant|uint32(n)<<10, dst, x, 0)
	}
}

// An address is base + index<<scale + offset, where the zero register stands for no index.
type address struct {
	base, index register
	scale       uint8
	offset      int64
}

func at(base register, offset int32) address { return address{base, zero, 0, int64(offset)} }

func (a *assembler) lea(dst register, of address) {
	if of.index != zero {
		a.op(add|uint32(of.scale)<<10, dst, of.base, of.index)
		of.base = dst
	}
	if of.offset != 0 || of.base != dst {
		a.plus(dst, of.base, of.offset)
	}
}

// access loads or stores r. It may change addressScratch.
func (a *assembler) access(code uint32, r register, to address) {
	const scaledOffset, byIndex, scaledIndex = 1 << 24, 1<<21 | 3<<13 | 2<<10, 1 << 12
	log := code >> 30
	switch scaled := to.offset >> log; {
	case to.index == zero && to.offset == scaled<<log && 0 <= scaled && fits12(scaled):
		a.op(code|scaledOffset|uint32(scaled)<<10, r, to.base, 0)
	case to.index != zero && to.offset == 0 && to.scale == 0:
		a.op(code|byIndex, r, to.base, to.index)
	case to.index != zero && to.offset == 0 && uint32(to.scale) == log:
		a.op(code|byIndex|scaledIndex, r, to.base, to.index)
	case to.index != zero:
		a.lea(addressScratch, address{to.base, to.index, to.scale, 0})
		a.access(code, r, address{addressScratch, zero, 0, to.offset})
	default:
		a.lea(addressScratch, to)
		a.access(code, r, at(addressScratch, 0))
	}
}
