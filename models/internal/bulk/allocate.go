package bulk

import (
	"context"
	"fmt"
)

const (
	MaxKept = 20_000_000 // the most trials that a run holds in memory
	MaxRows = 2_000_000  // the most participants × conditions × stimuli
)

// CheckRows refuses a design that is too large to lay out.
func CheckRows(rows int) error {
	if rows > MaxRows {
		return fmt.Errorf("the design has %d cells (participants × conditions × stimuli); the limit is %d", rows,
			MaxRows)
	}
	return nil
}

// Allocate returns room for a simulation's trials. A gigabyte can take seconds, which an interrupt does not wait for.
func Allocate[Trial any](ctx context.Context, trials int) ([]Trial, error) {
	if trials > MaxKept {
		return nil, fmt.Errorf("the design has %d trials, and Simulate keeps at most %d; Run sums up any number",
			trials, MaxKept)
	}
	return await(ctx, func() []Trial { return make([]Trial, 0, trials) })
}
