package read

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"cogpad/stdlib/internal/column"
)

// A keyedGrid takes rows whose cells come with their columns' names.
type keyedGrid struct {
	grid
	index map[string]int
}

func (in input) newKeyedGrid() *keyedGrid { return &keyedGrid{grid{in: in}, map[string]int{}} }

// put reports false if the row already has that cell.
func (g *keyedGrid) put(name, cell string, literal bool) bool {
	j, ok := g.index[name]
	if !ok {
		j, g.index[name] = len(g.names), len(g.names)
		g.addColumn(name)
	}
	if g.cells[j].Len() == len(g.lines) {
		return false
	}
	if len(g.lines)*len(g.names) <= mostCells { // beyond that, the next row is refused
		g.set(j, cell, literal)
	}
	return true
}

// A member is one part of a JSON object or array, as written.
type member struct {
	name, value string
	offset      int
}

// members lists the parts of a valid object or array in order, which decoding
// into a map would lose. Unlike json.Decoder, it copies nothing.
func members(whole member) []member {
	var parts []member
	inner := whole.value[:len(whole.value)-1]
	for m := nextValue(inner, 1); m.value != ""; {
		end := m.end()
		if whole.isObject() {
			name := m.cell()
			m = nextValue(inner, end)
			m.name, end = name, m.end()
		}
		m.offset += whole.offset
		parts, m = append(parts, m), nextValue(inner, end)
	}
	return parts
}

// nextValue finds the extent of the next value, without checking it.
func nextValue(text string, at int) member {
	start := len(text) - len(strings.TrimLeft(text[at:], " \t\r\n,:"))
	depth, quoted := 0, false
	for at = start; at < len(text); at++ {
		switch c := text[at]; {
		case quoted && c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			if depth--; depth <= 0 {
				return member{value: text[start : at+1], offset: start}
			}
		case depth == 0 && at > start && (c <= ' ' || c == ',' || c == ':'):
			return member{value: text[start:at], offset: start}
		}
	}
	return member{value: text[start:], offset: start}
}

func (m member) end() int       { return m.offset + len(m.value) }
func (m member) isObject() bool { return m.value[0] == '{' }
func (m member) isArray() bool  { return m.value[0] == '[' }

func (m member) holdsObjects() bool {
	return m.isArray() && strings.HasPrefix(strings.TrimSpace(m.value[1:]), "{")
}

// cell leaves a nested object or array as its JSON text.
func (m member) cell() string {
	if m.value[0] == '"' && !strings.Contains(m.value, `\`) {
		return m.value[1 : len(m.value)-1]
	}
	var text string
	if m.value == "null" || m.value[0] == '"' && json.Unmarshal([]byte(m.value), &text) == nil {
		return norm.NFC.String(text)
	}
	return m.value
}

// json reads a list of records, records one after another, an object that
// holds one such list, or an object of columns.
func (in input) json(text string) ([]column.Column, error) {
	text = quoteNonFinite(withoutFences(text))
	values, err := in.jsonValues(text)
	if err != nil {
		return nil, err
	}
	if len(values) == 1 && values[0].isObject() {
		parts := members(values[0])
		lists := slices.DeleteFunc(slices.Clone(parts), func(m member) bool { return !m.holdsObjects() })
		switch {
		case len(lists) > 1:
			return nil, in.errorf("both %q and %q hold records; expected one list of them", lists[0].name, lists[1].name)
		case len(lists) == 1:
			values = lists
		case isSplit(parts):
			return in.jsonSplit(parts, text)
		case areNumberedRecords(parts):
			values = parts
		case len(parts) > 0 && !slices.ContainsFunc(parts, func(m member) bool { return !m.isArray() && !m.isObject() }):
			return in.jsonColumns(parts, text)
		}
	}
	return in.jsonRows(in.newKeyedGrid(), values, text)
}

// isSplit recognises what pandas writes with orient="split".
func isSplit(parts []member) bool {
	last := len(parts) - 1
	return (last == 1 || last == 2 && parts[1].name == "index") && parts[0].name == "columns" && parts[last].name == "data" &&
		parts[0].isArray() && parts[last].isArray() && !slices.ContainsFunc(members(parts[last]), func(row member) bool { return !row.isArray() })
}

func (in input) jsonSplit(parts []member, text string) ([]column.Column, error) {
	g := in.newKeyedGrid()
	for j, name := range members(parts[0]) {
		g.index[positional(j)] = j
		g.addColumn(name.cell())
	}
	return in.jsonRows(g, parts[len(parts)-1:], text)
}

// areNumberedRecords recognises what pandas writes with orient="index".
func areNumberedRecords(parts []member) bool {
	numbered := func(m member) bool { return isNumber(m.name) }
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(m member) bool { return !numbered(m) || !m.isObject() }) &&
		parts[0].name == "0" && !slices.ContainsFunc(members(parts[0]), numbered)
}

// jsonRows takes each value as a row, or if it is an array as a list of rows.
func (in input) jsonRows(g *keyedGrid, values []member, text string) ([]column.Column, error) {
	line, counted := 1, 0
	for _, value := range values {
		rows := []member{value}
		if value.isArray() {
			rows = members(value)
		}
		for _, row := range rows {
			line, counted = line+lineBreaks(text[counted:row.offset]), row.offset
			if err := in.jsonRow(g, row, line); err != nil {
				return nil, err
			}
		}
	}
	return g.columns(0)
}

// quoteNonFinite mends the bare NaN and Infinity that Python's json module writes.
func quoteNonFinite(text string) string {
	if !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") {
		return text
	}
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`).ReplaceAllStringFunc(text, func(token string) string {
		switch token[0] {
		case '"':
			return token
		case 'N':
			return "null"
		}
		return `"` + token + `"`
	})
}

func (in input) jsonRow(g *keyedGrid, row member, line int) error {
	if err := g.addRow(line); err != nil {
		return err
	}
	if !row.isObject() && !row.isArray() {
		g.put("Value", row.cell(), true)
		return nil
	}
	for j, m := range members(row) {
		if row.isArray() {
			m.name = positional(j)
		}
		if !g.put(m.name, m.cell(), true) {
			return in.errorAt(line, "this record has %s twice", column.Quote(m.name))
		}
	}
	return nil
}

func (in input) jsonValues(text string) ([]member, error) {
	var values []member
	for m := nextValue(text, 0); m.value != ""; m = nextValue(text, m.end()) {
		if values = append(values, m); json.Valid([]byte(m.value)) {
			continue
		}
		var syntax *json.SyntaxError
		if err := json.NewDecoder(strings.NewReader(m.value)).Decode(new(json.RawMessage)); errors.As(err, &syntax) {
			return nil, in.errorAt(1+lineBreaks(text[:min(m.offset+int(syntax.Offset), len(text))]), "this is not valid JSON: %w", err)
		}
		return nil, in.errorAt(1+lineBreaks(text[:m.offset]), "the JSON that starts here does not end properly; the file may have been cut short")
	}
	if len(values) == 0 {
		return nil, in.errorf("there is no table: the file is empty")
	}
	return values, nil
}

func (in input) jsonColumns(parts []member, text string) ([]column.Column, error) {
	g := &grid{in: in}
	cells := make([][]member, len(parts))
	for j, part := range parts {
		g.addColumn(part.name)
		cells[j] = members(part)
		if !slices.EqualFunc(cells[j], cells[0], func(a, b member) bool { return a.name == b.name }) {
			return nil, in.errorf("%q and %q do not have the same rows; expected a list of records, or columns of one length", parts[0].name, part.name)
		}
	}
	line, counted := 1, 0
	for i, lead := range cells[0] {
		line, counted = line+lineBreaks(text[counted:lead.offset]), lead.offset
		if err := g.addRow(line); err != nil {
			return nil, err
		}
		for j := range cells {
			g.set(j, cells[j][i].cell(), true)
		}
	}
	return g.columns(0)
}
