package host

import (
	"fmt"
	"io"
	"sync/atomic"

	"cogpad/internal/escape"
)

// Display describes where results are shown. The zero value is a pipe.
type Display struct {
	Width    int    // columns of the terminal; 0 where output is no terminal
	Color    bool   // whether ANSI colours may be written
	Images   string // the terminal's image protocol: "kitty", "iterm2", "sixel" or ""
	Progress bool   // whether standard error is a terminal that can show a progress bar

	// Screen takes shown values, laid out as the fields above ask. Nil means Stdout.
	Screen io.Writer `json:"-"`
	// Transcript, if set, also takes every shown value, in the form that saved
	// files record. That form does not depend on the fields above.
	Transcript io.Writer `json:"-"`
}

type displayState struct {
	changed atomic.Pointer[Display]
	status  status
}

// Display describes where results are shown now.
func (h *Host) Display() Display {
	if d := h.changed.Load(); d != nil {
		return *d
	}
	return h.config.Display
}

// SetDisplay replaces the whole Display, its writers too.
func (h *Host) SetDisplay(d Display) { h.changed.Store(&d) }

// Present writes a shown value to the screen. It calls recorded, for the
// transcript's form of the value, only if a transcript is kept.
func (h *Host) Present(shown string, recorded func() string) {
	d := h.Display()
	if d.Screen == nil {
		d.Screen = h.config.Stdout
	}
	io.WriteString(belowProgress{h, d.Screen}, shown)
	if d.Transcript != nil {
		io.WriteString(d.Transcript, recorded())
	}
}

// Warn writes a warning on standard error.
func (h *Host) Warn(message string) {
	label := "warning:"
	if h.Display().Color {
		label = "\x1b[33m" + label + "\x1b[0m"
	}
	fmt.Fprintln(h.Stderr(), label, escape.Text(message))
}
