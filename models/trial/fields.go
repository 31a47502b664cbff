package trial

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"

	"cogpad/internal/mirror"
	"cogpad/models/internal/bulk"
	"cogpad/models/internal/stream"
)

var errStateInFields = errors.New("the model keeps state in its own fields, which would pass from one participant " +
	"or run to the next; expected it to keep state in t.Memory(name, size), written by a method Learn(t trial.Trial)")

// watchFields returns a check, for after a run's first batch, that refuses a model whose answers depend on what it
// has written into its own fields. A cache or a count passes, since it changes no answer.
func (p *plan) watchFields() func(context.Context, *batch, *bulk.Workspace) error {
	a := p.rows[0].actor
	fields := mirror.Of(a.model).Data
	// A person's own model may hold state if it meets that person's trials once, and in a meaningful order.
	ownSequence := p.Person != nil && (p.InOrder || p.Like != nil && p.Trials == 1)
	watched := p.workers == 1 && !p.learns && !ownSequence && isUsers(a.model)
	var before stream.Key
	if watched {
		before = fingerprint(fields, 0)
	}
	return func(ctx context.Context, b *batch, w *bulk.Workspace) error {
		if !watched || fingerprint(fields, 0) == before {
			return nil
		}
		// The first trials are asked again, last first, so that each follows another trial than it did.
		const asked = 50
		var trials []span
		for i, s := range b.spans {
			if p.rows[b.rows[i]].actor != a {
				break
			}
			for n := range min(s.Count, asked-len(trials)) {
				trials = append(trials, span{Stimulus: s.Stimulus, Key: s.Key, First: s.First + n, Count: 1})
			}
		}
		for i := range slices.Backward(trials) {
			var again [1]Response
			if err := a.answer(ctx, trials[i:i+1], again[:], w); err != nil {
				return err
			}
			if first := b.responses[i]; first.Choice != "" && again[0] != first {
				return errStateInFields
			}
		}
		return nil
	}
}

// isUsers leaves out our own models, and those that package compare adapts, which may hold any state.
func isUsers(model Model) bool {
	_, script := model.(mirror.Boxed)
	return script || reflect.TypeOf(model).Kind() == reflect.Pointer
}

// fingerprint digests as much of a value as is cheap to: a few levels, and the start of a long list.
func fingerprint(v reflect.Value, depth int) (key stream.Key) {
	const deepest, longest = 4, 32
	switch kind := v.Kind(); {
	case depth > deepest:
	case v.CanFloat():
		return key.With(math.Float64bits(v.Float()))
	case v.CanInt():
		return key.With(uint64(v.Int()))
	case kind == reflect.Bool && v.Bool():
		return key.With(1)
	case kind == reflect.String:
		return key.WithText(v.String())
	case kind == reflect.Pointer:
		return fingerprint(v.Elem(), depth+1)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			key = key.With(uint64(fingerprint(v.Field(i), depth+1)))
		}
	case kind == reflect.Slice || kind == reflect.Array:
		key = key.With(uint64(v.Len()))
		for i := range min(v.Len(), longest) {
			key = key.With(uint64(fingerprint(v.Index(i), depth+1)))
		}
	case kind == reflect.Map:
		key = key.With(uint64(v.Len()))
		for entries := v.MapRange(); v.Len() <= longest && entries.Next(); {
			key += fingerprint(entries.Value(), depth+1) // a sum ignores the entries' order
		}
	}
	return key
}
