package main

import "github.com/mmcloughlin/avo/operand"

// An operation is done to each lane of a register.
type operation int

const (
	load operation = iota
	add
	subtract
	multiply
	divide
	minimum // of a NaN and a number, it and maximum give the number, which must come second
	maximum
	squareRoot
	floor
	toFloat
	toInteger
	addWords
	subWords
	and
	or
	xor
	shiftLeft
	shiftRight
	shiftRightSigned
	rotateLeft
)

// A processor writes instructions for the lanes of one register, which are a group.
type processor interface {
	width() int     // lanes in a register
	registers() int // how many a stage may fill with its lanes' values

	// loop repeats body, with the current lanes moved on by so many each time.
	loop(label string, lanes int, body func())
	// laneField and sharedField are memory in the lanes struct: for the current lanes, and for all alike.
	laneField(name string, offset int) operand.Op
	sharedField(name string, offset int) operand.Op

	// compute returns a new register. Only the last operand may be memory.
	compute(op operation, operands ...operand.Op) operand.Op
	shiftBy(op operation, value operand.Op, bits uint8) operand.Op
	save(value, field operand.Op)
	// neighbours gives table[index] and table[index+1].
	neighbours(index vector) (below, above vector)

	clearEnded()
	// noteEnded records, for the next group, where gap ≥ threshold or cycles > lastCycle.
	noteEnded(gap, threshold, cycles, lastCycle operand.Op)
}

// A vector is one value for several groups of lanes: registers or memory.
type vector []operand.Op

func (v vector) each(f func(group int) operand.Op) vector {
	results := make(vector, len(v))
	for i := range v {
		results[i] = f(i)
	}
	return results
}

// A generator writes vector instructions as expressions. It writes each one for
// several groups of lanes in turn, so that no group waits on its own last result.
type generator struct {
	processor
	groups int
}

// stage repeats body over all lanes, for as many groups at once as fit in 16 registers, or a multiple of that.
func (g *generator) stage(label string, groups int, body func()) {
	g.groups = min(groups*g.registers()/16, laneCount/g.width())
	g.loop(label, g.groups*g.width(), body)
}

func (g *generator) lane(name string) vector {
	return make(vector, g.groups).each(func(i int) operand.Op { return g.laneField(name, i*g.width()*laneBytes) })
}

func (g *generator) shared(name string, offset int) vector {
	return make(vector, g.groups).each(func(int) operand.Op { return g.sharedField(name, offset) })
}

func (g *generator) setting(name string) vector  { return g.shared(name, 0) }
func (g *generator) constant(name string) vector { return g.coefficient(name, 0) }

func (g *generator) coefficient(name string, power int) vector {
	return g.shared("fixed+fixed_"+name, power*constantBytes)
}

func (g *generator) do(op operation, a vector, b ...vector) vector {
	return a.each(func(i int) operand.Op {
		if b == nil {
			return g.compute(op, a[i])
		}
		return g.compute(op, a[i], b[0][i])
	})
}

func (g *generator) shift(op operation, v vector, bits uint8) vector {
	return v.each(func(i int) operand.Op { return g.shiftBy(op, v[i], bits) })
}

func (g *generator) load(lane string) vector { return g.do(load, g.lane(lane)) }

func (g *generator) store(lane string, v vector) {
	for i, to := range g.lane(lane) {
		g.save(v[i], to)
	}
}

func (g *generator) add(a, b vector) vector  { return g.do(add, a, b) }
func (g *generator) sub(a, b vector) vector  { return g.do(subtract, a, b) }
func (g *generator) mul(a, b vector) vector  { return g.do(multiply, a, b) }
func (g *generator) xor(a, b vector) vector  { return g.do(xor, a, b) }
func (g *generator) or(a, b vector) vector   { return g.do(or, a, b) }
func (g *generator) and(a, b vector) vector  { return g.do(and, a, b) }
func (g *generator) toFloat(v vector) vector { return g.do(toFloat, v) }

func (g *generator) clamp(v vector, lo, hi string) vector {
	return g.do(maximum, g.do(minimum, v, g.constant(hi)), g.constant(lo))
}

// polynomial evaluates the named coefficients, lowest first, by Horner's rule.
func (g *generator) polynomial(x vector, name string, degree int) vector {
	sum := g.coefficient(name, degree)
	for power := degree - 1; power >= 0; power-- {
		sum = g.add(g.mul(x, sum), g.coefficient(name, power))
	}
	return sum
}
