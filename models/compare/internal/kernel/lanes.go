//go:build amd64 || arm64

package kernel

import (
	"context"
	"math"
	"math/bits"
	"unsafe"
)

const laneCount = 64

type (
	floats [16]float32
	words  [16]uint32
)

// lanes is the memory that the assembly works on. It finds each field by name,
// through go_asm.h. Lanes with no trial keep cycling, and nobody looks at them.
type lanes struct {
	driveLeft, driveRight, left, right [laneCount]float32
	s0, s1, s2, s3                     [laneCount]uint32
	cycles                             [laneCount]int32

	// What one stage of a cycle leaves for the next.
	first, second           [laneCount]uint32
	targetLeft, targetRight [laneCount]float32

	tau, inhibition, noise, threshold, slope floats
	lastCycle, tableFirst                    words
	fixed
}

// fixed holds the constants of the portable code, each repeated across the widest vector.
type fixed struct {
	zero, one, minusOne, tanhMax, tanhMin, perOctave, perTurn, pointsPerUnit floats
	lowBit, magnitude, rootHalf, mantissaMask, mantissaBase                  words
	tanhP, tanhQ, sin, cos                                                   [5]floats
	logLow, logHigh                                                          [4]floats

	// laneBits has the bit that stands for each lane of a NEON register.
	laneBits words
}

var constants = fixed{
	one: spread(1), minusOne: spread(-1), tanhMax: spread(tanhLimit), tanhMin: spread(-tanhLimit),
	perOctave: spread(perOctave), perTurn: spread(perTurn), pointsPerUnit: spread(pointsPerUnit),
	lowBit: spreadWord(1), magnitude: spreadWord(math.MaxInt32), rootHalf: spreadWord(rootHalf),
	mantissaMask: spreadWord(mantissaMask), mantissaBase: spreadWord(mantissaBase),
	tanhP:    [5]floats{spread(1), spread(tanhP1), spread(tanhP2), spread(tanhP3), spread(tanhP4)},
	tanhQ:    [5]floats{spread(1), spread(tanhQ1), spread(tanhQ2), spread(tanhQ3), spread(tanhQ4)},
	sin:      [5]floats{spread(sin0), spread(sin1), spread(sin2), spread(sin3), spread(sin4)},
	cos:      [5]floats{spread(cos0), spread(cos1), spread(cos2), spread(cos3), spread(cos4)},
	logLow:   [4]floats{spread(log0), spread(log1), spread(log2), spread(log3)},
	logHigh:  [4]floats{spread(log4), spread(log5), spread(log6), spread(log7)},
	laneBits: words{1, 2, 4, 8},
}

func spread(x float32) floats   { return floats{x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x} }
func spreadWord(x uint32) words { return words{x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x} }

// run gives each lane a trial, and another as soon as that one ends.
func (set instructionSet) run(d *Dynamics, ctx context.Context, trials []Trial) error {
	if len(trials) <= fewLanes {
		return d.runPortable(ctx, trials)
	}
	var memory laneMemory
	l := d.newLanes(&memory)
	var (
		held [laneCount]*Trial
		busy uint64
	)
	for lane := range laneCount {
		// A spare lane repeats a trial, so that it too stays inside the Table.
		held[lane] = &trials[lane%len(trials)]
		l.load(lane, held[lane])
		if lane < len(trials) {
			busy |= 1 << lane
		}
	}
	waiting := trials[min(laneCount, len(trials)):]
	for bits.OnesCount64(busy) > fewLanes {
		if err := ctx.Err(); err != nil {
			return err
		}
		for ended := set.advance(l, busy, d.Table); ended != 0; ended &= ended - 1 {
			lane := bits.TrailingZeros64(ended) % laneCount
			l.store(lane, held[lane])
			if len(waiting) == 0 {
				busy &^= 1 << lane
				continue
			}
			held[lane], waiting = &waiting[0], waiting[1:]
			l.load(lane, held[lane])
		}
	}
	for ; busy != 0; busy &= busy - 1 {
		if err := ctx.Err(); err != nil {
			return err
		}
		lane := bits.TrailingZeros64(busy)
		t := held[lane]
		l.store(lane, t)
		t.Stream = Stream{l.s0[lane], l.s1[lane], l.s2[lane], l.s3[lane]}
		d.finish(t)
	}
	return nil
}

const cacheLine = 64

// laneMemory has room to align the lanes: a vector that straddles two cache
// lines takes twice as long to load.
type laneMemory [unsafe.Sizeof(lanes{}) + cacheLine]byte

func (d *Dynamics) newLanes(memory *laneMemory) *lanes {
	l := (*lanes)(unsafe.Pointer(&memory[-uintptr(unsafe.Pointer(memory))%cacheLine]))
	l.fixed = constants
	l.tau, l.inhibition, l.noise = spread(d.Tau), spread(d.Inhibition), spread(d.Noise)
	l.threshold, l.slope = spread(d.Threshold), spread(d.Slope)
	l.lastCycle = spreadWord(uint32(d.MaxCycles - 1))
	if d.Table != nil {
		l.tableFirst = spreadWord(uint32(d.Table.first))
	}
	return l
}

func (l *lanes) load(lane int, t *Trial) {
	l.driveLeft[lane], l.driveRight[lane] = t.Drive.Left, t.Drive.Right
	l.left[lane], l.right[lane] = t.Activation.Left, t.Activation.Right
	l.s0[lane], l.s1[lane], l.s2[lane], l.s3[lane] = t.Stream[0], t.Stream[1], t.Stream[2], t.Stream[3]
	l.cycles[lane] = t.Cycles
}

func (l *lanes) store(lane int, t *Trial) {
	t.Activation, t.Cycles = Nodes{l.left[lane], l.right[lane]}, l.cycles[lane]
}
