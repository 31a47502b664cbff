package digest

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

func sum(parts ...string) string {
	var s Stream
	for _, part := range parts {
		fmt.Fprint(&s, part)
		s.Sum()
	}
	return s.Sum()
}

func TestStreamsDifferOnlyBeyondRoundingErrors(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"x,0.3\n", "x,0.30000000000000004\r\n", true},
		{"1 |  2.5", "0.9999999999999999 | 2.5", true},
		{"0.5,0", "0.5,-1.3e-17", true},
		{"0.5,0.30001", "0.5,0.3", false},
		{"0.5", "-0.5", false},
		{"p1", "q1", false},
		{"2024-01-02", "2024-01-03", false},
		{"1700000000001", "1700000000002", false},
	} {
		if (sum(c.a) == sum(c.b)) != c.same {
			t.Errorf("%q and %q: same should be %v", c.a, c.b, c.same)
		}
	}
}

func TestStreamIgnoresWhereWritesEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+0-9.e x\n]*`).Draw(t, "text")
		if at := rapid.IntRange(0, len(text)).Draw(t, "at"); sum(text) != sum(text[:at], text[at:]) {
			t.Fatal("the digests differ")
		}
	})
}
