package trial

import (
	"context"
	"fmt"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/internal/bulk"
	"cogpad/models/internal/stream"
	"cogpad/models/internal/tally"
)

const (
	// engineBatch is long enough to keep vector code busy, and fits in cache.
	engineBatch = 8192
	// plainBatch lets any other model share the cores and report progress.
	plainBatch = 256
)

type span = bulk.Span[Stimulus]

// A batch is a stretch of a run that one goroutine answers.
type batch struct {
	spans     []span
	rows      []int // of each span
	responses []Response
}

func (b *batch) reset(trials int) {
	b.spans, b.rows, b.responses = b.spans[:0], b.rows[:0], slices.Grow(b.responses[:0], trials)[:trials]
}

func (b *batch) add(p *plan, row, first, count int) {
	r := &p.rows[row]
	b.spans = append(b.spans, span{Stimulus: r.Stimulus, Key: r.key, First: first, Count: count})
	b.rows = append(b.rows, row)
}

// execute answers every trial, and hands them to take in the design's order.
func (p *plan) execute(ctx context.Context, take func(row int, t Trial, responses []Response)) error {
	finished, timeouts := 0, 0
	deliver := func(b *batch) {
		for i := range b.responses {
			if b.responses[i].Choice == "" {
				timeouts++
			}
		}
		responses := b.responses
		for i, s := range b.spans {
			take(b.rows[i], p.rows[b.rows[i]].Trial, responses[:s.Count:s.Count])
			responses = responses[s.Count:]
		}
		finished += len(b.responses)
		report.Progress(ctx, "trials", finished, p.total())
	}
	divide := p.inBatches
	if p.learns || p.InOrder {
		divide = p.inSessions
	}
	jobs, do := divide()
	if each := p.total() / jobs; each > bulk.MaxKept {
		return fmt.Errorf("each participant has %d trials in sequence; the limit is %d", each, bulk.MaxKept)
	}
	checkFields := p.watchFields()
	err := bulk.InOrder(ctx, p.workers, jobs, func(ctx context.Context, job int, b *batch, w *bulk.Workspace) error {
		if err := do(ctx, job, b, w); err != nil || job > 0 {
			return err
		}
		return checkFields(ctx, b, w)
	}, deliver)
	if err != nil {
		return err
	}
	if timeouts > p.total()/100 {
		report.Warnf(ctx, "%d of %d trials (%.0f%%) timed out, with no choice made; mean times leave them out",
			timeouts, p.total(), 100*float64(timeouts)/float64(p.total()))
	}
	return nil
}

// A worker fills a batch with the trials of one job.
type worker func(ctx context.Context, job int, b *batch, w *bulk.Workspace) error

// inBatches runs trials that do not depend on each other, a row's together.
func (p *plan) inBatches() (jobs int, do worker) {
	size := plainBatch
	if p.rows[0].actor.engine != nil {
		size = engineBatch
	}
	return (p.total() + size - 1) / size, func(ctx context.Context, job int, b *batch, w *bulk.Workspace) error {
		from, to := job*size, min((job+1)*size, p.total())
		b.reset(to - from)
		for from < to {
			first := from % p.Trials
			count := min(p.Trials-first, to-from)
			b.add(p, from/p.Trials, first, count)
			from += count
		}
		// Each actor gets its neighbouring spans at once.
		for start, end, responses := 0, 0, b.responses; start < len(b.spans); start = end {
			a, trials := p.rows[b.rows[start]].actor, 0
			for ; end < len(b.spans) && p.rows[b.rows[end]].actor == a; end++ {
				trials += b.spans[end].Count
			}
			if err := a.answer(ctx, b.spans[start:end], responses[:trials], w); err != nil {
				return err
			}
			responses = responses[trials:]
		}
		responses := b.responses
		for i, s := range b.spans {
			if deadline := p.rows[b.rows[i]].Window().Deadline; deadline > 0 {
				for j, r := range responses[:s.Count] {
					responses[j] = r.censor(deadline)
				}
			}
			responses = responses[s.Count:]
		}
		return nil
	}
}

// inSessions runs each participant's trials one after another. With Like, each repetition is a session of its own.
func (p *plan) inSessions() (jobs int, do worker) {
	var people tally.Groups[string, []int]
	for i := range p.rows {
		own := people.Of(p.rows[i].Participant)
		*own = append(*own, i)
	}
	sessions := 1
	if p.Like != nil {
		sessions = p.Trials
	}
	return len(people.Keys) * sessions, func(ctx context.Context, job int, b *batch, w *bulk.Workspace) error {
		p.schedule(b, people.Values[job/sessions], job%sessions)
		remembered := &memory{}
		for i := range b.spans {
			r := &p.rows[b.rows[i]]
			b.spans[i].Stimulus.memory = remembered
			if err := r.actor.answer(ctx, b.spans[i:i+1], b.responses[i:i+1], w); err != nil {
				return err
			}
			b.responses[i] = b.responses[i].censor(r.Window().Deadline)
			if learn := r.actor.methods.Learn; learn != nil {
				t := r.Trial
				t.Response, t.memory = b.responses[i], remembered
				learn(t)
			}
		}
		if p.rows[b.rows[0]].actor.methods.Learn != nil && len(*remembered) == 0 && (p.Person == nil || sessions > 1) {
			return errStateInFields
		}
		return nil
	}
}

// schedule lists the trials of one participant's rows in the order in which they are done.
func (p *plan) schedule(b *batch, rows []int, repetition int) {
	if p.Like != nil {
		b.reset(len(rows))
		for _, row := range rows {
			b.add(p, row, repetition, 1)
		}
		return
	}
	b.reset(len(rows) * p.Trials)
	rng := stream.New(p.Seed, "order "+p.rows[rows[0]].Participant)
	for _, c := range p.Conditions {
		start := len(b.spans)
		for trial := range p.Trials {
			for _, row := range rows[:len(c.Stimuli)] {
				b.add(p, row, trial, 1)
			}
		}
		rows = rows[len(c.Stimuli):]
		if spans, order := b.spans[start:], b.rows[start:]; !p.InOrder {
			rng.Shuffle(len(spans), func(i, j int) {
				spans[i], spans[j], order[i], order[j] = spans[j], spans[i], order[j], order[i]
			})
		}
	}
}

func (a *actor) answer(ctx context.Context, spans []span, responses []Response, w *bulk.Workspace) error {
	if a.engine != nil {
		return a.engine.Answer(ctx, spans, responses, w)
	}
	for _, s := range spans {
		for i := range s.Count {
			if err := ctx.Err(); err != nil {
				return err
			}
			responses[i] = a.model.Respond(s.Stimulus, w.Start(s.Key, s.First+i))
			if err := responses[i].check(s.Stimulus); err != nil {
				return fmt.Errorf("the model's response to %v: %w", s.Stimulus, err)
			}
		}
		responses = responses[s.Count:]
	}
	return nil
}
