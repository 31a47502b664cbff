package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/report"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
)

// Join adds to each row the columns of the row in other that agrees with it in
// the named columns: trials.Join(people, "participant").
//
// Every row is kept, once and in order. One with no match gets missing values,
// with a warning, and one with several is an error. An added column whose name
// is taken gets ".2" after it.
func (t *Table) Join(h *host.Host, other *Table, on ...string) (*Table, error) {
	if other == nil || len(on) == 0 {
		return nil, errors.New(`expected a table and the columns to match, as in trials.Join(people, "participant")`)
	}
	mine, err := t.named(on)
	if err != nil {
		return nil, err
	}
	theirs, err := other.named(on)
	if err != nil {
		return nil, fmt.Errorf("in the table to add: %w", err)
	}
	keys := make([]column.Column, len(on))
	for j := range keys {
		keys[j] = column.Concat(mine[j].Name, []column.Column{mine[j], theirs[j]})
	}
	n := int32(t.Len())
	matches := slices.Repeat([]int32{-1}, t.Len())
	for _, rows := range groupRows(t.Len()+other.Len(), keys) {
		split, _ := slices.BinarySearch(rows, n)
		isMissing := func(c column.Column) bool { return c.Missing(int(rows[0])) }
		if split == 0 || split == len(rows) || slices.ContainsFunc(keys, isMissing) {
			continue
		}
		if len(rows)-split > 1 {
			return nil, fmt.Errorf("the table to add has %d rows with %s; expected one: match on more columns, "+
				"or join the other way round", len(rows)-split, describeKey(keys, rows[0]))
		}
		for _, row := range rows[:split] {
			matches[row] = rows[split] - n
		}
	}
	if first := slices.Index(matches, -1); first >= 0 {
		unmatched := len(slices.DeleteFunc(slices.Clone(matches), func(match int32) bool { return match >= 0 }))
		report.Warnf(h.Context(), "Join found no match for %s, the first with %s",
			column.Counted(unmatched, "row"), describeKey(mine, int32(first)))
	}
	added := column.Take(other.except(theirs), matches)
	for j, c := range added {
		for number := 2; t.Has(added[j].Name) || added[j].Name != c.Name && other.Has(added[j].Name); number++ {
			added[j].Name = fmt.Sprintf("%s.%d", c.Name, number)
		}
	}
	return assemble(slices.Concat(t.columns, added))
}

func describeKey(keys []column.Column, row int32) string {
	parts := make([]string, len(keys))
	for j, c := range keys {
		parts[j] = c.Name + " " + column.Quote(c.Text(int(row)))
	}
	return strings.Join(parts, " and ")
}

// Wider pivots: it gives a row to each combination of the columns in by, and a
// column to each value of names, filled from values.
//
//	means.Wider("congruency", "Mean", "participant")
//
// A combination that does not occur is missing, and one that occurs twice is
// an error. Rows with no name go in a column "NA".
func (t *Table) Wider(names, values string, by ...string) (*Table, error) {
	cells, err := t.column(values)
	if err != nil {
		return nil, err
	}
	across, labels, err := t.grouped([]string{names})
	if err != nil {
		return nil, err
	}
	down, columns, err := t.grouped(by)
	if err != nil {
		return nil, err
	}
	if err := checkSize(len(down), len(across)); err != nil {
		return nil, err
	}
	target := make([]int, t.Len())
	for i, rows := range down {
		for _, row := range rows {
			target[row] = i
		}
	}
	for j, rows := range across {
		picks := slices.Repeat([]int32{-1}, len(down))
		for _, row := range rows {
			if picks[target[row]] >= 0 {
				keys, _ := t.named(append(slices.Clone(by), names))
				return nil, fmt.Errorf("more than one row has %s; Summarize first, or name more columns to keep",
					describeKey(keys, row))
			}
			picks[target[row]] = row
		}
		label := labels[0].Text(j)
		if label == "" {
			label = "NA"
		}
		columns = append(columns, column.Take([]column.Column{cells.Named(label)}, picks)...)
	}
	return assemble(columns)
}

// Longer undoes Wider: each of the given columns becomes a row, with the
// column's name in names and its cell in values. The other columns repeat.
//
//	wide.Longer("congruency", "rt", "congruent", "neutral", "incongruent")
func (t *Table) Longer(names, values string, columns ...string) (*Table, error) {
	if len(columns) == 0 {
		return nil, errors.New(`expected two new names and then the columns to gather, ` +
			`as in Longer("condition", "rt", "near", "far")`)
	}
	gathered, err := t.named(columns)
	if err != nil {
		return nil, err
	}
	var labels column.Packer
	for _, c := range gathered {
		labels.Add(c.Name)
	}
	var rows, which, cells []int32
	for row := range t.Len() {
		for j := range gathered {
			rows, which, cells = append(rows, int32(row)), append(which, int32(j)), append(cells, int32(j*t.Len()+row))
		}
	}
	return assemble(slices.Concat(
		column.Take(t.except(gathered), rows),
		column.Take([]column.Column{column.Infer(names, labels.Texts(), column.Source{})}, which),
		column.Take([]column.Column{column.Concat(values, gathered)}, cells),
	))
}

func checkSize(rows, columns int) error {
	if columns > mostColumns || rows*columns > mostCells {
		return fmt.Errorf("a table of %d rows and %d columns is too large; "+
			"the limits are %d columns and %d million cells", rows, columns, mostColumns, mostCells/1_000_000)
	}
	return nil
}
