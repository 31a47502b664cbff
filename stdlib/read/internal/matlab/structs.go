package matlab

import (
	"cmp"
	"strconv"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/source"
	"cogpad/stdlib/read/internal/variable"
)

func (a *array) field(element, j int) *array { return a.items[element*len(a.fields)+j] }

// element is one struct of an array, as a group of its fields.
func (a *array) element(in source.File, i int, path string) variable.Variable {
	v := variable.Variable{Path: path}
	for j, name := range a.fields {
		v.Fields = append(v.Fields, a.field(i, j).variable(in, name, within(path, "."+name)))
	}
	return v
}

// structVariable offers an array of structs in two ways: with a row for each element,
// and, if each holds a table, with those tables stacked.
func (a *array) structVariable(in source.File, v variable.Variable) variable.Variable {
	if a.count == 1 || len(a.fields) == 0 {
		v.Fields = a.element(in, 0, v.Path).Fields
		return v
	}
	rows, whole := a.rowForEach(in, v)
	stacked, ok := variable.Stack(v.Path+"(:)", cmp.Or(v.Name, "element"), a.count, func(i int) variable.Variable {
		return a.element(in, i, v.Path+"(:)")
	})
	switch {
	case !ok:
		return rows
	case rows.Width == 0:
		return stacked
	}
	stacked.Minor = whole
	v.Fields = []variable.Variable{stacked, rows}
	return v
}

// rowForEach makes a column of each field that holds single values, and several of one that holds short vectors.
// whole says that no field is left out.
func (a *array) rowForEach(in source.File, v variable.Variable) (rows variable.Variable, whole bool) {
	var makers []func() column.Column
	var leftOut []string
	for j, name := range a.fields {
		at := func(row int) *array { return a.field(row, j) }
		switch length := a.commonLength(j); length {
		case 0:
			leftOut = append(leftOut, name)
		case 1:
			makers = append(makers, func() column.Column { return singles(a.count, at).Named(name) })
		default:
			for k := range length {
				makers = append(makers, func() column.Column {
					return column.Spelled(a.count, func(row int) string {
						if at(row).count == 0 {
							return ""
						}
						return at(row).numbers.Text(k)
					}).Inferred().Named(name + "." + strconv.Itoa(k+1))
				})
			}
		}
	}
	if v.Rows, v.Width, v.IsTable = a.count, len(makers), true; v.Width == 0 {
		v.Obstacle = "an array of structs with no single values, and not one table in each; " +
			"save what you need by itself"
	}
	v.Columns = func() ([]column.Column, error) {
		if len(leftOut) > 0 {
			in.Warn("left out, for holding more than a value in each element: %s", grid.Listed(leftOut))
		}
		return eachColumn(len(makers), func(j int) column.Column { return makers[j]() })()
	}
	return v, leftOut == nil
}

// commonLength is 1 if field j always holds a single value, the length if it holds
// short vectors of numbers such as a position or a colour, and otherwise 0.
func (a *array) commonLength(j int) int {
	const longest = 4
	common := 0
	for i := range a.count {
		item := a.field(i, j)
		length := item.count
		if item.isSingle() {
			length = min(item.unwrapped().count, 1)
		} else if !item.isNumeric() || item.complex || length > longest {
			return 0
		}
		if length > 0 && common > 0 && length != common {
			return 0
		}
		common = max(common, length)
	}
	for i := 0; i < a.count && common > 1; i++ {
		if item := a.field(i, j); item.count > 0 && !item.isNumeric() {
			return 0
		}
	}
	return max(common, 1)
}
