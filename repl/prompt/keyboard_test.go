package prompt

import (
	"testing"

	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

func TestPastedTabsAreText(t *testing.T) {
	const pasted = "\x1b[200~a\tb\r\n\tc\x1b[201~d\t\r"
	rapid.Check(t, func(t *rapid.T) {
		cut := rapid.IntRange(len("\x1b[200~"), len(pasted)).Draw(t, "cut")
		var k keyboard
		var got []byte
		for _, chunk := range []string{pasted[:cut], pasted[cut:]} {
			k.unread = append(k.unread, chunk...)
			for keys, _ := k.next(); len(keys) > 0; keys, _ = k.next() {
				got = append(got, keys...)
			}
		}
		if want := "a" + tabText + "b\r" + tabText + "cd\t\r"; string(got) != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
