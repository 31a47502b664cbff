package notebook

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"cogpad/internal/escape"
	"cogpad/repl/script"
)

// around splits a query's code at its cursor.
func (q query) around() (before, after string) {
	code := []rune(q.Code)
	cursor := min(max(q.Cursor, 0), len(code))
	return string(code[:cursor]), string(code[cursor:])
}

func (k *kernel) complete(q query) object {
	before, _ := q.around()
	partial, words := k.cells.Complete(before)
	end := utf8.RuneCountInString(before)
	return object{
		"status": "ok", "matches": append([]string{}, words...), "metadata": object{},
		"cursor_start": end - utf8.RuneCountInString(partial), "cursor_end": end,
	}
}

var (
	nameEnd   = regexp.MustCompile(`[\pL\pN_.]*$`)
	nameStart = regexp.MustCompile(`^[\pL\pN_]*`)
)

// inspect documents the name at the cursor, or else the innermost call around it.
func (k *kernel) inspect(q query) object {
	before, after := q.around()
	for _, name := range []string{nameEnd.FindString(before) + nameStart.FindString(after),
		nameEnd.FindString(beforeOpenCall(before))} {
		if name = strings.Trim(name, "."); name == "" {
			continue
		}
		if text, err := k.cells.Doc(name); err == nil {
			return object{
				"status": "ok", "found": true, "data": object{"text/plain": escape.Text(text)}, "metadata": object{},
			}
		}
	}
	return object{"status": "ok", "found": false, "data": object{}, "metadata": object{}}
}

// beforeOpenCall cuts code at its last bracket that is still open.
func beforeOpenCall(code string) string {
	for i, depth := len(code)-1, 0; i >= 0; i-- {
		switch code[i] {
		case ')', '}':
			depth++
		case '(', '{':
			if depth--; depth < 0 {
				return code[:i]
			}
		}
	}
	return ""
}

// completeness tells a console whether Enter should run the code, or start another line.
func completeness(code string) object {
	var splitter script.Splitter
	for line := range strings.Lines(code) {
		splitter.Feed(line)
	}
	if splitter.Pending() {
		return object{"status": "incomplete", "indent": strings.Repeat("\t", splitter.Indent())}
	}
	return object{"status": "complete"}
}
