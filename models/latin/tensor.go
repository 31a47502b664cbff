package latin

import (
	"reflect"

	"cogpad/internal/report"
	"cogpad/models/relation"
)

// scores has a number for each symbol.
type scores [side]float64

// A view is what probes of a grid's tensor retrieve about each symbol: from 0 to 1, and whole if there is no damage.
type view struct {
	rows, columns [side]scores // whether each line holds it
	share         scores       // of all the symbols shown
}

// look stores a grid as T = Σ row ⊗ column ⊗ symbol, damages T, and probes it.
func look(g grid, damage relation.Damage) (v view, err error) {
	var units [side * side * side]float64
	for i := range units {
		units[i] = float64(g.cells[i/(side*side)][i/side%side] >> (i % side) & 1)
	}
	// The vectors are orthonormal, so an intact tensor gives back just what was stored.
	if !reflect.ValueOf(damage).IsZero() {
		stored := units
		hadamard(stored[:])
		damaged, err := damage.Units(report.Caller(), stored[:])
		if err != nil {
			return v, err
		}
		copy(units[:], damaged)
		hadamard(units[:])
	}
	// A probe with the sum of the columns' vectors retrieves a row's symbols, and so on.
	for i, score := range units {
		v.rows[i/(side*side)][i%side] += score
		v.columns[i/side%side][i%side] += score
		v.share[i%side] += score
	}
	shown := 0.0
	for s := range side {
		for line := range side {
			v.rows[line][s], v.columns[line][s] = min(1, max(0, v.rows[line][s])), min(1, max(0, v.columns[line][s]))
		}
		v.share[s] = max(0, v.share[s])
		shown += v.share[s]
	}
	for s := range side {
		v.share[s] /= max(1, shown)
	}
	return v, nil
}

// hadamard turns the weights of the 64 bindings into the units of their tensor under tensor.Hadamard(4), and back:
// the outer products of those vectors are the rows of the Hadamard matrix of order 64, which is its own inverse.
func hadamard(values []float64) {
	for width := 1; width < len(values); width *= 2 {
		for i := range values {
			if i&width == 0 {
				values[i], values[i+width] = values[i]+values[i+width], values[i]-values[i+width]
			}
		}
	}
	for i := range values {
		values[i] /= 8
	}
}

// barredByLines is how far the target's row or column holds each symbol.
func (v *view) barredByLines(g grid) (barred scores) {
	for s := range barred {
		barred[s] = max(v.rows[g.row][s], v.columns[g.column][s])
	}
	return barred
}

// barredByGrid adds that a symbol with nowhere else to go in the target's row or column bars all the others.
func (v *view) barredByGrid(g grid) scores {
	byLines := v.barredByLines(g)
	barred := byLines
	for s := range side {
		inRow, inColumn := 1.0, 1.0
		for i := range side {
			if i != g.column && g.cells[g.row][i] == 0 {
				inRow *= v.columns[i][s]
			}
			if i != g.row && g.cells[i][g.column] == 0 {
				inColumn *= v.rows[i][s]
			}
		}
		for other := range side {
			if other != s {
				barred[other] = max(barred[other], (1-byLines[s])*max(inRow, inColumn))
			}
		}
	}
	return barred
}

// held counts the symbols that score above a half.
func (s scores) held() (count int) {
	for _, score := range s {
		if score > 0.5 {
			count++
		}
	}
	return count
}
