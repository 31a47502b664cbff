package bulk

import (
	"context"
	"sync"
)

// A slot holds one job while it is in flight.
type slot[Result any] struct {
	job      int
	result   Result
	err      error
	panicked any // from a model, to be raised again on the caller's goroutine
	done     chan struct{}
}

// InOrder does jobs 0 to jobs−1 on several goroutines, and delivers their results in that order on the caller's.
// A ring of results is reused, so that memory stays fixed.
func InOrder[Result any](ctx context.Context, workers, jobs int,
	do func(ctx context.Context, job int, result *Result, w *Workspace) error, deliver func(*Result)) error {
	if workers = min(workers, jobs); workers <= 1 {
		result, w := new(Result), new(Workspace)
		for job := range jobs {
			if err := do(ctx, job, result, w); err != nil {
				return err
			}
			deliver(result)
		}
		return nil
	}
	ring := make([]slot[Result], 4*workers)
	for i := range ring {
		ring[i].done = make(chan struct{}, 1)
	}
	queue := make(chan *slot[Result], len(ring))
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer func() {
		cancel()
		close(queue)
		running.Wait()
	}()
	work := func(s *slot[Result], w *Workspace) {
		defer func() {
			s.panicked = recover()
			s.done <- struct{}{}
		}()
		if s.err = ctx.Err(); s.err == nil {
			s.err = do(ctx, s.job, &s.result, w)
		}
	}
	for range workers {
		running.Go(func() {
			w := new(Workspace)
			for s := range queue {
				work(s, w)
			}
		})
	}
	for i := range jobs + len(ring) {
		s := &ring[i%len(ring)]
		if i >= len(ring) {
			<-s.done
			if s.panicked != nil {
				panic(s.panicked)
			}
			if s.err != nil {
				return s.err
			}
			deliver(&s.result)
		}
		if i < jobs {
			s.job = i
			queue <- s
		}
	}
	return nil
}
