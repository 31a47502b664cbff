//go:build unix

package cli_test

import (
	"fmt"
	"testing"

	"cogpad/internal/pseudoterminal"
)

// A wire is the prompt with no emulator in the way, whose cost would be counted.
type wire struct{ *pseudoterminal.Terminal }

func startWire(b *testing.B, h home) wire {
	w := wire{h.open(b, 100, 50)}
	w.exchange(b, "", "» ")
	return w
}

func (w wire) exchange(b *testing.B, keys string, texts ...string) {
	if err := w.Exchange(keys, texts...); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkStartToPrompt(b *testing.B) {
	h := newHome(b)
	for b.Loop() {
		w := startWire(b, h)
		b.StopTimer()
		w.Close()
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
	w.exchange(b, "x := 1; x\r", "1\r\n")
	for i := 0; b.Loop(); i++ {
		w.exchange(b, fmt.Sprintf("x + %d\r", i), fmt.Sprintf("%d\r\n\x1b[?2004h» ", i+1))
	}
}

func BenchmarkCompletion(b *testing.B) {
	w := startWire(b, newHome(b))
	for b.Loop() {
		w.exchange(b, ctrlU+"compare.MatchG\t", "MatchGain")
	}
}

// The first completion of a session also waits for its packages' types.
func BenchmarkFirstCompletion(b *testing.B) { firstExchange(b, "compare.MatchG\t", "MatchGain") }

func BenchmarkFirstEntry(b *testing.B) { firstExchange(b, "6 * 7\r", "42") }

func firstExchange(b *testing.B, keys, want string) {
	h := newHome(b)
	for b.Loop() {
		b.StopTimer()
		w := startWire(b, h)
		w.exchange(b, ":vars\r", "\n", "» ") // the worker is up, as it is by the end of a typist's first word
		b.StartTimer()
		w.exchange(b, keys, want)
		b.StopTimer()
		w.Close()
		b.StartTimer()
	}
}

// An interruption's time runs from Ctrl-C to the next prompt.
func BenchmarkInterrupt(b *testing.B) {
	for name, entry := range map[string]string{
		"loop": "for {}",
		"network": "compare.Run(ctx, Must(compare.Train(compare.Paper(), compare.Pairs(1, 9))), " +
			"compare.Design{Pairs: compare.Pairs(1, 9), Trials: 1e7})",
	} {
		b.Run(name, func(b *testing.B) {
			w := startWire(b, newHome(b))
			for b.Loop() {
				b.StopTimer()
				w.exchange(b, `_ = time.AfterFunc(1e8, func() { fmt.Println("be" + "gun") }); `+entry+"\r", "begun")
				b.StartTimer()
				w.exchange(b, ctrlC, "» ")
			}
		})
	}
}
