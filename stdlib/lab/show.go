package lab

import (
	"cmp"
	"fmt"
	"slices"

	"cogpad/stdlib/chart"
	"cogpad/stdlib/event"
	"cogpad/stdlib/host"
	"cogpad/stdlib/show"
)

// Show shows values as the prompt shows a bare expression: a slice of structs
// as a table, a matrix as a grid, a chart as a picture. Use it inside loops and
// functions. Numbers are rounded and long values are cut; fmt.Println prints
// every digit, and Save writes every row.
func Show(h *host.Host, values ...any) {
	for {
		at := slices.IndexFunc(values, func(value any) bool {
			_, ok := chartOf(value)
			return ok
		})
		if at < 0 {
			showText(h, values)
			return
		}
		if at > 0 {
			showText(h, values[:at])
		}
		c, _ := chartOf(values[at])
		if err := showChart(h, c); err != nil {
			fail(fmt.Errorf("cannot draw the chart: %w", err))
		}
		if values = values[at+1:]; len(values) == 0 {
			return
		}
	}
}

func showText(h *host.Host, values []any) {
	wants := h.Wants()
	v := event.Value{Text: show.Options{Width: wants.Width, Color: wants.Styled}.Text(values...)}
	if wants.HTML {
		v.HTML = show.HTML(values...)
	}
	if wants.Canonical {
		v.Canonical = show.Canonical(values...)
	}
	h.Send(event.Event{Kind: event.Shown, Value: &v})
}

func showChart(h *host.Host, c chart.Chart) error {
	p, err := c.Picture(h)
	if err != nil {
		return err
	}
	wants := h.Wants()
	v := event.Value{Text: p.Sketch(show.Options{Width: wants.Width, Color: wants.Styled}), Caption: p.Caption()}
	if wants.PNG > 0 {
		const charactersPerMM, fewest, most = 0.8, 20, 130
		width, _ := p.Size()
		v.Columns = min(max(cmp.Or(wants.Width, 80)-2, fewest), int(width*charactersPerMM), most)
		if v.PNG, err = p.PNG(h.Context(), v.Columns*wants.PNG); err != nil {
			return err
		}
	}
	if wants.Canonical {
		v.Canonical = p.Canonical()
	}
	h.Send(event.Event{Kind: event.Shown, Value: &v})
	return nil
}

func chartOf(value any) (chart.Chart, bool) {
	if c, ok := value.(*chart.Chart); ok && c != nil {
		return *c, true
	}
	c, ok := value.(chart.Chart)
	return c, ok
}
