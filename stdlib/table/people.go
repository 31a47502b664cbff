package table

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"cogpad/internal/participant"
	"cogpad/internal/report"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/within"
)

// A breakdown is a column of numbers, divided by condition and then by person.
type breakdown struct {
	values []float64
	who    []column.Column // the participants' column, or none if all rows are one person's
	keys   []column.Column // with a row for each condition
	// conditions has the rows of each person in each. Rows that lack the value or a person are not in it.
	conditions [][]personRows
	missing    []int // counts those rows in each condition
	unplaced   int   // rows that lack a condition
}

type personRows struct {
	person int
	rows   []int32
}

// participants is the named column or, for "", the one that plainly names participants, if there is one.
func (t *Table) participants(name string) ([]column.Column, error) {
	if name == "" {
		var found bool
		if name, found = participant.Column(t); !found {
			return nil, nil
		}
	}
	return t.named([]string{name})
}

func (t *Table) breakDown(name, who string, by []string) (b breakdown, err error) {
	c, err := t.column(name)
	if err != nil {
		return b, err
	}
	if b.values, err = c.Numbers(); err != nil {
		return b, err
	}
	if row := slices.IndexFunc(b.values, func(x float64) bool { return math.IsInf(x, 0) }); row >= 0 {
		return b, c.Unexpected(row, "a finite number")
	}
	if b.who, err = t.participants(who); err != nil {
		return b, err
	}
	groups, keys, err := t.grouped(by)
	if err != nil {
		return b, err
	}
	people := ranking{make([]int32, t.Len()), 1}
	if b.who != nil {
		people = rank(b.who[0])
	}
	placed := completeRows(len(groups), keys)
	b.keys, b.unplaced = column.Take(keys, placed), t.Len()
	for _, i := range placed {
		rows := slices.DeleteFunc(slices.Clone(groups[i]), func(row int32) bool {
			return math.IsNaN(b.values[row]) || people.ranks[row] == people.levels
		})
		b.conditions = append(b.conditions, byPerson(rows, people))
		b.missing = append(b.missing, len(groups[i])-len(rows))
		b.unplaced -= len(groups[i])
	}
	return b, nil
}

func byPerson(rows []int32, people ranking) (all []personRows) {
	slices.SortStableFunc(rows, func(a, b int32) int { return int(people.ranks[a] - people.ranks[b]) })
	for start, end := 0, 1; start < len(rows); end++ {
		if person := people.ranks[rows[start]]; end == len(rows) || people.ranks[rows[end]] != person {
			all, start = append(all, personRows{int(person), rows[start:end]}), end
		}
	}
	return all
}

func (b breakdown) valuesOf(rows []int32) []float64 {
	return Map(rows, func(row int32) float64 { return b.values[row] })
}

func (b breakdown) sortedValuesOf(rows []int32) []float64 {
	values := b.valuesOf(rows)
	slices.Sort(values)
	return values
}

func (b breakdown) warnOfUnplaced(method string) {
	if b.unplaced > 0 {
		names := Map(b.keys, func(c column.Column) string { return c.Name })
		report.Warnf(report.Caller(), "%s left out %s with no value for %s",
			method, column.Counted(b.unplaced, "row"), listed(names))
	}
}

// An estimateTable gathers the rows of a table of means over people.
type estimateTable struct {
	conditions  []int32 // of each row
	estimates   []within.Estimate
	missing     []float64
	proportions bool // whether intervals stop at 0 and 1
}

func (e *estimateTable) add(condition int, estimate within.Estimate, missing int) {
	e.conditions, e.estimates = append(e.conditions, int32(condition)), append(e.estimates, estimate)
	e.missing = append(e.missing, float64(missing))
}

// table has the conditions, then the leading columns, and then the estimates, whose means go under name.
func (e *estimateTable) table(keys []column.Column, name string, leading ...column.Column) (*Table, error) {
	criticals := within.Criticals{}
	numbers := func(name string, of func(within.Estimate) float64) column.Column {
		return column.OfNumbers(name, Map(e.estimates, of))
	}
	end := func(side float64) func(within.Estimate) float64 {
		return func(estimate within.Estimate) float64 {
			x := estimate.Mean + side*criticals.Margin(estimate.SE, estimate.N)
			if e.proportions {
				return min(max(x, 0), 1)
			}
			return x
		}
	}
	var intervals column.Packer
	for _, estimate := range e.estimates {
		switch {
		case estimate.N < 2:
			intervals.Add("")
		case estimate.Kind == within.Within:
			intervals.Add("within")
		default:
			intervals.Add("ordinary")
		}
	}
	results := append(leading,
		numbers(name, func(e within.Estimate) float64 { return e.Mean }),
		numbers("SD", func(e within.Estimate) float64 { return e.SD }),
		numbers("SE", func(e within.Estimate) float64 { return e.SE }),
		numbers("Low", end(-1)),
		numbers("High", end(+1)),
		column.OfTexts("Interval", intervals.Texts(), column.Source{}),
		numbers("People", func(e within.Estimate) float64 { return float64(e.N) }),
		numbers("Dropped", func(e within.Estimate) float64 { return float64(len(e.Dropped)) }),
		column.OfNumbers("Missing", e.missing),
	)
	return assemble(slices.Concat(column.Take(keys, e.conditions), results))
}

// Means averages each participant's rows in each condition, and then the participants:
// t.Means("rt", "participant", "congruency"). For the participant, "" takes the
// column that plainly names them.
//
// The result has the columns in by and then Mean, SD (among people), SE, Low and
// High (the 95% interval), Interval, People, Dropped and Missing.
//
// Where the same people have several conditions, SE is Cousineau and Morey's and
// Interval is "within"; each group of a mixed design is corrected by itself.
// People who lack one of those conditions are left out of all, as in a
// repeated-measures analysis, and counted in Dropped. If that would lose over a
// quarter of them, all stay and Interval is "ordinary", as it is between groups.
// Missing counts the rows with no value or no participant.
func (t *Table) Means(name, participant string, by ...string) (*Table, error) {
	b, err := t.breakDown(name, participant, by)
	if err != nil {
		return nil, err
	}
	if b.who == nil {
		return nil, fmt.Errorf(`no column plainly names several participants; name it, as in Means(%q, "who"), `+
			"or use Summarize for independent rows", name)
	}
	b.warnOfUnplaced("Means")
	cells := make([][]within.Score, len(b.conditions))
	for i, people := range b.conditions {
		cells[i] = Map(people, func(p personRows) within.Score {
			return within.Score{Person: p.person, Value: stat.Mean(b.valuesOf(p.rows), nil)}
		})
	}
	var result estimateTable
	for i, estimate := range within.Means(cells) {
		result.add(i, estimate, b.missing[i])
	}
	return result.table(b.keys, "Mean")
}

// countPeople corrects the SE, Low and High of Summarize's result where they
// would take several rows of one known participant, among others, as independent.
func (t *Table) countPeople(summary *Table, name string, by []string) (*Table, error) {
	who, found := participant.Column(t)
	if !found || summary.Has(who) {
		return summary, nil
	}
	people := rank(t.columns[t.index[who]])
	values, _ := t.Floats(name) // Summarize has read them
	groups, _, _ := t.grouped(by)
	means, _ := summary.Floats("Mean")
	ses, counts := make([]float64, len(groups)), make([]float64, len(groups))
	dependent := false
	for i, rows := range groups {
		rows = slices.DeleteFunc(rows, func(row int32) bool { return math.IsNaN(values[row]) })
		var clusters [][]int32
		for _, p := range byPerson(rows, people) {
			if p.person == int(people.levels) { // rows of nobody known stand alone
				clusters = slices.AppendSeq(clusters, slices.Chunk(p.rows, 1))
			} else {
				clusters = append(clusters, p.rows)
			}
		}
		ses[i], counts[i] = clusteredSE(values, means[i], clusters, len(rows)), float64(len(clusters))
		dependent = dependent || len(clusters) > 1 && len(clusters) < len(rows)
	}
	if !dependent {
		return summary, nil
	}
	criticals, lows, highs := within.Criticals{}, make([]float64, len(groups)), make([]float64, len(groups))
	for i, mean := range means {
		margin := criticals.Margin(ses[i], int(counts[i]))
		lows[i], highs[i] = mean-margin, mean+margin
	}
	summary, err := summary.with(column.OfNumbers("SE", ses), column.OfNumbers("Low", lows),
		column.OfNumbers("High", highs))
	if err != nil {
		return nil, err
	}
	return assemble(append(summary.columns, column.OfNumbers("People", counts)))
}

// clusteredSE is the standard error of the mean of n rows that come in clusters (the CR2 estimator):
//
//	SE² = Σ_g (Σ_i (y_gi − ȳ))² / (1 − n_g/n) / n²
//
// With equal clusters it is the standard error of their means.
func clusteredSE(values []float64, mean float64, clusters [][]int32, n int) float64 {
	if len(clusters) < 2 {
		return math.NaN()
	}
	sum := 0.0
	for _, rows := range clusters {
		residual := 0.0
		for _, row := range rows {
			residual += values[row] - mean
		}
		sum += residual * residual / (1 - float64(len(rows))/float64(n))
	}
	return math.Sqrt(sum) / float64(n)
}
