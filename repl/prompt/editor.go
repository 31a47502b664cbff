package prompt

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/peterh/liner"
	"golang.org/x/term"
)

// editText reads a line or, if the user recalls or makes them, several. Then we
// draw them all, one to a row, and liner edits the one that has the cursor.
func (t *terminal) editText(label string, indent int) (string, error) {
	d := &draft{lines: []string{""}, history: t.history.entries}
	v, earlier := view{label: label}, t.typed
	for first := true; ; first, indent = false, 0 {
		several, start := len(d.lines) > 1, d.lines[d.row]
		if !first {
			v.draw(d)
		}
		t.editor.SetMultiLineMode(!several)
		if t.editor.SetTabCompletionStyle(liner.TabPrints); several {
			t.editor.SetTabCompletionStyle(liner.TabCircular) // a list would overwrite the lines below
		}
		t.typed = slices.Concat(earlier, strings.Split(d.text(), "\n")[:d.row]) // for completion
		t.keys.resume(indent, several, several || start != "")
		line, err := t.editor.PromptWithSuggestion(v.labelOf(d.row), start, d.column)
		t.keys.pause()
		t.typed = earlier

		v.above = d.row - v.top + 1
		switch {
		case err == io.EOF && several: // Ctrl-D deletes an empty line
			v.above--
			d.lines[d.row], d.column = "", 0
			d.erase()
			continue
		case err != nil && several:
			v.finish(d)
			t.remember(d.text())
			return "", err
		case err != nil:
			return "", err
		}
		m := d.take(line)
		if !several {
			v.above = rowsPassed(label, start, line)
		}
		if m == 0 {
			if several {
				v.finish(d)
			}
			return d.text(), nil
		}
		if d.apply(m); m == moveClear {
			fmt.Print(ansi.CursorHomePosition)
			v.above = 0
		}
	}
}

func screenSize() (width, height int) {
	width, height, _ = term.GetSize(int(os.Stdout.Fd()))
	return max(width, narrowest), max(height, 3)
}

// rowsPassed is how far liner has moved down from the first row of a line that
// it wraps, and that it was given as start. It allows two columns for "^C".
func rowsPassed(label, start, line string) int {
	width, _ := screenSize()
	toCursor := line
	if at := strings.IndexFunc(line, isMove); at >= 0 {
		toCursor = line[:at]
	}
	rowOf := func(text string, more int) int { return (ansi.StringWidth(label+text)+more)/width + 1 }
	rows := max(rowOf(start, 0), rowOf(line, -1), rowOf(toCursor, 0))
	return rowOf(toCursor, 0) + max(rows-rowOf(toCursor, 2), 0)
}

// A view is the part of a draft that is on the screen.
type view struct {
	label string
	top   int // the first line shown
	above int // how many of its rows lie above the cursor
}

func (v *view) labelOf(row int) string {
	if row == 0 {
		return v.label
	}
	return nextPrompt
}

func up(rows int) string {
	if rows == 0 {
		return "\r"
	}
	return "\r" + ansi.CursorUp(rows)
}

// draw shows as much as fits, and leaves the cursor's row empty for liner.
func (v *view) draw(d *draft) {
	width, height := screenSize()
	count := min(len(d.lines), height-1)
	v.top = min(max(v.top, d.row-count+1), d.row, len(d.lines)-count)
	rows := make([]string, count)
	for i := range rows {
		if row := v.top + i; row != d.row {
			rows[i] = ansi.Truncate(v.labelOf(row)+d.lines[row], width-1, "…")
		}
	}
	fmt.Print(up(v.above) + ansi.EraseScreenBelow + strings.Join(rows, "\n") + up(v.top+count-1-d.row))
}

// finish leaves the whole draft on the screen, as if it had been typed.
func (v *view) finish(d *draft) {
	fmt.Print(up(v.above) + ansi.EraseScreenBelow + v.label + strings.Join(d.lines, "\n"+nextPrompt) + "\n")
}
