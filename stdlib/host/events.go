package host

import (
	"fmt"
	"io"
	"sync"
	"time"

	"cogpad/internal/report"
	"cogpad/stdlib/event"
)

const (
	// mostWarnings bounds an entry's warnings, so that a loop cannot bury its results.
	mostWarnings  = 20
	progressEvery = 50 * time.Millisecond
)

// Send tells the front end of an event.
func (h *Host) Send(e event.Event) { h.config.Front.Take(e) }

// Wants says in which forms the front end can use values.
func (h *Host) Wants() event.Wants { return h.config.Front.Wants() }

// Stdout takes results.
func (h *Host) Stdout() io.Writer { return stream{h, event.Output} }

// Stderr takes a script's own messages.
func (h *Host) Stderr() io.Writer { return stream{h, event.ErrorOutput} }

type stream struct {
	host *Host
	kind event.Kind
}

func (s stream) Write(p []byte) (int, error) {
	if len(p) > 0 {
		s.host.Send(event.Event{Kind: s.kind, Text: string(p)})
	}
	return len(p), nil
}

// reports is what the running entry has reported so far.
type reports struct {
	mu         sync.Mutex
	warned     map[string]bool
	unsaid     int
	progressed time.Time
	underWay   bool // whether the latest progress that was sent left work to do
}

// Warn gives a warning, once in an entry.
func (h *Host) Warn(message string) {
	if h.reports.admit(message) {
		h.Send(event.Event{Kind: event.Warning, Text: message})
	}
}

func (r *reports) admit(message string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.warned[message]:
		return false
	case len(r.warned) == mostWarnings:
		r.unsaid++
		return false
	case r.warned == nil:
		r.warned = map[string]bool{}
	}
	r.warned[message] = true
	return true
}

// Progress says how far a task has come. It may be called often.
func (h *Host) Progress(task string, done, total int) {
	r, finished := &h.reports, total > 0 && done >= total
	r.mu.Lock()
	defer r.mu.Unlock()
	if finished && r.underWay || !finished && time.Since(r.progressed) >= progressEvery {
		r.progressed, r.underWay = time.Now(), !finished
		h.Send(event.Event{Kind: event.Progress, Text: task, Done: done, Total: total})
	}
}

// Listener passes a model's warnings and progress to the front end.
func (h *Host) Listener() report.Listener { return h }

func (h *Host) endReports() {
	r := &h.reports
	r.mu.Lock()
	unsaid := r.unsaid
	r.warned, r.unsaid, r.progressed, r.underWay = nil, 0, time.Time{}, false
	r.mu.Unlock()
	if unsaid > 0 {
		h.Send(event.Event{Kind: event.Warning, Text: fmt.Sprintf("and %d more", unsaid)})
	}
}
