package chart

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/internal/picture"
	"cogpad/stdlib/show"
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
		case histogram, quantiles:
			parts = append(parts, fmt.Sprintf("%s of %s", l.kind, l.x))
		case delta:
			parts = append(parts, fmt.Sprintf("%s of %s by %s", l.kind, l.x, l.y))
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
	encode, ok := map[string]func(context.Context, io.Writer, figure.Figure, picture.Page) error{
		"png": picture.PNG, "svg": picture.SVG, "pdf": picture.PDF,
	}[format]
	if !ok {
		return fmt.Errorf("a chart is saved as png, svg or pdf, not %q", format)
	}
	f, page, err := c.prepare(h)
	if err != nil {
		return err
	}
	if lacking := page.Font.Lacking(f); lacking != "" && format != "svg" {
		h.Listener().Warn(fmt.Sprintf("the chart's font has no %q; choose one that does with FontFile", lacking))
	}
	return encode(h.Context(), w, f, page)
}

// Picture works c out for a screen or a notebook. Show calls it.
func (c Chart) Picture(h *host.Host) (*show.Picture, error) {
	f, page, err := c.prepare(h)
	if err != nil {
		return nil, err
	}
	return show.NewPicture(c.String(), f, page), nil
}

// prepare works out c and its page, and gives its warnings.
func (c Chart) prepare(h *host.Host) (figure.Figure, picture.Page, error) {
	f, warnings, err := c.build(h.Context())
	if err != nil {
		return f, picture.Page{}, err
	}
	for _, warning := range warnings {
		h.Listener().Warn(warning)
	}
	page, err := c.layout(f)
	return f, page, err
}
