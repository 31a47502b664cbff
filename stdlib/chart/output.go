package chart

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"image/png"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/iterm2"
	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/charmbracelet/x/ansi/sixel"

	"cogpad/internal/escape"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/digest"
	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/internal/picture"
	"cogpad/stdlib/internal/sketch"
)

// String says what c shows, such as "line chart of rt by distance".
func (c Chart) String() string {
	if c.err != nil {
		return "chart that cannot be drawn: " + c.err.Error()
	}
	if c.description != "" {
		return c.description
	}
	var parts []string
	for _, part := range c.parts {
		parts = append(parts, part.String())
	}
	for _, l := range c.layers {
		switch l.kind {
		case curve:
			parts = append(parts, "curve")
		case histogram:
			parts = append(parts, "histogram of "+l.x)
		case heat:
			parts = append(parts, fmt.Sprintf("heat map of %s by %s and %s", l.value, l.x, l.y))
		default:
			parts = append(parts, fmt.Sprintf("%s of %s by %s", l.kind, l.y, l.x))
		}
	}
	return cmp.Or(strings.Join(parts, "; "), "empty chart")
}

// Encode writes c as "png", "svg" or "pdf". Save calls it.
func (c Chart) Encode(h *host.Host, w io.Writer, format string) error {
	encode, ok := map[string]func(io.Writer, figure.Figure, picture.Page) error{
		"png": picture.PNG, "svg": picture.SVG, "pdf": picture.PDF,
	}[format]
	if !ok {
		return fmt.Errorf("a chart is saved as png, svg or pdf, not %q", format)
	}
	f, warnings, err := c.build()
	if err != nil {
		return err
	}
	page, err := c.layout(f)
	if err != nil {
		return err
	}
	if lacking := page.Font.Lacking(f); lacking != "" && format != "svg" {
		warnings = append(warnings, fmt.Sprintf("the chart's font has no %q; choose one that does with FontFile", lacking))
	}
	for _, warning := range warnings {
		h.Listener().Warn(warning)
	}
	return encode(w, f, page)
}

// Show draws c in the terminal, as a bare chart at the prompt is drawn: as a
// picture where the terminal can show one, otherwise in text.
func (c Chart) Show(h *host.Host) error {
	f, warnings, err := c.build()
	if err != nil {
		return err
	}
	d := h.Display()
	var shown string
	if d.Images == "" {
		shown = sketch.Text(f, d.Width, d.Color)
	} else if shown, err = c.image(f, d); err != nil {
		return err
	}
	notes := ""
	for _, note := range captions(f) {
		notes += ansi.Wrap(note, cmp.Or(d.Width, 100), "") + "\n"
	}
	h.Present(shown+notes, func() string {
		return escape.Line(c.String()) + "\n" + digest.Line(f.Feed) + "\n"
	})
	for _, warning := range warnings {
		h.Listener().Warn(warning)
	}
	return nil
}

// captions lists the plots' notes, each after its letter unless all plots share it.
func captions(f figure.Figure) (notes []string) {
	for _, plot := range f.Plots {
		for _, note := range plot.Notes {
			if slices.ContainsFunc(f.Plots, func(other figure.Plot) bool { return !slices.Contains(other.Notes, note) }) {
				note = plot.Letter + "  " + note
			}
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// image is the escape sequence that shows f as it would be saved.
func (c Chart) image(f figure.Figure, d host.Display) (string, error) {
	page, err := c.layout(f)
	if err != nil {
		return "", err
	}
	// Sixels are never scaled, so they assume narrow characters. The others are drawn fine and scaled down.
	columns, pixelsPerColumn := min(max(cmp.Or(d.Width, 80)-2, 20), int(page.Width*0.8), 130), 18.0
	if d.Images == "sixel" {
		pixelsPerColumn = 8
	}
	page.DPI = max(int(min(float64(columns)*pixelsPerColumn/page.Width, 4000/page.Height)*25.4), 1)
	pixels, err := picture.Image(f, page)
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	switch d.Images {
	case "kitty":
		err = kitty.EncodeGraphics(&out, pixels, &kitty.Options{
			Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG, Columns: columns, Chunk: true, Quiet: 2,
		})
		return out.String() + "\n", err
	case "iterm2":
		err = png.Encode(&out, pixels)
		return ansi.ITerm2(iterm2.File{
			Inline: true, Size: int64(out.Len()), Width: iterm2.Cells(columns), Content: base64.StdEncoding.AppendEncode(nil, out.Bytes()),
		}) + "\n", err
	case "sixel":
		err = new(sixel.Encoder).Encode(&out, pixels)
		return ansi.SixelGraphics(0, 1, 0, out.Bytes()) + "\n", err
	}
	return "", fmt.Errorf("unknown image protocol %q", d.Images)
}
