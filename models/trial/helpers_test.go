package trial

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	_ "cogpad/internal/seeded"
	"cogpad/models/internal/tabletest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

// refuses checks that call returns an error, or panics with one, that holds expected.
func refuses(t *testing.T, expected string, call func() error) {
	t.Helper()
	err := func() (err error) {
		defer func() {
			if r := recover(); r != nil {
				err = r.(error)
			}
		}()
		return call()
	}()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got %v, expected an error with %q", err, expected)
	}
}

func prints(t *testing.T, got any, expected string) {
	t.Helper()
	if text := fmt.Sprint(got); text != expected {
		t.Errorf("got %s\nexpected %s", text, expected)
	}
}

type modelFunc func(Stimulus, *rand.Rand) Response

func (f modelFunc) Respond(s Stimulus, rng *rand.Rand) Response { return f(s, rng) }

type textTable = tabletest.Table
