package compare

import (
	"context"
	"fmt"

	"cogpad/internal/report"
)

const maxKeptTrials = 20_000_000

// Run puts a model through a design, and returns a Cell for each participant,
// condition and pair, in the design's order. It keeps no trials, so its memory
// does not grow with them. It warns if more than 1% of trials time out.
func Run(ctx context.Context, model Model, design Design) ([]Cell, error) {
	p, err := newPlan(ctx, model, design)
	if err != nil {
		return nil, err
	}
	tallies := make([]tally, p.cells)
	timeouts := 0
	err = p.execute(ctx, func(s span, responses []Response) {
		t, answer := &tallies[s.cell], s.goal.Answer(s.pair)
		before := t.timeouts
		for _, r := range responses {
			t.add(r, answer)
		}
		timeouts += t.timeouts - before
	})
	if err != nil {
		return nil, err
	}
	warnOfTimeouts(ctx, timeouts, p.total())
	cells := make([]Cell, p.cells)
	for _, r := range p.rows {
		cells[r.cell] = label{r.participant, r.condition, r.pair}.cell(tallies[r.cell].summary())
	}
	return cells, nil
}

// Simulate is Run, but returns the trials themselves, up to 20 million.
func Simulate(ctx context.Context, model Model, design Design) ([]Trial, error) {
	p, err := newPlan(ctx, model, design)
	if err != nil {
		return nil, err
	}
	if p.total() > maxKeptTrials {
		return nil, fmt.Errorf("the design has %d trials, and compare.Simulate keeps at most %d; compare.Run sums up any number", p.total(), maxKeptTrials)
	}
	// Allocating a gigabyte can take seconds, which an interrupt should not wait for.
	allocated := make(chan []Trial, 1)
	go func() { allocated <- make([]Trial, 0, p.total()) }()
	var trials []Trial
	select {
	case trials = <-allocated:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	timeouts := 0
	err = p.execute(ctx, func(s span, responses []Response) {
		for _, r := range responses {
			trials = append(trials, Trial{s.participant, s.condition, s.goal, s.pair, r})
			if r.Choice == None {
				timeouts++
			}
		}
	})
	if err != nil {
		return nil, err
	}
	warnOfTimeouts(ctx, timeouts, p.total())
	return trials, nil
}

func warnOfTimeouts(ctx context.Context, timeouts, trials int) {
	if timeouts > trials/100 {
		report.Warnf(ctx, "%d of %d trials (%.0f%%) timed out, with no choice made; mean times leave them out", timeouts, trials, 100*float64(timeouts)/float64(trials))
	}
}
