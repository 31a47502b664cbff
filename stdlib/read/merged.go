package read

import (
	"cmp"
	"errors"
	"slices"

	"github.com/xuri/excelize/v2"
)

// fillMergedCells gives a cell that is merged downwards, such as one
// participant's name beside all their trials, to each of its rows.
func fillMergedCells(book *excelize.File, sheet string, rows []*record) error {
	areas, err := book.GetMergeCells(sheet, true)
	if err != nil {
		return err
	}
	for _, area := range areas {
		left, top, errStart := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, errEnd := excelize.CellNameToCoordinates(area.GetEndAxis())
		if err := errors.Join(errStart, errEnd); err != nil {
			return err
		}
		first, ok := slices.BinarySearchFunc(rows, top, func(r *record, line int) int { return cmp.Compare(r.line, line) })
		if !ok || rows[first].cell(left-1) == "" {
			continue
		}
		for _, r := range rows[first+1:] {
			if r.line > bottom {
				break
			}
			for len(r.cells) < left {
				r.cells, r.quoted = append(r.cells, ""), append(r.quoted, false)
			}
			r.cells[left-1] = rows[first].cells[left-1]
		}
	}
	return nil
}
