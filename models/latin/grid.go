package latin

import (
	"fmt"
	"math/bits"
	"strings"
	"sync"
)

const (
	side    = 4
	letters = "ABCD"
)

var symbols = strings.Split(letters, "")

// A set has a bit for each symbol.
type set uint8

const everySymbol set = 1<<side - 1

func (s set) size() int { return bits.OnesCount8(uint8(s)) }

func (s set) names() (names []string) {
	for i, name := range symbols {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// A square holds one symbol or none in each cell.
type square [side][side]set

// A grid is a puzzle: the cells that are shown, and where the target is.
type grid struct {
	cells       square
	row, column int
}

func parse(text string) (g grid, err error) {
	row, column, targets, fits := 0, 0, 0, true
	for _, char := range strings.TrimSpace(text) {
		symbol := strings.IndexRune(letters, char)
		switch {
		case char == '/':
			fits = fits && column == side
			row, column = row+1, 0
			continue
		case row >= side || column >= side:
			fits = false
		case symbol >= 0:
			g.cells[row][column] = 1 << symbol
		case char == '?':
			g.row, g.column, targets = row, column, targets+1
		case char != '.':
			return g, fmt.Errorf("the grid %.40q has %q; expected A, B, C, D, . for an empty cell or ? for the target",
				text, char)
		}
		column++
	}
	if !fits || row != side-1 || column != side {
		return g, fmt.Errorf(`the grid %.40q is not 4 × 4; expected rows such as "..D./D.?B/A.B./..C."`, text)
	}
	if targets != 1 {
		return g, fmt.Errorf("the grid %q has %d targets; expected one ?", text, targets)
	}
	return g, nil
}

func (g grid) String() string {
	var text []byte
	for r, row := range g.cells {
		for c, cell := range row {
			switch {
			case r == g.row && c == g.column:
				text = append(text, '?')
			case cell == 0:
				text = append(text, '.')
			default:
				text = append(text, letters[bits.TrailingZeros8(uint8(cell))])
			}
		}
		text = append(text, '/')
	}
	return string(text[:len(text)-1])
}

func (g grid) transposed() grid {
	t := grid{row: g.column, column: g.row}
	for r, row := range g.cells {
		for c, cell := range row {
			t.cells[c][r] = cell
		}
	}
	return t
}

func (q *square) inRow(r int) set    { return q[r][0] | q[r][1] | q[r][2] | q[r][3] }
func (q *square) inColumn(c int) set { return q[0][c] | q[1][c] | q[2][c] | q[3][c] }

// allowed is the symbols in neither of the target's lines.
func (g grid) allowed() set {
	return everySymbol &^ (g.cells.inRow(g.row) | g.cells.inColumn(g.column))
}

// possible is the symbols that the target has in some whole square that agrees with the grid.
func (g grid) possible() (found set) {
	for _, whole := range allSquares() {
		agrees := true
		for i := 0; i < side*side && agrees; i++ {
			agrees = g.cells[i/side][i%side]&^whole[i/side][i%side] == 0
		}
		if agrees {
			found |= whole[g.row][g.column]
		}
	}
	return found
}

// allSquares lists the 576 Latin squares.
var allSquares = sync.OnceValue(func() (all []square) {
	var q square
	var fill func(i int)
	fill = func(i int) {
		if i == side*side {
			all = append(all, q)
			return
		}
		r, c := i/side, i%side
		for symbol := set(1); symbol < everySymbol; symbol <<= 1 {
			if (q.inRow(r)|q.inColumn(c))&symbol == 0 {
				q[r][c] = symbol
				fill(i + 1)
				q[r][c] = 0
			}
		}
	}
	fill(0)
	return all
})
