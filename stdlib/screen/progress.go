package screen

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"cogpad/internal/escape"
)

const (
	quietFor    = time.Second
	redrawEvery = 100 * time.Millisecond
	barCells    = 20
)

// EraseLine starts each drawing of the progress bar, and by itself takes the bar away.
const EraseLine = "\r\x1b[K"

// A bar shows the progress of work that lasts longer than a second. Screen's methods in this file, but for Input,
// need its lock.
type bar struct {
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
	clock   *time.Timer
}

func (s *Screen) progress(task string, done, total int) {
	if !s.display.Progress {
		return
	}
	b, now := &s.bar, time.Now()
	if b.first.IsZero() {
		b.first = now
	}
	if task != b.task || done < b.done || b.started.IsZero() {
		b.task, b.started, b.from = task, now, done
	}
	b.done, b.latest = done, now
	switch {
	case total > 0 && done >= total:
		s.erase()
	case now.Sub(b.first) >= quietFor && now.Sub(b.drawn) >= redrawEvery:
		s.draw(b.line(total, now))
	}
}

func (b *bar) line(total int, now time.Time) string {
	task := escape.Line(b.task)
	if total <= 0 {
		return fmt.Sprintf("%s  %d  %v", task, b.done, now.Sub(b.started).Round(time.Second))
	}
	full := int(float64(max(b.done, 0)) / float64(total) * barCells)
	line := fmt.Sprintf("%s  %s%s  %d/%d", task, strings.Repeat("█", full), strings.Repeat("░", barCells-full), b.done,
		total)
	if spent := now.Sub(b.started); b.done > b.from && spent >= quietFor {
		left := time.Duration(float64(spent) * float64(total-b.done) / float64(b.done-b.from))
		line += fmt.Sprintf("  %v left", max(left.Round(time.Second), time.Second))
	}
	return line
}

func (s *Screen) draw(line string) {
	if b := &s.bar; !b.midLine && b.readers == 0 {
		io.WriteString(s.stderr, EraseLine+ansi.Truncate(line, cmp.Or(s.display.Width, 80)-1, "…")+"\r")
		b.drawn, b.visible = time.Now(), true
	}
}

func (s *Screen) erase() {
	if s.bar.visible {
		io.WriteString(s.stderr, EraseLine)
		s.bar.visible = false
	}
}

// startClock shows how long the entry has lasted, whenever it has been silent for a second.
func (s *Screen) startClock() {
	if s.endProgress(); !s.display.Progress {
		return
	}
	start := time.Now()
	var clock *time.Timer
	clock = time.AfterFunc(quietFor, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.bar.clock != clock {
			return
		}
		if clock.Reset(quietFor); time.Since(s.bar.latest) >= quietFor {
			s.draw(fmt.Sprintf("running for %v; Ctrl-C stops it", time.Since(start).Round(time.Second)))
		}
	})
	s.bar.clock = clock
}

func (s *Screen) endProgress() {
	if s.erase(); s.bar.clock != nil {
		s.bar.clock.Stop()
	}
	s.bar = bar{readers: s.bar.readers}
}

// write keeps output from mixing with the bar.
func (s *Screen) write(w io.Writer, text string) {
	if s.erase(); text != "" {
		s.bar.midLine, s.bar.latest = text[len(text)-1] != '\n', time.Now()
		io.WriteString(w, text)
	}
}

// Input returns a reader of r that keeps the progress bar away while a person may be typing.
func (s *Screen) Input(r io.Reader) io.Reader { return input{s, r} }

type input struct {
	screen *Screen
	io.Reader
}

func (in input) Read(p []byte) (int, error) {
	count := func(change int) {
		in.screen.mu.Lock()
		defer in.screen.mu.Unlock()
		in.screen.erase()
		in.screen.bar.readers += change
	}
	count(1)
	defer count(-1)
	return in.Reader.Read(p)
}
