package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cogpad/internal/mirror"
	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/shape"
)

// Where keeps the rows in which a column has one of the given values:
// t.Where("congruency", "congruent", "neutral"). It warns of a value that no
// row has, and of rows that differ from one only in letter case.
func (t *Table) Where(h *host.Host, name string, values ...any) (*Table, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 {
		return nil, fmt.Errorf("Where(%q) needs a value to look for", name)
	}
	wanted, err := wantedValues(c, values)
	if err != nil {
		return nil, err
	}
	index := t.lookup(c)
	var rows []int32
	for _, key := range sortedKeys(wanted) {
		found, alike := index.find(key), index.spellings[strings.ToLower(key)]
		if rows = append(rows, found...); found == nil {
			report.Warnf(h.Context(), "no row has %s in column %q%s",
				column.Quote(wanted[key]), c.Name, suggest.Clause(key, index.levels))
		} else if i := slices.IndexFunc(alike, func(level string) bool { return wanted[level] == "" }); i >= 0 {
			report.Warnf(h.Context(), "Where kept %s in column %q, but not %s",
				column.Quote(key), c.Name, column.Quote(alike[i]))
		}
	}
	slices.Sort(rows)
	return t.keep(rows), nil
}

// A lookup finds the rows that have a value in a column, so that taking each
// participant's rows in turn reads the column once.
type lookup struct {
	column    column.Column
	groups    [][]int32           // the rows of each value, in the values' order
	levels    []string            // the values, if they are text
	spellings map[string][]string // those levels, by their lower case
}

// lookup returns the lookup of one of t's columns, making it the first time.
func (t *Table) lookup(c column.Column) *lookup {
	if known, ok := t.lookups.Load(c.Name); ok {
		return known.(*lookup)
	}
	l := &lookup{column: c, groups: groupRows(c.Len(), []column.Column{c}), spellings: map[string][]string{}}
	l.groups = slices.DeleteFunc(l.groups, func(rows []int32) bool { return c.Missing(int(rows[0])) })
	if c.Kind() == column.Text {
		l.levels = Map(l.groups, func(rows []int32) string { return c.Text(int(rows[0])) })
	}
	for _, level := range l.levels {
		lower := strings.ToLower(level)
		l.spellings[lower] = append(l.spellings[lower], level)
	}
	t.lookups.Store(c.Name, l)
	return l
}

// find returns the rows that have a key of wantedValues, or nil.
func (l *lookup) find(key string) []int32 {
	i, found := slices.BinarySearchFunc(l.levels, key, compareLevels(l.column.Order()))
	if x, err := strconv.ParseFloat(key, 64); err == nil && l.column.Kind() != column.Text {
		i, found = slices.BinarySearchFunc(l.groups, x, func(rows []int32, x float64) int {
			value, _ := l.column.Number(int(rows[0]))
			return cmp.Compare(value, x)
		})
	}
	if !found {
		return nil
	}
	return l.groups[i]
}

// numberKey spells equal numbers alike: 1, 01, 1.0 and true.
func numberKey(x float64) string {
	if x == 0 {
		return "0" // also for -0
	}
	return column.Format(x)
}

// wantedValues maps the key that each value would have in c to its spelling.
func wantedValues(c column.Column, values []any) (map[string]string, error) {
	wanted := map[string]string{}
	for _, value := range values {
		var b column.Builder
		if v := mirror.Of(value); !addCell(&b, v) {
			list, err := listColumn(c.Name, shape.Indirect(v))
			if err != nil {
				return nil, fmt.Errorf("cannot look for %s in column %q; expected numbers, strings or bools",
					typeOf(v), c.Name)
			}
			for row := range list.Len() {
				b.Text(list.Text(row))
			}
		}
		for given, row := b.Column(c.Name), 0; row < given.Len(); row++ {
			if given.Missing(row) {
				return nil, errors.New("cannot look for a missing value with Where; use Filter and Row.Missing")
			}
			key := given.Text(row)
			if x, ok := given.Number(row); ok && c.Kind() != column.Text {
				key = numberKey(x)
			}
			wanted[key] = given.Text(row)
		}
	}
	return wanted, nil
}
