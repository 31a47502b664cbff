package sheet

import (
	"slices"
	"strings"
	"unicode"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/source"
)

// isData tells a row of the table from a title, a comment, the header of a
// further file that was appended, and the line that ends Gorilla's files.
func (l *layout) isData(in *source.File, r *Record) (bool, error) {
	lead := r.Cells[0]
	switch {
	case r.Line < l.firstLine: // a file with no header may start with a row such as #FF0000,512
		return r.Hashed && l.names == nil && r.Line >= in.FirstRow && len(r.Cells) == l.width && l.fits(r) &&
			(l.isMask(lead) || !l.numeric[0] && len(lead) > 1 && lead[0] == '#' && lead[1] != ' '), nil
	case r.Hashed:
		return l.isHashedData(in, r)
	case lead == "END OF FILE" && r.Extent() == 1 && l.width > 1:
		return false, nil
	}
	repeatsHeader := l.hasNumbers && len(l.header) > 0 && len(r.Cells) == len(l.header) &&
		strings.Trim(lead, `"`) == l.header[0] && slices.Equal(r.Cells[1:], l.header[1:])
	return !repeatsHeader || !slices.ContainsFunc(l.header, column.IsWord), nil
}

// isHashedData decides whether a row that starts as comments do is data after all.
func (l *layout) isHashedData(in *source.File, r *Record) (bool, error) {
	lead := r.Cells[0]
	spreadsheetError := lead == "#N/A" || lead == "#NV" ||
		lead == strings.ToUpper(lead) && (strings.HasSuffix(lead, "!") || strings.HasSuffix(lead, "?"))
	prose, spaced := strings.CutPrefix(lead, "# ")
	switch {
	case len(r.Cells) != l.width:
		return false, nil
	case l.isMask(lead) && r.Filled() > 1 && (l.fits(r) || !l.hasNumbers && !isSigns(r.Cells[1])):
		return true, nil
	case lead == "#" || !strings.HasPrefix(lead, "#"):
		return false, nil
	case !spaced:
		return !l.numeric[0] || spreadsheetError, nil
	case l.numeric[0] || !l.fits(r) || l.leads()[prose]: // a remark, or a row that someone has commented out
		return false, nil
	}
	return false, in.ErrorAt(r.Line, "this line starts like a comment but has the cells of a row; "+
		`say which it is with read.Options{Comment: "#"} or {NoComments: true}`)
}

// isMask reports whether a cell is like ### or # # #. Before a space, one or two signs start a comment.
func (l *layout) isMask(cell string) bool { return isSigns(cell) && (!l.padded || len(cell) > 2) }

func isSigns(cell string) bool {
	return !strings.ContainsFunc(cell, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// fits reports whether a row, past its first cell, has numbers where the table has.
func (l *layout) fits(r *Record) bool {
	values := 0
	for j, cell := range r.Cells[:min(len(r.Cells), len(l.numeric))] {
		switch {
		case j == 0:
		case column.IsValue(cell) && (l.numeric[j] || l.bare):
			values++
		case l.numeric[j] && column.IsWord(cell):
			return false
		}
	}
	return values > 0
}

// isEPrimeExport looks in the rows down to the header for what E-DataAid writes there.
func isEPrimeExport(top []*Record) bool {
	return slices.ContainsFunc(top, func(r *Record) bool {
		lead := strings.ToLower(r.Cell(0))
		return strings.Contains(lead, ".edat") || strings.Contains(lead, ".emrg") ||
			slices.ContainsFunc(r.Cells, func(cell string) bool {
				return cell == "ExperimentName" ||
					strings.HasSuffix(cell, ".RT") || strings.HasSuffix(cell, ".RESP") ||
					strings.HasSuffix(cell, ".ACC")
			})
	})
}

// belowEPrimeTypes is the line of the names in an export that first gives each column's type, role and level, or 0.
func belowEPrimeTypes(first []*Record) int {
	for i := 0; i < 2 && i+3 < len(first); i++ {
		typed := slices.Contains(first[i].Cells, "STRING") || slices.Contains(first[i].Cells, "INTEGER")
		if typed && slices.Contains(first[i+1].Cells, "VARIABLE") && column.IsNumber(first[i+2].Cell(0)) {
			return first[i+3].Line
		}
	}
	return 0
}
