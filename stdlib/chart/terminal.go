package chart

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"image/png"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/iterm2"
	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/charmbracelet/x/ansi/sixel"

	"cogpad/stdlib/host"
	"cogpad/stdlib/show"
)

// Show draws c in the terminal, as a bare chart at the prompt is drawn: as a
// picture where the terminal can show one, otherwise in text.
func (c Chart) Show(h *host.Host) error {
	p, err := c.Picture(h)
	if err != nil {
		return err
	}
	d := h.Display()
	var shown string
	if d.Images == "" {
		shown = p.Sketch(show.Options{Width: d.Width, Color: d.Color})
	} else if shown, err = image(h.Context(), p, d); err != nil {
		return err
	}
	for _, note := range p.Caption() {
		shown += ansi.Wrap(note, cmp.Or(d.Width, 100), "") + "\n"
	}
	h.Present(shown, p.Canonical)
	return nil
}

// image is the escape sequence that shows p as it would be saved.
func image(ctx context.Context, p *show.Picture, d host.Display) (string, error) {
	// Sixels are never scaled, so they assume narrow characters. The others are drawn fine and scaled down.
	width, _ := p.Size()
	columns, pixelsPerColumn := min(max(cmp.Or(d.Width, 80)-2, 20), int(width*0.8), 130), 18
	if d.Images == "sixel" {
		pixelsPerColumn = 8
	}
	file, err := p.PNG(ctx, columns*pixelsPerColumn)
	if err != nil {
		return "", err
	}
	if d.Images == "iterm2" {
		return ansi.ITerm2(iterm2.File{
			Inline: true, Size: int64(len(file)), Width: iterm2.Cells(columns),
			Content: base64.StdEncoding.AppendEncode(nil, file),
		}) + "\n", nil
	}
	pixels, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	switch d.Images {
	case "kitty":
		err = kitty.EncodeGraphics(&out, pixels, &kitty.Options{
			Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG,
			Columns: columns, Chunk: true, Quiet: 2,
		})
		return out.String() + "\n", err
	case "sixel":
		err = new(sixel.Encoder).Encode(&out, pixels)
		return ansi.SixelGraphics(0, 1, 0, out.Bytes()) + "\n", err
	}
	return "", fmt.Errorf("unknown image protocol %q", d.Images)
}
