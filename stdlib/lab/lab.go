// Package lab holds the functions that every script can call without naming a
// package: Must, Show, Check, Param, Record and Save. None returns an error:
// each fails the running entry itself, wherever it is called.
package lab

import (
	"errors"
	"fmt"
	"slices"

	"cogpad/internal/escape"
	"cogpad/stdlib/chart"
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
		if err := c.Show(h); err != nil {
			fail(fmt.Errorf("cannot draw the chart: %w", err))
		}
		if values = values[at+1:]; len(values) == 0 {
			return
		}
	}
}

func showText(h *host.Host, values []any) {
	d := h.Display()
	text := show.Options{Width: d.Width, Color: d.Color}.Text(values...)
	h.Present(text, func() string { return show.Canonical(values...) })
}

func chartOf(value any) (chart.Chart, bool) {
	if c, ok := value.(*chart.Chart); ok && c != nil {
		return *c, true
	}
	c, ok := value.(chart.Chart)
	return c, ok
}

// Check fails the entry, quoting claim, unless ok is true. It shows nothing otherwise.
//
//	Check(effects.Split.Slope < 0, "distant numbers are compared faster")
func Check(h *host.Host, ok bool, claim string) {
	if !ok {
		fail(errors.New("check failed: " + escape.Line(claim)))
	}
}

// Record adds value to the results of a sweep's point: a row for each element
// of a slice or each row of a table, or one row for a struct, a map or a single
// value. Outside a sweep it shows value.
func Record(h *host.Host, value any) {
	record := h.Recorder()
	if record == nil {
		Show(h, value)
	} else if err := record(value); err != nil {
		fail(fmt.Errorf("cannot record: %w", err))
	}
}

func fail(err error) { panic(host.Failure{Err: err}) }
