// Package sparse factors symmetric positive definite matrices whose entries lie in a few dense blocks, and finds
// the entries of their inverses that lie in the same places. gonum has no sparse factorisation.
package sparse

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// mostWork bounds the multiplications in one factorisation, and with them the memory.
const mostWork = 2e10

// ErrTooLarge says that a factor would be too dense to compute.
var ErrTooLarge = errors.New("the factor is too dense")

// A Matrix holds a lower triangle by columns, with room for the entries that factoring fills in.
type Matrix struct {
	// Values has column j from Start[j], beginning with its diagonal.
	Values []float64
	Start  []int

	rows   []int32
	places []int32 // scratch
}

// New lays out a matrix of zeros. Block j has the rows and columns from first[j] up to first[j+1], and below[j]
// lists, in any order and with repeats, the later blocks in which its columns have entries. New changes below.
func New(first []int, below [][]int32) (*Matrix, error) {
	m, work := &Matrix{Start: []int{0}}, 0.0
	var rows []int32
	for j := range below {
		slices.Sort(below[j])
		later := slices.Compact(below[j])
		if len(later) > 0 { // eliminating a block joins all that it touches
			below[later[0]] = append(below[later[0]], later[1:]...)
		}
		rows = rows[:0]
		for _, block := range slices.Concat([]int32{int32(j)}, later) {
			for row := first[block]; row < first[block+1]; row++ {
				rows = append(rows, int32(row))
			}
		}
		for c := range first[j+1] - first[j] {
			if work += float64(len(rows)-c) * float64(len(rows)-c) / 2; work > mostWork {
				return nil, ErrTooLarge
			}
			m.rows = append(m.rows, rows[c:]...)
			m.Start = append(m.Start, len(m.rows))
		}
	}
	m.Values, m.places = make([]float64, len(m.rows)), make([]int32, m.Size())
	return m, nil
}

// Size is the number of rows.
func (m *Matrix) Size() int { return len(m.Start) - 1 }

// Depth is how far after a column's Start it holds a row.
func (m *Matrix) Depth(row, column int) int {
	depth, _ := slices.BinarySearch(m.rows[m.Start[column]:m.Start[column+1]], int32(row))
	return depth
}

// below gives the rows of column j under its diagonal, and their entries in values.
func (m *Matrix) below(j int, values []float64) ([]int32, []float64) {
	from, to := m.Start[j]+1, m.Start[j+1]
	return m.rows[from:to], values[from:to]
}

func consecutive(rows []int32) bool { return int(rows[len(rows)-1]-rows[0]) == len(rows)-1 }

// depths finds rows in the column of the first of them, which has them all.
func (m *Matrix) depths(rows []int32) []int32 {
	places, column := m.places[:len(rows)], m.rows[m.Start[rows[0]]:m.Start[rows[0]+1]]
	if consecutive(column) {
		for i, row := range rows {
			places[i] = row - rows[0]
		}
		return places
	}
	at := int32(0)
	for i, row := range rows {
		for column[at] != row {
			at++
		}
		places[i] = at
	}
	return places
}

// Factor replaces A by L and D in A = LDL′, with D on the diagonal. It gives ln |A|, or +Inf if A is not positive.
func (m *Matrix) Factor() (logDeterminant float64) {
	for j := range m.Size() {
		pivot := m.Values[m.Start[j]]
		if !(pivot > 0) {
			return math.Inf(1)
		}
		logDeterminant += math.Log(pivot)
		rows, values := m.below(j, m.Values)
		for t, row := range rows {
			share, target, rest := values[t]/pivot, m.Values[m.Start[row]:], values[t:]
			if consecutive(rows[t:]) {
				floats.AddScaled(target[:len(rest)], -share, rest)
			} else {
				for i, place := range m.depths(rows[t:]) {
					target[place] -= share * rest[i]
				}
			}
			values[t] = share
		}
	}
	return logDeterminant
}

// Solve replaces x by A⁻¹x, after Factor.
func (m *Matrix) Solve(x []float64) {
	for j := range x {
		rows, values := m.below(j, m.Values)
		for t, row := range rows {
			x[row] -= values[t] * x[j]
		}
		x[j] /= m.Values[m.Start[j]]
	}
	for j := len(x) - 1; j >= 0; j-- {
		rows, values := m.below(j, m.Values)
		for t, row := range rows {
			x[j] -= values[t] * x[row]
		}
	}
}

// Invert sets s, which is laid out like Values, to those entries of S = A⁻¹, after Factor. From the last column
// to the first, S[i,j] = −Σ S[i,k]·L[k,j] for i > j, and S[j,j] = 1/D[j] − Σ S[k,j]·L[k,j], both over k > j.
func (m *Matrix) Invert(s []float64) {
	for j := m.Size() - 1; j >= 0; j-- {
		rows, l := m.below(j, m.Values)
		_, column := m.below(j, s)
		clear(column)
		for t, row := range rows {
			known := s[m.Start[row]:]
			if consecutive(rows[t:]) {
				known = known[:len(rows)-t]
				column[t] -= floats.Dot(known, l[t:])
				floats.AddScaled(column[t+1:], -l[t], known[1:])
				continue
			}
			sum := known[0] * l[t]
			for i, place := range m.depths(rows[t:])[1:] {
				sum += known[place] * l[t+1+i]
				column[t+1+i] -= known[place] * l[t]
			}
			column[t] -= sum
		}
		s[m.Start[j]] = 1/m.Values[m.Start[j]] - floats.Dot(column, l)
	}
}
