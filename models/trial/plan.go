package trial

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"cogpad/models/internal/bulk"
	"cogpad/models/internal/stream"
)

// A plan lays a design out as rows of equally many trials.
type plan struct {
	Design
	rows    []row
	workers int
	learns  bool
}

// A row is one listing of a stimulus, for one participant in one condition.
type row struct {
	Trial
	key   stream.Key
	actor *actor
	// alone is whether no other row has the same participant and covariates.
	alone bool
}

// An actor is a model, with what has been found out about it.
type actor struct {
	model   Model
	methods Methods
	engine  bulk.Engine[Stimulus, Response] // nil if the model has no code for many trials at once
	stimuli []Stimulus                      // that the engine is to prepare for
	// condition is the first in which it acts, for messages.
	condition string
}

func newPlan(ctx context.Context, model Model, design Design) (*plan, error) {
	d, rows, err := design.resolved()
	if err != nil {
		return nil, err
	}
	p := &plan{Design: d, rows: make([]row, 0, rows), workers: runtime.GOMAXPROCS(0)}
	if d.Workers > 0 {
		p.workers = min(p.workers, d.Workers)
	}
	b := planner{plan: p, model: model, people: map[string]*actor{}}
	b.listings = make(map[stream.Key]listing, rows/max(1, len(d.Participants)))
	if err := b.addRows(ctx); err != nil {
		return nil, err
	}
	for _, a := range b.engines {
		if err := a.engine.Prepare(ctx, a.stimuli); err != nil {
			return nil, inCondition(a.condition, err)
		}
		a.stimuli = nil
	}
	return p, nil
}

func (p *plan) total() int { return len(p.rows) * p.Trials }

// A planner holds what is needed only while a plan is made.
type planner struct {
	*plan
	model    Model
	listings map[stream.Key]listing // by participant and covariates
	people   map[string]*actor
	engines  []*actor
}

type listing struct{ times, lastRow int32 }

func (b *planner) addRows(ctx context.Context) error {
	deadline := Window{Deadline: b.Deadline}
	var shared *actor
	for _, t := range b.Like {
		t.Response, t.trimmed, t.memory = Response{}, nil, nil
		if b.Deadline > 0 {
			t = t.WithWindow(t.Window().and(deadline))
		}
		if err := b.add(ctx, t, &shared, b.model, true); err != nil {
			return err
		}
	}
	actors := make([]*actor, len(b.Conditions))
	t := Trial{}.WithWindow(deadline)
	for person, participant := range b.Participants {
		clear(b.listings)
		for i, c := range b.Conditions {
			if c.Model == nil {
				c.Model = b.model
			}
			for _, s := range c.Stimuli {
				t.Participant, t.Condition, t.content = participant, c.Name, s.content
				if err := b.add(ctx, t, &actors[i], c.Model, person == 0); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// add adds a row. Unless the design says otherwise its actor is shared, which is made of model when it is first needed,
// and which has already checked the stimulus unless that is fresh.
func (b *planner) add(ctx context.Context, t Trial, shared **actor, model Model, fresh bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	a, err := b.actorFor(t, shared, model)
	if err == nil && (fresh || a != *shared) {
		err = a.meet(t.Stimulus)
	}
	if err != nil {
		return inCondition(t.Condition, err)
	}
	key := t.streams(stream.Trials.Seed(b.Seed).WithText(t.Participant))
	before := b.listings[key]
	b.listings[key] = listing{before.times + 1, int32(len(b.rows))}
	if before.times > 0 {
		b.rows[before.lastRow].alone = false
	}
	b.rows = append(b.rows, row{t, key.With(uint64(before.times)), a, before.times == 0})
	return nil
}

func (b *planner) actorFor(t Trial, shared **actor, model Model) (a *actor, err error) {
	switch {
	case b.ModelFor != nil:
		if model, err = b.ModelFor(len(b.rows), t); err != nil {
			return nil, err
		}
		return b.newActor(model, t.Condition)
	case b.Person != nil:
		if a = b.people[t.Participant]; a != nil {
			return a, nil
		}
		if model, err = b.Person(t.Participant, stream.New(b.Seed, "person "+t.Participant)); err != nil {
			return nil, fmt.Errorf("participant %q: %w", t.Participant, err)
		}
		b.people[t.Participant], err = b.newActor(model, t.Condition)
		return b.people[t.Participant], err
	case *shared == nil:
		*shared, err = b.newActor(model, t.Condition)
	}
	return *shared, err
}

func (b *planner) newActor(model Model, condition string) (*actor, error) {
	if model == nil {
		return nil, errors.New("the model is nil; expected a value with a Respond method")
	}
	engine, isEngine := model.(bulk.Engine[Stimulus, Response])
	// Neighbouring rows with one engine share an actor, so that they fill its batches together.
	if last := len(b.engines) - 1; isEngine && last >= 0 && b.engines[last].engine == engine && b.ModelFor != nil {
		return b.engines[last], nil
	}
	a := &actor{model: model, methods: MethodsOf(model), engine: engine, condition: condition}
	if isEngine {
		b.engines = append(b.engines, a)
	}
	if b.Workers == 0 && b.workers > 1 && !a.concurrent() {
		b.workers = 1
	}
	b.learns = b.learns || a.methods.Learn != nil
	return a, nil
}

func (a *actor) concurrent() bool {
	if a.engine != nil {
		return a.engine.Concurrent()
	}
	return bulk.Concurrent(a.model)
}

func (a *actor) meet(s Stimulus) error {
	if a.engine != nil {
		a.stimuli = append(a.stimuli, s)
	}
	if err := s.check(); err != nil || a.methods.Check == nil {
		return err
	}
	return a.methods.Check(s)
}
