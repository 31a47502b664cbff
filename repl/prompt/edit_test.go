package prompt

import "testing"

func TestDeclarationOf(t *testing.T) {
	for _, c := range []struct {
		name, source string
		want         bool
	}{
		{"f", "func f(x int) {}", true},
		{"f", "func fg() {}", false},
		{"f", "g := f(1)", false},
		{"σ", "μ, σ := 1, 2", true},
		{"b", "const (\n\ta = 1\n\tb = 2\n)", true},
		{"walk", "type walk struct{}", true},
		{"walk", "func (w walk) Respond() {}", false},
		{"walk.Respond", "func (w *walk) Respond() {}", true},
	} {
		if got := declarationOf(c.name).MatchString(c.source); got != c.want {
			t.Errorf("%s in %q: got %v", c.name, c.source, got)
		}
	}
}
