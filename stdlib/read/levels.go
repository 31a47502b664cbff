package read

import (
	"cmp"
	"slices"
	"strings"
)

// joinLevels makes one row of the header that pandas writes for columns of
// several levels, which ends with a row that names only the index:
//
//	,,rt,rt
//	,,mean,count
//	id,cond,,
//
// The names are then id, cond, rt.mean and rt.count. Other rows come back as they are.
func joinLevels(rows []*record) []*record {
	const mostLevels = 4
	depth := slices.IndexFunc(rows, func(r *record) bool { return r.extent() < rows[1%len(rows)].extent() && r.cell(0) != "" })
	if depth < 2 || depth > mostLevels || depth == len(rows)-1 || rows[0].cell(0) != "" {
		return rows
	}
	levels, index := rows[:depth], rows[depth]
	indexed, width := index.extent(), levels[depth-1].extent()
	namesIndex := func(r *record) bool { return r.extent() <= indexed || distinct(r.cells[1:indexed]) > 0 }
	if slices.ContainsFunc(levels, namesIndex) || index.filled() < indexed || slices.ContainsFunc(index.cells, isValue) ||
		levels[0].cell(indexed) == "" || distinct(levels[0].cells) >= width-indexed || !slices.ContainsFunc(levels[0].cells, isWord) {
		return rows
	}
	header := &record{line: index.line, cells: slices.Clone(index.cells[:indexed]), quoted: make([]bool, width)}
	parts := make([]string, depth)
	for j := indexed; j < width; j++ {
		for i, level := range levels {
			parts[i] = cmp.Or(level.cell(j), parts[i]) // a workbook merges the cells of a group
		}
		header.cells = append(header.cells, strings.Join(parts, "."))
	}
	return append([]*record{header}, rows[depth+1:]...)
}
