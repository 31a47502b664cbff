package table

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"cogpad/internal/suggest"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/shape"
)

// Sort orders the rows by the named columns, the first counting most. A name
// with a minus before it, as in "-rt", sorts downwards. Ties keep their order,
// missing values come last, and in text "p2" comes before "p10", unless the column IsOrdered.
func (t *Table) Sort(names ...string) (*Table, error) {
	keys, err := collect(len(names), func(i int) (ranking, error) {
		name, down := strings.CutPrefix(names[i], "-")
		if t.Has(names[i]) {
			name, down = names[i], false
		}
		c, err := t.column(name)
		if err != nil {
			return ranking{}, err
		}
		if err := checkForBadCell(c); err != nil {
			return ranking{}, err
		}
		key := rank(c)
		for row, r := range key.ranks {
			if down && r < key.levels {
				key.ranks[row] = key.levels - 1 - r
			}
		}
		return key, nil
	})
	if err != nil {
		return nil, err
	}
	return t.take(sortRows(t.Len(), keys)), nil
}

// Order makes a column a category with these levels first, as R's factor does:
// t.Order("load", "low", "medium", "high"). Sorting, summaries and charts follow that order, and
// tests compare the other levels with the first. A column of numbers becomes text.
func (t *Table) Order(name string, levels ...string) (*Table, error) {
	texts, err := t.AsText(name)
	if err != nil {
		return nil, err
	}
	c, _ := t.column(name) // AsText found it
	known := levelsOf(c).Levels
	present := column.OrderOf(known)
	for _, level := range levels {
		if _, ok := present[level]; !ok {
			return nil, fmt.Errorf("no row has %s in column %q%s", column.Quote(level), c.Name,
				cmp.Or(suggest.Clause(level, known), "; it has "+listed(known)))
		}
	}
	return t.with(texts.columns[t.index[c.Name]].Ordered(column.OrderOf(slices.Concat(levels, known))))
}

// IsOrdered reports whether a column's levels have an order of their own, from Order or from a factor in a file of R.
func (t *Table) IsOrdered(name string) bool {
	c, err := t.column(name)
	return err == nil && c.Order() != nil
}

// checkForBadCell refuses to treat as text a column of numbers that has a stray word in it.
func checkForBadCell(c column.Column) error {
	if !c.Guessed() {
		return nil
	}
	numbers, words, firstWord := 0, 0, 0
	for row := range c.Len() {
		if x, ok := c.Number(row); ok && !math.IsNaN(x) {
			numbers++
		} else if !ok {
			if words++; words == 1 {
				firstWord = row
			}
		}
	}
	if words > 0 && numbers > words {
		return fmt.Errorf("%w; if the column is meant as text, say so with AsText", c.NotNumber(firstWord))
	}
	return nil
}

// A ranking numbers a column's distinct values in order. A missing value has
// the rank after them all.
type ranking struct {
	ranks  []int32
	levels int32
}

func rank(c column.Column) ranking {
	if c.Kind() == column.Text {
		return rankBy(c, c.Text, compareLevels(c.Order()))
	}
	return rankBy(c, func(row int) float64 { x, _ := c.Number(row); return x }, cmp.Compare)
}

func compareLevels(order column.Order) func(a, b string) int {
	if order == nil {
		return shape.CompareText
	}
	return func(a, b string) int { return cmp.Or(order.Place(a)-order.Place(b), shape.CompareText(a, b)) }
}

func rankBy[K comparable](c column.Column, at func(int) K, compare func(a, b K) int) ranking {
	ids, ranks := map[K]int32{}, make([]int32, c.Len())
	for row := range ranks {
		if ranks[row] = -1; !c.Missing(row) {
			value := at(row)
			id, seen := ids[value]
			if !seen {
				id = int32(len(ids))
				ids[value] = id
			}
			ranks[row] = id
		}
	}
	levels := int32(len(ids))
	rankOf := make([]int32, levels+1) // by id + 1
	rankOf[0] = levels
	for r, value := range slices.SortedFunc(maps.Keys(ids), compare) {
		rankOf[ids[value]+1] = int32(r)
	}
	for row, id := range ranks {
		ranks[row] = rankOf[id+1]
	}
	return ranking{ranks, levels}
}

// sortRows is a stable counting sort by each key, from the last to the first.
func sortRows(n int, keys []ranking) []int32 {
	rows, sorted := make([]int32, n), make([]int32, n)
	for row := range rows {
		rows[row] = int32(row)
	}
	for _, key := range slices.Backward(keys) {
		next := make([]int32, key.levels+2)
		for _, r := range key.ranks {
			next[r+1]++
		}
		for r := range key.levels + 1 {
			next[r+1] += next[r]
		}
		for _, row := range rows {
			sorted[next[key.ranks[row]]] = row
			next[key.ranks[row]]++
		}
		rows, sorted = sorted, rows
	}
	return rows
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.SortedFunc(maps.Keys(m), shape.CompareText)
}
