// Package jsontable finds the table in JSON: records, records nested under
// participants or blocks, and each of the layouts that pandas writes.
package jsontable

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/source"
)

// Starts reports whether a text that is not named as JSON starts as JSON does.
func Starts(start string) bool {
	if !strings.HasPrefix(start, "[") && !strings.HasPrefix(start, "{") {
		return false
	}
	rest, isObject := strings.CutPrefix(strings.TrimLeft(start, "[ \t\r\n"), "{")
	return isObject && strings.HasPrefix(strings.TrimSpace(rest), `"`)
}

// Unwrap undoes a JSON.stringify of data that were text already: CSV, or JSON.
// Several such strings, one to a line, are joined. Any other text comes back as it is.
func Unwrap(text string) (inner string, unwrapped bool) {
	var parts []string
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(rest) {
		var line, part string
		if line, rest = source.CutLine(rest); line[0] != '"' || json.Unmarshal([]byte(line), &part) != nil {
			return text, false
		}
		if part = strings.TrimRight(part, "\r\n"); !Starts(part) && !strings.Contains(part, "\n") {
			return text, false
		}
		parts = append(parts, strings.TrimPrefix(part, "\ufeff"))
	}
	if parts == nil {
		return text, false
	}
	return norm.NFC.String(strings.Join(parts, "\n")), true
}

// A reader makes one table of one text.
type reader struct {
	in     source.File
	text   string
	grid   *grid.Grid
	sheet  string
	sheets []string
	orders map[string]column.Order // of the columns that pandas describes as categories
	// line is the number of the line at offset counted.
	line, counted int
}

// Table reads the table in a text of one or more JSON values.
func Table(in source.File, text string) (grid.Table, error) {
	text = quoteNonFinite(source.WithoutFences(text))
	values, err := topValues(in, text)
	if err != nil {
		return grid.Table{}, err
	}
	r := &reader{in: in, text: text, grid: grid.New(in), line: 1}
	if len(values) == 1 && values[0].isObject() {
		err = r.object(values[0])
	} else {
		err = r.lists(values)
	}
	if err == nil && in.Sheet != "" && !strings.EqualFold(in.Sheet, r.sheet) {
		_, err = grid.Chosen(in, r.sheets)
	}
	if err != nil {
		return grid.Table{}, err
	}
	t, err := r.grid.Table(0)
	for j, c := range t.Columns {
		if order := r.orders[c.Name]; order != nil && c.Kind() == column.Text {
			t.Columns[j] = c.Ordered(order)
		}
	}
	t.Layout.Sheet, t.Layout.Sheets = r.sheet, r.sheets
	return t, err
}

// addRow starts the row that m is, or starts with. Rows come in the order of the text.
func (r *reader) addRow(m member) error {
	r.line, r.counted = r.line+source.LineBreaks(r.text[r.counted:m.offset]), m.offset
	return r.grid.AddRow(r.line)
}

// object reads a file that is one object.
func (r *reader) object(whole member) error {
	parts := members(whole)
	switch {
	case len(parts) == 0:
		return r.in.Errorf("there is no table: the object is empty")
	case isSplit(parts):
		return r.split(parts)
	case hasSchema(parts):
		data, _ := find(parts, "data")
		r.orders = categoryOrders(parts)
		return r.lists([]member{data})
	case r.in.Sheet == "" && areListsByPerson(parts):
		var rows []row
		r.sheets = names(parts)
		for _, list := range parts {
			rows = appendRows(rows, list, keyed(list.name))
		}
		return r.records(rows)
	case all(parts, member.isObject) && !r.isWrapper(parts):
		return r.objects(parts)
	case len(listsIn(fields(whole))) > 0:
		return r.nested([]row{{member: whole}}, true)
	case areColumns(parts):
		return r.columns(parts, nil)
	case !slices.ContainsFunc(parts, member.isNested) && all(parts, hasNumberForName):
		return r.series(parts)
	}
	return r.fill([]row{{member: whole}})
}

// isWrapper tells {"info": {…}, "data": {"trials": […]}} from participants who each have their trials.
func (r *reader) isWrapper(parts []member) bool {
	holders := 0
	for _, part := range parts {
		if len(listsIn(fields(part))) > 0 {
			holders++
		}
	}
	return holders == 1 && !isIdentifier(parts[0].name) && r.in.Orient == "" &&
		(len(parts) == 1 || !slices.Equal(names(members(parts[0])), names(members(parts[1]))))
}

// areListsByPerson recognises {"p1": [trials], "p2": [trials]}.
func areListsByPerson(parts []member) bool {
	return len(parts) > 1 && slices.ContainsFunc(parts, member.holdsObjects) &&
		all(parts, func(m member) bool { return isIdentifier(m.name) && (m.holdsObjects() || m.isEmptyList()) })
}

// lists reads values that are each a row, a list of rows, or a list of participants' lists of records.
func (r *reader) lists(values []member) error {
	if len(values) == 1 && values[0].opensWith('[') {
		inner := members(values[0])
		isRecords := func(m member) bool { return m.isArray() && all(members(m), member.isObject) }
		if slices.ContainsFunc(inner, member.holdsObjects) && all(inner, isRecords) {
			values = inner
		}
	}
	var rows []row
	var starts []int
	for _, value := range values {
		if value.holdsObjects() {
			starts = append(starts, len(rows))
		}
		rows = appendRows(rows, value, nil)
	}
	if err := r.records(rows); err != nil || len(starts) < 2 || starts[0] > 0 || r.sheet != "" {
		return err
	}
	return r.numberLists(append(starts, len(rows)))
}

// numberLists adds a column "list" unless the records themselves say which list they came from.
func (r *reader) numberLists(bounds []int) error {
	texts, err := r.grid.Texts()
	if err != nil || slices.ContainsFunc(texts, func(t column.Texts) bool { return tellsApart(t, bounds) }) {
		return err
	}
	var numbers column.Packer
	for i := range bounds[1:] {
		for range bounds[i+1] - bounds[i] {
			numbers.Add(strconv.Itoa(i + 1))
		}
	}
	r.grid.AddFilled("list", &numbers)
	return nil
}

// tellsApart reports whether a column has one value throughout each list, and not the same in all.
func tellsApart(t column.Texts, bounds []int) bool {
	differs := false
	for i, start := range bounds[:len(bounds)-1] {
		for row := start; row < bounds[i+1]; row++ {
			if t.At(row) == "" || t.At(row) != t.At(start) {
				return false
			}
		}
		differs = differs || t.At(start) != t.At(0)
	}
	return differs
}
