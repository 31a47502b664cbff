package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
)

// An encoding is an instruction on four 32-bit lanes, with its registers left at 0. Go's
// assembler lacks most of those for floating point, so all are written as their words.
type encoding struct {
	name string // Arm's
	word uint32
}

var (
	encodings = map[operation]encoding{
		add: {"fadd", 0x4e20d400}, subtract: {"fsub", 0x4ea0d400}, multiply: {"fmul", 0x6e20dc00},
		divide: {"fdiv", 0x6e20fc00}, minimum: {"fminnm", 0x4ea0c400}, maximum: {"fmaxnm", 0x4e20c400},
		squareRoot: {"fsqrt", 0x6ea1f800}, floor: {"frintm", 0x4e219800},
		toFloat: {"scvtf", 0x4e21d800}, toInteger: {"fcvtzs", 0x4ea1b800},
		addWords: {"add", 0x4ea08400}, subWords: {"sub", 0x6ea08400},
		and: {"and", 0x4e201c00}, or: {"orr", 0x4ea01c00}, xor: {"eor", 0x6e201c00},
		shiftLeft: {"shl", 0x4f005400}, shiftRight: {"ushr", 0x6f000400}, shiftRightSigned: {"sshr", 0x4f000400},
	}
	shiftRightInsert = encoding{"sri", 0x6f004400}
	atLeast          = encoding{"fcmge", 0x6e20e400}
	greaterWords     = encoding{"cmgt", 0x4ea03400}
	sumOfLanes       = encoding{"addv", 0x4eb1b800}
)

// word writes an instruction. Its third field is a register's number or a shift, which reads as shown.
func (n *neon) word(e encoding, result, first *register, third uint32, shown string) {
	word := e.word | third<<16 | first.number<<5 | result.number
	n.line("WORD $0x%08x // %s v%d, v%d%s", word, e.name, result.number, first.number, shown)
}

func (n *neon) unary(e encoding, a *register) *register {
	return n.emit(func(r *register) { n.word(e, r, a, 0, "") }, a)
}

func (n *neon) binary(e encoding, a, b operand.Op) *register {
	x, y := n.inRegister(a), n.inRegister(b)
	return n.emit(func(r *register) { n.word(e, r, x, y.number, fmt.Sprintf(", v%d", y.number)) }, x, y)
}

func (n *neon) compute(op operation, operands ...operand.Op) operand.Op {
	switch {
	case op == load:
		return n.inRegister(operands[0])
	case len(operands) == 1:
		return n.unary(encodings[op], n.inRegister(operands[0]))
	}
	return n.binary(encodings[op], operands[0], operands[1])
}

func (n *neon) shiftBy(op operation, value operand.Op, bits uint8) operand.Op {
	x, by := n.inRegister(value), uint32(bits)
	left := func(r *register) { n.word(encodings[shiftLeft], r, x, 32+by, fmt.Sprint(", #", by)) }
	right := func(e encoding, r *register, by uint32) { n.word(e, r, x, 64-by, fmt.Sprint(", #", by)) }
	return n.emit(func(r *register) {
		switch op {
		case shiftLeft:
			left(r)
		case rotateLeft:
			left(r)
			right(shiftRightInsert, r, 32-by)
		default:
			right(encodings[op], r, by)
		}
	}, x)
}

// neighbours loads lane by lane, since NEON cannot gather.
func (n *neon) neighbours(index vector) (below, above vector) {
	gather := func(table string) vector {
		return index.each(func(i int) operand.Op {
			at := index[i].(*register)
			return n.emit(func(r *register) {
				for lane := range n.width() {
					n.line("VMOV %s.S[%d], %s", at.Asm(), lane, scratchRegister)
					n.line("ADD %s<<2, %s, %[1]s", scratchRegister, table)
					n.line("VLD1 (%s), %s.S[%d]", scratchRegister, r.Asm(), lane)
				}
			}, at)
		})
	}
	return gather(belowRegister), gather(aboveRegister)
}

func (n *neon) noteEnded(gap, threshold, cycles, lastCycle operand.Op) {
	over := n.binary(encodings[or], n.binary(atLeast, gap, threshold), n.binary(greaterWords, cycles, lastCycle))
	bits := n.unary(sumOfLanes, n.binary(encodings[and], over, n.sharedField("fixed+fixed_laneBits", 0)))
	n.body = append(n.body, step{inputs: []*register{bits}, write: func(*register) {
		n.line("VMOV %s.S[0], %s", bits.Asm(), scratchRegister)
		n.line("EXTR $%d, %s, %s, %[2]s", n.width(), endedRegister, scratchRegister) // shifts them in from the top
	}})
}
