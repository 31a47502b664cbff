package read

import (
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
)

// marks counts what a column's numbers show of their decimal mark.
type marks struct {
	point, comma int  // cells that can be read in one way only
	fractions    bool // some comma is surely no list of choices, such as 1,3
	hundreds     bool // 15 or 987 occurs, next to which 1.234 may well be 1234
}

// mayGroup reports whether the column's points, if it has any, may well group thousands.
func (m marks) mayGroup() bool { return m.point == 0 && m.hundreds }

func countMarks(texts column.Texts) marks {
	const enough = 500
	var m marks
	if !texts.ContainsAny(".,") {
		return m
	}
	numbers, words := 0, 0
	for i := 0; i < texts.Len() && m.point+m.comma < enough && words < numbers+enough; i++ {
		cell := texts.At(i)
		if column.MeansNoNumber(cell) || cell[0] == '[' {
			continue
		}
		if !strings.ContainsAny(cell, ".,") || column.Ambiguous(cell) {
			if column.Ambiguous(cell) || isNumber(cell) {
				numbers, m.hundreds = numbers+1, m.hundreds || len(cell) == 3 || len(cell) == 2 && cell[0] != '-'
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
			m.fractions = m.fractions || whole == "0" || len(whole) > 2 || len(fraction) > 2 || strings.HasPrefix(whole, "-")
		} else {
			numbers, words = numbers-1, words+1
		}
	}
	if words > numbers {
		return marks{}
	}
	return m
}

// notations decides how each column spells numbers: by its own cells, or else
// by the rest of the file. What stays in doubt is left as text, and asking for
// its numbers then names the option.
func (in input) notations(texts []column.Texts, separator byte) []column.Notation {
	notations := make([]column.Notation, len(texts))
	if in.Decimal != "" || separator == 0 {
		typedCommas := func(t column.Texts) bool { return t.ContainsAny(",") && countMarks(t).fractions }
		anyCommas := separator == 0 && slices.ContainsFunc(texts, typedCommas)
		for j := range notations {
			switch {
			case in.Decimal == ".":
				notations[j] = column.Grouped
			case separator != 0, in.Decimal == "," && countMarks(texts[j]).mayGroup():
				notations[j] = column.Comma
			case anyCommas && countMarks(texts[j]).mayGroup() && !typedCommas(texts[j]):
				notations[j] = column.Unsure
			case in.Decimal == "," || typedCommas(texts[j]):
				notations[j] = column.Either // numbers stored as numbers still have points
			}
		}
		return notations
	}
	own := make([]marks, len(texts))
	var points, commas, fractions bool
	for j := range texts {
		own[j] = countMarks(texts[j])
		points, commas, fractions = points || own[j].point > 0, commas || own[j].comma > 0, fractions || own[j].fractions
	}
	// Beside decimal points, or between commas, 1,3 is more likely two choices.
	commas = commas && (separator == ';' || !points && (fractions || separator != ',') || fractions && separator != ',')
	for j, m := range own {
		switch {
		case commas && (m.comma > m.point || !points):
			notations[j] = column.Comma
		case separator == ';' && m.mayGroup():
			notations[j] = column.Unsure
		case m.point > 0 || points && !commas:
			notations[j] = column.Grouped
		case commas || separator == ';' || m.hundreds && separator == '\t' && in.extension() != ".tsv" || texts[j].ContainsAny(","):
			notations[j] = column.Unsure
		}
	}
	return notations
}
