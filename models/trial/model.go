package trial

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"cogpad/internal/mirror"
	"cogpad/internal/report"
)

// A Model answers one trial. It must draw random numbers only from rng, which is that trial's own stream, and must
// not keep rng. It may also have any of the Methods.
type Model interface {
	// Respond makes a choice, and says how long that took.
	Respond(s Stimulus, rng *rand.Rand) Response
}

// Methods holds the methods that a Model may have besides Respond. Each is nil if the model lacks it.
type Methods struct {
	// LogLikelihood is the log density of a trial's choice and time, per millisecond. For a model that says nothing
	// of time, it is the log probability of the choice.
	LogLikelihood func(t Trial) float64
	// CDF is the probability that this choice is made, and within ms milliseconds, which may be infinite.
	CDF func(s Stimulus, choice string, ms float64) float64
	// Learn is called after each of a participant's trials, simulated or real, and keeps what it needs in t.Memory.
	Learn func(t Trial)
	// Check reports why the model cannot answer a stimulus, where its other methods would panic.
	Check func(s Stimulus) error
}

// MethodsOf finds a model's optional methods.
func MethodsOf(model Model) (m Methods) {
	if boxed, ok := model.(mirror.Boxed); ok {
		v := boxed.Unbox()
		m.LogLikelihood, _ = mirror.Method[func(Trial) float64](v, "LogLikelihood")
		m.CDF, _ = mirror.Method[func(Stimulus, string, float64) float64](v, "CDF")
		m.Learn, _ = mirror.Method[func(Trial)](v, "Learn")
		m.Check, _ = mirror.Method[func(Stimulus) error](v, "Check")
		return m
	}
	if has, ok := model.(interface{ LogLikelihood(Trial) float64 }); ok {
		m.LogLikelihood = has.LogLikelihood
	}
	if has, ok := model.(interface {
		CDF(Stimulus, string, float64) float64
	}); ok {
		m.CDF = has.CDF
	}
	if has, ok := model.(interface{ Learn(Trial) }); ok {
		m.Learn = has.Learn
	}
	if has, ok := model.(interface{ Check(Stimulus) error }); ok {
		m.Check = has.Check
	}
	return m
}

// LogLikelihoods returns a model's LogLikelihood of each trial, with a model that learns taken through each
// participant's trials in their order. It makes no allowance for a Window, as a fit does.
func LogLikelihoods(model Model, trials []Trial) ([]float64, error) {
	m := MethodsOf(model)
	if m.LogLikelihood == nil {
		return nil, errors.New("the model has no likelihood; expected a method LogLikelihood(t trial.Trial) float64")
	}
	for i := 0; i < len(trials) && m.Check != nil; i++ {
		if err := m.Check(trials[i].Stimulus); err != nil {
			return nil, fmt.Errorf("trials[%d]: %w", i, err)
		}
	}
	ctx, logs := report.Caller(), make([]float64, len(trials))
	remembers := m.Learn == nil || len(trials) == 0
	Follow(trials, func(i int, t Trial) {
		if ctx.Err() == nil {
			logs[i] = m.LogLikelihood(t)
		}
	}, func(_ int, t Trial) {
		if m.Learn != nil {
			m.Learn(t)
			remembers = remembers || len(*t.memory) > 0
		}
	})
	if !remembers {
		return nil, errStateInFields
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return logs, nil
}
