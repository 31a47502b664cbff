package chart

import (
	"encoding/base64"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi/sixel"

	"cogpad/stdlib/host"
)

func onTerminal(t testing.TB, c Chart, d host.Display) (screen, transcript string) {
	var out, kept strings.Builder
	d.Screen, d.Transcript = &out, &kept
	if err := c.Show(newHost(t, host.Config{Display: d})); err != nil {
		t.Fatal(err)
	}
	return out.String(), kept.String()
}

func TestTerminalImagesDecode(t *testing.T) {
	c := Line(trials, "Size", "RT")
	for protocol, payload := range map[string]string{"kitty": `\x1b_G[^;]*;([^\x1b]*)\x1b\\`, "iterm2": `\x1b]1337;File=[^:]*:([^\a]*)\a`} {
		screen, _ := onTerminal(t, c, host.Display{Images: protocol, Width: 30})
		text := ""
		for _, chunk := range regexp.MustCompile(payload).FindAllStringSubmatch(screen, -1) {
			text += chunk[1]
		}
		if _, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))); err != nil {
			t.Errorf("%s: %v", protocol, err)
		}
	}
	screen, _ := onTerminal(t, c, host.Display{Images: "sixel", Width: 30})
	_, payload, _ := strings.Cut(screen, "q")
	payload, _, _ = strings.Cut(payload, "\x1b")
	if pixels, err := new(sixel.Decoder).Decode(strings.NewReader(payload)); err != nil || pixels.Bounds().Dx() > 30*8 || pixels.Bounds().Dx() < 200 {
		t.Errorf("sixel: %v, %v", pixels.Bounds(), err)
	}
}
