package delimited

import (
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/sheet"
	"cogpad/stdlib/read/internal/source"
)

// guessSeparator picks the one that gives the most even rows of the cleanest
// cells. Where the first rows leave two level, the whole file decides or it is refused.
func guessSeparator(in source.File, parts []string) (byte, error) {
	best, bestScore, tabbed := byte(sheet.NoSeparator), 0.0, false
	for _, separator := range []byte{'\t', ';', ',', '|', sheet.Spaces, sheet.Gaps} {
		rows := sheet.WithoutComments(sheet.Sample(scan(in, parts, separator)))
		width, even := sheet.UsualWidth(rows)
		if width < 2 {
			continue
		}
		clean, numbers := cleanliness(rows)
		oneName := len(rows[0].Cells) == 1
		switch {
		case separator == '\t':
			tabbed = true
		case separator == ',' && in.Decimal != "." && areCommaDecimals(rows[1:]) && (oneName || in.Decimal == ","):
			continue
		case separator == ',' && in.Decimal == "" && areCommaDecimals(rows) &&
			slices.ContainsFunc(rows, endsInFraction):
			return 0, in.Errorf("this may be one column with decimal commas, or two columns; " +
				`say which with read.Options{Decimal: ","} or {Separator: ","}`)
		case separator == '|' && oneName && width == 2: // a column of pairs, such as 2 | 7
			continue
		case separator == sheet.Gaps && (tabbed || slices.ContainsFunc(rows, joinsNumbers)):
			continue
		case separator == sheet.Spaces && even < 1 && (tabbed || !numbers && !in.AllText):
			continue // the spaces are within cells
		case separator == sheet.Spaces && oneName && !rows[0].Quoted[0] &&
			(in.Extension() == ".csv" || rows[1].Cell(1) == "|"):
			continue // one name over one column
		}
		score := even * (0.1 + clean)
		if score == bestScore && even == 1 && best == ';' && separator == ',' {
			return settleTie(in, parts)
		}
		if score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best, nil
}

// settleTie chooses between semicolons and commas by which of them splits every row alike.
func settleTie(in source.File, parts []string) (byte, error) {
	switch {
	case !isEven(scan(in, parts, ',')):
		return ';', nil
	case !isEven(scan(in, parts, ';')):
		return ',', nil
	}
	return 0, in.Errorf("both commas and semicolons split every row alike; " +
		`say which separates the cells with read.Options{Separator: ","} or {Separator: ";"}`)
}

func isEven(rows sheet.Records) bool {
	width := 0
	for r, err := range rows {
		if err != nil || !r.Hashed && width > 0 && len(r.Cells) != width {
			return false
		}
		if !r.Hashed {
			width = len(r.Cells)
		}
	}
	return true
}

// endsInFraction reports whether a row is like 1,05, whose second cell would be an odd way to write 5.
func endsInFraction(r *sheet.Record) bool { return len(r.Cell(1)) > 1 && r.Cell(1)[0] == '0' }

// cleanliness is the share of cells with no other separator left in them.
func cleanliness(rows []*sheet.Record) (share float64, numbers bool) {
	clean, all := 0, 0
	for _, r := range rows {
		for j, cell := range r.Cells {
			number := column.IsNumber(cell)
			if number || r.Quoted[j] || !strings.ContainsAny(cell, "\t;,\"") {
				clean++
			}
			all, numbers = all+1, numbers || number
		}
	}
	return float64(clean) / float64(all), numbers
}

// joinsNumbers reports whether a cell is several numbers with spaces between them.
func joinsNumbers(r *sheet.Record) bool {
	return slices.ContainsFunc(r.Cells, func(cell string) bool {
		return strings.Contains(cell, " ") && !slices.ContainsFunc(strings.Fields(cell), column.IsWord)
	})
}

func areCommaDecimals(rows []*sheet.Record) bool {
	for _, r := range rows {
		text := strings.Join(r.Cells, ",")
		if _, ok := column.Comma.Parse(text); !ok && !column.MeansNoNumber(text) {
			return false
		}
	}
	return len(rows) > 0
}
