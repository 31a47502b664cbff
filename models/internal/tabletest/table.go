// Package tabletest gives the tests of importing a table that can be typed in.
package tabletest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Table is lines of cells parted by semicolons, the first being the header.
type Table []string

// Len is the number of rows.
func (t Table) Len() int { return len(t) - 1 }

// Strings returns a column as text.
func (t Table) Strings(name string) (cells []string, err error) {
	column := slices.Index(strings.Split(t[0], ";"), name)
	if column < 0 {
		return nil, fmt.Errorf("no column %q", name)
	}
	for _, line := range t[1:] {
		cells = append(cells, strings.Split(line, ";")[column])
	}
	return cells, nil
}

// Floats returns a column as numbers.
func (t Table) Floats(name string) (numbers []float64, err error) {
	cells, err := t.Strings(name)
	for _, cell := range cells {
		n := math.NaN()
		if cell != "" && err == nil {
			n, err = strconv.ParseFloat(cell, 64)
		}
		numbers = append(numbers, n)
	}
	return numbers, err
}

// With adds a line several times.
func (t Table) With(times int, line string) Table {
	return slices.Concat(t, slices.Repeat(Table{line}, times))
}
