package escape

import "testing"

func TestEscaping(t *testing.T) {
	const text = "é\t数\n\x1b[2J\r\u009b\u202e\xff\ufffd"
	if got, want := Line(text), `é\t数\n\x1b[2J\r\u009b\u202e\xff`+"\ufffd"; got != want {
		t.Errorf("Line gave %q, want %q", got, want)
	}
	if got, want := Text(text), "é\t数\n"+`\x1b[2J\r\u009b\u202e\xff`+"\ufffd"; got != want {
		t.Errorf("Text gave %q, want %q", got, want)
	}
}
