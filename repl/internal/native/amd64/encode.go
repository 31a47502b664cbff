package amd64

import (
	"encoding/binary"

	"cogpad/repl/internal/native/asm"
	"cogpad/repl/internal/native/ir"
	"cogpad/repl/internal/native/regalloc"
)

type register = regalloc.Register

// An operand is what the ModRM byte names beside a register.
type operand struct {
	form        form
	base, index register
	scale       uint8
	offset      int32
	label       asm.Label
}

type form uint8

const (
	direct   form = iota // base itself
	memory               // at base + index<<scale + offset, where rsp stands for no index
	absolute             // at offset
	relative             // at label; no immediate may follow
)

func reg(r register) operand { return operand{base: r} }

func at(base register, offset int32) operand {
	return operand{form: memory, base: base, index: rsp, offset: offset}
}

// An opcode is, from its low byte up: the opcode proper, an escape of up to two bytes, a prefix, and flags.
type opcode uint64

const (
	escape   opcode = 0x0f << 8
	escape3A opcode = 0x0f3a << 8
	prefix66 opcode = 0x66 << 24
	single   opcode = 0xf3 << 24
	double   opcode = 0xf2 << 24
	wide     opcode = 1 << 32 // on 64 bits
	byteWide opcode = 1 << 33 // names the low byte of a register, which for some needs a REX prefix
)

const (
	load        = wide | 0x8b
	store       = wide | 0x89
	lea         = wide | 0x8d
	test        = wide | 0x85
	imul        = wide | escape | 0xaf
	unaryGroup  = wide | 0xf7
	moveFloat   = escape | 0x28
	loadFloat   = escape | 0x10 // these two take single or double
	storeFloat  = escape | 0x11
	bitsToFloat = prefix66 | escape | 0x6e
	floatToBits = prefix66 | escape | 0x7e
	andFloat    = escape | 0x54
	orFloat     = escape | 0x56
	xorFloat    = escape | 0x57
	minFloat    = escape | 0x5d
	maxFloat    = escape | 0x5f
	indirect    = 0xff
)

// These stand in the register field of the ModRM byte, to choose among the instructions that share an opcode.
const (
	groupAdd, groupOr, groupAnd, groupSub, groupXor, groupCmp register = 0, 1, 4, 5, 6, 7
	groupNeg, groupImul, groupDiv, groupIdiv                  register = 3, 5, 6, 7
	groupShl, groupShr, groupSar                              register = 4, 5, 7
	groupCall, groupPush                                      register = 2, 6
)

// Condition codes, whose opposites differ in the lowest bit.
const (
	ifEqual    = 0x4
	ifNotEqual = 0x5
	ifNotAbove = 0x6
	ifParity   = 0xa
)

var intConditions = [...]byte{
	ir.Equal: ifEqual, ir.NotEqual: ifNotEqual, ir.Greater: 0xf, ir.GreaterEqual: 0xd, ir.Less: 0xc, ir.LessEqual: 0xe,
	ir.Above: 0x7, ir.AboveEqual: 0x3, ir.Below: 0x2, ir.BelowEqual: ifNotAbove,
}

// A comparison of floats sets the flags of an unsigned one. With a NaN it says "equal and below", and sets parity.
var floatConditions = [...]byte{ir.Equal: ifEqual, ir.NotEqual: ifNotEqual, ir.Greater: 0x7, ir.GreaterEqual: 0x3}

func fits32(n int64) bool { return n == int64(int32(n)) }

func (a *assembler) bytes(code ...byte) { a.Code = append(a.Code, code...) }

func (a *assembler) op(code opcode, r register, rm operand) {
	if prefix := byte(code >> 24); prefix != 0 {
		a.bytes(prefix)
	}
	rex := byte(r&8>>1 | rm.index&8>>2 | rm.base&8>>3)
	if code&wide != 0 {
		rex |= 8
	}
	if rex != 0 || code&byteWide != 0 {
		a.bytes(0x40 | rex)
	}
	for _, shift := range [...]int{16, 8} {
		if b := byte(code >> shift); b != 0 {
			a.bytes(b)
		}
	}
	a.bytes(byte(code))
	a.modRM(byte(r&7)<<3, rm)
}

func (a *assembler) modRM(field byte, rm operand) {
	const withSIB, noBase = 4, 5
	base := byte(rm.base & 7)
	switch rm.form {
	case direct:
		a.bytes(0xc0 | field | base)
		return
	case absolute:
		a.bytes(field|withSIB, withSIB<<3|noBase)
		a.Word(uint32(rm.offset))
		return
	case relative:
		a.bytes(field | noBase)
		a.distanceTo(rm.label)
		return
	}
	var mode byte
	if rm.offset != int32(int8(rm.offset)) {
		mode = 0x80
	} else if rm.offset != 0 || base == noBase {
		mode = 0x40
	}
	if rm.index != rsp || base == withSIB {
		a.bytes(mode|field|withSIB, rm.scale<<6|byte(rm.index&7)<<3|base)
	} else {
		a.bytes(mode | field | base)
	}
	if mode == 0x40 {
		a.bytes(byte(rm.offset))
	} else if mode == 0x80 {
		a.Word(uint32(rm.offset))
	}
}

// immediate is one of the arithmetic group, such as add or cmp, with a constant.
func (a *assembler) immediate(group register, rm operand, n int64) {
	if n == int64(int8(n)) {
		a.op(wide|0x83, group, rm)
		a.bytes(byte(n))
	} else {
		a.op(wide|0x81, group, rm)
		a.Word(uint32(n))
	}
}

// constant leaves the flags alone.
func (a *assembler) constant(dst register, n int64) {
	switch {
	case n == int64(uint32(n)):
		a.op(0xc7, 0, reg(dst))
		a.Word(uint32(n))
	case fits32(n):
		a.op(wide|0xc7, 0, reg(dst))
		a.Word(uint32(n))
	default:
		a.bytes(0x48|byte(dst>>3), 0xb8|byte(dst&7))
		a.Code = binary.LittleEndian.AppendUint64(a.Code, uint64(n))
	}
}

func (a *assembler) literal(bits int64) operand {
	return operand{form: relative, label: a.Literal(bits)}
}

func (a *assembler) distanceTo(l asm.Label) {
	a.Refer(l)
	a.Word(0)
}

func (a *assembler) jumpIf(condition byte, to asm.Label) {
	a.bytes(0x0f, 0x80|condition)
	a.distanceTo(to)
}

func (a *assembler) Jump(to asm.Label) {
	a.bytes(0xe9)
	a.distanceTo(to)
}

func (a *assembler) call(to asm.Label) {
	a.bytes(0xe8)
	a.distanceTo(to)
}

func (a *assembler) push(rm operand) { a.op(indirect, groupPush, rm) }
func (a *assembler) pop(rm operand)  { a.op(0x8f, 0, rm) }
func (a *assembler) ret()            { a.bytes(0xc3) }

func (*assembler) Patch(_ uint32, distance int) uint32 { return uint32(distance - 4) }

// AlignLoop pads with as few instructions as it can, since they may be run.
func (a *assembler) AlignLoop() {
	for missing := -len(a.Code) & 15; missing > 0; missing = -len(a.Code) & 15 {
		a.bytes([][]byte{
			{0x90}, {0x66, 0x90}, {0x0f, 0x1f, 0}, {0x0f, 0x1f, 0x40, 0}, {0x0f, 0x1f, 0x44, 0, 0},
			{0x66, 0x0f, 0x1f, 0x44, 0, 0}, {0x0f, 0x1f, 0x80, 0, 0, 0, 0}, {0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0},
		}[min(missing, 8)-1]...)
	}
}
