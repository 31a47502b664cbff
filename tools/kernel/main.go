// Command kernel writes the AVX2 and AVX-512 code of models/compare/internal/kernel.
//
// Each function here mirrors the portable function of the same name, operation
// for operation. The assembly finds the fields of that package's lanes struct
// by name, through go_asm.h.
package main

import (
	"flag"
	"os"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"
)

const (
	laneCount = 64
	laneBytes = 4
	// constantBytes is the size of a constant that fills the widest register.
	constantBytes = 64
)

func main() {
	options := flag.NewFlagSet("kernel", flag.ExitOnError)
	flags := build.NewFlags(options)
	options.Parse(os.Args[1:])

	c := build.NewContext()
	for _, set := range []instructionSet{avx2{c}, avx512{c}} {
		g := &generator{Context: c, instructionSet: set}
		g.advance("advance"+set.name(), "func(l *struct{}, busy uint64, limit int) (ended uint64)", 4, g.tanh)
		g.advance("advanceTable"+set.name(), "func(l *struct{}, busy uint64, limit int, table *float32) (ended uint64)", 2, g.lookUp)
	}

	config := flags.Config()
	config.Passes = append([]pass.Interface{pass.Func(func(f *ir.File) error {
		f.Includes = append(f.Includes, "go_asm.h")
		return nil
	})}, config.Passes...)
	os.Exit(build.Main(config, c))
}

// advance writes a function that cycles all lanes until a busy one ends.
//
// A cycle is several short stages and not one long one, since the processor
// then overlaps the slow chains of neighbouring lanes.
func (g *generator) advance(name, signature string, squashGroups int, squash func(net vector) vector) {
	g.Function(name)
	g.Attributes(attr.NOSPLIT)
	g.SignatureExpr(signature)
	g.base = g.Load(g.Param("l"), g.GP64())
	busy, limit := g.Load(g.Param("busy"), g.GP64()), g.Load(g.Param("limit"), g.GP64())
	ended := g.GP64()

	g.Label("cycle")
	g.stage("draw", 2, g.draw)
	g.stage("radius", 4, g.radius)
	g.stage("rotate", 4, g.rotate)
	g.stage("squash", squashGroups, func() {
		g.store("targetLeft", squash(g.net("driveLeft", "right")))
		g.store("targetRight", squash(g.net("driveRight", "left")))
	})
	g.XORQ(ended, ended)
	g.stage("next", 4, func() { g.next(ended) })
	g.ANDQ(busy, ended)
	g.JNZ(operand.LabelRef("done"))
	g.DECQ(limit)
	g.JNZ(operand.LabelRef("cycle"))

	g.Label("done")
	g.Store(ended, g.Return("ended"))
	g.VZEROUPPER()
	g.RET()
}

// draw leaves two words of each lane's xoshiro128++ stream in first and second.
func (g *generator) draw() {
	s0, s1, s2, s3 := g.load("s0"), g.load("s1"), g.load("s2"), g.load("s3")
	for _, out := range []string{"first", "second"} {
		g.store(out, g.do(g.VPADDD, g.rotateLeft(g.do(g.VPADDD, s0, s3), 7), s0))
		c, d := g.xor(s2, s0), g.xor(s3, s1)
		s0, s1, s2, s3 = g.xor(s0, d), g.xor(s1, c), g.xor(c, g.do(g.VPSLLD, s1, g.bits(9))), g.rotateLeft(d, 11)
	}
	g.store("s0", s0)
	g.store("s1", s1)
	g.store("s2", s2)
	g.store("s3", s3)
}

// radius turns first into the length of the lane's noise.
func (g *generator) radius() {
	odd := g.or(g.do(g.VPSRLD, g.load("first"), g.bits(1)), g.constant("lowBit"))
	offset := g.do(g.VPSUBD, g.toFloat(odd), g.constant("rootHalf"))
	g.store("first", g.mul(g.toFloat(g.do(g.VPSRAD, offset, g.bits(23))), g.constant("perOctave")))
	t := g.sub(g.do(g.VPADDD, g.and(offset, g.constant("mantissaMask")), g.constant("mantissaBase")), g.constant("one"))
	t2 := g.mul(t, t)
	series := g.add(g.mul(g.mul(t2, t2), g.polynomial(t, "logHigh", 3)), g.polynomial(t, "logLow", 3))
	g.store("first", g.apply(g.VSQRTPS, g.add(g.mul(t, series), g.lane("first"))))
}

// rotate turns first and second into the noise of the left and right nodes.
func (g *generator) rotate() {
	random := g.load("second")
	r := g.xor(g.mul(g.load("first"), g.setting("noise")), g.do(g.VPSLLD, random, g.bits(31)))
	x := g.mul(g.toFloat(random), g.constant("perTurn"))
	rx, z := g.mul(r, x), g.mul(x, x)
	g.store("first", g.mul(r, g.polynomial(z, "cos", 4)))
	g.store("second", g.mul(rx, g.polynomial(z, "sin", 4)))
}

func (g *generator) net(drive, other string) vector {
	inhibition := g.mul(g.do(g.VMAXPS, g.load(other), g.constant("zero")), g.setting("inhibition"))
	return g.sub(g.load(drive), inhibition)
}

func (g *generator) tanh(net vector) vector {
	x := g.clamp(g.mul(net, g.setting("slope")), "tanhMin", "tanhMax")
	z := g.mul(x, x)
	return g.do(g.VDIVPS, g.mul(x, g.polynomial(z, "tanhP", 4)), g.polynomial(z, "tanhQ", 4))
}

// lookUp mirrors Table.at.
func (g *generator) lookUp(net vector) vector {
	scaled := g.mul(net, g.constant("pointsPerUnit"))
	point := g.apply(g.floor, scaled)
	index := g.do(g.VPSUBD, g.apply(g.VCVTTPS2DQ, point), g.setting("tableFirst"))
	table := g.Load(g.Param("table"), g.GP64())
	below, above := g.gather(table, index, 0), g.gather(table, index, 1)
	return g.add(below, g.mul(g.sub(scaled, point), g.sub(above, below)))
}

// next updates both nodes, and shifts into ended a bit for each lane that is
// now decided or out of time.
func (g *generator) next(ended reg.GPVirtual) {
	gap := g.and(g.sub(g.relax("left", "targetLeft", "first"), g.relax("right", "targetRight", "second")), g.constant("magnitude"))
	cycles := g.do(g.VPADDD, g.load("cycles"), g.constant("lowBit"))
	g.store("cycles", cycles)
	threshold, lastCycle := g.setting("threshold"), g.setting("lastCycle")
	for i := range g.groups {
		g.ORQ(g.over(gap[i], threshold[i], cycles[i], lastCycle[i]), ended)
		g.RORQ(operand.U8(g.width()), ended)
	}
}

func (g *generator) relax(node, target, noise string) vector {
	activation := g.load(node)
	step := g.mul(g.sub(g.load(target), activation), g.setting("tau"))
	activation = g.clamp(g.add(g.add(activation, g.lane(noise)), step), "minusOne", "one")
	g.store(node, activation)
	return activation
}
