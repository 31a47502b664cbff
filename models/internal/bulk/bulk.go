// Package bulk runs many trials at once: on all cores, and through a model's own vector code if it has any.
// It is internal so that scripts see a model as one method.
package bulk

import (
	"context"

	"cogpad/models/internal/stream"
)

// A Span is Count trials of one stimulus, whose random streams are those of Key from First on.
type Span[Stimulus any] struct {
	Stimulus     Stimulus
	Key          stream.Key
	First, Count int
}

// A Workspace is the memory that one goroutine reuses.
type Workspace struct {
	stream.Cursor
	Scratch any // an Engine's own
}

// An Engine is a model that answers many trials, exactly as its Respond would. It must be comparable.
type Engine[Stimulus, Response any] interface {
	// Prepare checks the stimuli that are to come, and may warn of them.
	Prepare(ctx context.Context, stimuli []Stimulus) error
	// Answer fills in a response for each trial of the spans.
	Answer(ctx context.Context, spans []Span[Stimulus], responses []Response, w *Workspace) error
	// Concurrent reports whether several goroutines may call Answer at once.
	Concurrent() bool
}
