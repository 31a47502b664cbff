package suggest

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"John", "Joan", "Mary", "scores", "x"}
	for name, want := range map[string]string{
		"Jhon": "John", "mary": "Mary", "scroes": "scores", "Jozn": "Joan",
		"X": "x", "y": "", "Wendy": "", "": "",
	} {
		if got := Nearest(name, names); got != want {
			t.Errorf("Nearest(%q) = %q, expected %q", name, got, want)
		}
	}
}
