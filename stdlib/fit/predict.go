package fit

import (
	"context"
	"errors"
	"math"

	"cogpad/internal/report"
	"cogpad/models/compare"
)

// A problem is one model and the data that it should explain.
type problem struct {
	options Options
	model   Model
	data    *dataset
	space   space
	clock   *timeMap // fixed in advance, when held-out data are scored
}

// A sampling is the simulated trials behind a prediction.
type sampling struct {
	// stream is the simulated participant. Being unlike any of the user's, it keeps
	// a fit from sharing its noise with data that were simulated from the same seed.
	stream string
	trials int // for each group
	// hasty lets a small pilot stand for a model that mostly times out, since such
	// a model is both hopeless and very slow.
	hasty bool
}

// A forecast is what a model expects of one group, in its own unit of time.
type forecast struct {
	shares    [2]float64               // of correct and of wrong responses; the rest time out
	meanRT    float64                  // NaN if there is none
	simulated int                      // trials behind it; 0 for a closed form
	times     [2]distribution          // of the simulated trials
	cdf       func(ms float64) float64 // of a closed form
	logs      []float64                // the log likelihood of each trial
}

func (f *forecast) timeouts() float64 {
	if f.simulated == 0 {
		return 0
	}
	return max(0, math.Round((1-f.shares[correct]-f.shares[wrong])*float64(f.simulated))) / float64(f.simulated)
}

// by is the share of all trials that have ended in an outcome by some time.
func (f *forecast) by(outcome int, time float64) float64 {
	if f.simulated == 0 {
		return f.shares[outcome] * f.cdf(time)
	}
	return f.times[outcome].below(time) / float64(f.simulated)
}

// A misuse is an error that no other parameter values would mend.
type misuse struct{ error }

func (p *problem) predict(ctx context.Context, point []float64, s sampling) ([]forecast, error) {
	forecasts := make([]forecast, len(p.data.groups))
	var model compare.Model
	for from, to := 0, 0; from < len(forecasts); from = to {
		first := &p.data.groups[from]
		for to < len(forecasts) && p.data.groups[to].condition == first.condition && p.data.groups[to].goal == first.goal {
			to++
		}
		values := p.space.values(point, first.condition, first.goal)
		if p.model.Build != nil && (model == nil || p.space.variesByCondition() || first.goal != p.data.groups[from-1].goal) {
			var err error
			if model, err = p.model.Build(values); err != nil {
				return nil, err
			}
		}
		if err := p.predictGroups(ctx, model, values, p.data.groups[from:to], forecasts[from:to], s); err != nil {
			return nil, err
		}
	}
	return forecasts, nil
}

// predictGroups fills in the forecasts of groups that share a condition and a goal.
func (p *problem) predictGroups(ctx context.Context, model compare.Model, values Values, groups []group, forecasts []forecast, s sampling) error {
	target, forms := p.options.Target, closedFormsOf(model)
	if own := p.model.LogLikelihood; own != nil {
		forms.logLikelihood = func(t compare.Trial) float64 { return own(values, t) }
	}
	switch {
	case target == Likelihood && forms.logLikelihood == nil:
		return misuse{errors.New("it has no likelihood; fit it to fit.Quantiles, or give the Model a LogLikelihood function")}
	case target != Likelihood && model == nil:
		return misuse{errors.New("it builds nothing to simulate; give the Model a Build function that returns a compare.Model")}
	case target != Choices && forms.accuracy != nil && forms.meanRT == nil:
		return misuse{errors.New("it says nothing of times; fit it with fit.Options{Target: fit.Choices}")}
	case target == Quantiles && p.model.Clock != Milliseconds, target != Likelihood && forms.accuracy == nil:
		return p.simulate(ctx, model, groups, forecasts, s)
	}
	for i := range groups {
		g, f := &groups[i], &forecasts[i]
		if err := forms.forecast(g.pair, f); err != nil {
			return err
		}
		if target != Likelihood {
			continue
		}
		f.logs = make([]float64, len(g.trials))
		for j, t := range g.trials {
			if err := ctx.Err(); err != nil {
				return err
			}
			f.logs[j] = forms.logLikelihood(t)
		}
	}
	return nil
}

// trials returns an equal, even number of trials for each group in turn.
func (p *problem) trials(ctx context.Context, model compare.Model, groups []group, s sampling) ([]compare.Trial, error) {
	design := compare.Design{
		Trials: (s.trials + 1) / 2, Seed: p.options.Seed, Goal: groups[0].goal,
		Participants: []string{s.stream}, Workers: p.options.Workers,
	}
	for i := range groups {
		design.Pairs = append(design.Pairs, groups[i].orders[:]...)
	}
	return compare.Simulate(report.With(ctx, nil), model, design)
}

// pilots are the trials of each group that a hasty sampling tries first, and
// the share of time-outs at which it then gives up.
var pilots = []struct {
	trials   int
	hopeless float64
}{{2, 0.7}, {8, 0.2}}

// trialsAtOnce bounds the memory of an evaluation.
const trialsAtOnce = 200_000

func (p *problem) simulate(ctx context.Context, model compare.Model, groups []group, forecasts []forecast, s sampling) error {
	for _, pilot := range pilots {
		if !s.hasty {
			break
		}
		if err := p.simulate(ctx, model, groups, forecasts, sampling{stream: s.stream, trials: pilot.trials}); err != nil {
			return err
		}
		if timeoutRate(forecasts) > pilot.hopeless {
			return nil
		}
	}
	for step := max(1, trialsAtOnce/s.trials); len(groups) > 0; {
		n := min(step, len(groups))
		trials, err := p.trials(ctx, model, groups[:n], s)
		if err != nil {
			return err
		}
		for i, each := 0, len(trials)/n; i < n; i++ {
			forecasts[i] = p.summarize(trials[i*each : (i+1)*each])
		}
		groups, forecasts = groups[n:], forecasts[n:]
	}
	return nil
}

func (p *problem) summarize(trials []compare.Trial) forecast {
	var counts, sums [2]float64
	for i := range trials {
		if t := &trials[i]; t.Choice != compare.None {
			o := outcome(*t)
			counts[o]++
			sums[o] += t.RT
		}
	}
	n := float64(len(trials))
	f := forecast{shares: [2]float64{counts[correct] / n, counts[wrong] / n}, meanRT: sums[correct] / counts[correct], simulated: len(trials)}
	if p.data.hasErrors {
		f.meanRT = (sums[correct] + sums[wrong]) / (counts[correct] + counts[wrong])
	}
	if p.options.Target == Quantiles {
		f.times = distributionsOf(trials)
	}
	return f
}

func timeoutRate(forecasts []forecast) (rate float64) {
	for i := range forecasts {
		rate += forecasts[i].timeouts()
	}
	return rate / float64(len(forecasts))
}
