package jsontable

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"cogpad/stdlib/read/internal/source"
)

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

func (m member) isNested() bool { return m.isObject() || m.isArray() }

// opensWith reports whether m is an array whose first element starts with that character.
func (m member) opensWith(c byte) bool { return m.isArray() && strings.TrimSpace(m.value[1:])[0] == c }

func (m member) holdsObjects() bool { return m.opensWith('{') }
func (m member) isEmptyList() bool  { return m.opensWith(']') }

func all(parts []member, test func(member) bool) bool {
	return !slices.ContainsFunc(parts, func(m member) bool { return !test(m) })
}

func find(parts []member, name string) (member, bool) {
	if i := slices.IndexFunc(parts, func(m member) bool { return m.name == name }); i >= 0 {
		return parts[i], true
	}
	return member{}, false
}

func names(parts []member) []string {
	names := make([]string, len(parts))
	for i, m := range parts {
		names[i] = m.name
	}
	return names
}

func cells(parts []member) []string {
	cells := make([]string, len(parts))
	for i, m := range parts {
		cells[i] = m.cell()
	}
	return cells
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

// quoteNonFinite mends the bare NaN and Infinity that Python's json module writes.
func quoteNonFinite(text string) string {
	if !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") {
		return text
	}
	tokens := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)
	return tokens.ReplaceAllStringFunc(text, func(token string) string {
		switch token[0] {
		case '"':
			return token
		case 'N':
			return "null"
		}
		return `"` + token + `"`
	})
}

// topValues checks a text, and lists the values that follow one another in it.
func topValues(in source.File, text string) ([]member, error) {
	var values []member
	for m := nextValue(text, 0); m.value != ""; m = nextValue(text, m.end()) {
		if values = append(values, m); json.Valid([]byte(m.value)) {
			continue
		}
		var syntax *json.SyntaxError
		if err := json.NewDecoder(strings.NewReader(m.value)).Decode(new(json.RawMessage)); errors.As(err, &syntax) {
			before := text[:min(m.offset+int(syntax.Offset), len(text))]
			return nil, in.ErrorAt(1+source.LineBreaks(before), "this is not valid JSON: %w", err)
		}
		return nil, in.ErrorAt(1+source.LineBreaks(text[:m.offset]),
			"the JSON that starts here does not end properly; the file may have been cut short")
	}
	if len(values) == 0 {
		return nil, in.Errorf("there is no table: the file is empty")
	}
	return values, nil
}
