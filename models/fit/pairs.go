package fit

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"cogpad/internal/sharing"
	"cogpad/models/compare"
	"cogpad/models/internal/bulk"
	"cogpad/models/trial"
)

// This file lets the number task's own types be fitted, by turning them into those of any task.

// SomePairs is SomeStimuli, by its name in the number task.
const SomePairs = SomeStimuli

// Goal, in a Build function, is the instruction of the trials that the model is
// being built for. A model of your own needs it if some people chose the smaller number.
func (v Values) Goal() compare.Goal { return compare.Goal(v(variantName)) }

func pairOf(s trial.Stimulus) compare.Pair { return compare.FromTrial(trial.Trial{Stimulus: s}).Pair }

func isPair(s trial.Stimulus) bool { return s.IsNumber("left") && s.IsNumber("right") }

func (m Model) goalAdvice() string {
	if m.Build == nil {
		return ""
	}
	return ", and that Build follows v.Goal()"
}

func (s *source) readPairs(trials any, o Options) error {
	switch given := trials.(type) {
	case []compare.Trial:
		for i, t := range given {
			if err := checkPair(t); err != nil {
				return fmt.Errorf("trials[%d]: %w", i, err)
			}
		}
		s.takePairs(given, o)
		return nil
	case nil:
		return errNoResponses
	case compare.Imported, trial.Imported:
		return fmt.Errorf("the trials are a %T; expected its field Trials", trials)
	case []compare.Cell, []trial.Cell:
		return fmt.Errorf("the trials are a %T; expected trials, as from Simulate, or the call fit.Means", trials)
	}
	return fmt.Errorf("the trials are a %T; expected a []trial.Trial, as from trial.Import, or a []compare.Trial",
		trials)
}

func checkPair(t compare.Trial) error {
	switch {
	case !finite(t.Left) || !finite(t.Right) || t.Left == t.Right:
		return fmt.Errorf("its pair is %v against %v; expected two different finite numbers", t.Left, t.Right)
	case t.Goal != compare.Larger && t.Goal != compare.Smaller:
		return fmt.Errorf("its Goal is %v; expected compare.Larger or compare.Smaller", t.Goal)
	case t.Choice < compare.None || t.Choice > compare.Right:
		return fmt.Errorf("its Choice is %v; expected compare.Left, compare.Right or compare.None", t.Choice)
	}
	return nil
}

// takePairs counts 7 against 3 under 3 against 7, unless the options keep the sides.
func (s *source) takePairs(trials []compare.Trial, o Options) {
	if s.trials, s.pairs = compare.AsTrials(trials), true; o.KeepSides {
		return
	}
	ascending := slices.Clone(trials)
	for i, t := range trials {
		ascending[i].Left, ascending[i].Right = min(t.Left, t.Right), max(t.Left, t.Right)
	}
	alike := map[trial.Stimulus]trial.Stimulus{}
	for i, t := range compare.AsTrials(ascending) {
		alike[s.trials[i].Stimulus] = t.Stimulus
	}
	s.alike = func(stimulus trial.Stimulus) trial.Stimulus { return alike[stimulus] }
}

func (s *source) readPairMeans(cells any, o Options) ([]trial.Cell, error) {
	given, ok := cells.([]compare.Cell)
	if !ok && cells != nil {
		return nil, fmt.Errorf("the cells are a %T; expected a []trial.Cell or a []compare.Cell, or the call fit.Run",
			cells)
	}
	trials, general := make([]compare.Trial, len(given)), make([]trial.Cell, len(given))
	for i, c := range given {
		trials[i] = compare.Trial{Goal: o.Goal, Pair: c.Pair}
		if err := checkPair(trials[i]); err != nil {
			return nil, fmt.Errorf("cells[%d]: %w", i, err)
		}
	}
	s.takePairs(trials, o)
	for i, c := range given {
		general[i] = trial.Cell{Participant: c.Participant, Condition: c.Condition, Stimulus: s.trials[i].Stimulus}
		general[i].Summary = trial.Summary{
			Trials: c.Trials, MeanRT: c.MeanRT, SDRT: c.SDRT, ErrorRate: c.ErrorRate, TimeoutRate: c.TimeoutRate,
		}
	}
	s.trials = nil
	return general, nil
}

func (m Model) pairFamily() family {
	return family{
		make: func(v Values) (*member, error) {
			built, err := m.Build(v)
			if err == nil && built == nil {
				err = misuse{errors.New("its Build returned no model and no error")}
			}
			if err != nil {
				return nil, err
			}
			made := &member{model: compare.AsModel(built, v.Goal()), meanTime: closedMean(built)}
			made.Methods = trial.MethodsOf(made.model)
			if _, made.cycles = built.(*compare.Network); m.LogLikelihood != nil {
				made.LogLikelihood = func(t trial.Trial) float64 { return m.LogLikelihood(v, compare.FromTrial(t)) }
			}
			return made, nil
		},
		variant: func(t *trial.Trial) float64 {
			if !isPair(t.Stimulus) {
				return 0 // the model's Check refuses it
			}
			return float64(compare.FromTrial(*t).Goal)
		},
		concurrent: func(made *member) bool {
			return (m.isStandard() || sharing.FuncWritesNothing(m.Build)) && bulk.Concurrent(m.LogLikelihood) &&
				concurrent(made)
		},
	}
}

// closedMean goes by type and not by method, since a type that embeds one of these may respond in a way of its own.
func closedMean(model compare.Model) func(trial.Stimulus, window) (float64, bool) {
	switch m := model.(type) {
	case compare.Welford: // a formula for means as they are reported, trimmed or not
		return func(s trial.Stimulus, _ window) (float64, bool) { return m.MeanRT(pairOf(s)), true }
	case compare.Diffusion:
		return func(s trial.Stimulus, w window) (float64, bool) { return m.MeanRT(pairOf(s)), w.unlimited() }
	}
	return nil
}

// Build is Make for a model of number pairs, to run in a compare.Design. Name a
// condition if the model differs between them, or if their goals do.
func (r Result) Build(condition ...string) (compare.Model, error) {
	f, err := r.tailor(condition)
	switch {
	case err != nil:
		return nil, err
	case !isPair(f.example.Stimulus):
		return nil, errors.New("the trials were no number pairs; expected the call Make, which serves any task")
	case f.several:
		return nil, fmt.Errorf("the model differs between goals; name one of %q that has a single goal", f.conditions)
	}
	model, err := f.model()
	if err != nil {
		return nil, err
	}
	if own, ok := compare.FromModel(model); ok {
		return own, nil
	}
	if f.learns {
		return nil, errors.New("the model learns, which a compare.Design cannot follow; expected the call Make")
	}
	return pairModel{model, f.example, new(sync.Map)}, nil
}

// A pairModel is a fitted model of any task, shown a pair as the data's trials were.
type pairModel struct {
	model   trial.Model
	example trial.Trial
	stimuli *sync.Map // from a pair to its trial.Stimulus
}

func (m pairModel) Respond(pair compare.Pair, rng *rand.Rand) compare.Response {
	s, ok := m.stimuli.Load(pair)
	if !ok {
		like := compare.Trial{Goal: compare.FromTrial(m.example).Goal, Pair: pair}
		s = compare.AsTrials([]compare.Trial{like})[0].Stimulus
		m.stimuli.Store(pair, s)
	}
	t := trial.Trial{Stimulus: s.(trial.Stimulus)}
	t.Response = m.model.Respond(t.Stimulus, rng)
	return compare.FromTrial(t).Response
}

func (pairModel) String() string { return "fitted model" }
