package compare

import (
	"context"
	"fmt"
	"runtime"

	"cogpad/models/compare/internal/kernel"
)

// A plan lays a design out as rows of equally many trials.
type plan struct {
	rows    []row
	trials  int // in each row
	cells   int
	workers int
}

// A row is one listing of a pair, for one participant in one condition.
type row struct {
	*session
	pair Pair
	key  streamKey
	cell int // shared by a session's listings of one pair
}

// A session is one participant's turn at one condition.
type session struct {
	participant, condition string
	goal                   Goal
	engine                 engine
}

// A span is the trials of a row from first, count of them.
type span struct {
	*row
	first, count int
}

// An engine answers many trials, exactly as its model's Respond would.
type engine interface {
	// answer fills in a response for each trial of the spans.
	answer(ctx context.Context, spans []span, responses []Response, w *workspace) error
	// callsScript reports whether answer may call a function of the user's.
	callsScript() bool
}

// A workspace is the memory that one goroutine reuses.
type workspace struct {
	stream *stream
	races  []kernel.Trial
}

func newPlan(ctx context.Context, model Model, d Design) (*plan, error) {
	conditions, err := d.resolve(model)
	if err != nil {
		return nil, err
	}
	p := &plan{trials: d.Trials, workers: runtime.GOMAXPROCS(0)}
	if d.Workers > 0 {
		p.workers = min(p.workers, d.Workers)
	}
	engines := make([]engine, len(conditions))
	pairs := 0
	for i, c := range conditions {
		if engines[i], err = newEngine(ctx, c); err != nil {
			return nil, c.explain(err)
		}
		if engines[i].callsScript() && d.Workers == 0 {
			p.workers = 1
		}
		pairs += len(c.Pairs)
	}
	participants := d.Participants
	if len(participants) == 0 {
		participants = []string{""}
	}
	p.rows = make([]row, 0, pairs*len(participants))
	type listing struct{ occurrences, lastRow int32 }
	listed := make(map[Pair]listing, pairs)
	for _, participant := range participants {
		clear(listed)
		key := participantKey(d.Seed, participant)
		for i, c := range conditions {
			s := &session{participant, c.Name, c.Goal, engines[i]}
			for _, pair := range c.Pairs {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				before := listed[pair]
				listed[pair] = listing{before.occurrences + 1, int32(len(p.rows))}
				cell := p.cells
				if before.occurrences > 0 && p.rows[before.lastRow].session == s {
					cell = p.rows[before.lastRow].cell
				} else {
					p.cells++
				}
				p.rows = append(p.rows, row{s, pair, key.withPair(pair, int(before.occurrences)), cell})
			}
		}
	}
	return p, nil
}

func (p *plan) total() int { return len(p.rows) * p.trials }

// spans appends the trials from and up to these places in the whole run.
func (p *plan) spans(spans []span, from, to int) []span {
	for from < to {
		first := from % p.trials
		count := min(p.trials-first, to-from)
		spans = append(spans, span{&p.rows[from/p.trials], first, count})
		from += count
	}
	return spans
}

// A formula is a built-in model that only describes choosing correctly or not,
// so that it can follow either Goal, and is safe on many goroutines.
type formula interface {
	Model
	check(pair Pair) error
}

func newEngine(ctx context.Context, c Condition) (engine, error) {
	switch model := c.Model.(type) {
	case *Network:
		return model.newEngine(ctx, c)
	case formula:
		if !builtIn(model) {
			break
		}
		for _, pair := range c.Pairs {
			if err := model.check(pair); err != nil {
				return nil, err
			}
		}
		return &oneByOne{model: model, builtIn: true, mirrored: c.Goal == Smaller}, nil
	}
	return &oneByOne{model: c.Model}, nil
}

// oneByOne is the engine of any model.
type oneByOne struct {
	model             Model
	builtIn, mirrored bool
}

func (e *oneByOne) callsScript() bool { return !e.builtIn }

func (e *oneByOne) answer(ctx context.Context, spans []span, responses []Response, w *workspace) error {
	for _, s := range spans {
		for i := range s.count {
			if err := ctx.Err(); err != nil {
				return err
			}
			response := e.model.Respond(s.pair, w.stream.start(s.key, s.first+i))
			if err := response.check(); err != nil {
				return fmt.Errorf("the model's response to %s: %w", s.pair.words(), err)
			}
			if e.mirrored {
				response.Choice = response.Choice.opposite()
			}
			responses[i] = response
		}
		responses = responses[s.count:]
	}
	return nil
}
