package show

import (
	"cmp"
	"reflect"
	"slices"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/shape"
)

// This file names the parts of a record as saved files of format 1 do. Screens
// follow package shape instead, which is free to improve.

// fields lists what a script can read of a record: the columns that it names, all
// of the script's own fields, or the exported fields of a compiled struct. The
// tag `recorded:"-"` keeps a newer field of a compiled struct out of saved files.
func fields(v mirror.Value) []member {
	var members []member
	if isListed(v) {
		for _, m := range shape.Members(v) {
			members = append(members, member{name: label(m.Name), value: m.Value})
		}
		return members
	}
	for i, f := range v.Type.Fields() {
		tag := ""
		if v.Type.Declared == nil {
			tag = cmp.Or(f.Tag.Get("recorded"), f.Tag.Get("table"))
		}
		visible := f.Exported || v.Type.Declared != nil || f.Embedded && f.Type.Kind() == reflect.Struct
		if visible && f.Name != "_" && tag != "-" {
			members = append(members, member{cmp.Or(tag, f.Name), v.Field(i), f.Embedded, i})
		}
	}
	return members
}

// promote puts the parts of embedded structs, and of values that name their own
// columns, in their place, where no names clash.
func promote(members []member) []member {
	var all []member
	for i, m := range members {
		if m.embedded && m.value.Kind() == reflect.Struct && !special(m.value) || isListed(m.value) {
			inner := fields(m.value)
			if !isListed(m.value) { // which may list itself
				inner = promote(inner)
			}
			others := slices.Concat(all, members[i:])
			if !slices.ContainsFunc(inner, func(a member) bool {
				return slices.ContainsFunc(others, func(b member) bool { return a.name == b.name })
			}) {
				all = append(all, inner...)
				continue
			}
		}
		all = append(all, m)
	}
	return all
}

// flatten lists a record's parts, those of inner records as "Pair.Left".
func flatten(v mirror.Value, prefix string, depth int) []member {
	var leaves []member
	for _, m := range promote(fields(v)) {
		m.name = prefix + m.name
		if inner, ok := record(m.value); ok && (m.value.Kind() == reflect.Struct || isListed(inner)) && depth < 2 {
			leaves = append(leaves, flatten(inner, m.name+".", depth+1)...)
		} else {
			leaves = append(leaves, m)
		}
	}
	return leaves
}

// recordedColumns spreads records over columns. A row that is no record has nil in each.
func recordedColumns(rows []mirror.Value) (columns []valueColumn) {
	place := map[string]int{}
	for i, row := range rows {
		inner, ok := record(row)
		if !ok {
			continue
		}
		for _, leaf := range flatten(inner, "", 0) {
			if _, known := place[leaf.name]; !known {
				values := make([]mirror.Value, len(rows))
				place[leaf.name], columns = len(columns), append(columns, valueColumn{Name: leaf.name, Cells: &values})
			}
			(*columns[place[leaf.name]].Cells)[i] = leaf.value
		}
	}
	return columns
}
