package host

import "fmt"

// Display describes where results are shown. The zero value is a pipe.
type Display struct {
	Width    int    // columns of the terminal; 0 where output is no terminal
	Color    bool   // whether ANSI colours may be written
	Images   string // the terminal's image protocol: "kitty", "iterm2", "sixel" or ""
	Progress bool   // whether standard error is a terminal that can show a progress bar
}

type displayState struct{}

// Warn writes a warning on standard error.
func (h *Host) Warn(message string) { fmt.Fprintln(h.Stderr(), "warning:", message) }
