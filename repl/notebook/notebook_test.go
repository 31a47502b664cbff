package notebook

import (
	"path/filepath"
	"testing"
)

// The protocol itself is tested with Jupyter's own clients, in tools/jupyter.

func TestSignatures(t *testing.T) {
	// The second test case of RFC 4231.
	const signature = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
	parts := [][]byte{[]byte("what do ya "), []byte("want for nothing?")}
	w := &wire{key: []byte("Jefe"), seen: map[string]bool{}}
	if w.admits(nil, parts) || w.admits([]byte(signature), parts[:1]) {
		t.Error("a wrong signature is admitted")
	}
	if !w.admits([]byte(signature), parts) || w.admits([]byte(signature), parts) {
		t.Error("the right signature must be admitted once")
	}
}

func TestDataFolder(t *testing.T) {
	for _, c := range []struct{ system, name, value, want string }{
		{"linux", "", "", "home/.local/share/jupyter"},
		{"linux", "XDG_DATA_HOME", "data", "data/jupyter"},
		{"darwin", "XDG_DATA_HOME", "data", "home/Library/Jupyter"},
		{"windows", "APPDATA", "roaming", "roaming/jupyter"},
		{"windows", "JUPYTER_DATA_DIR", "own", "own"},
	} {
		got := dataFolder(c.system, "home", func(name string) string {
			return map[string]string{c.name: c.value}[name]
		})
		if filepath.ToSlash(got) != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestHelpFindsTheCallAroundTheCursor(t *testing.T) {
	const code = "Must(compare.Run(ctx, Must(train()), compare.Design{Seed: 1}, "
	if got := nameEnd.FindString(beforeOpenCall(code)); got != "compare.Run" {
		t.Errorf("got %q", got)
	}
}
