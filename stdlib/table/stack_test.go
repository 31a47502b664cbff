package table

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Stacking onto any earlier result, in any order, changes none of them, and each cell keeps its line.
func TestStacksStayAsTheyWere(t *testing.T) {
	s := newSession(t)
	type stack struct {
		*Table
		cells, lines []string
	}
	rapid.Check(t, func(r *rapid.T) {
		block := func() stack {
			cells := rapid.SliceOfN(rapid.SampledFrom([]string{"1", "2.5", "", "word"}), 1, 3).Draw(r, "cells")
			return stack{parse("x; " + strings.Join(cells, "; ")), cells, []string{"f:2", "f:3", "f:4"}[:len(cells)]}
		}
		all := []stack{block()}
		for range rapid.IntRange(1, 8).Draw(r, "steps") {
			top, bottom := rapid.SampledFrom(all).Draw(r, "top"), block()
			if rapid.Bool().Draw(r, "cut") {
				top = stack{top.Slice(1, top.Len()), top.cells[1:], top.lines[1:]}
			}
			both := must(Stack(s.Host, top.Table, bottom.Table))
			all = append(all,
				stack{both, slices.Concat(top.cells, bottom.cells), slices.Concat(top.lines, bottom.lines)})
		}
		for _, stacked := range all {
			for row, cell := range stacked.cells {
				if c := stacked.columns[0]; c.Text(row) != cell || c.Place(row) != stacked.lines[row] {
					r.Fatalf("row %d is %q from %s, expected %q from %s",
						row, c.Text(row), c.Place(row), cell, stacked.lines[row])
				}
			}
		}
	})
}

// BenchmarkLoops shows that a block costs the same to stack, and a person to find, however many there are.
func BenchmarkLoops(b *testing.B) {
	s := newSession(b)
	for _, people := range []int{500, 5000} {
		blocks := make([]*Table, people)
		for i := range blocks {
			blocks[i] = parse("who,cue,rt" + strings.Repeat(fmt.Sprintf("; p%d,valid,0.5", i), 50))
		}
		b.Run(fmt.Sprintf("Stack/people=%d", people), func(b *testing.B) {
			var all *Table
			for b.Loop() {
				all = &Table{}
				for _, block := range blocks {
					all = must(Stack(s.Host, all, block))
				}
			}
			var heap runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&heap)
			b.ReportMetric(float64(heap.HeapAlloc)/float64(all.Len()), "live-B/row")
		})
		b.Run(fmt.Sprintf("Where/people=%d", people), func(b *testing.B) {
			whole := must(Stack(s.Host, blocks...))
			for b.Loop() {
				all := whole.Head(whole.Len())
				for i := range people {
					must(all.Where(s.Host, "who", fmt.Sprint("p", i)))
				}
			}
		})
	}
}
