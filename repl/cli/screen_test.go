//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"

	"cogpad/internal/pseudoterminal"
)

const ctrlC, ctrlD, ctrlR, ctrlU, up = "\x03", "\x04", "\x12", "\x15", "\x1b[A"

// A screen is the real program in a pseudo-terminal, as its user sees it.
type screen struct {
	*pseudoterminal.Terminal
	t        testing.TB
	command  *exec.Cmd
	emulator *vt.Emulator
	drawn    int // bytes that the emulator has had
}

// A home is a current folder, and the state kept for it.
type home struct {
	dir string
	env []string
}

func newHome(t testing.TB, env ...string) home {
	return home{t.TempDir(),
		append([]string{"TERM=xterm", "PATH=" + os.Getenv("PATH"), "XDG_STATE_HOME=" + t.TempDir()}, env...)}
}

func (h home) write(t testing.TB, name, text string) string {
	path := filepath.Join(h.dir, name)
	os.MkdirAll(filepath.Dir(path), 0o777)
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

func (h home) command(args ...string) *exec.Cmd {
	command := exec.Command("cogpad", args...)
	command.Dir, command.Env = h.dir, h.env
	return command
}

func (h home) open(t testing.TB, columns, rows int, args ...string) *pseudoterminal.Terminal {
	terminal, err := pseudoterminal.Start(h.command(args...), columns, rows)
	if err != nil {
		t.Fatal("cannot open a pseudo-terminal:", err)
	}
	t.Cleanup(terminal.Close)
	return terminal
}

func (h home) start(t testing.TB, args ...string) *screen {
	t.Helper()
	return h.startSized(t, 100, 100, args...)
}

func (h home) startSized(t testing.TB, columns, rows int, args ...string) *screen {
	t.Helper()
	terminal := h.open(t, columns, rows, args...)
	s := &screen{Terminal: terminal, t: t, command: terminal.Command, emulator: vt.NewEmulator(columns, rows)}
	s.ready()
	return s
}

func (s *screen) text() string {
	written := s.Written()
	s.emulator.Write(written[s.drawn:])
	s.drawn = len(written)
	lines := strings.Split(s.emulator.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

func (s *screen) bytes() string { return string(s.Written()) }

func (s *screen) until(what string, holds func(text string) bool) {
	s.t.Helper()
	if err := s.Until(func([]byte) bool { return holds(s.text()) }); err != nil {
		s.t.Fatalf("waited in vain for %q (%v); the screen shows:\n%s", what, err, s.text())
	}
}

func (s *screen) press(keys string) { s.Press(keys) }

// see waits until the screen holds want.
func (s *screen) see(want string) {
	s.t.Helper()
	s.until(want, func(text string) bool { return strings.Contains(text, want) })
}

// endsWith waits until the screen ends in want.
func (s *screen) endsWith(want string) {
	s.t.Helper()
	s.until(want, func(text string) bool { return strings.HasSuffix(text, want) })
}

func (s *screen) ready() { s.t.Helper(); s.endsWith("\n»") }

// enter types a line, and waits for exactly the given answer and the next prompt.
func (s *screen) enter(line string, answer ...string) {
	s.t.Helper()
	s.press(line + "\r")
	s.endsWith(strings.Join(append(append([]string{"» " + line}, answer...), "»"), "\n"))
}

// hangUp closes the terminal, as closing its window does.
func (s *screen) hangUp() {
	s.Device.Close() // this takes effect when the read in progress returns, which the entry's clock brings about
}
