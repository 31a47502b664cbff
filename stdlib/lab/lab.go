// Package lab holds the functions that every script can call without naming a
// package: Must, Show, Check, Param, Record and Save. None returns an error:
// each fails the running entry itself, wherever it is called.
package lab

import (
	"errors"
	"fmt"

	"cogpad/internal/escape"
	"cogpad/stdlib/event"
	"cogpad/stdlib/host"
	"cogpad/stdlib/record"
)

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
	if !h.Wants().Rows {
		Show(h, value)
		return
	}
	rows, err := record.Of(value)
	if err != nil {
		fail(fmt.Errorf("cannot record: %w", err))
	}
	if rows.Columns != nil {
		h.Send(event.Event{Kind: event.Recorded, Rows: &rows})
	}
}

func fail(err error) { panic(host.Failure{Err: err}) }
