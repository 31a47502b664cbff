package compare

import (
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"cogpad/internal/report"
)

var digits = Pairs(1, 9)

func trained(p Params) *Network { return must(Train(p, digits)) }

func run(model Model, trials, seed int) []Cell {
	return must(Run(context.Background(), model, Design{Pairs: digits, Trials: trials, Seed: seed}))
}

// changed is Paper after a change.
func changed(change func(*Params)) Params {
	p := Paper()
	change(&p)
	return p
}

type modelFunc func(Pair, *rand.Rand) Response

func (f modelFunc) Respond(pair Pair, rng *rand.Rand) Response { return f(pair, rng) }

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

// refuses checks that call returns an error, or panics with one, that holds want.
func refuses(t *testing.T, want string, call func() error) {
	t.Helper()
	err := func() (err error) {
		defer func() {
			if r := recover(); r != nil {
				err = fmt.Errorf("panic: %w", r.(error))
			}
		}()
		return call()
	}()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

type warnings struct {
	sync.Mutex
	text string
}

func (w *warnings) Progress(string, int, int) {}
func (w *warnings) Warn(message string) {
	w.Lock()
	defer w.Unlock()
	w.text += message + "\n"
}

func listening() (context.Context, *warnings) {
	w := new(warnings)
	return report.With(context.Background(), w), w
}

func readRows(path string) [][]string {
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(must(os.ReadFile(path))), "\ufeff")))
	reader.FieldsPerRecord = -1
	return must(reader.ReadAll())
}

func number(text string) float64 { return must(strconv.ParseFloat(text, 64)) }
