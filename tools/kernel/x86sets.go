package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An instructionSet writes the few operations that differ between processors.
type instructionSet interface {
	name() string
	width() int     // lanes in a register
	registers() int // how many there are
	register() reg.VecVirtual
	floor(valueThenResult ...operand.Op)
	rotateInto(result, value operand.Op, by uint8)
	gatherInto(result operand.Op, from operand.Mem)
	// over gives a bit for each lane where gap ≥ threshold or cycles > lastCycle.
	over(gap, threshold, cycles, lastCycle operand.Op) reg.GPVirtual
}

const (
	roundDown      = operand.U8(9)
	greaterOrEqual = operand.U8(13)
)

type avx2 struct{ c *build.Context }

func (avx2) name() string               { return "AVX2" }
func (avx2) width() int                 { return 8 }
func (avx2) registers() int             { return 16 }
func (s avx2) register() reg.VecVirtual { return s.c.YMM() }
func (s avx2) floor(ops ...operand.Op)  { s.c.VROUNDPS(roundDown, ops[0], ops[1]) }

func (s avx2) rotateInto(result, value operand.Op, by uint8) {
	low := s.register()
	s.c.VPSRLD(operand.U8(32-by), value, low)
	s.c.VPSLLD(operand.U8(by), value, result)
	s.c.VPOR(low, result, result)
}

func (s avx2) gatherInto(result operand.Op, from operand.Mem) {
	all := s.register()
	s.c.VPXOR(result, result, result)
	s.c.VPXOR(all, all, all)
	s.c.VPCMPEQD(all, all, all)
	s.c.VGATHERDPS(all, from, result)
	// A gather faults if two of its registers are one, so keep all three alive past it.
	s.c.VPOR(from.Index, all, all)
}

func (s avx2) over(gap, threshold, cycles, lastCycle operand.Op) reg.GPVirtual {
	decided, late, mask := s.register(), s.register(), s.c.GP64()
	s.c.VCMPPS(greaterOrEqual, threshold, gap, decided)
	s.c.VPCMPGTD(lastCycle, cycles, late)
	s.c.VPOR(late, decided, decided)
	s.c.VMOVMSKPS(decided, mask.As32())
	return mask
}

// avx512 needs the F and DQ extensions.
type avx512 struct{ c *build.Context }

func (avx512) name() string               { return "AVX512" }
func (avx512) width() int                 { return 16 }
func (avx512) registers() int             { return 32 }
func (s avx512) register() reg.VecVirtual { return s.c.ZMM() }
func (s avx512) floor(ops ...operand.Op)  { s.c.VRNDSCALEPS(roundDown, ops[0], ops[1]) }

func (s avx512) rotateInto(result, value operand.Op, by uint8) {
	s.c.VPROLD(operand.U8(by), value, result)
}

func (s avx512) gatherInto(result operand.Op, from operand.Mem) {
	all := s.c.K()
	// A gather also reads its result, so that needs a value first.
	s.c.VMOVUPS(from.Index, result)
	s.c.KXNORW(reg.K0, reg.K0, all)
	s.c.VGATHERDPS(from, all, result)
	// A gather faults if its index and its result share a register, so keep the index alive past it.
	s.c.VMOVUPS(from.Index, s.register())
}

func (s avx512) over(gap, threshold, cycles, lastCycle operand.Op) reg.GPVirtual {
	decided, late, mask := s.c.K(), s.c.K(), s.c.GP64()
	s.c.VCMPPS(greaterOrEqual, threshold, gap, decided)
	s.c.VPCMPGTD(lastCycle, cycles, late)
	s.c.KORW(late, decided, decided)
	s.c.KMOVW(decided, mask.As32())
	return mask
}
