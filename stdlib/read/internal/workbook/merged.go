package workbook

import (
	"cmp"
	"errors"
	"slices"

	"github.com/xuri/excelize/v2"

	"cogpad/stdlib/read/internal/sheet"
)

// fillMergedCells gives a cell that is merged downwards, such as one
// participant's name beside all their trials, to each of its rows.
func fillMergedCells(book *excelize.File, name string, rows []*sheet.Record) error {
	areas, err := book.GetMergeCells(name, true)
	if err != nil {
		return err
	}
	for _, area := range areas {
		left, top, errStart := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, errEnd := excelize.CellNameToCoordinates(area.GetEndAxis())
		if err := errors.Join(errStart, errEnd); err != nil {
			return err
		}
		first, ok := slices.BinarySearchFunc(rows, top, func(r *sheet.Record, line int) int {
			return cmp.Compare(r.Line, line)
		})
		if !ok || rows[first].Cell(left-1) == "" {
			continue
		}
		for _, r := range rows[first+1:] {
			if r.Line > bottom {
				break
			}
			for len(r.Cells) < left {
				r.Cells, r.Quoted = append(r.Cells, ""), append(r.Quoted, false)
			}
			r.Cells[left-1] = rows[first].Cells[left-1]
		}
	}
	return nil
}
