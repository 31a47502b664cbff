//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/creack/pty"
)

// A terminal is the prompt on a pseudo-terminal, as a user meets it.
type terminal struct {
	command *exec.Cmd
	device  *os.File
}

func openTerminal(p program) (t terminal, err error) {
	t.command = p()
	t.device, err = pty.StartWithSize(t.command, &pty.Winsize{Cols: 100, Rows: 50})
	return t, err
}

// close leaves as a user would, so that the next start has no journal to offer.
func (t terminal) close() {
	const ctrlU, ctrlD = "\x15", "\x04"
	t.exchange(ctrlU+ctrlD, "read until the prompt has gone")
	t.device.Close()
	t.command.Wait()
}

// exchange types the keys, and waits for the screen to show each text in turn.
func (t terminal) exchange(keys string, texts ...string) error {
	defer time.AfterFunc(10*time.Second, func() { t.command.Process.Kill() }).Stop()
	if _, err := t.device.WriteString(keys); err != nil {
		return err
	}
	var seen []byte
	for chunk := make([]byte, 4096); len(texts) > 0; {
		if _, rest, found := bytes.Cut(seen, []byte(texts[0])); found {
			seen, texts = rest, texts[1:]
			continue
		}
		n, err := t.device.Read(chunk)
		if err != nil {
			return fmt.Errorf("the prompt showed %q, and not %q", seen, texts[0])
		}
		seen = append(seen, chunk[:n]...)
	}
	return nil
}

const promptMark = "» "

func prompted(t terminal) error { return t.exchange("", promptMark) }

func answered(t terminal) error {
	if err := prompted(t); err != nil {
		return err
	}
	return t.exchange("x := 6 * 7; x\r", "42\r\n", promptMark)
}

func simpleEntry(t terminal, i int) error {
	return t.exchange(fmt.Sprintf("x + %d\r", i), fmt.Sprintf("%d\r\n", 42+i), promptMark)
}

func completion(t terminal, _ int) error { return t.exchange("\x15compare.MatchG\t", "MatchGain") }

// startTo measures the time from the process's start until it has reached a goal.
func startTo(p program, goal func(terminal) error) measure {
	return func() (sample, error) {
		return median(9, func(int) (time.Duration, error) {
			start := time.Now()
			t, err := openTerminal(p)
			if err != nil {
				return 0, err
			}
			defer t.close()
			err = goal(t)
			return time.Since(start), err
		})
	}
}

// atPrompt measures an action in a session that has given its first answer.
func atPrompt(p program, action func(t terminal, i int) error) measure {
	return func() (sample, error) {
		t, err := openTerminal(p)
		if err != nil {
			return sample{}, err
		}
		defer t.close()
		if err := answered(t); err != nil {
			return sample{}, err
		}
		return median(51, func(i int) (time.Duration, error) {
			start := time.Now()
			err := action(t, i)
			return time.Since(start), err
		})
	}
}
