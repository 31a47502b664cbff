//go:build unix

package cli_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const (
	ctrlC, ctrlD, ctrlR, ctrlU, up = "\x03", "\x04", "\x12", "\x15", "\x1b[A"
	// giveUp only ends a test that has already failed; nothing is timed.
	giveUp = 15 * time.Second
)

// A screen is the real program in a pseudo-terminal, as its user sees it.
type screen struct {
	t        testing.TB
	command  *exec.Cmd
	keyboard *os.File

	mu       sync.Mutex
	emulator *vt.Emulator
	raw      []byte
}

// A home is a current folder, and the state kept for it.
type home struct {
	dir string
	env []string
}

func newHome(t testing.TB, env ...string) home {
	return home{t.TempDir(), append([]string{"TERM=xterm", "PATH=" + os.Getenv("PATH"), "XDG_STATE_HOME=" + t.TempDir()}, env...)}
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

func (h home) start(t testing.TB, args ...string) *screen {
	t.Helper()
	s := &screen{t: t, command: h.command(args...), emulator: vt.NewEmulator(100, 100)}
	var err error
	if s.keyboard, err = pty.StartWithSize(s.command, &pty.Winsize{Cols: 100, Rows: 100}); err != nil {
		t.Skip("no pseudo-terminal here:", err)
	}
	go io.Copy(s, s.keyboard)
	t.Cleanup(func() {
		s.command.Process.Kill()
		s.command.Wait()
		s.keyboard.Close()
	})
	s.ready()
	return s
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.raw = append(s.raw, p...)
	return s.emulator.Write(p)
}

func (s *screen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines := strings.Split(s.emulator.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

func (s *screen) bytes() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.raw)
}

func (s *screen) until(what string, holds func(text string) bool) {
	s.t.Helper()
	for start := time.Now(); !holds(s.text()); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > giveUp {
			s.t.Fatalf("waited in vain for %q; the screen shows:\n%s", what, s.text())
		}
	}
}

func (s *screen) press(keys string) { s.keyboard.WriteString(keys) }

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
	s.keyboard.Close() // this takes effect when the read in progress returns, which the entry's clock brings about
}
