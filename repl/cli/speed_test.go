//go:build unix

package cli_test

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// A wire is the prompt with no emulator in the way, whose cost would be counted.
type wire struct {
	keyboard *os.File
	screen   *bufio.Reader
	stop     func()
}

func startWire(b *testing.B, h home) wire {
	command := h.command()
	keyboard, err := pty.StartWithSize(command, &pty.Winsize{Cols: 100, Rows: 50})
	if err != nil {
		b.Skip(err)
	}
	w := wire{keyboard, bufio.NewReader(keyboard), func() {
		command.Process.Kill()
		command.Wait()
		keyboard.Close()
	}}
	w.exchange(b, "", "» ")
	return w
}

func (w wire) exchange(b *testing.B, keys, want string) {
	w.keyboard.WriteString(keys)
	for seen := ""; !strings.HasSuffix(seen, want); {
		more, err := w.screen.ReadString(want[len(want)-1])
		if seen += more; err != nil {
			b.Fatal(err, seen)
		}
	}
}

func BenchmarkStartToPrompt(b *testing.B) {
	h := newHome(b)
	for b.Loop() {
		w := startWire(b, h)
		b.StopTimer()
		w.stop()
		b.StartTimer()
	}
}

func BenchmarkStartToFirstResult(b *testing.B) {
	h := newHome(b)
	for b.Loop() {
		if output, err := h.command("-e", "1 + 1").Output(); string(output) != "2\n" {
			b.Fatal(string(output), err)
		}
	}
}

// An entry's time runs from the keys to the shown result, with the history and journal written.
func BenchmarkSimpleEntry(b *testing.B) {
	w := startWire(b, newHome(b))
	defer w.stop()
	w.exchange(b, "x := 1; x\r", "1\r\n")
	for i := 0; b.Loop(); i++ {
		w.exchange(b, fmt.Sprintf("x + %d\r", i), fmt.Sprintf("%d\r\n\x1b[?2004h» ", i+1))
	}
}

func BenchmarkCompletion(b *testing.B) {
	w := startWire(b, newHome(b))
	defer w.stop()
	for b.Loop() {
		w.exchange(b, ctrlU+"compare.MatchG\t", "MatchGain")
	}
}
