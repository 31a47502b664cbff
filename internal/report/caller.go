package report

import (
	"context"
	"sync"

	"github.com/petermattis/goid"
)

var callers sync.Map // goroutine id → context.Context

// Caller is the context of the script's entry that the calling goroutine works for, and otherwise the background.
// It lets a long call whose signature has no context stop on Ctrl-C, and warn.
func Caller() context.Context {
	if ctx, ok := callers.Load(goid.Get()); ok {
		return ctx.(context.Context)
	}
	return context.Background()
}

// Serve makes ctx what Caller returns on this goroutine, until done is called.
func Serve(ctx context.Context) (done func()) {
	id := goid.Get()
	callers.Store(id, ctx)
	return func() { callers.Delete(id) }
}
