package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/pbnjay/memory"
)

const (
	// LeastMemory is the smallest limit that leaves a worker room for ordinary work.
	LeastMemory = 128_000_000
	stackBytes  = 64 << 20
)

// DefaultMemory is half of the machine's.
func DefaultMemory() uint64 { return max(memory.TotalMemory()/2, 4*LeastMemory) }

// Confine limits this process, for good, to the given memory in bytes and,
// where the system can enforce it, to the given folders, which must exist.
func Confine(folders []string, limit uint64) error {
	debug.SetMaxStack(stackBytes)
	debug.SetMemoryLimit(int64(limit / 10 * 7)) // so that garbage is collected before the limit is met
	postponeFirstCollection()
	go func() {
		for range time.Tick(50 * time.Millisecond) {
			enforceMemory(limit)
		}
	}()
	_ = time.Local.String() // loads the time zone while its file is in reach
	return restrict(folders, limit)
}

// postponeFirstCollection lets the heap reach 24 MB, which a short script never does.
func postponeFirstCollection() {
	usual := debug.SetGCPercent(600)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// enforceMemory is the only limit on macOS and Windows. On Linux it is the
// exact one, and RLIMIT_DATA stops what would grow far past it between checks.
func enforceMemory(limit uint64) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	if samples[0].Value.Uint64()-samples[1].Value.Uint64()-samples[2].Value.Uint64() > limit {
		fmt.Fprintln(os.Stderr, "fatal error: out of memory")
		os.Exit(2)
	}
}
