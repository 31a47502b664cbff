package compare

import (
	"context"
	"sync"

	"cogpad/internal/report"
)

const (
	// fullBatch is long enough to keep the kernel's lanes busy, and fits in cache.
	fullBatch = 8192
	// slowBatch lets any other model share the cores and report progress.
	slowBatch = 256
)

// A batch is a stretch of a run that one goroutine answers.
type batch struct {
	spans     []span
	responses []Response
	err       error
	panicked  any // from a model, to be raised again on the caller's goroutine
	done      chan struct{}
}

// execute answers every trial, and hands them to take in the design's order.
func (p *plan) execute(ctx context.Context, take func(span, []Response)) error {
	size := fullBatch
	if _, ok := p.rows[0].engine.(*oneByOne); ok {
		size = slowBatch
	}
	finished := 0
	deliver := func(b *batch) {
		responses := b.responses
		for _, s := range b.spans {
			take(s, responses[:s.count])
			responses = responses[s.count:]
		}
		finished += len(b.responses)
		report.Progress(ctx, "trials", finished, p.total())
	}
	if p.workers > 1 && p.total() > size {
		return p.inParallel(ctx, size, deliver)
	}
	b, w := new(batch), &workspace{stream: newStream()}
	for from := 0; from < p.total(); from += size {
		p.fill(b, from, size)
		if err := b.answer(ctx, w); err != nil {
			return err
		}
		deliver(b)
	}
	return nil
}

func (p *plan) fill(b *batch, from, size int) {
	size = min(size, p.total()-from)
	b.spans = p.spans(b.spans[:0], from, from+size)
	if b.responses == nil {
		b.responses = make([]Response, size)
	}
	b.responses = b.responses[:size]
}

// answer gives each engine its neighbouring spans at once.
func (b *batch) answer(ctx context.Context, w *workspace) error {
	spans, responses := b.spans, b.responses
	for len(spans) > 0 {
		e, n, trials := spans[0].engine, 0, 0
		for ; n < len(spans) && spans[n].engine == e; n++ {
			trials += spans[n].count
		}
		if err := e.answer(ctx, spans[:n], responses[:trials], w); err != nil {
			return err
		}
		spans, responses = spans[n:], responses[trials:]
	}
	return nil
}

// inParallel keeps a ring of batches in flight, so that memory stays fixed
// and batches are delivered in order.
func (p *plan) inParallel(ctx context.Context, size int, deliver func(*batch)) error {
	ring := make([]batch, 4*p.workers)
	for i := range ring {
		ring[i].done = make(chan struct{}, 1)
	}
	queue := make(chan *batch, len(ring))
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer func() {
		cancel()
		close(queue)
		workers.Wait()
	}()
	for range p.workers {
		workers.Go(func() {
			w := &workspace{stream: newStream()}
			for b := range queue {
				b.work(ctx, w)
			}
		})
	}
	batches := (p.total() + size - 1) / size
	for i := range batches + len(ring) {
		b := &ring[i%len(ring)]
		if i >= len(ring) {
			<-b.done
			if b.panicked != nil {
				panic(b.panicked)
			}
			if b.err != nil {
				return b.err
			}
			deliver(b)
		}
		if i < batches {
			p.fill(b, i*size, size)
			queue <- b
		}
	}
	return nil
}

func (b *batch) work(ctx context.Context, w *workspace) {
	defer func() {
		b.panicked = recover()
		b.done <- struct{}{}
	}()
	if b.err = ctx.Err(); b.err == nil {
		b.err = b.answer(ctx, w)
	}
}
