package cli

import (
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/term"

	"cogpad/stdlib/screen"
)

// stdout takes a script's results. It remembers a failure, such as a full disk, which the script cannot see.
var stdout output

type output struct{ failed atomic.Pointer[error] }

func (o *output) Write(p []byte) (int, error) {
	n, err := os.Stdout.Write(p)
	if err != nil {
		o.failed.Store(&err)
	}
	return n, err
}

func (o *output) failure() error {
	if err := o.failed.Load(); err != nil {
		return *err
	}
	return nil
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// display describes the terminal as it is now.
func display() screen.Display {
	capable := os.Getenv("TERM") != "dumb"
	d := screen.Display{Progress: capable && isTerminal(os.Stderr) && takesEscapes(os.Stderr)}
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil {
		return d
	}
	if d.Width = width; width == 0 {
		d.Width = 80
	}
	if capable && takesEscapes(os.Stdout) {
		d.Color = d.Progress && os.Getenv("NO_COLOR") == "" // warnings are coloured too
		d.Images, d.CellRatio = imageProtocol(os.Getenv), cellRatio(os.Stdout)
	}
	return d
}

// plainDisplay is display for a command that shows no values, and so needs no pictures.
func plainDisplay() screen.Display {
	d := display()
	d.Images = ""
	return d
}

// imageProtocol goes by the environment, since asking the terminal would delay the start and can swallow keys.
func imageProtocol(getenv func(string) string) string {
	name, program := getenv("TERM"), getenv("TERM_PROGRAM")
	switch chosen := getenv("COGPAD_IMAGES"); {
	case chosen == "kitty", chosen == "iterm2", chosen == "sixel":
		return chosen
	case chosen != "", getenv("TMUX") != "", strings.HasPrefix(name, "screen"), strings.HasPrefix(name, "tmux"):
		return ""
	case program == "vscode": // which inherits the variables of the terminal that started it
		return ""
	case name == "xterm-kitty", name == "xterm-ghostty":
		return "kitty"
	// LC_TERMINAL is how iTerm2 is known over ssh, where TERM_PROGRAM is not passed on.
	case program == "iTerm.app", program == "WezTerm", program == "" && getenv("LC_TERMINAL") == "iTerm2":
		return "iterm2"
	case strings.HasPrefix(name, "foot"), strings.HasPrefix(name, "mlterm"), strings.Contains(name, "sixel"):
		return "sixel"
	}
	return ""
}
