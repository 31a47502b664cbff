package fit

import (
	"context"
	"errors"
	"math"

	"cogpad/models/fit/internal/search"
	"cogpad/models/internal/prepared"
	"cogpad/models/trial"
)

func init() {
	prepared.New = func(ctx context.Context, options, model, trials any) (*prepared.Study, error) {
		return options.(Options).prepareLikelihoods(ctx, model.(Model), trials)
	}
}

func (o Options) prepareLikelihoods(ctx context.Context, model Model, trials any) (*prepared.Study, error) {
	studies, err := o.prepare(ctx, Options.readTrials, trials, model)
	if err != nil {
		return nil, err
	}
	s := studies[0]
	if !s.exact() || s.options.Target == Quantiles {
		return nil, model.explain(errors.New("it gives these trials no likelihood, which a hierarchical fit needs; " +
			"expected a LogLikelihood method, or a CDF if the data have no times"))
	}
	pooled, err := s.newProblem(s.everyTrial(), 1)
	if err != nil {
		return nil, s.model.explain(err)
	}
	ready := &prepared.Study{Trials: s.trials, Workers: s.workers, Timed: s.options.Target == Likelihood && !s.timeless}
	ready.Groups = func(by []string) ([]trial.Stimulus, error) {
		whole := solution{problem: pooled}
		if len(by) == 0 {
			by = whole.usualGroupings()
		}
		return whole.groupsBy(by)
	}
	for _, b := range s.blocks {
		rows, err := s.rows(&b, s.trials)
		if err != nil {
			return nil, s.model.explain(err)
		}
		for i, c := range s.coefficients[b.first : b.first+b.count] {
			from, to := b.starts(s.typicalTime)
			ready.Coefficients = append(ready.Coefficients, prepared.Coefficient{
				Label: s.estimate(b.first + i).label(), Name: b.Name, Condition: c.condition, Term: c.term,
				Min: b.Min, Max: b.Max, Logged: b.logged, Low: b.at(from), High: b.at(to), Weights: rows.Column(i),
			})
		}
	}
	names, own := s.participants()
	for i, name := range names {
		p, err := s.newProblem(own[i], 1)
		if err != nil {
			return nil, inParticipant(name, err)
		}
		ready.People = append(ready.People, likelihood{p, name, own[i]})
	}
	return ready, nil
}

// A likelihood implements prepared.Likelihood.
type likelihood struct {
	*problem
	name string
	used []int
}

func (l likelihood) Participant() string { return l.name }

func (l likelihood) Trials() (trials []int) {
	for _, c := range l.data.cells {
		trials = append(trials, c.members...)
	}
	return trials
}

// at is nil where the coefficients are ruled out.
func (l likelihood) at(ctx context.Context, coefficients []float64) (*evaluation, error) {
	e, err := l.evaluate(ctx, coefficients, nil, sampling{effort: search.Precise})
	if errors.As(err, new(misuse)) {
		return nil, l.model.explain(err)
	}
	if err != nil || math.IsInf(e.Loss, 1) {
		return nil, ctx.Err()
	}
	return e, nil
}

func (l likelihood) Total(ctx context.Context, coefficients []float64) (float64, error) {
	e, err := l.at(ctx, coefficients)
	if e == nil {
		return math.Inf(-1), err
	}
	return coarse(-(e.shown+e.price)/2, 24), nil
}

func (l likelihood) Pointwise(ctx context.Context, coefficients []float64) (logs []float64, err error) {
	e, err := l.at(ctx, coefficients)
	if e == nil {
		return nil, err
	}
	if l.options.Target == Likelihood {
		return e.Terms, nil
	}
	for i := range l.data.cells {
		c := &l.data.cells[i]
		for _, member := range c.members {
			term := e.Terms[c.firstTerm+c.binOf(l.trials[member].Choice, 0)] // 2·√(trials·probability)
			logs = append(logs, log(term*term/(4*(c.responses+c.timeouts))))
		}
	}
	return logs, nil
}

func (l likelihood) Simulate(ctx context.Context, coefficients []float64, replication int) ([]trial.Trial, error) {
	return generator{l.study, l.used, coefficients}.simulate(ctx, replication)
}

func (l likelihood) Verify(ctx context.Context, coefficients []float64) (doubt string, err error) {
	models, err := l.newCast(coefficients)
	if err == nil {
		doubt, err = l.verify(ctx, models)
	}
	if err != nil {
		return "", l.model.explain(err)
	}
	return doubt, nil
}
