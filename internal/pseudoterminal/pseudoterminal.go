//go:build unix

// Package pseudoterminal runs a program on a terminal of its own, for tests and
// measurements that must meet it as a user does.
package pseudoterminal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/creack/pty"
)

// giveUp only ends a wait that has already failed.
const giveUp = 30 * time.Second

// A Terminal has a running program on it. One goroutine at a time may use it.
type Terminal struct {
	Command *exec.Cmd
	Device  *os.File

	mu      sync.Mutex
	written []byte
	ended   bool
	changed chan struct{}

	passed int // how much of written Exchange has passed over
}

// Start runs a command on a terminal of the given size.
func Start(command *exec.Cmd, columns, rows int) (*Terminal, error) {
	device, err := pty.StartWithSize(command, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
	if err != nil {
		return nil, err
	}
	t := &Terminal{Command: command, Device: device, changed: make(chan struct{}, 1)}
	go t.listen()
	return t, nil
}

func (t *Terminal) listen() {
	for chunk, ended := make([]byte, 32<<10), false; !ended; {
		n, err := t.Device.Read(chunk)
		ended = err != nil
		t.mu.Lock()
		t.written, t.ended = append(t.written, chunk[:n]...), ended
		t.mu.Unlock()
		select {
		case t.changed <- struct{}{}:
		default:
		}
	}
}

// Written returns all that the program has written. The caller must not change it.
func (t *Terminal) Written() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.written
}

// Press types keys.
func (t *Terminal) Press(keys string) error {
	_, err := t.Device.WriteString(keys)
	return err
}

// Resize changes the size of the terminal, and tells the program.
func (t *Terminal) Resize(columns, rows int) error {
	return pty.Setsize(t.Device, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
}

// Until waits for a condition, which it tries whenever the program writes.
// The error is io.EOF if the program ends first.
func (t *Terminal) Until(holds func(written []byte) bool) error {
	late := time.NewTimer(giveUp)
	defer late.Stop()
	for {
		t.mu.Lock()
		written, ended := t.written, t.ended
		t.mu.Unlock()
		if holds(written) {
			return nil
		} else if ended {
			return io.EOF
		}
		select {
		case <-t.changed:
		case <-late.C:
			return os.ErrDeadlineExceeded
		}
	}
}

// Exchange types keys, and waits for the program to write each text in turn, after those of earlier exchanges.
func (t *Terminal) Exchange(keys string, texts ...string) error {
	if err := t.Press(keys); err != nil {
		return err
	}
	for _, text := range texts {
		at := 0
		err := t.Until(func(written []byte) bool {
			at = bytes.Index(written[t.passed:], []byte(text))
			return at >= 0
		})
		if err != nil {
			return fmt.Errorf("the program wrote %q, expected %q: %w", t.Written()[t.passed:], text, err)
		}
		t.passed += at + len(text)
	}
	return nil
}

// Leave types keys that end the program, and waits until they have.
func (t *Terminal) Leave(keys string) {
	if t.Press(keys) == nil {
		t.Until(func([]byte) bool { return false })
	}
	t.Close()
}

// Close kills the program, if it still runs.
func (t *Terminal) Close() {
	t.Command.Process.Kill()
	t.Command.Wait()
	t.Device.Close()
}
