// Package ranking orders scored answers and finds their ties.
package ranking

import (
	"cmp"
	"math"
	"slices"
)

// Tolerance is the relative difference below which two scores are the same.
const Tolerance = 1e-9

// Equal reports whether two scores differ only by rounding.
func Equal(a, b float64) bool {
	return a == b || math.Abs(a-b) <= Tolerance*min(math.Abs(a), math.Abs(b))+1e-14
}

// Sort puts the highest score first, and equal scores in order of name so that
// rounding never decides. It marks each item that shares its score. The fields
// function gives access to an item's name, score and mark.
func Sort[T any](items []T, fields func(*T) (name string, score float64, tied *bool)) {
	type entry struct {
		name  string
		score float64
		index int
	}
	entries := make([]entry, len(items))
	for i := range items {
		name, score, _ := fields(&items[i])
		entries[i] = entry{name, score, i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(b.score, a.score) })
	sorted := make([]T, 0, len(items))
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && Equal(entries[0].score, entries[n].score) {
			n++
		}
		slices.SortFunc(entries[:n], func(a, b entry) int {
			return cmp.Or(cmp.Compare(a.name, b.name), a.index-b.index)
		})
		for _, e := range entries[:n] {
			_, _, tied := fields(&items[e.index])
			*tied = n > 1
			sorted = append(sorted, items[e.index])
		}
		entries = entries[n:]
	}
	copy(items, sorted)
}
