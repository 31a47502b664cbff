package sheet

import (
	"iter"
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
)

// A survey is the first rows of a file, and what the rows from the middle of those onwards, which are
// surely data, show about each column. It reads to the file's end unless every column's kind is settled sooner.
type survey struct {
	rows    []*Record
	all     Records
	length  int // the number of rows read
	widths  Widths
	used    []bool
	numeric []bool
}

func newSurvey(rows []*Record, all Records) survey {
	s := survey{rows: rows, all: all, length: len(rows) / 2}
	var lead []int // of values over words
	for r := range s.below(len(rows)/2 - 1) {
		s.length++
		s.widths.Add(r)
		for j, cell := range r.Cells {
			if j == len(lead) {
				lead, s.used, s.numeric = append(lead, 0), append(s.used, false), append(s.numeric, false)
			}
			if cell == "" {
				continue
			}
			if s.used[j] = true; column.IsValue(cell) {
				lead[j]++
				s.numeric[j] = true
			} else if !column.MeansNoNumber(cell) {
				lead[j]--
			}
		}
		if len(lead) > 0 && s.length > 2*len(rows) && isSettled(lead) {
			break
		}
	}
	for j := range lead {
		s.numeric[j] = s.numeric[j] && lead[j] >= 0
	}
	return s
}

// isSettled reports whether every column has shown hundreds more values than words, or the reverse.
// Further rows could then only be bad cells or another table, which are dealt with where they stand.
func isSettled(lead []int) bool {
	const plenty = 300
	return !slices.ContainsFunc(lead, func(n int) bool { return -plenty < n && n < plenty })
}

// below gives the rows under row i to the end of the file, or to an error that reading the table will meet again.
func (s survey) below(i int) iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		for _, r := range s.rows[i+1:] {
			if !yield(r) {
				return
			}
		}
		last := s.rows[len(s.rows)-1].Line
		for r, err := range s.all {
			if err != nil || r.Line > last && !r.Hashed && !yield(r) {
				return
			}
		}
	}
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

// recurs reports whether a word of row i comes again in its column in the first rows, as names do not.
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

// repeated counts the words of row i that come again in their columns, anywhere in the file.
// Copies of the whole row count only if asked for, since a header may be repeated.
func (s survey) repeated(i int, copies bool) int {
	row := s.rows[i].Cells
	var words []int
	for j, cell := range row {
		if column.IsWord(cell) {
			words = append(words, j)
		}
	}
	all := len(words)
	for r := range s.below(i) {
		if len(words) == 0 {
			break
		}
		if copies || !slices.Equal(r.Cells, row) {
			words = slices.DeleteFunc(words, func(j int) bool { return r.Cell(j) == row[j] })
		}
	}
	return all - len(words)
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
	for r := range s.below(i) {
		if r.Cell(j) == "" {
			return false
		}
	}
	return true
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
