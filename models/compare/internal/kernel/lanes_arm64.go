package kernel

// fewLanes is how many busy lanes take fewer instructions to finish one at a time.
const fewLanes = 8

// Every arm64 processor that Go runs on has NEON.
func vectorVersions() []version { return []version{{"NEON", instructionSet{}.run}} }

type instructionSet struct{}

//go:noescape
func advanceNEON(l *lanes, busy uint64, limit int) (ended uint64)

//go:noescape
func advanceTableNEON(l *lanes, busy uint64, limit int, table *float32) (ended uint64)

// advance cycles all lanes until a busy one ends, or cyclesPerPoll times. It
// returns a bit for each busy lane that ended.
func (instructionSet) advance(l *lanes, busy uint64, table *Table) (ended uint64) {
	if table == nil {
		return advanceNEON(l, busy, cyclesPerPoll)
	}
	return advanceTableNEON(l, busy, cyclesPerPoll, &table.values[0])
}
