package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/internal/stream"
	"cogpad/models/internal/tally"
)

// An Interval is a percentile bootstrap interval over participants.
type Interval struct {
	Condition string  // "(all)" where several are pooled
	Statistic string  // such as "Split.Slope"
	Estimate  float64 // from all the participants
	Low       float64 // the interval's lower end
	High      float64 // the interval's upper end
}

// Resampling holds the options of a bootstrap over participants.
type Resampling struct {
	Samples int     // how many resamples, from 100 to a million; 0 means 2,000
	Level   float64 // the intervals' coverage, between 0 and 1; 0 means 0.95
	Seed    int     // the same seed gives the same intervals
}

// Bootstrap gives 95% intervals for the mean time, the error rate, and the
// slope and R² of each of the Effects, in each condition, by drawing whole
// participants with replacement. Groups that share no condition keep their
// sizes. See Resampling for options.
func Bootstrap(ctx context.Context, cells []Cell) ([]Interval, error) {
	return Resampling{}.Bootstrap(ctx, cells)
}

// Bootstrap is compare.Bootstrap with these options.
func (r Resampling) Bootstrap(ctx context.Context, cells []Cell) ([]Interval, error) {
	people, err := cohortOf(cells)
	if err != nil {
		return nil, err
	}
	// Each cell's place among the pooled ones is looked up once, not once a resample.
	var pooled tally.Groups[label, tally.Tally]
	conditions := people.conditions
	places := make([]int, len(cells))
	for i, c := range cells {
		key := label{condition: c.Condition, pair: c.ascending()}
		places[i] = pooled.Place(key)
	}
	return r.intervals(ctx, people, func(drawn []int) []Interval {
		clear(pooled.Values)
		for _, person := range drawn {
			for _, i := range people.cells[person] {
				cells[i].addTo(&pooled.Values[places[i]])
			}
		}
		all := slices.DeleteFunc(cellsOf(pooled), func(c Cell) bool { return c.Trials == 0 })
		within := make([][]Cell, len(conditions))
		for _, c := range all {
			within[conditions[c.Condition]] = append(within[conditions[c.Condition]], c)
		}
		var estimates []Interval
		for i, name := range conditions.Names() {
			estimates = appendEstimates(estimates, name, within[i])
		}
		if len(conditions) > 1 {
			estimates = appendEstimates(estimates, "(all)", all)
		}
		return estimates
	})
}

// Interval bootstraps a statistic of your own, such as the difference between
// two conditions. In a resample, the participants are renamed "1", "2" and so
// on, so that one who is drawn twice counts twice, and the conditions keep
// their order.
func (r Resampling) Interval(ctx context.Context, cells []Cell, statistic func([]Cell) float64) (Interval, error) {
	if statistic == nil {
		return Interval{}, errors.New("the statistic is nil; expected a function from cells to a number")
	}
	people, err := cohortOf(cells)
	if err != nil {
		return Interval{}, err
	}
	names := Numbered(len(people.cells))
	intervals, err := r.intervals(ctx, people, func(drawn []int) []Interval {
		sample := make([]Cell, 0, len(cells))
		for place, person := range drawn {
			for _, i := range people.cells[person] {
				sample = append(sample, cells[i])
				sample[len(sample)-1].Participant = names[place]
			}
		}
		people.keepOrder(sample)
		return []Interval{{Statistic: "custom", Estimate: statistic(sample)}}
	})
	if err != nil {
		return Interval{}, err
	}
	return intervals[0], nil
}

// appendEstimates gives NaN for the effects of cells that cannot be regressed.
func appendEstimates(list []Interval, condition string, cells []Cell) []Interval {
	add := func(name string, value float64) {
		list = append(list, Interval{Condition: condition, Statistic: name, Estimate: value})
	}
	all := overall(cells)
	add("MeanRT", all.MeanRT)
	add("ErrorRate", all.ErrorRate)
	effects, err := Effects(cells)
	for _, p := range predictors {
		line := *p.in(&effects)
		if err != nil {
			line.Slope, line.R2 = math.NaN(), math.NaN()
		}
		add(p.name+".Slope", line.Slope)
		add(p.name+".R2", line.R2)
	}
	return list
}

// intervals calls estimate on everyone, and then on each resample.
func (r Resampling) intervals(ctx context.Context, people *cohort,
	estimate func(drawn []int) []Interval) ([]Interval, error) {
	samples, level := cmp.Or(r.Samples, 2000), cmp.Or(r.Level, 0.95)
	if !(level > 0 && level < 1) {
		return nil, fmt.Errorf("parameter Level is %v; expected a number between 0 and 1, such as 0.95", level)
	}
	if err := within("Samples", float64(samples), 100, 1e6); err != nil {
		return nil, err
	}
	drawn := make([]int, len(people.cells))
	for i := range drawn {
		drawn[i] = i
	}
	intervals := estimate(drawn)
	values := make([][]float64, len(intervals))
	var cursor stream.Cursor
	for sample := range samples {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		people.draw(drawn, cursor.Start(stream.Bootstrap.Seed(r.Seed), sample))
		for i, e := range estimate(drawn) {
			if finite(e.Estimate) {
				values[i] = append(values[i], e.Estimate)
			}
		}
		report.Progress(ctx, "bootstrap", sample+1, samples)
	}
	failed := 0
	for i := range intervals {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !finite(intervals[i].Estimate) {
			values[i] = nil
		} else {
			failed = max(failed, samples-len(values[i]))
		}
		slices.Sort(values[i])
		intervals[i].Low, intervals[i].High = quantile(values[i], (1-level)/2), quantile(values[i], (1+level)/2)
	}
	if failed > 0 {
		report.Warnf(ctx, "a statistic was undefined in %d of %d resamples, which its interval leaves out", failed,
			samples)
	}
	if fewest := people.smallestGroup(); fewest < 10 {
		report.Warnf(ctx, "with only %d participants in a group, bootstrap intervals are too narrow", fewest)
	}
	return intervals, nil
}
