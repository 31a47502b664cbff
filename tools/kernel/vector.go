package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A vector is one value for several groups of lanes: registers or memory.
type vector []operand.Op

// A generator writes vector instructions as expressions. It writes each one for
// several groups of lanes in turn, so that no group waits on its own last result.
type generator struct {
	*build.Context
	instructionSet
	base   reg.Register // the lanes struct
	cursor reg.Register // base, moved on to the current lanes
	groups int
}

// stage repeats body over all lanes, for so many groups at once as its values
// leave registers for. A group is the lanes of one register.
func (g *generator) stage(label string, groups int, body func()) {
	g.cursor, g.groups = g.base, min(groups*g.registers()/16, laneCount/g.width())
	if g.groups*g.width() == laneCount {
		g.Comment(label)
		body()
		return
	}
	g.cursor = g.GP64()
	end := g.GP64()
	g.MOVQ(g.base, g.cursor)
	g.LEAQ(operand.Mem{Base: g.base, Disp: laneCount * laneBytes}, end)
	g.Label(label)
	body()
	g.ADDQ(operand.U32(g.groups*g.width()*laneBytes), g.cursor)
	g.CMPQ(g.cursor, end)
	g.JNE(operand.LabelRef(label))
}

func (g *generator) each(value func(group int) operand.Op) vector {
	v := make(vector, g.groups)
	for i := range v {
		v[i] = value(i)
	}
	return v
}

// compute gives each group a fresh register for emit to fill.
func (g *generator) compute(emit func(group int, result operand.Op)) vector {
	return g.each(func(i int) operand.Op {
		result := g.register()
		emit(i, result)
		return result
	})
}

func (g *generator) same(op operand.Op) vector { return g.each(func(int) operand.Op { return op }) }

func field(base reg.Register, name string, offset int) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: "lanes_" + name}, Base: base, Disp: offset}
}

func (g *generator) lane(name string) vector {
	return g.each(func(i int) operand.Op { return field(g.cursor, name, i*g.width()*laneBytes) })
}

func (g *generator) setting(name string) vector  { return g.same(field(g.base, name, 0)) }
func (g *generator) constant(name string) vector { return g.coefficient(name, 0) }
func (g *generator) bits(count uint8) vector     { return g.same(operand.U8(count)) }

func (g *generator) coefficient(name string, power int) vector {
	return g.same(field(g.base, "fixed+fixed_"+name, power*constantBytes))
}

type instruction func(...operand.Op)

func (g *generator) apply(op instruction, v vector) vector {
	return g.compute(func(i int, result operand.Op) { op(v[i], result) })
}

// do computes a op b, where only b may be memory. Go's assembler takes them in reverse.
func (g *generator) do(op instruction, a, b vector) vector {
	return g.compute(func(i int, result operand.Op) { op(b[i], a[i], result) })
}

func (g *generator) load(lane string) vector { return g.apply(g.VMOVUPS, g.lane(lane)) }

func (g *generator) store(lane string, v vector) {
	for i, to := range g.lane(lane) {
		g.VMOVUPS(v[i], to)
	}
}

func (g *generator) add(a, b vector) vector  { return g.do(g.VADDPS, a, b) }
func (g *generator) sub(a, b vector) vector  { return g.do(g.VSUBPS, a, b) }
func (g *generator) mul(a, b vector) vector  { return g.do(g.VMULPS, a, b) }
func (g *generator) xor(a, b vector) vector  { return g.do(g.VXORPS, a, b) }
func (g *generator) or(a, b vector) vector   { return g.do(g.VORPS, a, b) }
func (g *generator) and(a, b vector) vector  { return g.do(g.VANDPS, a, b) }
func (g *generator) toFloat(v vector) vector { return g.apply(g.VCVTDQ2PS, v) }

func (g *generator) rotateLeft(v vector, by uint8) vector {
	return g.compute(func(i int, result operand.Op) { g.rotateInto(result, v[i], by) })
}

func (g *generator) clamp(v vector, lo, hi string) vector {
	return g.do(g.VMAXPS, g.do(g.VMINPS, v, g.constant(hi)), g.constant(lo))
}

// polynomial evaluates the named coefficients, lowest first, by Horner's rule.
func (g *generator) polynomial(x vector, name string, degree int) vector {
	sum := g.coefficient(name, degree)
	for power := degree - 1; power >= 0; power-- {
		sum = g.add(g.mul(x, sum), g.coefficient(name, power))
	}
	return sum
}

// gather loads table[index+offset] in each lane.
func (g *generator) gather(table reg.Register, index vector, offset int) vector {
	return g.compute(func(i int, result operand.Op) {
		g.gatherInto(result, operand.Mem{Base: table, Index: index[i].(reg.Register), Scale: laneBytes, Disp: laneBytes * offset})
	})
}
