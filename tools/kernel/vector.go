package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type vector = reg.VecVirtual

// A generator writes vector instructions as expressions: each result gets a
// fresh virtual register.
type generator struct {
	*build.Context
	base   reg.Register // the lanes struct
	cursor reg.Register // base, moved on to the current vector of lanes
}

// eachVector repeats body for every eight lanes.
func (g *generator) eachVector(label string, body func()) {
	g.cursor = g.GP64()
	end := g.GP64()
	g.MOVQ(g.base, g.cursor)
	g.LEAQ(operand.Mem{Base: g.base, Disp: laneCount / vectorLanes * vectorBytes}, end)
	g.Label(label)
	body()
	g.ADDQ(operand.U8(vectorBytes), g.cursor)
	g.CMPQ(g.cursor, end)
	g.JNE(operand.LabelRef(label))
}

func field(base reg.Register, offset string) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: offset}, Base: base}
}

func (g *generator) lane(name string) operand.Mem    { return field(g.cursor, "lanes_"+name) }
func (g *generator) setting(name string) operand.Mem { return field(g.base, "lanes_"+name) }
func (g *generator) constant(name string) operand.Mem {
	return field(g.base, "lanes_fixed+fixed_"+name)
}

func (g *generator) load(from operand.Mem) vector {
	v := g.YMM()
	g.VMOVUPS(from, v)
	return v
}

func (g *generator) store(lane string, v vector) { g.VMOVUPS(v, g.lane(lane)) }

// do computes a op b. Go's assembler takes the operands in reverse.
func (g *generator) do(op func(...operand.Op), a vector, b operand.Op) vector {
	result := g.YMM()
	op(b, a, result)
	return result
}

func (g *generator) add(a vector, b operand.Op) vector { return g.do(g.VADDPS, a, b) }
func (g *generator) sub(a vector, b operand.Op) vector { return g.do(g.VSUBPS, a, b) }
func (g *generator) mul(a vector, b operand.Op) vector { return g.do(g.VMULPS, a, b) }

// These instructions have no masked forms, so avo gives them other signatures.
func (g *generator) VPXOR(ops ...operand.Op) { g.Context.VPXOR(ops[0], ops[1], ops[2]) }
func (g *generator) VPOR(ops ...operand.Op)  { g.Context.VPOR(ops[0], ops[1], ops[2]) }
func (g *generator) VPAND(ops ...operand.Op) { g.Context.VPAND(ops[0], ops[1], ops[2]) }

func (g *generator) zero() vector {
	v := g.YMM()
	g.VPXOR(v, v, v)
	return v
}

func (g *generator) toFloat(integers vector) vector {
	v := g.YMM()
	g.VCVTDQ2PS(integers, v)
	return v
}

func (g *generator) rotateLeft(v vector, by uint8) vector {
	return g.do(g.VPOR, g.do(g.VPSLLD, v, operand.U8(by)), g.do(g.VPSRLD, v, operand.U8(32-by)))
}

func (g *generator) clamp(v vector, lo, hi string) vector {
	return g.do(g.VMAXPS, g.do(g.VMINPS, v, g.constant(hi)), g.constant(lo))
}

// polynomial evaluates the named coefficients, lowest first, by Horner's rule.
func (g *generator) polynomial(x vector, name string, degree int) vector {
	coefficient := func(i int) operand.Mem { return g.constant(name).Offset(i * vectorBytes) }
	sum := g.add(g.mul(x, coefficient(degree)), coefficient(degree-1))
	for i := degree - 2; i >= 0; i-- {
		sum = g.add(g.mul(x, sum), coefficient(i))
	}
	return sum
}

func (g *generator) gather(at operand.Mem) vector {
	result, all := g.zero(), g.zero()
	g.VPCMPEQD(all, all, all)
	g.VGATHERDPS(all, at, result)
	// A gather faults if two of its registers are one, so keep all three alive past it.
	g.VPOR(at.Index, all, all)
	return result
}
