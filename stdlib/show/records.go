package show

import (
	"math"
	"reflect"
	"slices"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/shape"
)

// deepestColumn is how far a screen spreads the records within a row.
const deepestColumn = 4

// A valueColumn has a value for each row that is shown.
type valueColumn = shape.Column[[]mirror.Value]

// membersOf lists the parts of a record.
func (p *printer) membersOf(v mirror.Value) []member {
	if p.canonical {
		return promote(fields(v))
	}
	var members []member
	for _, m := range shape.Members(v) {
		members = append(members, member{name: label(m.Name), value: m.Value})
	}
	return members
}

// records makes a table of records of one type, or of pointers to them. If they
// are only some rows of a list or map, all is the whole of it.
func (p *printer) records(members []member, all *rowsOf) (frame, bool) {
	rows := make([]mirror.Value, len(members))
	var kind mirror.Type
	for i, m := range members {
		if rows[i] = m.value; m.value.Kind() == reflect.Pointer && m.value.Data.IsNil() {
			continue
		}
		inner, ok := record(m.value)
		if !ok || kind.Runtime != nil && inner.Type != kind {
			return frame{}, false
		}
		kind = inner.Type
	}
	f := frame{labels: labelsOf(members)}
	var columns []valueColumn
	if p.canonical {
		columns = recordedColumns(rows)
	} else if kind.Runtime != nil {
		columns = screenColumns(rows)
		filled := filledColumns(columns, all)
		columns, f.empty = hideEmpty(p, columns, func(c valueColumn) (string, bool) {
			return label(c.Name), !filled[c.Name]
		})
	}
	f.across = len(columns)
	for _, c := range columns[:min(len(columns), mostColumns)] {
		if !p.canonical {
			c.Name = label(c.Name)
		}
		f.columns = append(f.columns, p.column(c.Name, *c.Cells, pipeWidth))
	}
	return f, len(columns) > 0
}

// screenColumns spreads records as table.From does, or returns nil if it cannot.
func screenColumns(rows []mirror.Value) []valueColumn {
	sheet := shape.Sheet[[]mirror.Value]{Whole: readsBetterWhole}
	sheet.Put = func(cells *[]mirror.Value, row int, v mirror.Value) {
		if *cells == nil {
			*cells = slices.Repeat([]mirror.Value{blank}, len(rows))
		}
		(*cells)[row] = v
	}
	for i, row := range rows {
		if sheet.Add(i, row) != nil {
			return nil
		}
	}
	return sheet.Columns()
}

// readsBetterWhole reports whether a screen keeps in one cell what a file would
// spread over many: a list, a large map, or a value that describes itself.
func readsBetterWhole(v mirror.Value, depth int) bool {
	switch inner := shape.Indirect(v); {
	case depth >= deepestColumn || !inner.IsValid():
		return true
	case isListed(v):
		return false
	case inner.Kind() == reflect.Map:
		return inner.Type.Key().Kind() != reflect.String || inner.Data.Len() > mostColumns || special(concrete(v))
	default:
		return !shape.IsRecord(v) || special(concrete(v))
	}
}

// filledColumns says which columns hold anything, in the rows that are not shown too.
func filledColumns(shown []valueColumn, all *rowsOf) map[string]bool {
	filled, complete := map[string]bool{}, true
	for _, c := range shown {
		filled[c.Name] = slices.ContainsFunc(*c.Cells, holdsSomething)
		complete = complete && filled[c.Name]
	}
	if complete || all == nil || all.whole() {
		return filled
	}
	sheet := shape.Sheet[bool]{Whole: readsBetterWhole, Put: func(holds *bool, _ int, v mirror.Value) {
		*holds = *holds || holdsSomething(v)
	}}
	for i := range all.total {
		stopIfAsked(i)
		if sheet.Add(i, all.at(i)) != nil {
			return nil // which hides nothing, as no column is then kept
		}
	}
	for _, c := range sheet.Columns() {
		filled[c.Name] = *c.Cells
	}
	return filled
}

// holdsSomething reports whether v is more than "", NaN, nil or an empty list.
func holdsSomething(v mirror.Value) bool {
	switch v = concrete(v); v.Kind() {
	case reflect.Invalid:
		return false
	case reflect.String, reflect.Slice, reflect.Map:
		return v.Data.Len() > 0
	case reflect.Float32, reflect.Float64:
		return !math.IsNaN(v.Data.Float())
	case reflect.Pointer:
		return !v.Data.IsNil()
	}
	return v.Type != blank.Type
}
