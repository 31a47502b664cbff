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
)

// EraseLine starts each drawing of the progress bar, and by itself takes the bar away.
const EraseLine = "\r\x1b[K"

// status is what the running entry has reported so far.
type status struct {
	mu      sync.Mutex
	first   time.Time // of the entry's first report
	task    string
	done    int
	started time.Time // of the task's first report
	from    int       // the steps already done then
	latest  time.Time // of the latest report or output
	drawn   time.Time
	visible bool
	midLine bool // whether output has left a line unfinished, which a bar would write over
	readers int  // of standard input, whose typing a bar would write over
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
	s.done, s.latest = done, now
	switch {
	case total > 0 && done >= total:
		s.erase(l.h.config.Stderr)
	case now.Sub(s.first) >= quietFor && now.Sub(s.drawn) >= redrawEvery:
		l.h.draw(s.line(total, now))
	}
}

// draw needs the status locked.
func (h *Host) draw(line string) {
	if s := &h.status; !s.midLine && s.readers == 0 {
		io.WriteString(h.config.Stderr, EraseLine+ansi.Truncate(line, cmp.Or(h.Display().Width, 80)-1, "…")+"\r")
		s.drawn, s.visible = time.Now(), true
	}
}

// ShowClock shows how long the work has lasted, whenever it has been silent for
// a second, until stop is called.
func (h *Host) ShowClock() (stop func()) {
	if !h.Display().Progress {
		return func() {}
	}
	start, stopped := time.Now(), make(chan struct{})
	go func() {
		ticks := time.Tick(quietFor)
		for {
			select {
			case <-stopped:
				return
			case now := <-ticks:
				h.status.mu.Lock()
				if now.Sub(h.status.latest) >= quietFor {
					h.draw(fmt.Sprintf("running for %v; Ctrl-C stops it", now.Sub(start).Round(time.Second)))
				}
				h.status.mu.Unlock()
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}

// belowProgress keeps output from mixing with the progress bar.
type belowProgress struct {
	h *Host
	w io.Writer
}

func (b belowProgress) Write(p []byte) (int, error) {
	s := &b.h.status
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase(b.h.config.Stderr)
	if len(p) > 0 {
		s.midLine, s.latest = p[len(p)-1] != '\n', time.Now()
	}
	return b.w.Write(p)
}

// aboveProgress keeps the progress bar away while a person may be typing.
type aboveProgress struct{ h *Host }

func (a aboveProgress) Read(p []byte) (int, error) {
	count := func(change int) {
		s := &a.h.status
		s.mu.Lock()
		defer s.mu.Unlock()
		s.erase(a.h.config.Stderr)
		s.readers += change
	}
	count(1)
	defer count(-1)
	return a.h.config.Stdin.Read(p)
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
		io.WriteString(w, EraseLine)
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
	s.first, s.started, s.warned, s.unsaid, s.midLine = time.Time{}, time.Time{}, nil, 0, false
	s.mu.Unlock()
	if unsaid > 0 {
		h.Warn(fmt.Sprintf("and %d more", unsaid))
	}
}
