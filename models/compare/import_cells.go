package compare

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// canonical spells a cell so that 1, 01 and 1.0 are the same, as are TRUE and true.
func canonical(cell string) string {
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

func sameCell(a, b string) bool { return strings.EqualFold(canonical(a), canonical(b)) }

func matcher(want string) func(cell string) bool {
	want = canonical(want)
	return func(cell string) bool { return cell == want || canonical(cell) == want }
}

func badCell[T string | float64](column string, row int, cell T, want string) error {
	return fmt.Errorf("column %q has %#v in row %d (counting from 0); want %s", column, cell, row, want)
}

// floats reads a column of numbers. The rows that are already dropped, such as
// those of another task, may hold anything.
func (s *sieve) floats(name string) ([]float64, error) {
	numbers, err := s.table.Floats(name)
	if err == nil || len(s.dropped) == 0 {
		return numbers, err
	}
	return s.parse(name, "a number", func(cell string) (float64, bool) {
		n, err := strconv.ParseFloat(cell, 64)
		return n, err == nil
	})
}

// flags reads a column of yes and no as 1 and 0. Words for right and wrong say
// which they are, so right is the value that a correct response has.
func (s *sieve) flags(name string, right float64) ([]float64, error) {
	if flags, err := s.table.Floats(name); err == nil {
		return flags, nil
	}
	words := map[string]float64{
		"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0,
		"correct": right, "incorrect": 1 - right, "wrong": 1 - right, "error": 1 - right,
	}
	return s.parse(name, flagSpellings, func(cell string) (float64, bool) {
		flag, ok := words[strings.ToLower(canonical(cell))]
		return flag, ok
	})
}

const flagSpellings = "1 or 0, true or false, yes or no, or correct or incorrect"

// parse reads the text of the rows that are kept, with NaN for an empty cell.
func (s *sieve) parse(name, want string, read func(cell string) (float64, bool)) ([]float64, error) {
	cells, err := s.table.Strings(name)
	if err != nil {
		return nil, err
	}
	numbers := slices.Repeat([]float64{math.NaN()}, len(cells))
	for _, row := range s.rows {
		if cell := strings.TrimSpace(cells[row]); cell != "" {
			var ok bool
			if numbers[row], ok = read(cell); !ok {
				return nil, badCell(name, row, cells[row], want)
			}
		}
	}
	return numbers, nil
}

// numbers reads a column of numbers, through Recode if there is one.
func (s *sieve) numbers(name string) ([]float64, error) {
	if s.columns.Recode == nil {
		return s.floats(name)
	}
	cells, err := s.table.Strings(name)
	if err != nil {
		return nil, err
	}
	keys := slices.Sorted(maps.Keys(s.columns.Recode))
	codes := map[string]float64{"": math.NaN()}
	for _, key := range keys {
		codes[canonical(key)] = s.columns.Recode[key]
	}
	numbers := make([]float64, len(cells))
	for _, row := range s.rows {
		n, ok := s.columns.Recode[cells[row]]
		if !ok {
			n, ok = codes[canonical(cells[row])]
		}
		if !ok {
			return nil, badCell(name, row, cells[row], fmt.Sprintf("a key of Recode, such as %q", keys[:min(len(keys), 8)]))
		}
		numbers[row] = n
	}
	return numbers, nil
}

// twoNumbers takes as short a separator as it can, so "2-7" is 2 and 7, and "2 | -7" is 2 and −7.
var twoNumbers = regexp.MustCompile(`^[\s\p{Zs}(\[]*(-?\d*\.?\d+)(?:\s*vs\.\s*|[^\d.]+?)(-?\d*\.?\d+)[\s\p{Zs})\]]*$`)

func (s *sieve) bothNumbers(name string) (left, right []float64, err error) {
	cells, err := s.table.Strings(name)
	if err != nil {
		return nil, nil, err
	}
	left, right = make([]float64, len(cells)), make([]float64, len(cells))
	parsed := map[string]Pair{"": {math.NaN(), math.NaN()}}
	dashes := strings.NewReplacer("−", "-", "–", "-")
	for _, row := range s.rows {
		pair, ok := parsed[cells[row]]
		if !ok {
			match := twoNumbers.FindStringSubmatch(dashes.Replace(cells[row]))
			if match == nil {
				return nil, nil, badCell(name, row, cells[row], `two numbers, such as "2 | 7"`)
			}
			// The pattern admits only numerals, and one too long becomes an infinity that is refused later.
			pair.Left, _ = strconv.ParseFloat(match[1], 64)
			pair.Right, _ = strconv.ParseFloat(match[2], 64)
			parsed[cells[row]] = pair
		}
		left[row], right[row] = pair.Left, pair.Right
	}
	return left, right, nil
}
