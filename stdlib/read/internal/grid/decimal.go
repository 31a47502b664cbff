package grid

import (
	"slices"
	"strconv"
	"strings"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/source"
)

// marks counts what a column's numbers show of their decimal mark.
type marks struct {
	point, comma int  // cells that can be read in one way only
	doubtful     bool // some cell is like 1.234, whose point may group thousands
	fractions    bool // some comma is surely a decimal mark, as in 0,5
	unordered    bool // some comma is not as a list of ticked choices has it, such as 1,3
	unlisted     bool // some comma is in no such list, whatever its order
	hundreds     bool // 15 or 987 occurs, next to which 1.234 may well be 1234
}

// mayGroup reports whether the column's points, if it has any, may well group thousands.
func (m marks) mayGroup() bool { return m.point == 0 && m.hundreds }

// countMarks reads on until the column's evidence is overwhelming, or else to its end.
func countMarks(texts column.Texts) marks {
	const enough = 500
	var m marks
	if !texts.ContainsAny(".,") {
		return m
	}
	numbers, words, lists := 0, 0, false
	for i := 0; i < texts.Len() && m.point < enough && (m.comma < enough || !m.fractions); i++ {
		cell := texts.At(i)
		if column.MeansNoNumber(cell) || cell[0] == '[' {
			continue
		}
		if words >= numbers+enough {
			break
		}
		if ambiguous := column.Ambiguous(cell); ambiguous || !strings.ContainsAny(cell, ".,") {
			if ambiguous || column.IsNumber(cell) {
				numbers, m.hundreds = numbers+1, m.hundreds || len(cell) == 3 || len(cell) == 2 && cell[0] != '-'
				m.doubtful = m.doubtful || strings.Contains(cell, ".")
			} else {
				words++
			}
			continue
		}
		numbers++
		if _, ok := column.Grouped.Parse(cell); ok {
			m.point++
		} else if _, ok := column.Comma.Parse(cell); ok {
			m.comma++
			whole, fraction, _ := strings.Cut(cell, ",")
			m.fractions = m.fractions || whole == "0" || len(whole) > 2 || len(fraction) > 2 || cell[0] == '-'
			listed, rising := choices(cell)
			m.unlisted, m.unordered = m.unlisted || !listed, m.unordered || !rising
		} else {
			listed, _ := choices(cell)
			numbers, words, lists = numbers-1, words+1, lists || listed
		}
	}
	if words > numbers || lists && !m.fractions {
		return marks{}
	}
	return m
}

// choices reports whether a cell is different small numbers, as a survey lists the
// options that were ticked, and whether they also rise, as they mostly do there.
func choices(cell string) (listed, rising bool) {
	const mostOptions = 24
	var options []int
	for part := range strings.SplitSeq(cell, ",") {
		option, err := strconv.Atoi(part)
		if err != nil || part[0] < '1' || option > mostOptions || slices.Contains(options, option) {
			return false, false
		}
		options = append(options, option)
	}
	return true, slices.IsSorted(options)
}

// notations decides how each column spells numbers: by its own cells, or else
// by the rest of the file. What stays in doubt is left as text, and asking for
// its numbers then names the option.
func notations(in source.File, texts []column.Texts, separator byte) []column.Notation {
	switch {
	case in.Decimal == ".":
		return slices.Repeat([]column.Notation{column.Grouped}, len(texts))
	case separator == 0:
		return typedNotations(in, texts)
	case in.Decimal == ",":
		return slices.Repeat([]column.Notation{column.Comma}, len(texts))
	}
	own := make([]marks, len(texts))
	var file marks
	for j := range texts {
		m := countMarks(texts[j])
		own[j], file.point, file.comma = m, file.point+m.point, file.comma+m.comma
		file.doubtful, file.fractions = file.doubtful || m.doubtful, file.fractions || m.fractions
		file.unordered, file.unlisted = file.unordered || m.unordered, file.unlisted || m.unlisted
	}
	points, commas := file.point > 0, file.hasDecimalCommas(separator)
	notations := make([]column.Notation, len(texts))
	for j, m := range own {
		switch {
		case commas && m.doubtful && m.point+m.comma == 0 && !m.hundreds:
			notations[j] = column.Unsure // 1.512 and 2.048 alone are as likely to be seconds
		case commas && (m.comma > m.point && m.unordered || !points):
			notations[j] = column.Comma
		case m.mayGroup() && separator == ';',
			m.doubtful && separator != ',' && !points && (file.unordered || file.comma > 0 && m.hundreds):
			notations[j] = column.Unsure
		case m.point > 0 || points && !commas:
			notations[j] = column.Grouped
		case commas || separator == ';' || texts[j].ContainsAny(","),
			m.hundreds && separator == '\t' && in.Extension() != ".tsv":
			notations[j] = column.Unsure
		}
	}
	return notations
}

// hasDecimalCommas weighs a whole file's marks. Beside points, or between commas, 1,3 is more likely two choices.
func (m marks) hasDecimalCommas(separator byte) bool {
	switch separator {
	case ',':
		return m.fractions && m.point == 0
	case ';':
		return m.unlisted || m.comma > 0 && m.point == 0 && !m.doubtful
	}
	return m.fractions || m.point == 0 && (m.unlisted || m.unordered && !m.doubtful)
}

// typedNotations is for a format whose own numbers have points, beside which people may have typed commas.
func typedNotations(in source.File, texts []column.Texts) []column.Notation {
	notations := make([]column.Notation, len(texts))
	typedCommas := func(t column.Texts) bool { return t.ContainsAny(",") && countMarks(t).fractions }
	anyCommas := slices.ContainsFunc(texts, typedCommas)
	for j, t := range texts {
		switch {
		case in.Decimal == "," && countMarks(t).mayGroup():
			notations[j] = column.Comma
		case anyCommas && countMarks(t).mayGroup() && !typedCommas(t):
			notations[j] = column.Unsure
		case in.Decimal == "," || typedCommas(t):
			notations[j] = column.Either
		}
	}
	return notations
}

// withMark adds to the decimal marks met so far the one that a column was read with.
func withMark(met string, c column.Column, written column.Texts, notation column.Notation) string {
	mark := "."
	if notation == column.Comma || notation == column.Either {
		mark = ","
	}
	switch {
	case c.Kind() != column.Number || !written.ContainsAny(mark) || strings.Contains(met, mark):
		return met
	case met == "":
		return mark
	}
	return ". and ,"
}
