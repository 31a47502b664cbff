package fit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
)

// A Recovery says how well a design gives back the parameters that made its data.
type Recovery struct {
	Parameters []Recovered // a row for each estimate
	Fits       []Refit     // a row for each estimate in each simulated data set, to chart
	DataSets   int         // that were simulated and fitted
	Converged  int         // of those fits
}

// Recovered is how well one estimate was recovered.
type Recovered struct {
	Name        string  // as in an Individual's Values
	True        float64 // the mean of the generating values
	Bias        float64 // the mean of the estimates less those values
	Spread      float64 // the standard deviation of those differences
	SE          float64 // the median standard error, which should be close to Spread
	Coverage    float64 // the share of 95% intervals that hold the generating value
	Correlation float64 // of estimates with generating values; NaN unless those differ between participants
}

// A Refit is one estimate from one simulated data set.
type Refit struct {
	DataSet   int     // counting from 1
	Name      string  // as in an Individual's Values
	True      float64 // the generating value
	Value     float64 // the estimate
	SE        float64 // its standard error
	Low, High float64 // its 95% interval
}

// Summary shows a recovery as the table of its Parameters.
func (r Recovery) Summary() (tables []any, lines []string) {
	return []any{r.Parameters}, []string{fmt.Sprintf("%d simulated data sets; %d fits converged.", r.DataSets,
		r.Converged)}
}

// Recover tries whether a design can tell a model's parameters. It fits each
// participant, and then, taking the participants in turn, simulates their very
// trials from their estimates and fits those, 100 times in all. See Options for
// the number, for given values and for a pooled fit. If interrupted, it sums up what it has.
func Recover(ctx context.Context, model Model, trials any) (Recovery, error) {
	return Options{}.Recover(ctx, model, trials)
}

// Recover is fit.Recover with these options.
func (o Options) Recover(ctx context.Context, model Model, trials any) (Recovery, error) {
	studies, err := o.prepare(ctx, Options.readTrials, trials, model)
	if err != nil {
		return Recovery{}, err
	}
	s, count := studies[0], cmp.Or(o.Replications, 100)
	var generators []generator
	if o.Truth != nil {
		generators, err = s.givenGenerators()
	} else {
		generators, err = s.generators(ctx, count)
	}
	if err != nil {
		return Recovery{}, err
	}
	results, err := succeeded(ctx, attemptAll(ctx, "data sets", s.workers, count,
		func(ctx context.Context, i, cores int) (replica, error) {
			return generators[i%len(generators)].replicate(ctx, i, cores)
		}), count)
	if err != nil {
		return Recovery{}, err
	}
	r := Recovery{DataSets: len(results)}
	for _, one := range results {
		if r.Fits = append(r.Fits, one.fits...); one.converged {
			r.Converged++
		}
	}
	for _, q := range s.quantities() {
		if own := slices.DeleteFunc(slices.Clone(r.Fits), func(f Refit) bool {
			return f.Name != q.label()
		}); len(own) > 0 {
			r.Parameters = append(r.Parameters, sumUp(own))
		}
	}
	return r, nil
}

func (s *study) givenGenerators() (generators []generator, err error) {
	var labels []string
	var values []float64
	for _, q := range s.quantities() {
		labels, values = append(labels, q.label()), append(values, s.options.Truth[q.label()])
	}
	if given := slices.Sorted(maps.Keys(s.options.Truth)); !slices.Equal(given, slices.Sorted(slices.Values(labels))) {
		return nil, fmt.Errorf("option Truth has values for %q; expected one for each of %q", given, labels)
	}
	_, own := s.designs()
	for _, used := range own {
		generators = append(generators, generator{s, used, values})
	}
	return generators, nil
}

type replica struct {
	fits      []Refit
	converged bool
}

func (g generator) replicate(ctx context.Context, number, cores int) (r replica, err error) {
	trials, err := g.simulate(ctx, number)
	if err != nil {
		return r, g.model.explain(err)
	}
	solved, err := g.refit(ctx, trials, cores, withIntervals)
	if err != nil {
		return r, err
	}
	estimates := slices.DeleteFunc(solved.estimates(), func(e Estimate) bool { return e.Status == fixed })
	for k, e := range estimates {
		if e.fitted() {
			r.fits = append(r.fits, Refit{number + 1, e.label(), significant(g.reported[k], 10), e.Value, e.SE, e.Low,
				e.High})
		}
	}
	r.converged = solved.converged
	return r, nil
}

func sumUp(fits []Refit) Recovered {
	var truths, values, misses mean
	var errors []float64
	covered := 0.0
	for _, f := range fits {
		truths.add(mean{responses: 1, time: f.True})
		values.add(mean{responses: 1, time: f.Value})
		misses.add(mean{responses: 1, time: f.Value - f.True})
		if !math.IsNaN(f.SE) {
			errors = append(errors, f.SE)
		}
		if f.Low <= f.True && f.True <= f.High {
			covered++
		}
	}
	r := Recovered{
		fits[0].Name, truths.time, misses.time, math.Sqrt(misses.variance), newSample(errors).quantile(0.5),
		covered / float64(len(fits)), math.NaN(),
	}
	if truths.variance > 0 { // var(a − b) = var a + var b − 2·cov(a, b)
		r.Correlation = (truths.variance + values.variance - misses.variance) /
			(2 * math.Sqrt(truths.variance*values.variance))
	}
	return r
}
