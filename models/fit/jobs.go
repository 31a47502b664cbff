package fit

import (
	"context"
	"fmt"

	"cogpad/internal/report"
	"cogpad/models/internal/bulk"
)

// An attempt is how one of many fits ended.
type attempt[T any] struct {
	value    T
	err      error
	panicked any // from the model; err then describes it
}

// raise passes a failure on as it came, so that a script's panic keeps its position.
func (a attempt[T]) raise() error {
	if a.panicked != nil {
		panic(a.panicked)
	}
	return a.err
}

// attemptAll shares some fits among the workers, and reports how many are finished. One that
// fails does not stop the others. If it is interrupted, it returns those before the first unfinished one.
func attemptAll[T any](ctx context.Context, task string, workers, count int,
	do func(ctx context.Context, job, cores int) (T, error)) (attempts []attempt[T]) {
	cores := max(1, workers/count)
	report.Progress(ctx, task, 0, count)
	defer report.Progress(ctx, task, count, count)
	// The only error is ctx's own, which the caller sees from how few attempts there are.
	_ = bulk.InOrder(ctx, workers, count, func(ctx context.Context, job int, a *attempt[T],
		_ *bulk.Workspace) (err error) {
		defer func() {
			if a.panicked = recover(); a.panicked != nil {
				a.err = fmt.Errorf("the model panicked: %v", a.panicked)
			}
			if a.err != nil {
				err = ctx.Err()
			}
		}()
		*a = attempt[T]{}
		a.value, a.err = do(ctx, job, cores)
		return nil
	}, func(a *attempt[T]) {
		attempts = append(attempts, *a)
		report.Progress(ctx, task, len(attempts), count)
	})
	return attempts
}
