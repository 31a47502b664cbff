// Command kernel writes the AVX2 code of models/compare/internal/kernel.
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
	laneCount   = 64
	vectorLanes = 8
	vectorBytes = 32
)

func main() {
	set := flag.NewFlagSet("kernel", flag.ExitOnError)
	flags := build.NewFlags(set)
	set.Parse(os.Args[1:])

	g := &generator{Context: build.NewContext()}
	g.advance("advance", "func(l *struct{}, busy uint64, limit int) (ended uint64)", g.tanh)
	g.advance("advanceTable", "func(l *struct{}, busy uint64, limit int, table *float32) (ended uint64)", g.lookUp)

	config := flags.Config()
	config.Passes = append([]pass.Interface{pass.Func(func(f *ir.File) error {
		f.Includes = append(f.Includes, "go_asm.h")
		return nil
	})}, config.Passes...)
	os.Exit(build.Main(config, g.Context))
}

// advance writes a function that cycles all lanes until a busy one ends.
//
// A cycle is several short loops over the lanes and not one long one, since
// the processor then overlaps the slow chains of neighbouring vectors.
func (g *generator) advance(name, signature string, squash func(net vector) vector) {
	g.Function(name)
	g.Attributes(attr.NOSPLIT)
	g.SignatureExpr(signature)
	g.base = g.Load(g.Param("l"), g.GP64())
	busy, limit := g.Load(g.Param("busy"), g.GP64()), g.Load(g.Param("limit"), g.GP64())
	ended := g.GP64()

	g.Label("cycle")
	g.eachVector("draw", g.draw)
	g.eachVector("radius", g.radius)
	g.eachVector("rotate", g.rotate)
	g.XORQ(ended, ended)
	g.eachVector("next", func() { g.next(squash, ended) })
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
	s0, s1, s2, s3 := g.load(g.lane("s0")), g.load(g.lane("s1")), g.load(g.lane("s2")), g.load(g.lane("s3"))
	for _, out := range []string{"first", "second"} {
		g.store(out, g.do(g.VPADDD, g.rotateLeft(g.do(g.VPADDD, s0, s3), 7), s0))
		c, d := g.do(g.VPXOR, s2, s0), g.do(g.VPXOR, s3, s1)
		s0, s1, s2, s3 = g.do(g.VPXOR, s0, d), g.do(g.VPXOR, s1, c), g.do(g.VPXOR, c, g.do(g.VPSLLD, s1, operand.U8(9))), g.rotateLeft(d, 11)
	}
	g.store("s0", s0)
	g.store("s1", s1)
	g.store("s2", s2)
	g.store("s3", s3)
}

// radius turns first into the length of the lane's noise.
func (g *generator) radius() {
	odd := g.do(g.VPOR, g.do(g.VPSRLD, g.load(g.lane("first")), operand.U8(1)), g.constant("lowBit"))
	offset := g.do(g.VPSUBD, g.toFloat(odd), g.constant("rootHalf"))
	mantissa := g.do(g.VPADDD, g.do(g.VPAND, offset, g.constant("mantissaMask")), g.constant("mantissaBase"))
	t := g.sub(mantissa, g.constant("one"))
	t2 := g.mul(t, t)
	series := g.add(g.polynomial(t, "logLow", 3), g.mul(g.mul(t2, t2), g.polynomial(t, "logHigh", 3)))
	octaves := g.mul(g.toFloat(g.do(g.VPSRAD, offset, operand.U8(23))), g.constant("perOctave"))
	r := g.YMM()
	g.VSQRTPS(g.add(octaves, g.mul(t, series)), r)
	g.store("first", r)
}

// rotate turns first and second into the noise of the left and right nodes.
func (g *generator) rotate() {
	random := g.load(g.lane("second"))
	r := g.do(g.VPXOR, g.mul(g.load(g.lane("first")), g.setting("noise")), g.do(g.VPSLLD, random, operand.U8(31)))
	x := g.mul(g.toFloat(random), g.constant("perTurn"))
	z := g.mul(x, x)
	g.store("first", g.mul(r, g.polynomial(z, "cos", 4)))
	g.store("second", g.mul(g.mul(r, x), g.polynomial(z, "sin", 4)))
}

// next updates both nodes, and shifts into ended a bit for each lane that is
// now decided or out of time.
func (g *generator) next(squash func(vector) vector, ended reg.GPVirtual) {
	left, right := g.load(g.lane("left")), g.load(g.lane("right"))
	left, right = g.relax(left, squash(g.net("driveLeft", right)), "first"), g.relax(right, squash(g.net("driveRight", left)), "second")
	g.store("left", left)
	g.store("right", right)

	cycles := g.do(g.VPADDD, g.load(g.lane("cycles")), g.constant("lowBit"))
	g.store("cycles", cycles)
	const greaterOrEqual = 13
	decided := g.YMM()
	g.VCMPPS(operand.U8(greaterOrEqual), g.setting("threshold"), g.do(g.VPAND, g.sub(left, right), g.constant("magnitude")), decided)
	mask := g.GP64()
	g.VMOVMSKPS(g.do(g.VPOR, decided, g.do(g.VPCMPGTD, cycles, g.setting("lastCycle"))), mask.As32())
	g.ORQ(mask, ended)
	g.RORQ(operand.U8(vectorLanes), ended)
}

func (g *generator) net(drive string, other vector) vector {
	return g.sub(g.load(g.lane(drive)), g.mul(g.do(g.VMAXPS, other, g.zero()), g.setting("inhibition")))
}

func (g *generator) relax(activation, target vector, noise string) vector {
	moved := g.add(g.add(activation, g.lane(noise)), g.mul(g.sub(target, activation), g.setting("tau")))
	return g.clamp(moved, "minusOne", "one")
}

func (g *generator) tanh(net vector) vector {
	x := g.clamp(g.mul(net, g.setting("slope")), "tanhMin", "tanhMax")
	z := g.mul(x, x)
	return g.do(g.VDIVPS, g.mul(x, g.polynomial(z, "tanhP", 4)), g.polynomial(z, "tanhQ", 4))
}

// lookUp mirrors Table.at.
func (g *generator) lookUp(net vector) vector {
	const roundDown = 9
	scaled, point, index := g.mul(net, g.constant("pointsPerUnit")), g.YMM(), g.YMM()
	g.VROUNDPS(operand.U8(roundDown), scaled, point)
	g.VCVTTPS2DQ(point, index)
	at := operand.Mem{Base: g.Load(g.Param("table"), g.GP64()), Index: g.do(g.VPSUBD, index, g.setting("tableFirst")), Scale: 4}
	below, above := g.gather(at), g.gather(at.Offset(4))
	return g.add(below, g.mul(g.sub(scaled, point), g.sub(above, below)))
}
