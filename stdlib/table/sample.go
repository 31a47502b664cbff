package table

import (
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/formula"
	"cogpad/internal/participant"
	"cogpad/internal/report"
	"cogpad/stdlib/internal/column"
)

// A Sample says whom a test is about, and whom it left out.
type Sample struct {
	// People counts the participants used. In a regression or correlation it is 0 if no column names them.
	People int
	// Excluded names the participants left out, who lack a condition or have no row with every value.
	Excluded []string
	// ExcludedRows counts those of their rows that are not counted as Missing.
	ExcludedRows int
	// Notes say what was chosen, and what deserves a second look.
	Notes []string

	unit string // the column that names the people
}

func (s *Sample) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// warn is a note that is heard even by a script that shows only some figures.
func (s *Sample) warn(format string, args ...any) {
	s.note(format, args...)
	report.Warnf(report.Caller(), format, args...)
}

// exclude records those of a column's people who are not among the kept.
func (s *Sample) exclude(everyone column.Column, kept []string) {
	s.unit, s.People = everyone.Name, len(kept)
	all := levelsOf(everyone).Levels
	if len(all) == len(kept) {
		return
	}
	used := make(map[string]bool, len(kept))
	for _, person := range kept {
		used[person] = true
	}
	s.Excluded = slices.DeleteFunc(all, func(person string) bool { return used[person] })
}

// counted is such as "3 people".
func (s Sample) counted(n int) string {
	switch {
	case !participant.Named(s.unit):
		return column.Counted(n, "level") + " of " + column.Quote(s.unit)
	case n == 1:
		return "1 person"
	}
	return fmt.Sprint(n, " people")
}

// lines are what is shown under a result's table: its method, what it used and left out, and what to report.
func (s Sample) lines(method string, rows, missing int, reports ...string) []string {
	const mostReports = 40 // as many as a table shows whole
	if len(reports) > mostReports {
		reports = []string{"Each row's Report gives its line for a paper."}
	}
	return slices.Concat([]string{method}, s.counts(rows, missing), s.Notes, reports)
}

func (s Sample) counts(rows, missing int) []string {
	used := "Used " + column.Counted(rows, "row")
	if s.unit != "" {
		used += " from " + s.counted(s.People)
	}
	var out []string
	if missing > 0 {
		out = append(out, column.Counted(missing, "row")+" with a missing value")
	}
	if len(s.Excluded) > 0 {
		who := fmt.Sprintf("%s with too few data (%s)", s.counted(len(s.Excluded)), listed(s.Excluded))
		if s.ExcludedRows > 0 {
			who += " and their " + column.Counted(s.ExcludedRows, "row")
		}
		out = append(out, who)
	}
	if len(out) == 0 {
		return []string{used + ", and left none out."}
	}
	return []string{used + ".", "Left out " + strings.Join(out, ", and ") + "."}
}

// levelsOf is a column as a factor, in the order of Levels. A missing value has the code after the last level's.
func levelsOf(c column.Column) formula.Column {
	r := rank(c)
	levels := make([]string, r.levels)
	for row, code := range r.ranks {
		if code < r.levels && levels[code] == "" {
			levels[code] = c.Text(row)
		}
	}
	return formula.Column{Levels: levels, Codes: r.ranks}
}

// findPeople counts the people who have a row with a value in each of the columns, if a column plainly names them.
// It also reports whether there are several people, of whom some have several such rows.
func (s *Sample) findPeople(t *Table, columns []column.Column) (who string, repeated bool) {
	who, ok := participant.Column(t)
	if !ok {
		return "", false
	}
	everyone := t.columns[t.index[who]]
	people := levelsOf(completeCases(t.Len(), append([]column.Column{everyone}, columns...))[0])
	s.exclude(everyone, people.Levels)
	return who, s.People > 1 && s.People < len(people.Codes)
}

// completeCases keeps the rows that have a value in every column.
func completeCases(n int, columns []column.Column) []column.Column {
	// Dropping rows may show that a column is numbers, and so that "null" in it is missing.
	for {
		columns = (&Table{columns: columns}).keep(completeRows(n, columns)).columns
		if n = columns[0].Len(); len(completeRows(n, columns)) == n {
			return columns
		}
	}
}

// varying counts the people in whose rows a variable has more than one value.
func varying(people, variable formula.Column) (count int) {
	at := func(row int) float64 { return variable.Numbers[row] }
	if variable.IsFactor() {
		at = func(row int) float64 { return float64(variable.Codes[row]) }
	}
	first := make([]float64, len(people.Levels))
	seen, varies := make([]bool, len(first)), make([]bool, len(first))
	for row, person := range people.Codes {
		if !seen[person] {
			first[person], seen[person] = at(row), true
		} else if !varies[person] && at(row) != first[person] {
			varies[person] = true
			count++
		}
	}
	return count
}

// nestedIn reports whether each level of inner occurs with only one level of outer.
func nestedIn(inner, outer formula.Column) bool { return varying(inner, outer) == 0 }

// byLevel splits values by a factor.
func byLevel[T any](factor formula.Column, values []T) [][]T {
	parts := make([][]T, len(factor.Levels))
	for row, code := range factor.Codes {
		parts[code] = append(parts[code], values[row])
	}
	return parts
}

// exactMean is exact for equal values, which summing is not.
func exactMean(values []float64) float64 {
	excess := 0.0
	for _, x := range values {
		excess += x - values[0]
	}
	return values[0] + excess/float64(len(values))
}
