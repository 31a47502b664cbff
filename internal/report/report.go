// Package report carries progress and warnings from a long call to whoever
// started it, so that models never print.
package report

import (
	"context"
	"fmt"
)

// A Listener hears from the calls made under one context. Its methods may be
// called often, and from several goroutines.
type Listener interface {
	// Progress says that done of total steps are finished. A total of 0 is unknown.
	Progress(task string, done, total int)
	// Warn says that a result deserves a second look.
	Warn(message string)
}

type listenerKey struct{}

// With returns a context whose calls report to l. A nil l silences them.
func With(ctx context.Context, l Listener) context.Context {
	return context.WithValue(ctx, listenerKey{}, l)
}

// Progress tells ctx's listener, if it has one, how far a task has come.
func Progress(ctx context.Context, task string, done, total int) {
	if l, ok := ctx.Value(listenerKey{}).(Listener); ok {
		l.Progress(task, done, total)
	}
}

// Warnf gives ctx's listener, if it has one, a warning.
func Warnf(ctx context.Context, format string, args ...any) {
	if l, ok := ctx.Value(listenerKey{}).(Listener); ok {
		l.Warn(fmt.Sprintf(format, args...))
	}
}
