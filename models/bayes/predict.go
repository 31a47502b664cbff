package bayes

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/bayes/internal/diagnose"
	"cogpad/models/bayes/internal/mcmc"
	"cogpad/models/fit"
	"cogpad/models/internal/bulk"
	"cogpad/models/internal/stream"
	"cogpad/models/internal/tally"
	"cogpad/models/trial"
)

const replications = 200

// A Prediction is one figure of the data, beside what the model makes of it in 200 simulated studies of the same
// trials.
type Prediction struct {
	Group     trial.Stimulus // the covariates that its trials share
	Response  string         // "correct" or "error"; the choice if none is right; "none" for a time-out
	Measure   string         // "share" of the group's trials, or a quantile of their times: "0.1", "0.5" or "0.9"
	Data      float64        // observed, over all the participants
	Model     float64        // the median of the simulated studies
	Low, High float64        // the range of 95% of them
}

// PriorCheck simulates the study from the priors alone, to show whether they expect data like people's, before any fit.
// The trials are grouped by the named covariates, or else by those of the model's formulas. chart.Predictions draws it.
func PriorCheck(ctx context.Context, model fit.Model, trials any, by ...string) ([]Prediction, error) {
	return Options{}.PriorCheck(ctx, model, trials, by...)
}

// PriorCheck is bayes.PriorCheck with these options.
func (o Options) PriorCheck(ctx context.Context, model fit.Model, trials any, by ...string) ([]Prediction, error) {
	h, err := o.newHierarchy(ctx, model, trials)
	if err != nil {
		return nil, err
	}
	// A draw that leaves a parameter's bounds has no weight in the posterior either.
	const tries = 200
	return h.predict(ctx, by, func(ctx context.Context, replication int) (simulated []trial.Trial, err error) {
		rng := stream.New(o.Seed, "bayes: prior", replication)
		for range tries {
			if simulated, err = h.simulate(ctx, h.model.FromPrior(rng), replication); err == nil || ctx.Err() != nil {
				return simulated, err
			}
		}
		return nil, fmt.Errorf("the priors hardly ever give values that the model takes; expected narrower ones, "+
			"or wider bounds: %w", err)
	})
}

// Predictions simulates the study from the posterior, to show where the fitted model misses the data.
// The trials are grouped as by PriorCheck. chart.Predictions draws them.
func (r Result) Predictions(ctx context.Context, by ...string) ([]Prediction, error) {
	if r.posterior == nil {
		return nil, errNoFit
	} else if !r.Converged {
		report.Warnf(ctx, "the fit has not converged, so these predictions may not be the model's")
	}
	draws := r.posterior.spaced(replications)
	return r.posterior.predict(ctx, by, func(ctx context.Context, replication int) ([]trial.Trial, error) {
		return r.posterior.simulate(ctx, *draws[replication%len(draws)].state, replication)
	})
}

func (h *hierarchy) simulate(ctx context.Context, s mcmc.State, replication int) (all []trial.Trial, err error) {
	for j, p := range h.study.People {
		trials, err := p.Simulate(ctx, h.values(s.Thetas[j]), replication)
		if err != nil {
			return nil, err
		}
		all = append(all, trials...)
	}
	return all, nil
}

// A figure names a Prediction.
type figure struct {
	group             trial.Stimulus
	response, measure string
}

// A shown is what decides a trial's group.
type shown struct{ participant, condition, stimulus string }

func shownIn(t trial.Trial) shown { return shown{t.Participant, t.Condition, t.Key()} }

func (h *hierarchy) predict(
	ctx context.Context, by []string, simulate func(context.Context, int) ([]trial.Trial, error),
) ([]Prediction, error) {
	groups, err := h.study.Groups(by)
	if err != nil {
		return nil, err
	}
	groupOf := map[shown]trial.Stimulus{}
	for i, t := range h.study.Trials {
		groupOf[shownIn(t)] = groups[i]
	}
	observed := h.figures(h.study.Trials, groupOf)
	simulated, done := make([][]float64, len(observed.Keys)), 0
	err = bulk.InOrder(ctx, h.study.Workers, replications,
		func(ctx context.Context, i int, found *map[figure]float64, _ *bulk.Workspace) error {
			trials, err := simulate(ctx, i)
			figures := h.figures(trials, groupOf)
			*found = map[figure]float64{}
			for j, f := range figures.Keys {
				(*found)[f] = figures.Values[j]
			}
			return err
		}, func(found *map[figure]float64) {
			for i, f := range observed.Keys {
				if value, ok := (*found)[f]; ok || f.measure == "share" {
					simulated[i] = append(simulated[i], value)
				}
			}
			done++
			report.Progress(ctx, "simulating studies", done, replications)
		})
	if err != nil {
		return nil, err
	}
	rows := make([]Prediction, len(observed.Keys))
	for i, f := range observed.Keys {
		rows[i] = Prediction{f.group, f.response, f.measure, observed.Values[i], math.NaN(), math.NaN(), math.NaN()}
		if values := simulated[i]; len(values) >= replications/10 {
			slices.Sort(values)
			rows[i].Model, rows[i].Low, rows[i].High = diagnose.Quantile(values, 0.5), diagnose.Quantile(values, 0.025),
				diagnose.Quantile(values, 0.975)
		}
	}
	slices.SortStableFunc(rows, func(a, b Prediction) int {
		return cmp.Or(compareGroups(a.Group, b.Group), cmp.Compare(a.Response, b.Response))
	})
	return rows, nil
}

func compareGroups(a, b trial.Stimulus) (order int) {
	for _, name := range a.Names() {
		if order == 0 && a.IsNumber(name) {
			order = cmp.Compare(a.Number(name), b.Number(name))
		} else if order == 0 {
			order = cmp.Compare(a.Text(name), b.Text(name))
		}
	}
	return order
}

// figures gives each group's share of each response, and the quantiles of those that were given at least five times.
func (h *hierarchy) figures(
	trials []trial.Trial, groupOf map[shown]trial.Stimulus,
) (figures tally.Groups[figure, float64]) {
	var times tally.Groups[figure, []float64]
	sizes := map[trial.Stimulus]float64{}
	for _, t := range trials {
		f := figure{group: groupOf[shownIn(t)], response: cmp.Or(t.Choice, "none")}
		if t.Choice != "" && t.Answer() != "" {
			f.response = map[bool]string{true: "correct", false: "error"}[t.Correct()]
		}
		list := times.Of(f)
		*list = append(*list, t.RT)
		sizes[f.group]++
	}
	for i, f := range times.Keys {
		list := times.Values[i]
		*figures.Of(figure{f.group, f.response, "share"}) = float64(len(list)) / sizes[f.group]
		if slices.Sort(list); !h.study.Timed || f.response == "none" || len(list) < 5 {
			continue
		}
		for _, share := range []float64{0.1, 0.5, 0.9} {
			*figures.Of(figure{f.group, f.response, fmt.Sprint(share)}) = diagnose.Quantile(list, share)
		}
	}
	return figures
}
