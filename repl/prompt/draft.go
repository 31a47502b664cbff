package prompt

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A draft is the text being edited, in the editor's spelling, and the earlier entries that can take its place.
type draft struct {
	lines       []string
	row, column int // of the cursor; the column counts runes

	history []string
	choices []string // the entries that start as the typed text does, and then that text; nil until one is recalled
	chosen  int
}

func (d *draft) text() string { return fromEditor.Replace(strings.Join(d.lines, breakMark)) }

// take puts back the cursor's line as liner has returned it, and finds the move in it, if any.
func (d *draft) take(line string) (m move) {
	before, after := line, ""
	if at := strings.IndexFunc(line, isMove); at >= 0 {
		r, size := utf8.DecodeRuneInString(line[at:])
		m, before = move(r), line[:at]
		after = strings.Join(strings.FieldsFunc(line[at+size:], isMove), "")
	}
	if m == moveBreak {
		indent := len(before) - len(strings.TrimLeft(before, tabMark+" "))
		before += breakMark + before[:indent]
	}
	above := strings.Split(before, breakMark)
	d.lines = slices.Replace(d.lines, d.row, d.row+1, strings.Split(before+after, breakMark)...)
	d.row, d.column = d.row+len(above)-1, utf8.RuneCountInString(above[len(above)-1])
	return m
}

func (d *draft) apply(m move) {
	switch {
	case m == moveUp && d.row > 0:
		d.row--
	case m == moveDown && d.row < len(d.lines)-1:
		d.row++
	case m == moveUp, m == moveOlder:
		d.recall(-1)
	case m == moveDown, m == moveNewer:
		d.recall(1)
	case m == moveErase:
		d.erase()
	}
}

// erase deletes the character, tab or line break to the left of the cursor.
func (d *draft) erase() {
	line := []rune(d.lines[d.row])
	before, after := string(line[:d.column]), string(line[d.column:])
	switch {
	case strings.HasSuffix(before, tabText):
		before = strings.TrimSuffix(before, tabText)
	case before != "":
		before = string(line[:d.column-1])
	case d.row > 0:
		d.lines = slices.Delete(d.lines, d.row, d.row+1)
		d.row--
		before = d.lines[d.row]
	}
	d.lines[d.row], d.column = before+after, utf8.RuneCountInString(before)
}

// recall steps through the history. Changes to an entry of several lines are kept for the way back.
func (d *draft) recall(step int) {
	text := d.text()
	if d.choices == nil || len(d.lines) == 1 && text != d.choices[d.chosen] {
		differs := func(entry string) bool { return !strings.HasPrefix(entry, text) }
		d.choices = slices.DeleteFunc(slices.Clone(d.history), differs)
		d.choices, d.chosen = append(d.choices, text), len(d.choices)
	}
	d.choices[d.chosen] = text
	if next := d.chosen + step; 0 <= next && next < len(d.choices) {
		d.chosen, d.lines = next, strings.Split(toEditor.Replace(d.choices[next]), breakMark)
		d.row = len(d.lines) - 1
		d.column = utf8.RuneCountInString(d.lines[d.row])
	}
}
