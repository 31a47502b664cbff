// Package cells reads single cells of a table of trials.
package cells

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Canonical spells a cell so that 1, 01 and 1.0 are the same, as are TRUE and true.
func Canonical(cell string) string {
	cell = strings.TrimSpace(cell)
	if cell != "" && strings.ContainsRune("0123456789+-.", rune(cell[0])) {
		// A longer number is an identifier, whose last digits a float64 would lose.
		if n, err := strconv.ParseFloat(cell, 64); err == nil && math.Abs(n) < 1e15 {
			return strconv.FormatFloat(n, 'g', -1, 64)
		}
	}
	if strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") {
		return strings.ToLower(cell)
	}
	return cell
}

// Folded is Canonical in lower case, for keys and words that Caps Lock may have changed.
func Folded(cell string) string { return strings.ToLower(Canonical(cell)) }

// Bad is the error for a cell that cannot be read.
func Bad[T string | float64](column string, row int, cell T, expected string) error {
	return fmt.Errorf("column %q has %#v in row %d (counting from 0); expected %s", column, cell, row, expected)
}

// Number reads the text of a cell, with NaN for an empty one.
func Number(column string, row int, cell string) (float64, error) {
	text := strings.TrimSpace(cell)
	if text == "" {
		return math.NaN(), nil
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, Bad(column, row, cell, "a number")
	}
	return n, nil
}
