package sandbox

import (
	"fmt"
	"io"
	"os"
	"time"

	"cogpad/repl/journal"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
)

// Config describes a Session.
type Config struct {
	Dir     string   // the current folder, as disk.RealFolder gives it
	Allow   []string // further folders, likewise
	Sources []string // likewise, folders from which Go source may be imported
	Output  string   // if set, an existing folder in which each Start's WriteTo lies
	Start

	Args       []string
	Seed       int
	Memory     uint64        // in bytes
	Cores      int           // 0 is all
	Timeout    time.Duration // for each entry; 0 is none
	NoWarnings bool
	NoCompile  bool // as in repl.Options

	Stdin      io.Reader   // nil is empty
	Front      event.Front // takes all that happens, and the session's own messages
	Interrupts chan os.Signal
	Abort      <-chan struct{} // once closed, ends the worker at once

	ReportFiles bool             // whether Front hears of the files that entries touch
	Record      bool             // whether to keep Records, which hold that too
	Restore     bool             // whether to run the Records again when a worker dies
	Patience    time.Duration    // if set, a restoration that would take longer waits for a call of Restore
	Journal     *journal.Journal // may be nil
}

// A Start is what may differ between the runs of a script that one worker does in turn.
type Start struct {
	Params  map[string]string
	WriteTo string       // if set, a folder that takes all writes
	Rewind  []disk.Touch // changes to the real files that the script must not see; needs WriteTo
}

func (c *Config) say(format string, args ...any) {
	c.Front.Take(event.Event{Kind: event.Message, Text: fmt.Sprintf(format, args...)})
}
