package table

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/within"
)

// groupRows gathers the rows that agree in every key, in the keys' order.
// With no keys, all n rows are one group.
func groupRows(n int, keys []column.Column) [][]int32 {
	rankings := make([]ranking, len(keys))
	for j, c := range keys {
		rankings[j] = rank(c)
	}
	rows := sortRows(n, rankings)
	if len(keys) == 0 {
		return [][]int32{rows}
	}
	var groups [][]int32
	for start, end := 0, 1; start < n; end++ {
		if end == n || slices.ContainsFunc(rankings,
			func(key ranking) bool { return key.ranks[rows[end]] != key.ranks[rows[start]] }) {
			groups, start = append(groups, rows[start:end:end]), end
		}
	}
	return groups
}

// grouped also returns the keys, with a row for each group.
func (t *Table) grouped(by []string) (groups [][]int32, keys []column.Column, err error) {
	if keys, err = t.named(by); err != nil {
		return nil, nil, err
	}
	groups = groupRows(t.Len(), keys)
	var firsts []int32
	for _, rows := range groups {
		firsts = append(firsts, rows[:min(len(rows), 1)]...)
	}
	return groups, column.Take(keys, firsts), nil
}

// Levels lists a column's distinct values in order, as text, without the missing value.
func (t *Table) Levels(name string) ([]string, error) {
	_, keys, err := t.grouped([]string{name})
	if err != nil {
		return nil, err
	}
	var levels []string
	for row := range keys[0].Len() {
		if !keys[0].Missing(row) {
			levels = append(levels, keys[0].Text(row))
		}
	}
	return levels, nil
}

// A Group is the rows that have the same values in some columns.
type Group struct {
	// Key is those values as text, with "" for a missing one.
	Key []string
	// Rows has all the columns.
	Rows *Table
}

// Groups splits the table by the values of the named columns, in the order of
// Sort. Rows with a missing value form a group too.
func (t *Table) Groups(by ...string) ([]Group, error) {
	groups, keys, err := t.grouped(by)
	if err != nil {
		return nil, err
	}
	result := make([]Group, len(groups))
	for i, rows := range groups {
		result[i].Rows = t.keep(rows)
		for _, key := range keys {
			result[i].Key = append(result[i].Key, key.Text(i))
		}
	}
	return result, nil
}

// Count gives the number of rows, N, for each combination that occurs in the named columns.
func (t *Table) Count(by ...string) (*Table, error) {
	groups, keys, err := t.grouped(by)
	if err != nil {
		return nil, err
	}
	counts := make([]float64, len(groups))
	for i, rows := range groups {
		counts[i] = float64(len(rows))
	}
	return assemble(append(keys, column.OfNumbers("N", counts)))
}

// summarize gives each group's keys, counts and the named statistics of its
// values that are present.
func (t *Table) summarize(name string, by, statistics []string, of func(values []float64) []float64) (*Table, error) {
	values, err := t.Floats(name)
	if err != nil {
		return nil, err
	}
	groups, columns, err := t.grouped(by)
	if err != nil {
		return nil, err
	}
	names := append([]string{"N", "Missing"}, statistics...)
	results := make([]column.Builder, len(names))
	for i, rows := range groups {
		present := make([]float64, 0, len(rows))
		for _, row := range rows {
			if !math.IsNaN(values[row]) {
				present = append(present, values[row])
			}
		}
		row := []float64{float64(len(present)), float64(len(rows) - len(present))}
		if len(present) > 0 {
			row = append(row, of(present)...)
		}
		for j := range results {
			if j < len(row) {
				results[j].Number(row[j])
			}
			results[j].Pad(i + 1)
		}
	}
	for j := range results {
		columns = append(columns, results[j].Column(names[j]))
	}
	return assemble(columns)
}

// Summarize describes a column of numbers for each combination of the columns
// in by: t.Summarize("rt", "participant", "distance").
//
// The result has those columns and then N, Missing, Mean, SD, SE, Low, High,
// Median, Min and Max. N counts the values used. SD divides by N − 1, and Low
// and High are Student's 95% interval for the mean of the rows.
//
// Where a column plainly names participants, and their rows repeat within a
// combination, SE, Low and High count people and not rows, and a last column,
// People, says how many. To compare conditions within people, use Means.
func (t *Table) Summarize(name string, by ...string) (*Table, error) {
	criticals := within.Criticals{}
	statistics := []string{"Mean", "SD", "SE", "Low", "High", "Median", "Min", "Max"}
	summary, err := t.summarize(name, by, statistics, func(values []float64) []float64 {
		slices.Sort(values)
		n := len(values)
		mean, sd := meanAndSD(values)
		se := sd / math.Sqrt(float64(n))
		margin := criticals.Margin(se, n)
		return []float64{mean, sd, se, mean - margin, mean + margin, median(values), values[0], values[n-1]}
	})
	if err != nil {
		return nil, err
	}
	return t.countPeople(summary, name, by)
}

// Aggregate applies a function to a column's values for each combination of
// the columns in by: t.Aggregate("rt", floats.Sum, "participant"). The result
// has those columns, N, Missing, and the answers under the column's own name.
// The function gets the values that are present, in the order of their rows.
func (t *Table) Aggregate(name string, statistic func([]float64) float64, by ...string) (*Table, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	if statistic == nil {
		return nil, errNoFunction
	}
	if c.Name == "N" || c.Name == "Missing" {
		return nil, fmt.Errorf("the result has its own column %q; Rename this one first", c.Name)
	}
	return t.summarize(name, by, []string{c.Name}, func(values []float64) []float64 {
		return []float64{statistic(values)}
	})
}

// meanAndSD is exact for equal values, which summing is not.
func meanAndSD(sorted []float64) (mean, sd float64) {
	switch n := len(sorted); {
	case n == 1:
		return sorted[0], math.NaN()
	case sorted[0] == sorted[n-1]:
		return sorted[0], sorted[0] - sorted[n-1]
	}
	return stat.MeanStdDev(sorted, nil)
}

func median(sorted []float64) float64 {
	n := len(sorted)
	return sorted[(n-1)/2]/2 + sorted[n/2]/2
}

// A Description sums up one column.
type Description struct {
	// Column is its name.
	Column string
	// Kind is what it holds.
	Kind Kind
	// N counts its values, Missing its rows without one, and Distinct its different values.
	N, Missing, Distinct int
	// Mean, SD, Min, Median and Max are NaN for text.
	Mean, SD, Min, Median, Max float64
}

// Describe sums up every column: a first look at a file.
func (t *Table) Describe() []Description {
	descriptions := make([]Description, len(t.columns))
	for j, c := range t.columns {
		n, none := len(completeRows(c.Len(), t.columns[j:j+1])), math.NaN()
		d := Description{c.Name, Kind(c.Kind()), n, c.Len() - n, int(rank(c).levels), none, none, none, none, none}
		if d.Kind != Text && n > 0 {
			values, _ := c.Numbers() // only text can fail
			values = slices.DeleteFunc(values, math.IsNaN)
			slices.Sort(values)
			d.Mean, d.SD = meanAndSD(values)
			d.Min, d.Median, d.Max = values[0], median(values), values[n-1]
		}
		descriptions[j] = d
	}
	return descriptions
}
