package kernel

import "golang.org/x/sys/cpu"

// fewLanes is how many busy lanes are quicker to finish one at a time.
const fewLanes = 3

func vectorVersions() (usable []version) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		usable = append(usable, version{"AVX-512", avx512.run})
	}
	if cpu.X86.HasAVX2 {
		usable = append(usable, version{"AVX2", avx2.run})
	}
	return usable
}

type instructionSet int

const (
	avx2 instructionSet = iota
	avx512
)

//go:noescape
func advanceAVX2(l *lanes, busy uint64, limit int) (ended uint64)

//go:noescape
func advanceAVX512(l *lanes, busy uint64, limit int) (ended uint64)

//go:noescape
func advanceTableAVX2(l *lanes, busy uint64, limit int, table *float32) (ended uint64)

//go:noescape
func advanceTableAVX512(l *lanes, busy uint64, limit int, table *float32) (ended uint64)

// advance cycles all lanes until a busy one ends, or cyclesPerPoll times. It
// returns a bit for each busy lane that ended. The calls are direct, since
// through a function value the lanes would move to the heap.
func (set instructionSet) advance(l *lanes, busy uint64, table *Table) (ended uint64) {
	switch {
	case set == avx512 && table == nil:
		return advanceAVX512(l, busy, cyclesPerPoll)
	case set == avx512:
		return advanceTableAVX512(l, busy, cyclesPerPoll, &table.values[0])
	case table == nil:
		return advanceAVX2(l, busy, cyclesPerPoll)
	}
	return advanceTableAVX2(l, busy, cyclesPerPoll, &table.values[0])
}
