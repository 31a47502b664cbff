package trial

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	_ "cogpad/internal/seeded"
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

// A textTable is lines of cells parted by semicolons, the first being the header.
type textTable []string

func (t textTable) Len() int { return len(t) - 1 }

func (t textTable) Strings(name string) (cells []string, err error) {
	column := slices.Index(strings.Split(t[0], ";"), name)
	if column < 0 {
		return nil, fmt.Errorf("no column %q", name)
	}
	for _, line := range t[1:] {
		cells = append(cells, strings.Split(line, ";")[column])
	}
	return cells, nil
}

func (t textTable) Floats(name string) (numbers []float64, err error) {
	cells, err := t.Strings(name)
	for _, cell := range cells {
		n := math.NaN()
		if cell != "" && err == nil {
			n, err = strconv.ParseFloat(cell, 64)
		}
		numbers = append(numbers, n)
	}
	return numbers, err
}

// with adds a line several times.
func (t textTable) with(times int, line string) textTable {
	return slices.Concat(t, slices.Repeat(textTable{line}, times))
}
