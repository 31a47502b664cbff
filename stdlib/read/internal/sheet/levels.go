package sheet

import (
	"cmp"
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
)

// joinLevels makes one row of the header that pandas writes for columns of
// several levels, which ends with a row that names only the index:
//
//	,,rt,rt
//	,,mean,count
//	id,cond,,
//
// The names are then id, cond, rt.mean and rt.count. Other rows come back as they are.
func joinLevels(rows []*Record) []*Record {
	const mostLevels = 4
	depth := slices.IndexFunc(rows, func(r *Record) bool {
		return r.Extent() < rows[1%len(rows)].Extent() && r.Cell(0) != ""
	})
	if depth < 2 || depth > mostLevels || depth == len(rows)-1 || rows[0].Cell(0) != "" {
		return rows
	}
	levels, index := rows[:depth], rows[depth]
	indexed, width := index.Extent(), levels[depth-1].Extent()
	namesIndex := func(r *Record) bool { return r.Extent() <= indexed || distinct(r.Cells[1:indexed]) > 0 }
	if slices.ContainsFunc(levels, namesIndex) || index.Filled() < indexed ||
		slices.ContainsFunc(index.Cells, column.IsValue) ||
		levels[0].Cell(indexed) == "" || distinct(levels[0].Cells) >= width-indexed ||
		!slices.ContainsFunc(levels[0].Cells, column.IsWord) {
		return rows
	}
	header := &Record{Line: index.Line, Cells: slices.Clone(index.Cells[:indexed]), Quoted: make([]bool, width)}
	parts := make([]string, depth)
	for j := indexed; j < width; j++ {
		for i, level := range levels {
			parts[i] = cmp.Or(level.Cell(j), parts[i]) // a workbook merges the cells of a group
		}
		header.Cells = append(header.Cells, strings.Join(parts, "."))
	}
	return append([]*Record{header}, rows[depth+1:]...)
}
