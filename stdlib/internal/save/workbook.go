package save

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/table"
)

// mostWorkbookCells bounds the memory that a workbook takes while it is built.
const mostWorkbookCells = 2_000_000

// writeWorkbook does not use excelize's StreamWriter, which cuts numbers to 15 digits.
func writeWorkbook(w *bufio.Writer, s sheet) error {
	if s.Len() >= excelize.TotalRows || len(s.names) > excelize.MaxColumns || s.Len()*len(s.names) > mostWorkbookCells {
		return fmt.Errorf("a %v is too large for a workbook, whose limits are %d rows, %d columns "+
			"and %d million cells; save it as CSV",
			s.Table, excelize.TotalRows-1, excelize.MaxColumns, mostWorkbookCells/1_000_000)
	}
	book := excelize.NewFile()
	defer book.Close()
	// The reader knows by this that the text NA is no missing value.
	if err := book.SetAppProps(&excelize.AppProperties{Application: "cogpad"}); err != nil {
		return err
	}
	if err := s.setRow(book, 1, s.names, slices.Repeat([]table.Kind{table.Text}, len(s.names))); err != nil {
		return err
	}
	for row, cells := range s.rows {
		if err := s.setRow(book, row+2, cells, s.kinds); err != nil {
			return err
		}
	}
	if err := s.ctx.Err(); err != nil {
		return err
	}
	return book.Write(w)
}

func (s sheet) setRow(book *excelize.File, line int, cells []string, kinds []table.Kind) error {
	const name, usualHeight = "Sheet1", 15
	if slices.Max(cells) == "" { // a row is kept only if it has something of its own
		return book.SetRowHeight(name, line, usualHeight)
	}
	for j, cell := range cells {
		address, err := excelize.CoordinatesToCellName(j+1, line)
		switch x, _ := column.Point.Parse(cell); {
		case err != nil || cell == "":
		case kinds[j] == table.Bool:
			err = book.SetCellBool(name, address, cell == "true")
		case kinds[j] == table.Number && !math.IsInf(x, 0):
			err = book.SetCellDefault(name, address, column.Format(x)) // the one way to keep every digit
		case len(cell) > excelize.TotalCellChars && len(utf16.Encode([]rune(cell))) > excelize.TotalCellChars:
			err = fmt.Errorf("column %q has a text of more than %d characters, "+
				"which a workbook would cut short; save it as CSV", s.names[j], excelize.TotalCellChars)
		default:
			err = book.SetCellStr(name, address, workbookText(cell)) // a string cell is never run as a formula
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// workbookText escapes, as _xHHHH_, the control characters that XML cannot hold
// and any underscore that would be taken for the start of such an escape.
func workbookText(text string) string {
	var escaped strings.Builder
	for i, r := range text {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' ||
			r == '_' && len(text) > i+6 && text[i+1] == 'x' && text[i+6] == '_' {
			fmt.Fprintf(&escaped, "_x%04X_", r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
