package delimited

import (
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/sheet"
	"cogpad/stdlib/read/internal/source"
)

// guessSeparator picks the one that splits the whole file into the most even rows of the cleanest cells.
func guessSeparator(in source.File, parts []string) (byte, error) {
	counts := occurrences(parts)
	best, tabbed := split{separator: sheet.NoSeparator}, false
	for _, separator := range []byte{'\t', ';', ',', '|', sheet.Spaces, sheet.Gaps} {
		// No more rows can be even than there are separators. A tie matters only between commas and semicolons.
		mayTie := separator == ',' && best.separator == ';'
		if counts[separator] == 0 || score(min(float64(counts[separator])/float64(best.rows), 1), 1) <= best.score() &&
			!mayTie {
			continue
		}
		s := trySeparator(in, parts, separator, counts)
		switch {
		case s.width < 2:
			continue
		case separator == '\t':
			tabbed = true
		case separator == ',' && in.Decimal != "." && s.decimalsBelow && (s.oneName || in.Decimal == ","):
			continue
		case separator == ',' && in.Decimal == "" && s.decimalOnTop && (s.decimalsBelow || s.rows == 1) && s.fraction:
			return 0, in.Errorf("this may be one column with decimal commas, or two columns; " +
				`say which with read.Options{Decimal: ","} or {Separator: ","}`)
		case separator == '|' && s.oneName && s.width == 2: // a column of pairs, such as 2 | 7
			continue
		case separator == sheet.Gaps && (tabbed || s.joinsNumbers):
			continue
		case separator == sheet.Spaces && s.even < 1 && (tabbed || !s.numbers && !in.AllText):
			continue // the spaces are within cells
		case separator == sheet.Spaces && s.oneName && !s.quotedName && (in.Extension() == ".csv" || s.pairs):
			continue // one name over one column
		}
		if mayTie && s.even == 1 && best.even == 1 && (s.clean == best.clean || max(s.clean, best.clean) < 1) {
			return 0, in.Errorf("both commas and semicolons split every row alike; " +
				`say which separates the cells with read.Options{Separator: ","} or {Separator: ";"}`)
		}
		if s.score() > best.score() {
			best = s
		}
	}
	return best.separator, nil
}

// occurrences counts each separator that a text has.
func occurrences(parts []string) map[byte]int {
	counts := map[byte]int{}
	for _, text := range parts {
		for separator, mark := range map[byte]string{'\t': "\t", ';': ";", ',': ",", '|': "|", sheet.Spaces: " ",
			sheet.Gaps: "  "} {
			if n := strings.Count(text, mark); n > 0 {
				counts[separator] += n
			}
		}
	}
	if tabs := counts['\t']; tabs > 0 { // tabs are padding too
		counts[sheet.Spaces] += tabs
		counts[sheet.Gaps] += tabs
	}
	return counts
}

func lines(parts []string) (count int) {
	for _, text := range parts {
		count += strings.Count(strings.Trim(text, "\r\n"), "\n") + 1
	}
	return count
}

// A split is what one separator makes of a file, comments aside.
type split struct {
	separator   byte
	rows, width int
	// even is the share of rows that have the usual width, and clean that of cells with no other separator in them.
	even, clean float64
	// oneName and quotedName describe the first row, and pairs says that the second is like 2 | 7.
	oneName, quotedName, pairs bool
	// The first row, or every later one, could be one number with a decimal comma; and some row is like 1,05.
	decimalOnTop, decimalsBelow, fraction bool
	numbers, joinsNumbers                 bool // whether any cell is one number, or several
}

func score(even, clean float64) float64 { return even * (0.1 + clean) }

func (s split) score() float64 { return score(s.even, s.clean) }

// trySeparator reads to the end, or to an error that reading the table will meet again.
// It stops sooner if the first rows are even and clean, and the file has just the separators for all to be so.
func trySeparator(in source.File, parts []string, separator byte, counts map[byte]int) split {
	const plenty = 300
	s, clean, cells := split{separator: separator}, 0, 0
	var widths sheet.Widths
	for r, err := range scan(in, parts, separator) {
		if err == nil && r.Hashed {
			continue
		}
		if err != nil || s.rows == plenty && !sheet.IsPadding(separator) && widths.Share() == 1 && clean == cells &&
			!s.decimalsBelow && counts[separator] == lines(parts)*(widths.Usual-1) {
			break
		}
		s.addRow(r)
		widths.Add(r)
		for j, cell := range r.Cells {
			if r.Quoted[j] || !hasSeparator(cell) || column.IsNumber(cell) {
				clean++
			}
			s.numbers = s.numbers || sheet.IsPadding(separator) && column.IsNumber(cell)
		}
		cells += len(r.Cells)
	}
	s.width, s.even, s.clean = widths.Usual, widths.Share(), float64(clean)/float64(max(cells, 1))
	return s
}

func (s *split) addRow(r *sheet.Record) {
	switch s.rows++; s.rows {
	case 1:
		s.oneName, s.quotedName, s.decimalOnTop = len(r.Cells) == 1, r.Quoted[0], isCommaDecimal(r)
	case 2:
		s.pairs, s.decimalsBelow = r.Cell(1) == "|", s.separator == ',' && isCommaDecimal(r)
	default:
		s.decimalsBelow = s.decimalsBelow && isCommaDecimal(r)
	}
	s.fraction = s.fraction || endsInFraction(r)
	s.joinsNumbers = s.joinsNumbers || s.separator == sheet.Gaps && joinsNumbers(r)
}

// hasSeparator is several times faster on short cells than strings.ContainsAny.
func hasSeparator(cell string) bool {
	for i := range len(cell) {
		if c := cell[i]; c == '\t' || c == ';' || c == ',' || c == '"' {
			return true
		}
	}
	return false
}

// endsInFraction reports whether a row is like 1,05, whose second cell would be an odd way to write 5.
func endsInFraction(r *sheet.Record) bool { return len(r.Cell(1)) > 1 && r.Cell(1)[0] == '0' }

// joinsNumbers reports whether a cell is several numbers with spaces between them.
func joinsNumbers(r *sheet.Record) bool {
	return slices.ContainsFunc(r.Cells, func(cell string) bool {
		return strings.Contains(cell, " ") && !slices.ContainsFunc(strings.Fields(cell), column.IsWord)
	})
}

func isCommaDecimal(r *sheet.Record) bool {
	text := strings.Join(r.Cells, ",")
	_, ok := column.Comma.Parse(text)
	return ok || column.MeansNoNumber(text)
}
