package main

import (
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// x86 is a processor for which avo chooses the registers.
type x86 struct {
	instructionSet
	c      *build.Context
	base   reg.Register // the lanes struct
	cursor reg.Register // base, moved on to the current lanes
	ended  reg.Register
}

func x86Code() ([]byte, error) {
	c := build.NewContext()
	for _, set := range []instructionSet{avx2{c}, avx512{c}} {
		for _, tabulated := range []bool{false, true} {
			(&x86{instructionSet: set, c: c}).advance(tabulated)
		}
	}
	file, err := c.Result()
	if err != nil {
		return nil, err
	}
	file.Includes = append(file.Includes, "go_asm.h")
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	return printer.NewGoAsm(printer.Config{Name: generatorName}).Print(file)
}

func (x *x86) advance(tabulated bool) {
	c, table := x.c, map[bool]string{true: ", table *float32"}[tabulated]
	c.Function(functionName(x.name(), tabulated))
	c.Attributes(attr.NOSPLIT)
	c.SignatureExpr("func(l *struct{}, busy uint64, limit int" + table + ") (ended uint64)")
	x.base = c.Load(c.Param("l"), c.GP64())
	busy, limit := c.Load(c.Param("busy"), c.GP64()), c.Load(c.Param("limit"), c.GP64())
	x.ended = c.GP64()

	c.Label("cycle")
	(&generator{processor: x}).cycle(tabulated)
	c.ANDQ(busy, x.ended)
	c.JNZ(operand.LabelRef("done"))
	c.DECQ(limit)
	c.JNZ(operand.LabelRef("cycle"))

	c.Label("done")
	c.Store(x.ended, c.Return("ended"))
	c.VZEROUPPER()
	c.RET()
}

func (x *x86) loop(label string, lanes int, body func()) {
	c := x.c
	if x.cursor = x.base; lanes == laneCount {
		c.Comment(label)
		body()
		return
	}
	x.cursor = c.GP64()
	end := c.GP64()
	c.MOVQ(x.base, x.cursor)
	c.LEAQ(operand.Mem{Base: x.base, Disp: laneCount * laneBytes}, end)
	c.Label(label)
	body()
	c.ADDQ(operand.U32(lanes*laneBytes), x.cursor)
	c.CMPQ(x.cursor, end)
	c.JNE(operand.LabelRef(label))
}

func field(base reg.Register, name string, offset int) operand.Op {
	return operand.Mem{Symbol: operand.Symbol{Name: "lanes_" + name}, Base: base, Disp: offset}
}

func (x *x86) laneField(name string, offset int) operand.Op   { return field(x.cursor, name, offset) }
func (x *x86) sharedField(name string, offset int) operand.Op { return field(x.base, name, offset) }

func (x *x86) compute(op operation, operands ...operand.Op) operand.Op {
	c, result := x.c, x.register()
	slices.Reverse(operands) // as Go's assembler takes them
	map[operation]func(...operand.Op){
		load: c.VMOVUPS, add: c.VADDPS, subtract: c.VSUBPS, multiply: c.VMULPS, divide: c.VDIVPS,
		minimum: c.VMINPS, maximum: c.VMAXPS, squareRoot: c.VSQRTPS, floor: x.floor,
		toFloat: c.VCVTDQ2PS, toInteger: c.VCVTTPS2DQ, addWords: c.VPADDD, subWords: c.VPSUBD,
		and: c.VANDPS, or: c.VORPS, xor: c.VXORPS, shiftLeft: c.VPSLLD, shiftRight: c.VPSRLD,
		shiftRightSigned: c.VPSRAD,
	}[op](append(operands, result)...)
	return result
}

func (x *x86) shiftBy(op operation, value operand.Op, bits uint8) operand.Op {
	if op != rotateLeft {
		return x.compute(op, value, operand.U8(bits))
	}
	result := x.register()
	x.rotateInto(result, value, bits)
	return result
}

func (x *x86) save(value, field operand.Op) { x.c.VMOVUPS(value, field) }

func (x *x86) neighbours(index vector) (below, above vector) {
	table := x.c.Load(x.c.Param("table"), x.c.GP64())
	gather := func(offset int) vector {
		return index.each(func(i int) operand.Op {
			result := x.register()
			from := operand.Mem{Base: table, Index: index[i].(reg.Register), Scale: laneBytes, Disp: offset}
			x.gatherInto(result, from)
			return result
		})
	}
	return gather(0), gather(laneBytes)
}

func (x *x86) clearEnded() { x.c.XORQ(x.ended, x.ended) }

func (x *x86) noteEnded(gap, threshold, cycles, lastCycle operand.Op) {
	x.c.ORQ(x.over(gap, threshold, cycles, lastCycle), x.ended)
	x.c.RORQ(operand.U8(x.width()), x.ended)
}
