package screen

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi/sixel"

	"cogpad/stdlib/event"
)

func newScreen(d Display) (*Screen, *strings.Builder) {
	var out strings.Builder
	return New(&out, &out, func() Display { return d }), &out
}

// The sleeps below move only synctest's own clock.

func TestProgressAppearsAfterASecond(t *testing.T) {
	for _, terminal := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			s, out := newScreen(Display{Progress: terminal})
			for done := range 3 {
				s.Take(event.Event{Kind: event.Progress, Text: "fit", Done: done, Total: 8})
				time.Sleep(500 * time.Millisecond)
			}
			s.Take(event.Event{Kind: event.Output, Text: "result"})
			s.Take(event.Event{Kind: event.Ended})
			s.Take(event.Event{Kind: event.Progress, Text: "fit", Done: 1, Total: 8})
			want := "result"
			if terminal {
				want = EraseLine + "fit  █████░░░░░░░░░░░░░░░  2/8  3s left\r" + EraseLine + want
			}
			if out.String() != want {
				t.Errorf("got %q, want %q", out, want)
			}
		})
	}
}

func TestClockNeverWritesOverALine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, out := newScreen(Display{Progress: true})
		typed, keys := io.Pipe()
		s.Take(event.Event{Kind: event.Began})
		time.Sleep(1500 * time.Millisecond)
		s.Take(event.Event{Kind: event.Output, Text: "name? "})
		time.Sleep(2 * time.Second)
		s.Take(event.Event{Kind: event.Output, Text: "\n"})
		time.AfterFunc(2*time.Second, func() { keys.Close() })
		io.ReadAll(s.Input(typed))
		time.Sleep(time.Second)
		s.Take(event.Event{Kind: event.Ended})
		time.Sleep(time.Minute)
		clock := EraseLine + "running for %ds; Ctrl-C stops it\r" + EraseLine
		if want := fmt.Sprintf(clock+"name? \n"+clock, 1, 6); out.String() != want {
			t.Errorf("got %q, want %q", out, want)
		}
	})
}

func TestOnlyOutputReachesTheTerminalRaw(t *testing.T) {
	s, out := newScreen(Display{Color: true})
	for _, kind := range []event.Kind{event.Output, event.Warning, event.Message, event.Error} {
		s.Take(event.Event{Kind: kind, Text: "a\a\nb"})
	}
	if want := "a\a\nb\x1b[33mwarning:\x1b[0m a\\a\nb\na\\a\nb\n\x1b[31ma\\a\x1b[0m\nb\n"; out.String() != want {
		t.Errorf("got %q, want %q", out, want)
	}
}

func TestImagesDecode(t *testing.T) {
	var file bytes.Buffer
	png.Encode(&file, image.NewGray(image.Rect(0, 0, 240, 120)))
	drawn := func(d Display) string {
		s, out := newScreen(d)
		s.Take(event.Event{Kind: event.Shown, Value: &event.Value{Text: "sketch", PNG: file.Bytes(), Columns: 30}})
		return out.String()
	}
	for protocol, payload := range map[string]string{
		"kitty": `\x1b_G[^;]*;([^\x1b]*)\x1b\\`, "iterm2": `\x1b]1337;File=[^:]*:([^\a]*)\a`,
	} {
		text := ""
		for _, chunk := range regexp.MustCompile(payload).FindAllStringSubmatch(drawn(Display{Images: protocol}), -1) {
			text += chunk[1]
		}
		if _, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))); err != nil {
			t.Errorf("%s: %v", protocol, err)
		}
	}
	// Half as high as wide, in cells 2.5 times as high as wide.
	if got := drawn(Display{Images: "kitty", CellRatio: 2.5}); !strings.Contains(got, "c=30") ||
		!strings.Contains(got, "r=6") {
		t.Errorf("kitty is not told 30 columns and 6 rows: %.60q", got)
	}
	_, payload, _ := strings.Cut(drawn(Display{Images: "sixel"}), "q")
	payload, _, _ = strings.Cut(payload, "\x1b")
	if pixels, err := new(sixel.Decoder).Decode(strings.NewReader(payload)); err != nil || pixels.Bounds().Dx() != 240 {
		t.Errorf("sixel: %v", err)
	}
}
