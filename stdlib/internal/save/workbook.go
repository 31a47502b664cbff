package save

import (
	"bufio"
	"fmt"
	"math"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/table"
)

// mostWorkbookCells keeps a workbook within what read.Table takes back.
const mostWorkbookCells = 4_000_000

func writeWorkbook(w *bufio.Writer, s sheet) error {
	if s.Len() >= excelize.TotalRows || len(s.names) > excelize.MaxColumns || s.Len()*len(s.names) > mostWorkbookCells {
		return fmt.Errorf("a %v is too large for a workbook, whose limits are %d rows, %d columns and %d million cells; save it as CSV",
			s.Table, excelize.TotalRows-1, excelize.MaxColumns, mostWorkbookCells/1_000_000)
	}
	book := excelize.NewFile()
	defer book.Close()
	// The reader knows by this that the text NA is no missing value.
	if err := book.SetAppProps(&excelize.AppProperties{Application: "cogpad"}); err != nil {
		return err
	}
	stream, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	values := make([]any, len(s.names))
	writeRow := func(line int, cells []string) error {
		for j, cell := range cells {
			if len(cell) > excelize.TotalCellChars && len(utf16.Encode([]rune(cell))) > excelize.TotalCellChars {
				return fmt.Errorf("column %q has a text of more than %d characters, which a workbook would cut short; save it as CSV", s.names[j], excelize.TotalCellChars)
			}
			if values[j] = cell; line > 1 {
				values[j] = workbookValue(cell, s.kinds[j])
			}
		}
		return stream.SetRow(fmt.Sprintf("A%d", line), values)
	}
	if err := writeRow(1, s.names); err != nil {
		return err
	}
	for row, cells := range s.rows {
		if err := writeRow(row+2, cells); err != nil {
			return err
		}
	}
	if err := stream.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

// workbookValue leaves text as a string, which a workbook never runs as a formula.
func workbookValue(cell string, kind table.Kind) any {
	switch {
	case cell == "":
		return nil
	case kind == table.Bool:
		return cell == "true"
	case kind == table.Number:
		if x, _ := column.Point.Parse(cell); !math.IsInf(x, 0) {
			return x
		}
	}
	return cell
}
