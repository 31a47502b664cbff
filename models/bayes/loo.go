package bayes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"cogpad/internal/report"
	"cogpad/models/bayes/internal/diagnose"
	"cogpad/models/internal/bulk"
	"cogpad/models/trial"
)

const (
	looDraws   = 1000
	trustedToK = 0.7
)

// A LeftOut says how well a fit predicts one trial from all the others.
type LeftOut struct {
	Participant string
	Trial       int // its index among the trials that were fitted
	// the expected log predictive density, per millisecond if the trial has a time; higher is better
	ELPD    float64
	Penalty float64 // by how much fitting the trial itself flatters the model
	K       float64 // Pareto's k; above 0.7, the trial sways the fit too much for ELPD to be trusted
}

// LOO estimates leave-one-trial-out cross-validation from 1,000 of the draws, by Pareto-smoothed importance sampling.
// It asks how well a model predicts a further trial of the same people.
func (r Result) LOO(ctx context.Context) ([]LeftOut, error) {
	p := r.posterior
	if p == nil {
		return nil, errNoFit
	} else if !r.Converged {
		return nil, errors.New("the fit has not converged, so its draws cannot judge the model")
	}
	var all []LeftOut
	draws, people, done := p.spaced(looDraws), p.study.People, 0
	err := bulk.InOrder(ctx, p.study.Workers, len(people),
		func(ctx context.Context, j int, rows *[]LeftOut, _ *bulk.Workspace) error {
			trials := people[j].Trials()
			logs := make([][]float64, len(trials))
			for _, d := range draws {
				pointwise, err := people[j].Pointwise(ctx, p.values(d.state.Thetas[j]))
				if len(pointwise) != len(trials) {
					return cmp.Or(err, errors.New("the model no longer gives the likelihood that it gave; fit it again"))
				}
				for i, log := range pointwise {
					logs[i] = append(logs[i], log)
				}
			}
			*rows = make([]LeftOut, len(trials))
			for i := range trials {
				elpd, penalty, k := diagnose.LeftOut(logs[i])
				(*rows)[i] = LeftOut{people[j].Participant(), trials[i], elpd, penalty, k}
			}
			return nil
		}, func(rows *[]LeftOut) {
			all, done = append(all, *rows...), done+1
			report.Progress(ctx, "leaving trials out", done, len(people))
		})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b LeftOut) int { return a.Trial - b.Trial })
	return all, nil
}

// A Rank is one model's row in a comparison.
type Rank struct {
	Model     string  // its name, or its place among the arguments
	ELPD      float64 // the sum over the trials; higher is better
	SE        float64 // of that sum
	Behind    float64 // the best model's ELPD less this one's
	BehindSE  float64 // the standard error of that difference
	Effective float64 // the number of parameters that it in effect has
	WorstK    float64 // the largest Pareto k
	Doubtful  int     // trials whose k is above 0.7
}

// Compare ranks fits of the same trials, best first, by their LOO. A difference of under two of its standard errors is
// weak.
func Compare(ctx context.Context, results ...Result) ([]Rank, error) {
	var ranks []Rank
	var pointwise [][]float64
	for i, r := range results {
		rank := Rank{Model: r.Model, WorstK: math.Inf(-1)}
		if r.Model == "" || slices.ContainsFunc(ranks, func(other Rank) bool { return other.Model == r.Model }) {
			rank.Model = fmt.Sprintf("%s %d", cmp.Or(r.Model, "model"), i+1)
		}
		trials, err := r.LOO(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", rank.Model, err)
		}
		if !slices.EqualFunc(r.posterior.study.Trials, results[0].posterior.study.Trials, sameTrial) ||
			r.posterior.study.Timed != results[0].posterior.study.Timed || i > 0 && len(trials) != len(pointwise[0]) {
			return nil, fmt.Errorf("%s and %s were not fitted to the same choices and times; "+
				"expected the same trials, in the "+
				"same order, and times in both models or in neither", ranks[0].Model, rank.Model)
		}
		var elpds []float64
		for _, t := range trials {
			elpds, rank.Effective, rank.WorstK = append(elpds, t.ELPD), rank.Effective+t.Penalty, max(rank.WorstK, t.K)
			if t.K > trustedToK {
				rank.Doubtful++
			}
		}
		if rank.ELPD, rank.SE = floats.Sum(elpds), errorOfSum(elpds); rank.Doubtful > 0 {
			report.Warnf(ctx, "%s: Pareto's k is above 0.7 for %d of the trials, so the ELPD may be too high; the "+
				"result's LOO lists them", rank.Model, rank.Doubtful)
		}
		ranks, pointwise = append(ranks, rank), append(pointwise, elpds)
	}
	if len(ranks) == 0 {
		return nil, errors.New("there is nothing to compare; expected the results of bayes.Run")
	}
	better := func(a, b Rank) int { return cmp.Compare(b.ELPD, a.ELPD) }
	best := pointwise[slices.Index(ranks, slices.MinFunc(ranks, better))]
	for i := range ranks {
		behind := floats.SubTo(make([]float64, len(best)), best, pointwise[i])
		ranks[i].Behind, ranks[i].BehindSE = floats.Sum(behind), errorOfSum(behind)
	}
	slices.SortStableFunc(ranks, better)
	return ranks, nil
}

func sameTrial(a, b trial.Trial) bool {
	return a.Participant == b.Participant && a.Response == b.Response
}

func errorOfSum(terms []float64) float64 {
	return math.Sqrt(float64(len(terms)) * stat.Variance(terms, nil))
}
