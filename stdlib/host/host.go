// Package host holds what one session may touch: its files, its front end, its seed and its parameters. Nothing here
// is global, so sessions share nothing.
//
// A function or method that scripts can call, and that needs the session, takes
// a *Host as its first parameter. Scripts do not see that parameter.
package host

import (
	"context"
	"io"
	"slices"
	"sync/atomic"

	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
	"cogpad/stdlib/param"
	"cogpad/stdlib/screen"
)

// Config describes a session's surroundings.
type Config struct {
	Dir      string   // the current folder; "" is the process's own
	Allow    []string // further folders that scripts may reach
	Sources  []string // folders from which scripts may only import Go source
	WriteTo  string   // if set, takes all writes in place of those folders; made at the first write
	Unlisted string   // if set, the real path of a folder that listings leave out

	Args   []string          // what scripts see as os.Args
	Params map[string]string // what Param returns
	Seed   int               // seeds top-level rand functions
	Stdin  io.Reader         // nil reads nothing

	Stdout, Stderr io.Writer      // nil discards
	Display        screen.Display // describes those two; the zero value is a pipe

	Front       event.Front // if set, takes all that happens, in place of Stdout and Stderr
	ReportFiles bool        // whether Front hears of what is read and written
}

// A Host is one session's view of the world. It is safe for concurrent use.
type Host struct {
	*disk.Gateway
	*param.Set

	config  Config
	random  Stream
	entry   atomic.Pointer[context.Context]
	reports reports
}

// New opens the folders that config names. Close releases them.
func New(config Config) (*Host, error) {
	if config.Stdin == nil {
		config.Stdin = io.MultiReader()
	}
	if config.Front == nil {
		config.Front = screen.New(config.Stdout, config.Stderr, func() screen.Display { return config.Display })
	}
	h := &Host{config: config, Set: param.NewSet(config.Params)}
	h.random.Seek(context.Background(), Position{Seed: config.Seed})
	h.SetContext(context.Background())
	files := disk.Config{
		Dir: config.Dir, Allow: config.Allow, Sources: config.Sources, WriteTo: config.WriteTo, Unlisted: config.Unlisted,
		Warn: h.Warn, Context: h.Context,
	}
	if config.ReportFiles {
		files.Touched = func(t disk.Touch) { h.Send(event.Event{Kind: event.File, Touch: &t}) }
	}
	var err error
	if h.Gateway, err = disk.Open(files); err != nil {
		return nil, err
	}
	return h, nil
}

// Args is what a script sees as its command line.
func (h *Host) Args() []string { return slices.Clone(h.config.Args) }

// Stdin is what a script reads as standard input.
func (h *Host) Stdin() io.Reader { return h.config.Stdin }

// Source is the session's seeded stream of random numbers.
func (h *Host) Source() *Stream { return &h.random }

// Context is the running entry's context.
func (h *Host) Context() context.Context { return *h.entry.Load() }

// SetContext makes ctx the running entry's context.
func (h *Host) SetContext(ctx context.Context) { h.entry.Store(&ctx) }

// End sends what the running entry has left to report.
func (h *Host) End() {
	h.EndEntry()
	h.endReports()
	h.Send(event.Event{Kind: event.Ended})
}
