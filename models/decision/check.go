package decision

import (
	"fmt"
	"math"

	"cogpad/models/internal/portable"
	"cogpad/models/trial"
)

// largest bounds rates and thresholds, and longest times in milliseconds, far beyond any use and short of overflow.
const largest, longest = 1e6, 1e9

// A limit is a parameter and the range that it must lie in.
type limit struct {
	name          string
	value, lo, hi float64
}

// tiny stands for a lower limit of anything above 0.
const tiny = 1e-9

func check(limits ...limit) error {
	for i := range limits {
		switch l := &limits[i]; {
		case l.value >= l.lo && l.value <= l.hi:
		case l.lo == tiny && !(l.value > l.hi):
			return fmt.Errorf("parameter %s is %.10g; expected a number above 0", l.name, l.value)
		default:
			return fmt.Errorf("parameter %s is %.10g; expected %.10g to %.10g", l.name, l.value, l.lo, l.hi)
		}
	}
	return nil
}

func require(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	require(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }

// timed reports whether a trial has both a choice and a time, and so a density.
func timed(t *trial.Trial) bool { return t.Choice != "" && t.RT != 0 }

// logProbability is the log likelihood of a trial that is not timed.
func logProbability(t *trial.Trial, cdf func(trial.Stimulus, string, float64) float64) float64 {
	if t.Choice != "" {
		return portable.Log(cdf(t.Stimulus, t.Choice, math.Inf(1)))
	}
	deadline, unanswered := t.RT, 1.0
	if !(deadline > 0) {
		deadline = math.Inf(1)
	}
	for _, option := range t.Options() {
		unanswered -= cdf(t.Stimulus, option, deadline)
	}
	return portable.Log(max(0, unanswered))
}

// logThousand turns a log density per second into one per millisecond.
const logThousand = 3 * math.Ln10
