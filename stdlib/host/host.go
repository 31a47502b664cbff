// Package host holds what one session may touch: its files, output, seed,
// parameters and records. Nothing here is global, so sessions share nothing.
//
// A function or method that scripts can call, and that needs the session, takes
// a *Host as its first parameter. Scripts do not see that parameter.
package host

import (
	"context"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
)

// Config describes a session's surroundings.
type Config struct {
	Dir            string    // the current folder; "" is the process's own
	Allow          []string  // further folders that scripts may reach
	WriteTo        string    // if set, takes all writes in place of those folders; made at the first write
	HashReads      bool      // whether to note the files read, for TakeReads
	Args           []string  // what scripts see as os.Args
	Stdin          io.Reader // nil reads nothing
	Stdout, Stderr io.Writer // nil discards
	Seed           int       // seeds top-level rand functions
	Display        Display
	Lab            Lab
}

// A Host is one session's view of the world. It is safe for concurrent use.
type Host struct {
	config Config
	files  *gateway
	source *lockedSource
	entry  atomic.Pointer[context.Context]
	displayState
	labState
}

// New opens the folders that config names. Close releases them.
func New(config Config) (*Host, error) {
	if config.Stdin == nil {
		config.Stdin = io.MultiReader()
	}
	if config.Stdout == nil {
		config.Stdout = io.Discard
	}
	if config.Stderr == nil {
		config.Stderr = io.Discard
	}
	files, err := newGateway(config)
	if err != nil {
		return nil, err
	}
	h := &Host{config: config, files: files, source: &lockedSource{pcg: rand.NewPCG(uint64(config.Seed), 0)}}
	h.SetContext(context.Background())
	return h, nil
}

// Close releases the host's folders.
func (h *Host) Close() error { return h.files.close() }

// Args is what a script sees as its command line.
func (h *Host) Args() []string { return slices.Clone(h.config.Args) }

// Stdin is what a script reads as standard input.
func (h *Host) Stdin() io.Reader { return aboveProgress{h} }

// Stdout takes results.
func (h *Host) Stdout() io.Writer { return belowProgress{h, h.config.Stdout} }

// Stderr takes progress, warnings and errors.
func (h *Host) Stderr() io.Writer { return belowProgress{h, h.config.Stderr} }

// Context is the running entry's context.
func (h *Host) Context() context.Context { return *h.entry.Load() }

// SetContext makes ctx the running entry's context.
func (h *Host) SetContext(ctx context.Context) { h.entry.Store(&ctx) }

// Source is the session's seeded stream of random numbers.
func (h *Host) Source() rand.Source { return h.source }

// Draws is how many numbers Source has given.
func (h *Host) Draws() uint64 {
	h.source.mu.Lock()
	defer h.source.mu.Unlock()
	return h.source.draws
}

type lockedSource struct {
	mu    sync.Mutex
	pcg   *rand.PCG
	draws uint64
}

func (s *lockedSource) Uint64() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.draws++
	return s.pcg.Uint64()
}
