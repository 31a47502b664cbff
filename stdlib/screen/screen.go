// Package screen draws a session's events on a terminal, or writes them to pipes.
package screen

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"cogpad/internal/escape"
	"cogpad/stdlib/event"
)

// A Display describes where results are shown. The zero value is a pipe.
type Display struct {
	Width    int    // columns of the terminal; 0 where output is no terminal
	Color    bool   // whether ANSI colours may be written
	Images   string // the terminal's image protocol: "kitty", "iterm2", "sixel" or ""
	Progress bool   // whether standard error is a terminal that can show a progress bar
	// CellRatio is a character's height over its width, or 0 if that is unknown.
	CellRatio float64
}

// A Screen is the front end that writes results to one stream, and all else to another. It is safe for concurrent use.
type Screen struct {
	stdout, stderr io.Writer
	measure        func() Display

	mu      sync.Mutex
	display Display
	bar     bar
}

// New returns a screen, which calls measure before each entry. A nil writer discards.
func New(stdout, stderr io.Writer, measure func() Display) *Screen {
	return &Screen{
		stdout: cmp.Or(stdout, io.Discard), stderr: cmp.Or(stderr, io.Discard), measure: measure, display: measure(),
	}
}

// Wants implements event.Front.
func (s *Screen) Wants() event.Wants {
	d := s.measure()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.display = d
	return event.Wants{Width: d.Width, Styled: d.Color, PNG: pixelsPerColumn[d.Images]}
}

// Take implements event.Front.
func (s *Screen) Take(e event.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch e.Kind {
	case event.Began:
		s.startClock()
	case event.Ended:
		s.endProgress()
	case event.Progress:
		s.progress(e.Text, e.Done, e.Total)
	case event.Output:
		s.write(s.stdout, e.Text)
	case event.ErrorOutput:
		s.write(s.stderr, e.Text)
	case event.Shown:
		s.write(s.stdout, s.drawn(e.Value))
	case event.Warning:
		s.write(s.stderr, s.colored(ansi.Yellow, "warning:")+" "+lines(e.Text))
	case event.Message:
		s.write(s.stderr, lines(e.Text))
	case event.Error:
		first, rest, _ := strings.Cut(lines(e.Text), "\n")
		s.write(s.stderr, s.colored(ansi.Red, first)+"\n"+rest)
	}
}

func lines(text string) string { return escape.Text(strings.TrimRight(text, "\n")) + "\n" }

func (s *Screen) colored(color ansi.BasicColor, text string) string {
	if !s.display.Color {
		return text
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[0m", 30+int(color), text)
}

func (s *Screen) drawn(v *event.Value) string {
	text := v.Text
	if v.PNG != nil {
		if image, err := imageSequence(v, s.display); err == nil {
			text = image
		}
	}
	for _, sentence := range v.Caption {
		text += ansi.Wrap(escape.Line(sentence), cmp.Or(s.display.Width, 100), "") + "\n"
	}
	return text
}
