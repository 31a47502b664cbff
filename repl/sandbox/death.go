package sandbox

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"cogpad/repl/internal/assume"
)

// A Death says why a worker ended.
type Death struct {
	Reason  string // one line
	Hint    string // what the user can do about it, or ""
	Starved bool   // whether it was for want of memory, or by a signal from outside
	entry   int    // the ID of the entry whose goroutine was at fault, or 0
}

func (d *Death) Error() string {
	if d.Hint == "" {
		return d.Reason
	}
	return d.Reason + "\n  " + d.Hint
}

// A crashDump keeps the end of what a worker wrote on standard error, up to and
// including the start of the runtime's last words.
type crashDump struct {
	text    strings.Builder
	crashed bool
}

const dumpBytes = 256 << 10

var (
	lastWords = regexp.MustCompile(`(?m)^(?:fatal error: |panic: |runtime/cgo: |runtime: |SIG[A-Z]+: )(.*)`)
	// The garbage collector does not check one of its own allocations, and faults when the limit refuses it.
	starvedCollector = regexp.MustCompile(`addr=0x0\n\ngoroutine 0 .*\nruntime\.\(\*spanQueue\)`)
)

// labelKey marks each goroutine with the entry that started it. Crash dumps show the mark.
const labelKey = "entry"

func (c *crashDump) Write(p []byte) (int, error) {
	if c.text.Len() > dumpBytes && !c.crashed {
		c.text.Reset()
	}
	if c.text.Len() <= dumpBytes {
		c.text.Write(p)
		c.crashed = c.crashed || lastWords.Match(p)
	}
	return len(p), nil
}

func diagnose(dump string, memory uint64) *Death {
	var death Death
	death.entry, _ = strconv.Atoi(assume.CrashLabel(dump, labelKey))
	mentions := func(phrase string) bool { return strings.Contains(dump, phrase) }
	switch words := lastWords.FindStringSubmatch(dump); {
	case mentions("stack overflow"):
		death.Reason = fmt.Sprintf("stack overflow: calls nested deeper than the %d MB stack allows", stackBytes>>20)
		death.Hint = "Look for a function that calls itself and never reaches its stopping case."
	case mentions("out of memory"), mentions("cannot allocate memory"), mentions("pthread_create failed"),
		starvedCollector.MatchString(dump):
		death.Reason = "out of memory: the limit is " + humanize.Bytes(memory)
		death.Starved = true
		death.Hint = "Keep less at once, or start cogpad with a larger --memory."
	case mentions("fatal error: concurrent map"):
		death.Reason = strings.TrimSpace(words[1]) + ": two goroutines used one map at the same time"
		death.Hint = "Guard the map with a sync.Mutex, or give each goroutine its own."
	case words != nil:
		death.Reason = "the worker process crashed: " + strings.TrimSpace(words[1])
	default:
		death.Reason = "the worker process was killed"
		death.Starved = true
		death.Hint = "If you did not kill it, the system may have run short of memory."
	}
	return &death
}
