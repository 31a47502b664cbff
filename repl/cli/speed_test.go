//go:build unix

package cli_test

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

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

// The first completion of a session also waits for the worker, and for its packages' types.
func BenchmarkFirstCompletion(b *testing.B) { firstExchange(b, "compare.MatchG\t", "MatchGain") }

func BenchmarkFirstEntry(b *testing.B) { firstExchange(b, "6 * 7\r", "42") }

func firstExchange(b *testing.B, keys, want string) {
	h := newHome(b)
	for b.Loop() {
		b.StopTimer()
		w := startWire(b, h)
		time.Sleep(200 * time.Millisecond) // a quick typist's first word
		b.StartTimer()
		w.exchange(b, keys, want)
		b.StopTimer()
		w.stop()
		b.StartTimer()
	}
}

// An interruption's time runs from Ctrl-C to the next prompt.
func BenchmarkInterrupt(b *testing.B) {
	for name, entry := range map[string]string{
		"loop":    "for {}",
		"network": "compare.Run(ctx, Must(compare.Train(compare.Paper(), compare.Pairs(1, 9))), compare.Design{Pairs: compare.Pairs(1, 9), Trials: 1e7})",
	} {
		b.Run(name, func(b *testing.B) {
			w := startWire(b, newHome(b))
			defer w.stop()
			for b.Loop() {
				b.StopTimer()
				w.exchange(b, `fmt.Println("be" + "gun"); `+entry+"\r", "begun")
				time.Sleep(100 * time.Millisecond)
				b.StartTimer()
				w.exchange(b, ctrlC, "» ")
			}
		})
	}
}
