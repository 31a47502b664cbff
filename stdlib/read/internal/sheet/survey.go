package sheet

import (
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
)

// A survey is the first rows of a file, and what their later half, which is
// surely data, shows about each column.
type survey struct {
	rows    []*Record
	used    []bool
	numeric []bool
}

func newSurvey(rows []*Record) survey {
	s := survey{rows: rows}
	var lead []int // of values over words
	for _, r := range rows[len(rows)/2:] {
		for j, cell := range r.Cells {
			if j == len(lead) {
				lead, s.used, s.numeric = append(lead, 0), append(s.used, false), append(s.numeric, false)
			}
			s.used[j] = s.used[j] || cell != ""
			if column.IsValue(cell) {
				lead[j]++
				s.numeric[j] = true
			} else if column.IsWord(cell) {
				lead[j]--
			}
		}
	}
	for j := range lead {
		s.numeric[j] = s.numeric[j] && lead[j] >= 0
	}
	return s
}

func (s survey) isNumeric(j int) bool { return j < len(s.numeric) && s.numeric[j] }

// overNumbers counts a row's words and values in the columns of numbers.
func (s survey) overNumbers(r *Record) (words, values int) {
	for j, numeric := range s.numeric {
		if numeric && column.IsValue(r.Cell(j)) {
			values++
		} else if numeric && column.IsWord(r.Cell(j)) {
			words++
		}
	}
	return words, values
}

func (s survey) isData(r *Record) bool {
	words, values := s.overNumbers(r)
	return words == 0 && values > 0
}

// spans reports whether a row reaches over most of the table, as no title does.
func (s survey) spans(r *Record) bool {
	covered, all := 0, 0
	for j, used := range s.used {
		if used {
			all++
			if r.Cell(j) != "" || j == 0 { // R and pandas leave the first name out
				covered++
			}
		}
	}
	return 2*covered > all
}

// recurs reports whether a word of row i comes again in its column, as names do not.
func (s survey) recurs(i int) bool {
	r := s.rows[i]
	return slices.ContainsFunc(s.rows[i+1:], func(other *Record) bool {
		if slices.Equal(other.Cells, r.Cells) {
			return false
		}
		for j, cell := range r.Cells {
			if cell == other.Cell(j) && column.IsWord(cell) {
				return true
			}
		}
		return false
	})
}

// repeated counts the cells of row i that come again in their columns.
func (s survey) repeated(i int) int {
	n := 0
	for j, cell := range s.rows[i].Cells {
		if column.IsWord(cell) && slices.ContainsFunc(s.rows[i+1:], func(r *Record) bool { return r.Cell(j) == cell }) {
			n++
		}
	}
	return n
}

// heads reports whether row i has every sign of a header.
func (s survey) heads(i int) bool {
	r := s.rows[i]
	for j, used := range s.used {
		if used && !column.IsWord(r.Cell(j)) && (j > 0 || r.Cell(j) != "") {
			return false
		}
	}
	return i+1 < len(s.rows) && !s.recurs(i)
}

// quotesItsValues reports whether row i has quotes round all that would
// otherwise be data, such as "1" or "NA", where the rows below it have none.
func (s survey) quotesItsValues(i int) bool {
	quotes := false
	for j, cell := range s.rows[i].Cells {
		if cell == "" || column.IsWord(cell) {
			continue
		}
		// A comma needs its quotes, so they then say nothing.
		quotedValue := func(r *Record) bool {
			return column.IsValue(r.Cell(j)) && r.Quoted[j] && !strings.Contains(r.Cells[j], ",")
		}
		if !s.rows[i].Quoted[j] || strings.Contains(cell, ",") ||
			s.isNumeric(j) && slices.ContainsFunc(s.rows[i+1:], quotedValue) {
			return false
		}
		quotes = true
	}
	return quotes
}

// isFullBelow reports whether column j has a cell in every row below row i.
func (s survey) isFullBelow(i, j int) bool {
	return !slices.ContainsFunc(s.rows[i+1:], func(r *Record) bool { return r.Cell(j) == "" })
}

// isLabels reports whether row i describes the columns, as surveys' exports do below their names.
func (s survey) isLabels(i int) bool {
	words, _ := s.overNumbers(s.rows[i])
	last := s.rows[len(s.rows)-1]
	return words > 1 && s.heads(i) && slices.Contains(last.Quoted, false) // Save quotes digits that are text
}

// isUnits reports whether a row gives units, such as ms or (s), over the numbers.
func (s survey) isUnits(r *Record) bool {
	words, _ := s.overNumbers(r)
	units, dashes := 0, words > 0 && len(r.Cells) > 1
	for j, cell := range r.Cells {
		bracketed := len(cell) > 2 && strings.Contains("([", cell[:1]) && strings.Contains(")]", cell[len(cell)-1:])
		known := slices.Contains([]string{"ms", "msec", "s", "sec", "seconds", "%", "px", "deg", "cm", "mm", "hz",
			"years", "°", "$", "€", "£"}, strings.ToLower(cell))
		switch {
		case column.IsValue(cell):
			return false
		case s.isNumeric(j) && column.IsWord(cell) && (known || bracketed && !strings.ContainsAny(cell, "0123456789")):
			units++
		case strings.Trim(cell, "-=:") != "":
			dashes = false
		}
	}
	return units > 0 || dashes
}
