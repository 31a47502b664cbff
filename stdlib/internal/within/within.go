// Package within averages people's scores in the cells of a design, with
// standard errors that suit comparisons within people. Tables and charts share it.
package within

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"cogpad/stdlib/internal/stats/tail"
)

// A Score is one person's value in a cell, such as their mean time.
type Score struct {
	Person int
	Value  float64
}

// An Estimate sums up a cell.
type Estimate struct {
	N       int   // the people who were averaged
	Dropped []int // those left out for lacking another cell
	// SD is among people's scores. SE is corrected if Kind is Within. Both are NaN for one person.
	Mean, SD, SE float64
	Kind         Kind
	Group        int // if Kind is Within, the same for the cells that share their people
}

// A Kind says how a standard error was found.
type Kind int

const (
	// Between is the ordinary standard error, for a cell whose people are in no other.
	Between Kind = iota
	// Within is Cousineau and Morey's.
	Within
	// Patchy is the ordinary standard error, for cells that too few people have all of.
	Patchy
)

// leastComplete is the share of people who must have every cell. Below it,
// leaving out the others would misrepresent the sample.
const leastComplete = 0.75

// Ordinary sums up each cell by itself.
func Ordinary(cells [][]Score) []Estimate {
	estimates := make([]Estimate, len(cells))
	for j, cell := range cells {
		estimates[j] = ordinary(cell)
	}
	return estimates
}

func ordinary(cell []Score) Estimate {
	values := make([]float64, len(cell))
	for i, score := range cell {
		values[i] = score.Value
	}
	e := Estimate{N: len(cell), Mean: math.NaN(), SD: math.NaN()}
	if e.N > 1 {
		e.Mean, e.SD = stat.MeanStdDev(values, nil)
	} else if e.N == 1 {
		e.Mean = values[0]
	}
	e.SE = e.SD / math.Sqrt(float64(e.N))
	return e
}

// Means sums up cells, in each of which a person has at most one score. Cells
// that share people are corrected together, so each group of a mixed design is corrected by itself.
func Means(cells [][]Score) []Estimate {
	estimates := Ordinary(cells)
	for _, linked := range linkedCells(cells) {
		if len(linked) > 1 {
			correct(cells, linked, estimates)
		}
	}
	return estimates
}

// linkedCells gathers the cells that are joined by the people whom they share.
func linkedCells(cells [][]Score) [][]int {
	leader := make([]int, len(cells))
	find := func(j int) int {
		for leader[j] != j {
			leader[j], j = leader[leader[j]], leader[j]
		}
		return j
	}
	firstCell := map[int]int{}
	for j, cell := range cells {
		leader[j] = j
		for _, score := range cell {
			if first, seen := firstCell[score.Person]; seen {
				leader[find(j)] = find(first)
			} else {
				firstCell[score.Person] = j
			}
		}
	}
	sets := make([][]int, len(cells))
	for j := range cells {
		sets[find(j)] = append(sets[find(j)], j)
	}
	return sets
}

// correct gives M linked cells the standard error of Cousineau (2005) and Morey (2008),
//
//	SE_j = SD_i(y_ij − ȳ_i) / √n · √(M / (M − 1)),
//
// over the n people who have all M, as a repeated-measures analysis takes them.
func correct(cells [][]Score, linked []int, estimates []Estimate) {
	m, counts, sums := len(linked), map[int]int{}, map[int]float64{}
	complete := 0
	for _, j := range linked {
		for _, score := range cells[j] {
			sums[score.Person] += score.Value
			if counts[score.Person]++; counts[score.Person] == m {
				complete++
			}
		}
	}
	for _, j := range linked {
		if complete < 2 || float64(complete) < leastComplete*float64(len(counts)) {
			estimates[j].Kind = Patchy
			continue
		}
		var dropped []int
		kept := slices.DeleteFunc(slices.Clone(cells[j]), func(score Score) bool {
			if counts[score.Person] < m {
				dropped = append(dropped, score.Person)
			}
			return counts[score.Person] < m
		})
		e := ordinary(kept)
		for i, score := range kept {
			kept[i].Value -= sums[score.Person] / float64(m)
		}
		e.SE, e.Kind, e.Dropped = ordinary(kept).SE*math.Sqrt(float64(m)/float64(m-1)), Within, dropped
		e.Group = linked[0]
		estimates[j] = e
	}
}

// Criticals remembers Student's t by its degrees of freedom: it is slow to find, and most cells share theirs.
type Criticals map[int]float64

// Margin is the half-width of the 95% interval for a standard error over n people or rows.
func (c Criticals) Margin(se float64, n int) float64 {
	if n < 2 {
		return math.NaN()
	}
	if c[n-1] == 0 {
		c[n-1] = tail.Critical(float64(n - 1))
	}
	return c[n-1] * se
}
