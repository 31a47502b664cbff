// Package magnitude turns numbers into patterns of activity over input units.
//
// An Encoding is a plain function, so any function of that shape is one:
//
//	func doubled(n float64) []float64 { return []float64{n, n} }
//
// The short calls, such as Thermometer(9), cover the whole numbers from 1.
// A Line covers any other range. A code refuses a number that it cannot
// represent: called directly it panics, and Encode and the models return that
// as an error.
package magnitude

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/internal/report"
)

// An Encoding gives the activity of each input unit for the number n. It must
// give every number as many units, and a number the same units every time;
// see Noisy for codes that vary. To refuse a number, return nil.
type Encoding func(n float64) []float64

// A refusal is the panic of a code that cannot represent a number.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

// Encode returns the units of n, or an error if the code refuses n or gives a
// unit that is NaN or infinite.
func Encode(code Encoding, n float64) (units []float64, err error) {
	if code == nil {
		return nil, errors.New("the encoding is nil; expected a function such as magnitude.Thermometer(9)")
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			units, err = nil, r.error
		default:
			panic(r)
		}
	}()
	// A code may reuse its slice.
	units = slices.Clone(code(n))
	if len(units) == 0 {
		return nil, fmt.Errorf("the encoding gave no units for %v, so it cannot represent that number", n)
	}
	for i, unit := range units {
		if math.IsNaN(unit) || math.IsInf(unit, 0) {
			return nil, fmt.Errorf("the encoding gave %v in unit %d of the number %v; expected finite values", unit,
				i+1, n)
		}
	}
	return units, nil
}

// Patterns returns a row of units for each number. Beyond Encode's checks, it
// refuses a code whose rows differ in length, or that varies between calls.
func Patterns(code Encoding, numbers []float64) ([][]float64, error) {
	rows := make([][]float64, len(numbers))
	var done int // units so far
	// Only a long call heeds Ctrl-C, so that a fit can still build its best model after one.
	interrupted := func(units int) error {
		if done += units; done < 1<<20 {
			return nil
		}
		return report.Caller().Err()
	}
	for i, n := range numbers {
		units, err := Encode(code, n)
		if err := cmp.Or(err, interrupted(len(units))); err != nil {
			return nil, err
		}
		if i > 0 && len(units) != len(rows[0]) {
			return nil, fmt.Errorf("the encoding gave a length of %d for the number %v, but %d for %v; "+
				"expected the same length for every number", len(rows[0]), numbers[0], len(units), n)
		}
		rows[i] = units
	}
	for i, n := range numbers {
		if err := interrupted(len(rows[i])); err != nil {
			return nil, err
		}
		if again, err := Encode(code, n); err != nil || !slices.Equal(again, rows[i]) {
			return nil, fmt.Errorf("the encoding gave different units for %v on a second call; "+
				"a code is computed once and kept, so for one that draws random numbers use the per-trial hook, "+
				"compare.Params.NoisyEncoding", n)
		}
	}
	return rows, nil
}
