package trial

import (
	"context"
	"errors"

	"cogpad/models/internal/bulk"
	"cogpad/models/internal/tally"
)

// Simulate puts a model through a design, and returns its trials, up to 20 million. In a design that is Like people's
// trials, it leaves out those that their trimming would have. It warns if more than 1% of trials time out.
func Simulate(ctx context.Context, model Model, design Design) ([]Trial, error) {
	p, err := newPlan(ctx, model, design)
	if err != nil {
		return nil, err
	}
	trials, err := bulk.Allocate[Trial](ctx, p.total())
	if err != nil {
		return nil, err
	}
	left := leftOut{}
	err = p.execute(ctx, func(_ int, t Trial, responses []Response) {
		window := t.Window()
		for _, t.Response = range responses {
			if window.keeps(&t) {
				trials = append(trials, left.before(t))
			} else if p.learns {
				left.add(t)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return trials, nil
}

// Run is Simulate, but returns a Cell for each participant, condition and stimulus, in the design's order. It keeps no
// trials, so its memory does not grow with them.
func Run(ctx context.Context, model Model, design Design) ([]Cell, error) {
	p, err := newPlan(ctx, model, design)
	if err != nil {
		return nil, err
	}
	sums, places := newSums(), make([]int32, len(p.rows))
	if p.Like == nil {
		sums.cells, sums.tallies = make([]Cell, 0, len(p.rows)), make([]tally.Tally, 0, len(p.rows))
	}
	for i := range p.rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		place := sums.place
		if p.rows[i].alone {
			place = sums.open
		}
		places[i] = int32(place(cellKey{p.rows[i].Participant, p.rows[i].Condition, p.rows[i].Stimulus}))
	}
	err = p.execute(ctx, func(row int, t Trial, responses []Response) {
		window := t.Window()
		for _, t.Response = range responses {
			if window.keeps(&t) {
				sums.add(int(places[row]), &t)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return sums.finish(), nil
}

// Stream is Simulate for any number of trials: it hands them to take and keeps none. Each call has some responses to
// one row of the design (see Design.ModelFor), which are valid until it returns. A deadline applies, but no trimming.
func Stream(ctx context.Context, model Model, design Design, take func(row int, t Trial, responses []Response)) error {
	if take == nil {
		return errors.New("there is no function to take the trials")
	}
	p, err := newPlan(ctx, model, design)
	if err != nil {
		return err
	}
	return p.execute(ctx, take)
}
