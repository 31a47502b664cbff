package host

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"cogpad/internal/escape"
	"cogpad/internal/report"
)

const (
	quietFor    = time.Second
	redrawEvery = 100 * time.Millisecond
	barCells    = 20
	// mostWarnings bounds an entry's warnings, so that a loop cannot bury its results.
	mostWarnings = 20
	eraseLine    = "\r\x1b[K"
)

// status is what the running entry has reported so far.
type status struct {
	mu      sync.Mutex
	first   time.Time // of the entry's first report
	task    string
	done    int
	started time.Time // of the task's first report
	from    int       // the steps already done then
	drawn   time.Time
	visible bool
	warned  map[string]bool
	unsaid  int
}

// Listener shows warnings, each once in an entry, and the progress of work that
// lasts longer than a second. Both go to standard error.
func (h *Host) Listener() report.Listener { return listener{h} }

type listener struct{ h *Host }

func (l listener) Warn(message string) {
	if l.h.status.admit(message) {
		l.h.Warn(message)
	}
}

func (s *status) admit(message string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.warned[message]:
		return false
	case len(s.warned) == mostWarnings:
		s.unsaid++
		return false
	case s.warned == nil:
		s.warned = map[string]bool{}
	}
	s.warned[message] = true
	return true
}

func (l listener) Progress(task string, done, total int) {
	d := l.h.Display()
	if !d.Progress {
		return
	}
	s := &l.h.status
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if s.first.IsZero() {
		s.first = now
	}
	if task != s.task || done < s.done || s.started.IsZero() {
		s.task, s.started, s.from = task, now, done
	}
	s.done = done
	switch {
	case total > 0 && done >= total:
		s.erase(l.h.config.Stderr)
	case now.Sub(s.first) >= quietFor && now.Sub(s.drawn) >= redrawEvery:
		line := ansi.Truncate(s.line(total, now), cmp.Or(d.Width, 80)-1, "…")
		io.WriteString(l.h.config.Stderr, eraseLine+line+"\r")
		s.drawn, s.visible = now, true
	}
}

func (s *status) line(total int, now time.Time) string {
	task := escape.Line(s.task)
	if total <= 0 {
		return fmt.Sprintf("%s  %d  %v", task, s.done, now.Sub(s.started).Round(time.Second))
	}
	share := float64(max(s.done, 0)) / float64(total)
	full := int(share * barCells)
	line := fmt.Sprintf("%s  %s%s  %d/%d", task, strings.Repeat("█", full), strings.Repeat("░", barCells-full), s.done, total)
	if spent := now.Sub(s.started); s.done > s.from && spent >= quietFor {
		left := time.Duration(float64(spent) * float64(total-s.done) / float64(s.done-s.from))
		line += fmt.Sprintf("  %v left", max(left.Round(time.Second), time.Second))
	}
	return line
}

func (s *status) erase(w io.Writer) {
	if s.visible {
		io.WriteString(w, eraseLine)
		s.visible = false
	}
}

// EraseProgress takes the progress bar off the terminal, to make room for
// other output. The next report draws it again.
func (h *Host) EraseProgress() {
	h.status.mu.Lock()
	defer h.status.mu.Unlock()
	h.status.erase(h.config.Stderr)
}

// EndProgress erases the progress bar and forgets the entry's reports.
func (h *Host) EndProgress() {
	s := &h.status
	s.mu.Lock()
	s.erase(h.config.Stderr)
	unsaid := s.unsaid
	s.first, s.started, s.warned, s.unsaid = time.Time{}, time.Time{}, nil, 0
	s.mu.Unlock()
	if unsaid > 0 {
		h.Warn(fmt.Sprintf("and %d more", unsaid))
	}
}
