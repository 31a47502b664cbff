package library

import (
	"context"

	"cogpad/internal/mirror"
	"cogpad/stdlib/host"
	"cogpad/stdlib/lab"
)

// prompt supplies what the prompt's own rules call.
func (l *Library) prompt() map[string]any {
	must := func(err any) {
		if err != nil {
			panic(host.Failure{Err: l.asError(err)})
		}
	}
	return map[string]any{
		"cogpad/prompt.ctx":   new(context.Context),
		"cogpad/prompt.·show": func(values ...any) { lab.Show(l.host, values...) },
		"cogpad/prompt.·showOrFail": func(values ...any) {
			last := len(values) - 1
			if must(values[last]); last > 0 {
				lab.Show(l.host, values[:last]...)
			}
		},
		"cogpad/stdlib/lab.must": func(err error) { must(err) },
		"cogpad/stdlib/lab.param": func(name string, value any) {
			must(l.host.Param(name, mirror.Of(value).Data.Interface()))
		},
	}
}

// SetContext gives scripts' variable ctx its value.
func (l *Library) SetContext(ctx context.Context) {
	*l.replaced()["cogpad/prompt.ctx"].(*context.Context) = ctx
}
