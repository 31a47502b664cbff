package jsontable

import (
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/grid"
)

// A row is one record, with the values of the records around it.
type row struct {
	member
	outer *outer
}

// An outer is what one record, such as a participant's, gives to each row within it.
type outer struct {
	parent *outer
	level  string // the list that the record is in
	names  []string
	cells  []string
}

// keyed gives rows their key as a column with no name, as a CSV file has its row names.
func keyed(key string) *outer { return &outer{level: "key", names: []string{""}, cells: []string{key}} }

func appendRows(rows []row, value member, around *outer) []row {
	if !value.isArray() {
		return append(rows, row{value, around})
	}
	inner := members(value)
	rows = slices.Grow(rows, len(inner))
	for _, m := range inner {
		rows = append(rows, row{m, around})
	}
	return rows
}

// fields lists a record's members, and those of the objects in it under names such as person.age.
func fields(record member) []member {
	const deepest = 4
	parts := members(record)
	for depth := 1; depth < deepest && slices.ContainsFunc(parts, member.isObject); depth++ {
		var opened []member
		for _, part := range parts {
			if !part.isObject() || len(part.name) > 200 {
				opened = append(opened, part)
				continue
			}
			for _, m := range members(part) {
				m.name = part.name + "." + m.name
				opened = append(opened, m)
			}
		}
		parts = opened
	}
	return parts
}

func listsIn(parts []member) []member {
	return slices.DeleteFunc(slices.Clone(parts), func(m member) bool { return !m.holdsObjects() })
}

// isTrialField knows the fields by which a record is one trial, whose own lists, such as a mouse's path, are no rows.
func isTrialField(m member) bool {
	switch strings.ToLower(strings.ReplaceAll(m.name, "_", "")) {
	case "rt", "reactiontime", "responsetime", "latency", "stimulus", "trial", "trialtype", "trialindex", "sender":
		return true
	}
	return false
}

func (r *reader) records(rows []row) error { return r.nested(rows, false) }

// nested goes down from participants or blocks to the records that they hold, and reads those.
// wholeFile says that the one row is the file itself.
func (r *reader) nested(rows []row, wholeFile bool) error {
	const deepest = 8
	level := "top"
	for depth := range deepest {
		name, err := r.innerList(rows, wholeFile && depth == 0)
		if err != nil {
			return err
		} else if name == "" {
			break
		}
		rows, level = r.descend(rows, name, level), name
		if r.sheet == "" || !strings.EqualFold(r.sheet, r.in.Sheet) { // the list that was asked for stays the one named
			r.sheet = name
		}
	}
	return r.fill(rows)
}

// innerList names the field in which most of the records hold further records, or gives "".
func (r *reader) innerList(rows []row, wholeFile bool) (string, error) {
	var met []string
	holders := map[string]int{}
	for _, row := range rows {
		if !row.isObject() || !strings.Contains(row.value, "[") {
			continue
		}
		parts := fields(row.member)
		isTrial := !wholeFile && slices.ContainsFunc(parts, isTrialField)
		for _, list := range listsIn(parts) {
			if _, known := holders[list.name]; !known {
				met, holders[list.name] = append(met, list.name), 0
			}
			if !isTrial || strings.Contains(strings.ToLower(list.name), "trials") {
				holders[list.name]++
			}
		}
	}
	r.sheets = append(r.sheets, met...)
	if i := slices.IndexFunc(met, func(name string) bool { return strings.EqualFold(name, r.in.Sheet) }); i >= 0 {
		return met[i], nil
	}
	met = slices.DeleteFunc(met, func(name string) bool {
		return 2*holders[name] < len(rows) || grid.IsText(r.in, name)
	})
	switch {
	case len(met) == 0:
		return "", nil
	case len(met) == 1:
		return met[0], nil
	case r.in.Sheet != "" && !strings.EqualFold(r.in.Sheet, r.sheet):
		_, err := grid.Chosen(r.in, met)
		return "", err
	}
	return "", r.in.Errorf("%w", grid.Several(met))
}

// descend replaces each row by those in one of its lists. A row with none stays, so that no participant vanishes.
func (r *reader) descend(rows []row, list, level string) []row {
	const longest = 4096 // bytes that are worth repeating in every row
	var inner []row
	for _, record := range rows {
		if !record.isObject() {
			inner = append(inner, record)
			continue
		}
		around := &outer{parent: record.outer, level: level}
		held := member{value: "{}", offset: record.offset}
		for _, m := range fields(record.member) {
			switch {
			case m.name == list && m.holdsObjects():
				held = m
			case m.name == list && (m.isEmptyList() || m.value == "null"), m.holdsObjects() &&
				!grid.IsText(r.in, m.name):
			case len(m.value) > longest:
				r.in.Warn("%s is left out, being too long to repeat in each row", column.Quote(m.name))
			default:
				around.names, around.cells = append(around.names, m.name), append(around.cells, m.cell())
			}
		}
		inner = appendRows(inner, held, around)
	}
	return inner
}

func (r *reader) fill(rows []row) error {
	levelOf := innermostLevels(rows)
	for _, row := range rows {
		if err := r.addRow(row.member); err != nil {
			return err
		}
		r.putOuter(row.outer, levelOf)
		if !row.isNested() {
			r.grid.Put("Value", row.cell(), true)
			continue
		}
		for j, m := range members(row.member) {
			if row.isArray() {
				m.name = grid.Positional(j)
			}
			if !r.grid.Put(m.name, m.cell(), true) {
				return r.in.ErrorAt(r.line, "this record has %s twice", column.Quote(m.name))
			}
		}
	}
	return nil
}

// innermostLevels says how far out from the rows, which are 0, each name first occurs. It is empty if nothing is outer.
func innermostLevels(rows []row) map[string]int {
	levelOf := map[string]int{}
	if !slices.ContainsFunc(rows, func(r row) bool { return r.outer != nil }) {
		return levelOf
	}
	var previous *outer
	for _, row := range rows {
		if row.isObject() {
			for _, m := range members(row.member) {
				levelOf[m.name] = 0
			}
		}
		for o, level := row.outer, 1; o != nil && row.outer != previous; o, level = o.parent, level+1 {
			for _, name := range o.names {
				if known, ok := levelOf[name]; !ok || level < known {
					levelOf[name] = level
				}
			}
		}
		previous = row.outer
	}
	return levelOf
}

// putOuter gives a row the values around it, outermost first. Where levels share a name the
// innermost keeps it, and the others add their level's, as in id[participants].
func (r *reader) putOuter(o *outer, levelOf map[string]int) {
	var put func(o *outer, level int)
	put = func(o *outer, level int) {
		if o == nil {
			return
		}
		put(o.parent, level+1)
		for i, name := range o.names {
			if levelOf[name] < level {
				name += "[" + o.level + "]"
			}
			r.grid.Put(name, o.cells[i], true)
		}
	}
	put(o, 1)
}
