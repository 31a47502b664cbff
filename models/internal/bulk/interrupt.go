package bulk

import (
	"context"
	"slices"

	"cogpad/internal/report"
)

// Interrupted is for each step of a long loop in a function that takes no context, and reports Ctrl-C. It looks only
// now and then, so that a short call always finishes, as one must that tidies up after an interrupt.
func Interrupted(step int) error {
	const often = 1 << 14
	if step%often != often-1 {
		return nil
	}
	return report.Caller().Err()
}

// Heed is Interrupted for a function that returns no error, and panics with it.
func Heed(step int) {
	if err := Interrupted(step); err != nil {
		panic(err)
	}
}

// Sort is slices.Sort, but Ctrl-C need not wait for it. After an error, the numbers must not be used.
func Sort(numbers []float64) error {
	if len(numbers) < 1<<18 {
		slices.Sort(numbers)
		return nil
	}
	_, err := await(report.Caller(), func() []float64 {
		slices.Sort(numbers)
		return numbers
	})
	return err
}

// await does work that cannot be interrupted on another goroutine, and gives it up if ctx ends first.
func await[T any](ctx context.Context, work func() T) (result T, err error) {
	done := make(chan T, 1)
	go func() { done <- work() }()
	select {
	case result = <-done:
		return result, nil
	case <-ctx.Done():
		return result, ctx.Err()
	}
}
