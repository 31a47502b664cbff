package fit

import (
	"context"

	"cogpad/internal/report"
)

// Run fits a model to all the trials together. They are a []trial.Trial or a
// []compare.Trial. If interrupted, it returns the best fit so far, with Interrupted set.
func Run(ctx context.Context, model Model, trials any) (Result, error) {
	return Options{}.Run(ctx, model, trials)
}

// Run is fit.Run with these options.
func (o Options) Run(ctx context.Context, model Model, trials any) (Result, error) {
	studies, err := o.prepare(ctx, Options.readTrials, trials, model)
	if err != nil {
		return Result{}, err
	}
	return studies[0].fitAndWarn(ctx)
}

// Means is Run for data that are already summed up, such as a paper's table. The
// cells are a []trial.Cell or a []compare.Cell, and each needs a MeanRT and its Trials.
func Means(ctx context.Context, model Model, cells any) (Result, error) {
	return Options{}.Means(ctx, model, cells)
}

// Means is fit.Means with these options. The Target may be MeanRT or Choices.
func (o Options) Means(ctx context.Context, model Model, cells any) (Result, error) {
	studies, err := o.prepare(ctx, Options.readMeans, cells, model)
	if err != nil {
		return Result{}, err
	}
	return studies[0].fitAndWarn(ctx)
}

func (o Options) prepare(ctx context.Context, read func(Options, any) (*source, error), data any,
	models ...Model) ([]*study, error) {
	o, err := o.withDefaults()
	if err != nil {
		return nil, err
	}
	source, err := read(o, data)
	if err != nil {
		return nil, err
	}
	return o.studies(ctx, source, models...)
}

func (s *study) fitAndWarn(ctx context.Context) (Result, error) {
	solved, err := s.solve(ctx, s.everyTrial(), s.workers, withEverything)
	if err == nil {
		err = solved.checkChance()
	}
	if err != nil {
		return Result{}, err
	}
	r := solved.result()
	for _, note := range r.Notes {
		report.Warnf(ctx, "%s: %s", s.model.title(), note)
	}
	return r, nil
}

// solvePart silently fits some of the trials, and fails if it is interrupted.
func (s *study) solvePart(ctx context.Context, used []int, cores int, depth depth) (*solution, error) {
	solved, err := s.solve(quietly(ctx), used, cores, depth)
	if err == nil && solved.interrupted {
		return nil, ctx.Err()
	}
	return solved, err
}
