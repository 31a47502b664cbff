package host

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestWarningsAreSaidOnceAnEntry(t *testing.T) {
	var out strings.Builder
	h, err := New(Config{Stderr: &out})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	for range 2 {
		h.Warn("ties\a")
		h.Warn("ties\a")
		h.End()
	}
	if want := strings.Repeat(`warning: ties\a`+"\n", 2); out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
	for i := range mostWarnings + 5 {
		h.Warn(fmt.Sprint(i))
	}
	if h.End(); !strings.HasSuffix(out.String(), "warning: 19\nwarning: and 5 more\n") {
		t.Errorf("got %q", &out)
	}
}

func TestSeekingGivesTheNumbersOfAFreshStream(t *testing.T) {
	var s Stream
	for _, to := range []Position{{3, 5}, {3, 9}, {3, 2}, {4, 70_000}} {
		fresh := rand.NewPCG(uint64(to.Seed), 0)
		for range to.Drawn {
			fresh.Uint64()
		}
		if s.Seek(t.Context(), to); s.Uint64() != fresh.Uint64() {
			t.Errorf("%+v gives another number", to)
		}
	}
}
