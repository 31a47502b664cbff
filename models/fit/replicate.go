package fit

import (
	"context"
	"fmt"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/internal/stream"
	"cogpad/models/trial"
)

// A generator simulates a data set like some of a study's trials.
type generator struct {
	*study
	used     []int
	reported []float64 // as in an evaluation
}

// generators fits the study to each participant, or to all, and keeps the first that are needed.
func (s *study) generators(ctx context.Context, needed int) ([]generator, error) {
	names, own := s.designs()
	own = own[:min(len(own), needed)]
	fits := attemptAll(ctx, "fits of "+s.model.title(), s.workers, len(own),
		func(ctx context.Context, i, cores int) (generator, error) {
			solved, err := s.solvePart(ctx, own[i], cores, withPredictions)
			if err != nil {
				return generator{}, err
			}
			return generator{s, own[i], solved.best.Reported}, solved.checkChance()
		})
	if len(fits) < len(own) {
		return nil, ctx.Err()
	}
	if !slices.ContainsFunc(fits, func(a attempt[generator]) bool { return a.err == nil }) {
		return nil, fits[0].raise()
	}
	var generators []generator
	for i, a := range fits {
		if a.err != nil {
			report.Warnf(ctx, "participant %q is left out: %v", names[i], a.err)
		} else {
			generators = append(generators, a.value)
		}
	}
	return generators, nil
}

// designs are the sets of trials that are fitted apart.
func (s *study) designs() (names []string, own [][]int) {
	if s.options.Pooled {
		return []string{""}, [][]int{s.everyTrial()}
	}
	return s.participants()
}

// simulate gives the trials of the same stimuli in the same order, under the same deadline and trimming.
func (g generator) simulate(ctx context.Context, replication int) ([]trial.Trial, error) {
	like := make([]trial.Trial, len(g.used))
	for i, place := range g.used {
		w := g.window(&g.trials[place])
		if g.ignoresTimes {
			w = trial.Window{CorrectOnly: w.CorrectOnly}
		}
		like[i] = g.trials[place].WithWindow(w)
	}
	l, err := g.layOut(like, g.variant)
	if err != nil {
		return nil, err
	}
	p := &problem{study: g.study, layout: l}
	models, err := p.newCast(g.reported)
	if err != nil {
		return nil, err
	}
	clock := g.mapOf(g.reported)
	trials, err := trial.Simulate(quietly(ctx), nil, trial.Design{
		Like: like, Seed: stream.New(g.options.Seed, "fit: replication "+g.model.Name, replication).Int(), Workers: 1,
		ModelFor: func(row int, t trial.Trial) (trial.Model, error) {
			m := models[l.settingOf[row]]
			if g.clock == Milliseconds {
				return m.model, nil
			}
			always := func(trial.Stimulus) (*member, error) { return m, nil }
			return dress(g.traits, costume{always, &clock, slices.Index(g.conditions, t.Condition)}), nil
		},
	})
	for i := 0; i < len(trials) && g.ignoresTimes; i++ {
		trials[i].RT = 0
	}
	return trials, err
}

// refit fits the study's model, with the same bounds and coding, to other trials of its design.
func (s *study) refit(ctx context.Context, trials []trial.Trial, cores int, depth depth) (*solution, error) {
	other, data := *s, source{trials: trials, alike: s.alike, pairs: s.pairs, conditions: slices.Clip(s.conditions)}
	if err := data.survey(); err != nil {
		return nil, s.model.explain(err)
	}
	other.source, data.hasErrors = &data, data.hasErrors || s.hasErrors
	return other.solvePart(ctx, other.everyTrial(), cores, depth)
}

// succeeded keeps the replications that worked, and warns of the others.
func succeeded[T any](ctx context.Context, attempts []attempt[T], planned int) (values []T, err error) {
	var failure error
	for _, a := range attempts {
		if a.err == nil {
			values = append(values, a.value)
		} else if failure == nil {
			failure = a.err
		}
	}
	switch {
	case len(attempts) == 0:
		return nil, ctx.Err()
	case len(values) == 0:
		return nil, fmt.Errorf("no simulated data set could be fitted: %w", attempts[0].raise())
	case failure != nil:
		report.Warnf(ctx, "%d of %d simulated data sets could not be fitted, first with: %v",
			len(attempts)-len(values), len(attempts), failure)
	}
	if len(attempts) < planned {
		report.Warnf(ctx, "interrupted after %d of %d simulated data sets", len(attempts), planned)
	}
	return values, nil
}
