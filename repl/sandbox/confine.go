package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// LeastMemory is the smallest limit that leaves a worker room for ordinary work.
	LeastMemory = 128_000_000
	stackBytes  = 64 << 20
)

// confine limits this process, for good, to the given memory and, where the system can enforce it, to the given
// folders, which must exist.
func confine(limits confinement) error {
	if limits.Cores > 0 {
		runtime.GOMAXPROCS(limits.Cores)
	}
	debug.SetMaxStack(stackBytes)
	debug.SetMemoryLimit(int64(limits.Memory / 10 * 7)) // so that garbage is collected before the limit is met
	postponeFirstCollection()
	go func() {
		for range time.Tick(50 * time.Millisecond) {
			enforceMemory(limits.Memory)
		}
	}()
	_ = time.Local.String() // loads the time zone while its file is in reach
	return restrict(limits)
}

// postponeFirstCollection lets the heap reach 24 MB, which a short script never does.
func postponeFirstCollection() {
	usual := debug.SetGCPercent(600)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// enforceMemory is the only limit on macOS and Windows. On Linux it is the
// exact one, and RLIMIT_DATA stops what would grow far past it between checks.
func enforceMemory(limit uint64) {
	if memoryInUse() <= limit {
		return
	}
	// What counts is what is still needed, and a collection may be overdue.
	if debug.FreeOSMemory(); memoryInUse() > limit && liveMemory() > limit/10*9 {
		fmt.Fprintln(os.Stderr, "fatal error: out of memory")
		os.Exit(2)
	}
}

// liveMemory is what the latest collection found in use. It leaves out what has been allocated since.
func liveMemory() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

func memoryInUse() uint64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64()
}
