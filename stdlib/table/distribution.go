package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"cogpad/internal/report"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/within"
)

const mostBins = 1000

// A Distribution says where Quantiles, Delta and ConditionalAccuracy cut each person's times:
//
//	table.Distribution{Shares: table.Seq(0.1, 0.9, 0.1)}.Quantiles(t, "rt", "participant", "distance")
type Distribution struct {
	// Shares are the quantiles' probabilities, ascending from 0 to 1. The default is 0.1, 0.3, 0.5, 0.7 and 0.9.
	Shares []float64
	// Bins is the number of bins for ConditionalAccuracy, from 1 to 1,000. The default is 5.
	Bins int
}

// Quantiles vincentises a column: it finds each participant's quantiles in each
// condition, as R's quantile does by default, and averages them over participants.
// t.Quantiles("rt", "participant", "distance") gives the columns in by, Share, and
// then those of Means, whose rules hold for each share. For the participant, ""
// takes the column that plainly names them, or else all rows as one person's.
func (t *Table) Quantiles(name, participant string, by ...string) (*Table, error) {
	return Distribution{}.Quantiles(t, name, participant, by...)
}

// Delta is the table of a delta plot: how the effect of a condition with two levels
// changes from fast responses to slow ones. t.Delta("rt", "participant", "congruency")
// gives the columns in by, Contrast, Share, Time, Difference, and then those of Means from SD on.
//
// Difference is each participant's quantile at the second level less that at the
// first, in the order of Levels, and Time is the mean of the two. Both are
// averaged over the participants who have both levels; Dropped counts the others.
func (t *Table) Delta(name, participant, condition string, by ...string) (*Table, error) {
	return Distribution{}.Delta(t, name, participant, condition, by...)
}

// ConditionalAccuracy cuts each participant's trials in each condition into five
// bins, at their own quantiles of time, and averages each bin's accuracy over participants.
// t.ConditionalAccuracy("rt", "correct", "participant", "congruency") gives the columns
// in by, Bin, Time (the mean), Accuracy, and then those of Means from SD on.
// A time that equals an edge goes in the faster bin, and intervals stop at 0 and 1.
func (t *Table) ConditionalAccuracy(name, correct, participant string, by ...string) (*Table, error) {
	return Distribution{}.ConditionalAccuracy(t, name, correct, participant, by...)
}

func (d Distribution) shares() ([]float64, error) {
	if len(d.Shares) == 0 {
		return []float64{0.1, 0.3, 0.5, 0.7, 0.9}, nil
	}
	for i, share := range d.Shares {
		if !(share >= 0 && share <= 1) || i > 0 && share <= d.Shares[i-1] || i >= mostBins {
			return nil, fmt.Errorf("share %d is %v; expected up to %d probabilities that ascend from 0 to 1",
				i+1, share, mostBins)
		}
	}
	return d.Shares, nil
}

// quantile interpolates between order statistics, at h = (n − 1)·share (Hyndman and Fan's type 7).
func quantile(sorted []float64, share float64) float64 {
	whole, part := math.Modf(float64(len(sorted)-1) * share)
	low, high := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return low + float64(part*(high-low)) // the conversion rules out a fused multiply-add
}

// quantiles has, for each share and then each condition, every person's quantile.
func (b breakdown) quantiles(shares []float64) [][][]within.Score {
	all := Map(shares, func(float64) [][]within.Score { return make([][]within.Score, len(b.conditions)) })
	for i, people := range b.conditions {
		for _, p := range people {
			sorted := b.sortedValuesOf(p.rows)
			for k, share := range shares {
				all[k][i] = append(all[k][i], within.Score{Person: p.person, Value: quantile(sorted, share)})
			}
		}
	}
	return all
}

// check refuses a result that is too large, and warns of people with fewer trials than there are cuts.
func (b breakdown) check(method string, cuts int, noun string) error {
	few, all := 0, 0
	for _, people := range b.conditions {
		all += len(people)
		few += len(Filter(people, func(p personRows) bool { return len(p.rows) < cuts }))
	}
	if err := checkSize(max(all, len(b.conditions)), 10*cuts); err != nil {
		return err
	}
	b.warnOfUnplaced(method)
	if few > 0 {
		report.Warnf(report.Caller(), "%s: in %d of %d cells a participant has fewer trials than there are %s (%d)",
			method, few, all, noun, cuts)
	}
	return nil
}

// Quantiles is Table.Quantiles at d's shares.
func (d Distribution) Quantiles(t *Table, name, participant string, by ...string) (*Table, error) {
	shares, err := d.shares()
	if err != nil {
		return nil, err
	}
	b, err := t.breakDown(name, participant, by)
	if err != nil {
		return nil, err
	}
	if err := b.check("Quantiles", len(shares), "quantiles"); err != nil {
		return nil, err
	}
	estimates := Map(b.quantiles(shares), within.Means)
	var result estimateTable
	for i := range b.conditions {
		for k := range shares {
			result.add(i, estimates[k][i], b.missing[i])
		}
	}
	return result.table(b.keys, "Mean", column.OfNumbers("Share", slices.Repeat(shares, len(b.conditions))))
}

// Delta is Table.Delta at d's shares.
func (d Distribution) Delta(t *Table, name, participant, condition string, by ...string) (*Table, error) {
	shares, err := d.shares()
	if err != nil {
		return nil, err
	}
	b, err := t.breakDown(name, participant, append(slices.Clone(by), condition))
	if err != nil {
		return nil, err
	}
	levels, _ := t.Levels(condition) // breakDown found it
	if len(levels) != 2 {
		return nil, fmt.Errorf("column %q has %s (%s); expected two: choose them with Where",
			condition, column.Counted(len(levels), "level"), listed(levels))
	}
	if err := b.check("Delta", len(shares), "quantiles"); err != nil {
		return nil, err
	}
	quantiles, keys := b.quantiles(shares), b.keys[:len(by)]
	var result estimateTable
	var times []float64
	var contrasts column.Packer
	for _, pair := range groupRows(len(b.conditions), keys) {
		first, last := pair[0], pair[len(pair)-1]
		for _, cells := range quantiles {
			second, missing := cells[last], b.missing[first]+b.missing[last]
			if first == last { // these rows have one level only
				second, missing = nil, b.missing[first]
			}
			difference, time := pairUp(cells[first], second)
			result.add(int(first), difference, missing)
			times = append(times, time)
			contrasts.Add(levels[1] + " − " + levels[0])
		}
	}
	if !slices.ContainsFunc(result.estimates, func(e within.Estimate) bool { return e.N > 0 }) {
		return nil, fmt.Errorf("no participant has both levels of %q; to compare groups, use Quantiles", condition)
	}
	return result.table(keys, "Difference", column.OfTexts("Contrast", contrasts.Texts(), column.Source{}),
		column.OfNumbers("Share", slices.Repeat(shares, len(times)/len(shares))), column.OfNumbers("Time", times))
}

// pairUp sums up second − first, and the mean of the two, over the people who have both. Both lists ascend by person.
func pairUp(first, second []within.Score) (difference within.Estimate, mean float64) {
	var differences, means []within.Score
	var dropped []int
	for len(first) > 0 || len(second) > 0 {
		switch {
		case len(second) == 0 || len(first) > 0 && first[0].Person < second[0].Person:
			dropped, first = append(dropped, first[0].Person), first[1:]
		case len(first) == 0 || second[0].Person < first[0].Person:
			dropped, second = append(dropped, second[0].Person), second[1:]
		default:
			differences = append(differences, within.Score{Value: second[0].Value - first[0].Value})
			means = append(means, within.Score{Value: (second[0].Value + first[0].Value) / 2})
			first, second = first[1:], second[1:]
		}
	}
	both := within.Ordinary([][]within.Score{differences, means})
	both[0].Dropped = dropped
	return both[0], both[1].Mean
}

// ConditionalAccuracy is Table.ConditionalAccuracy with d's number of bins.
func (d Distribution) ConditionalAccuracy(t *Table, name, correct, participant string, by ...string) (*Table, error) {
	bins := cmp.Or(d.Bins, 5)
	if bins < 1 || bins > mostBins {
		return nil, fmt.Errorf("cannot make %d bins; expected 1 to %d", bins, mostBins)
	}
	scored, right, err := t.scored(name, correct)
	if err != nil {
		return nil, err
	}
	b, err := scored.breakDown(name, participant, by)
	if err != nil {
		return nil, err
	}
	if err := b.check("ConditionalAccuracy", bins, "bins"); err != nil {
		return nil, err
	}
	accuracies, times := make([][][]within.Score, bins), make([][][]within.Score, bins)
	for k := range bins {
		accuracies[k], times[k] = make([][]within.Score, len(b.conditions)), make([][]within.Score, len(b.conditions))
	}
	for i, people := range b.conditions {
		for _, p := range people {
			for k, rows := range b.cut(p.rows, bins) {
				if len(rows) > 0 {
					accuracy := stat.Mean(Map(rows, func(row int32) float64 { return right[row] }), nil)
					accuracies[k][i] = append(accuracies[k][i], within.Score{Person: p.person, Value: accuracy})
					times[k][i] = append(times[k][i],
						within.Score{Person: p.person, Value: stat.Mean(b.valuesOf(rows), nil)})
				}
			}
		}
	}
	meanAccuracy, meanTime := Map(accuracies, within.Means), Map(times, within.Means)
	result := estimateTable{proportions: true}
	var binColumn, timeColumn []float64
	for i := range b.conditions {
		for k := range bins {
			result.add(i, meanAccuracy[k][i], b.missing[i])
			binColumn, timeColumn = append(binColumn, float64(k+1)), append(timeColumn, meanTime[k][i].Mean)
		}
	}
	return result.table(b.keys, "Accuracy", column.OfNumbers("Bin", binColumn), column.OfNumbers("Time", timeColumn))
}

// scored reads a column of right and wrong as 1 and 0, and takes away the time of each row that has neither.
func (t *Table) scored(name, correct string) (*Table, []float64, error) {
	columns, err := t.named([]string{name, correct})
	if err != nil {
		return nil, nil, err
	}
	right, timed := make([]float64, t.Len()), make([]int32, t.Len())
	for row := range right {
		if timed[row] = -1; columns[0].Missing(row) || columns[1].Missing(row) {
			continue
		}
		truth, err := boolAt(columns[1], row)
		if err != nil {
			return nil, nil, err
		}
		if timed[row] = int32(row); truth {
			right[row] = 1
		}
	}
	t, err = t.with(column.Take(columns[:1], timed)...)
	return t, right, err
}

// cut divides rows into bins at the quantiles of their values. Equal values stay together, so a bin may be empty.
func (b breakdown) cut(rows []int32, bins int) [][]int32 {
	slices.SortStableFunc(rows, func(i, j int32) int { return cmp.Compare(b.values[i], b.values[j]) })
	parts, start := make([][]int32, bins), 0
	for k := range parts {
		// No value lies between a quantile and the order statistic below it, which whole numbers find exactly.
		edge, end := b.values[rows[(len(rows)-1)*(k+1)/bins]], start
		for end < len(rows) && b.values[rows[end]] <= edge {
			end++
		}
		parts[k], start = rows[start:end], end
	}
	return parts
}
