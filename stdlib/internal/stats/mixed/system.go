package mixed

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cogpad/stdlib/internal/stats/sparse"
)

// A system is the matrix A, and where in it each cell lies. A cell is the rows that share a level of every group.
// A row has only the entries of its own levels, side by side: call such a vector local.
type system struct {
	*sparse.Matrix
	inverse []float64
	groups  []group // the last may be the fixed effects, as one level
	random  int     // how many groups are not
	ridge   int     // and how many columns of A they have
	cells   [][]int32
	firsts  []int32 // for each cell and group, its first column
	depths  []int32 // for each cell, and each pair of groups, how deep the later lies in the earlier's first column
	runs    []run   // scratch
}

// A run is where A holds the local rows from from up to to of a local column.
type run struct{ column, from, to, at int }

// newSystem lays out A for the random effects, followed by some dense columns.
func newSystem(m *model, dense int) (*system, error) {
	n, k := len(m.columns[0]), len(m.columns)
	s := &system{groups: slices.Clone(m.groups), random: len(m.groups), cells: cellsOf(m.groups, n)}
	if dense > 0 {
		s.groups = append(s.groups, group{levels: 1, codes: make([]int32, n), from: k, to: k + dense})
	}
	first, base := []int{0}, make([]int32, len(s.groups)) // of each block, and each group's first block
	for i, g := range s.groups {
		base[i] = int32(len(first) - 1)
		for range g.levels {
			first = append(first, first[len(first)-1]+g.to-g.from)
		}
	}
	s.ridge = first[len(first)-1] - dense
	below, blocks := make([][]int32, len(first)-1), make([]int32, len(s.groups))
	for _, rows := range s.cells {
		for i, g := range s.groups {
			blocks[i] = base[i] + g.codes[rows[0]]
			s.firsts = append(s.firsts, int32(first[blocks[i]]))
		}
		for i, block := range blocks {
			below[block] = append(below[block], blocks[i+1:]...)
		}
	}
	var err error
	if s.Matrix, err = sparse.New(first, below); err != nil {
		return nil, fmt.Errorf("the crossed groups have too many levels (%w); the limit is about 4,000 random effects "+
			"outside the largest group", err)
	}
	for cell := range s.cells {
		firsts := s.firstsOf(cell)
		for i, column := range firsts[:s.random] {
			for _, row := range firsts[i+1:] {
				s.depths = append(s.depths, int32(s.Depth(int(row), int(column))))
			}
		}
	}
	s.inverse = make([]float64, len(s.Values))
	return s, nil
}

// cellsOf gathers the rows that agree in every group, by a counting sort on each.
func cellsOf(groups []group, n int) (cells [][]int32) {
	rows, sorted := make([]int32, n), make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	for _, g := range slices.Backward(groups) {
		next := make([]int32, g.levels+1)
		for _, code := range g.codes {
			next[code+1]++
		}
		for level := range g.levels {
			next[level+1] += next[level]
		}
		for _, row := range rows {
			sorted[next[g.codes[row]]] = row
			next[g.codes[row]]++
		}
		rows, sorted = sorted, rows
	}
	for from, to := 0, 1; from < n; to++ {
		if to == n || slices.ContainsFunc(groups,
			func(g group) bool { return g.codes[rows[to]] != g.codes[rows[from]] }) {
			cells, from = append(cells, rows[from:to]), to
		}
	}
	return cells
}

func (s *system) firstsOf(cell int) []int32 { return s.firsts[cell*len(s.groups):][:len(s.groups)] }

// runsOf lists a cell's part of the lower triangle of A, in the columns of the random effects.
func (s *system) runsOf(cell int) []run {
	s.runs = s.runs[:0]
	depths := s.depths[cell*(len(s.depths)/len(s.cells)):]
	for i, first := range s.firstsOf(cell)[:s.random] {
		own, later := &s.groups[i], s.groups[i+1:]
		for c := range own.to - own.from {
			start := s.Start[int(first)+c]
			s.runs = append(s.runs, run{own.from + c, own.from + c, own.to, start})
			for j := range later {
				s.runs = append(s.runs, run{own.from + c, later[j].from, later[j].to, start - c + int(depths[j])})
			}
		}
		depths = depths[len(later):]
	}
	return s.runs
}

// reset makes A the identity for the random effects, and diagonal times the identity for the dense columns.
func (s *system) reset(diagonal float64) {
	clear(s.Values)
	for j := range s.Size() {
		if s.Values[s.Start[j]] = 1; j >= s.ridge {
			s.Values[s.Start[j]] = diagonal
		}
	}
}

// addSquare adds weight·z·z′ to A.
func (s *system) addSquare(runs []run, weight float64, z []float64) {
	for _, r := range runs {
		share, values := weight*z[r.column], s.Values[r.at:]
		for i, x := range z[r.from:r.to] {
			values[i] += share * x
		}
	}
}

// timesInverse sets the random part of into to that of A⁻¹z.
func (s *system) timesInverse(into []float64, runs []run, z []float64) {
	k := s.groups[s.random-1].to
	clear(into[:k])
	for _, r := range runs {
		sum := 0.0
		for i, x := range s.inverse[r.at:][:r.to-r.from] {
			row := r.from + i
			if sum += x * z[row]; row != r.column && row < k {
				into[row] += x * z[r.column]
			}
		}
		into[r.column] += sum
	}
}

// gather copies a cell's entries of a whole vector to a local one.
func (s *system) gather(local []float64, cell int, whole []float64) {
	for i, first := range s.firstsOf(cell) {
		copy(local[s.groups[i].from:s.groups[i].to], whole[first:])
	}
}

// scatter adds weight·local to a cell's entries of a whole vector.
func (s *system) scatter(whole []float64, cell int, weight float64, local []float64) {
	for i, first := range s.firstsOf(cell) {
		part := local[s.groups[i].from:s.groups[i].to]
		floats.AddScaled(whole[first:][:len(part)], weight, part)
	}
}
