package host

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressAppearsAfterASecond(t *testing.T) {
	for _, terminal := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			h, err := New(Config{Stdout: &out, Stderr: &out, Display: Display{Progress: terminal}})
			if err != nil {
				t.Fatal(err)
			}
			defer h.Close()
			for done := range 3 {
				h.Listener().Progress("fit", done, 8)
				time.Sleep(500 * time.Millisecond)
			}
			fmt.Fprint(h.Stdout(), "result")
			h.EndProgress()
			h.Listener().Progress("fit", 1, 8)
			want := "result"
			if terminal {
				want = EraseLine + "fit  █████░░░░░░░░░░░░░░░  2/8  3s left\r" + EraseLine + want
			}
			if out.String() != want {
				t.Errorf("got %q, want %q", &out, want)
			}
		})
	}
}

func TestClockNeverWritesOverALine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		typed, keys := io.Pipe()
		h, err := New(Config{Stdin: typed, Stdout: &out, Stderr: &out, Display: Display{Progress: true}})
		if err != nil {
			t.Fatal(err)
		}
		defer h.Close()
		stop := h.ShowClock()
		time.Sleep(1500 * time.Millisecond)
		fmt.Fprint(h.Stdout(), "name? ")
		time.Sleep(2 * time.Second)
		fmt.Fprintln(h.Stdout())
		time.AfterFunc(2*time.Second, func() { keys.Close() })
		io.ReadAll(h.Stdin())
		time.Sleep(time.Second)
		stop()
		h.EndProgress()
		time.Sleep(time.Minute)
		clock := EraseLine + "running for %ds; Ctrl-C stops it\r" + EraseLine
		if want := fmt.Sprintf(clock+"name? \n"+clock, 1, 6); out.String() != want {
			t.Errorf("got %q, want %q", &out, want)
		}
	})
}

func TestWarningsAreSaidOnceAnEntry(t *testing.T) {
	var out strings.Builder
	h, err := New(Config{Stderr: &out})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	for range 2 {
		h.Listener().Warn("ties\a")
		h.Listener().Warn("ties\a")
		h.EndProgress()
	}
	if want := strings.Repeat(`warning: ties\a`+"\n", 2); out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
	for i := range mostWarnings + 5 {
		h.Listener().Warn(fmt.Sprint(i))
	}
	if h.EndProgress(); !strings.HasSuffix(out.String(), "warning: 19\nwarning: and 5 more\n") {
		t.Errorf("got %q", &out)
	}
}
