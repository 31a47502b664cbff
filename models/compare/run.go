package compare

import (
	"context"
	"math"

	"cogpad/models/internal/bulk"
	"cogpad/models/trial"
)

// Run puts a model through a design, and returns a Cell for each participant,
// condition and pair, in the design's order. It keeps no trials, so its memory
// does not grow with them. It warns if more than 1% of trials time out.
func Run(ctx context.Context, model Model, design Design) ([]Cell, error) {
	general, _, err := design.general(ctx, model)
	if err != nil {
		return nil, err
	}
	sums, err := trial.Run(ctx, nil, general)
	if err != nil {
		return nil, err
	}
	cells := make([]Cell, len(sums))
	for i, c := range sums {
		cells[i] = label{c.Participant, c.Condition, pairOf(c.Stimulus)}.cell(Summary(c.Summary))
	}
	return cells, nil
}

// Simulate is Run, but returns the trials themselves, up to 20 million.
func Simulate(ctx context.Context, model Model, design Design) ([]Trial, error) {
	general, goals, err := design.general(ctx, model)
	if err != nil {
		return nil, err
	}
	rows := len(goals) * max(1, len(design.Participants))
	trials, err := bulk.Allocate[Trial](ctx, rows*min(max(0, design.Trials), math.MaxInt/rows))
	if err != nil {
		return nil, err
	}
	err = trial.Stream(ctx, nil, general, func(row int, t trial.Trial, responses []trial.Response) {
		own := Trial{Participant: t.Participant, Condition: t.Condition, Pair: pairOf(t.Stimulus)}
		own.Goal = goals[row%len(goals)]
		for _, r := range responses {
			own.Response = responseOf(r)
			trials = append(trials, own)
		}
	})
	if err != nil {
		return nil, err
	}
	return trials, nil
}
