package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	mostRows    = 40
	headRows    = 15
	tailRows    = 5
	mostColumns = 40
	// narrowest is how far a column of text is cut before columns move to a second block.
	narrowest = 30
)

// A window says which of many things are shown: all, or the first and last few.
type window struct {
	total int
	head  int   // how many of shown come before the gap
	shown []int // indexes
}

func windowOn(total int) window { return newWindow(total, mostRows, headRows, tailRows) }

func newWindow(total, most, head, tail int) window {
	if total <= most {
		head, tail = total, 0
	}
	w := window{total: total, head: head}
	for i := range head {
		w.shown = append(w.shown, i)
	}
	for i := range tail {
		w.shown = append(w.shown, total-tail+i)
	}
	return w
}

func (w window) whole() bool { return len(w.shown) == w.total }

func (w window) summary(noun string) string {
	return fmt.Sprintf("%s, %d not shown", count(w.total, noun), w.total-len(w.shown))
}

// A column holds the cells of the rows that are shown.
type column struct {
	name    string
	texts   []string
	numeric bool
}

func (c column) width() int {
	width := cells(c.name)
	for _, text := range c.texts {
		width = max(width, cells(text))
	}
	return width
}

func (c column) pad(text string, width int) string {
	if c.numeric {
		return padLeft(text, width)
	}
	return padRight(text, width)
}

// A frame is a table or grid, ready to be fitted to a width.
type frame struct {
	labels   []string // of the rows that are shown
	numbered bool     // whether the labels are indexes
	columns  []column
	across   int      // how many columns there are, shown or not
	grid     bool     // whether columns are indexes: those that do not fit are cut, not moved below
	window   window   // the zero value shows every row
	noun     string   // for a row; "" means "row"
	note     string   // a last line
	empty    []string // the names of the columns that are hidden for holding nothing
}

func (p *printer) frame(f frame, width int) []string {
	if p.unnumbered && f.numbered {
		f.labels = make([]string, len(f.labels))
	}
	if p.html {
		return p.holdFrame(f)
	}
	labels := column{texts: f.labels, numeric: f.numbered}
	room := width - labels.width()
	p.narrow(f.columns, room)
	var lines []string
	shown := 0
	for shown < len(f.columns) && !(f.grid && shown > 0) {
		end, used := shown, 0
		for end < len(f.columns) && (end == shown || used+2+f.columns[end].width() <= room) {
			used += 2 + f.columns[end].width()
			end++
		}
		if shown > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, p.panel(f, labels, f.columns[shown:end])...)
		shown = end
	}
	notes := p.notes(f, shown, width)
	if joined := strings.Join(notes, "; "); joined != "" && cells(joined) <= width {
		notes = []string{joined}
	}
	for _, note := range notes {
		lines = append(lines, p.faint(note))
	}
	p.lines += len(lines)
	return lines
}

// notes say what a frame leaves out, when so many of its columns are shown.
func (p *printer) notes(f frame, shown, width int) []string {
	var notes []string
	if !f.window.whole() {
		notes = append(notes, f.window.summary(cmp.Or(f.noun, "row")))
	}
	if shown < f.across {
		notes = append(notes, fmt.Sprintf("%s, %d not shown", count(f.across, "column"), f.across-shown))
	}
	p.cut = p.cut || len(notes) > 0
	if f.note != "" {
		notes = append(notes, f.note)
	}
	if len(f.empty) > 0 {
		notes = append(notes, p.clip("empty: "+strings.Join(f.empty, ", "), width))
	}
	return notes
}

// hideEmpty leaves out the columns that hold nothing, unless all do, and names them. Saved files keep them.
func hideEmpty[C any](p *printer, columns []C, test func(C) (name string, empty bool)) (kept []C, hidden []string) {
	for _, c := range columns {
		if name, empty := test(c); empty {
			hidden = append(hidden, name)
		} else {
			kept = append(kept, c)
		}
	}
	if p.canonical || len(kept) == 0 {
		return columns, nil
	}
	return kept, hidden
}

// narrow cuts the widest columns of text if that lets all columns fit side by
// side, and in any case so that each fits by itself.
func (p *printer) narrow(columns []column, room int) {
	widths := make([]int, len(columns))
	for i, c := range columns {
		widths[i] = c.width()
	}
	fits := func(limit int) bool {
		total := 0
		for i, c := range columns {
			if c.numeric {
				total += 2 + widths[i]
			} else {
				total += 2 + min(widths[i], limit)
			}
		}
		return total <= room
	}
	limit := max(room-2, 4)
	for fits(narrowest) && !fits(limit) {
		limit--
	}
	for i := range columns {
		c := &columns[i]
		c.name = p.clip(c.name, limit)
		for j, text := range c.texts {
			if !c.numeric {
				c.texts[j] = p.clip(text, limit)
			}
		}
	}
}

// panel writes columns that fit side by side.
func (p *printer) panel(f frame, labels column, columns []column) []string {
	columns = slices.Concat([]column{labels}, columns)
	widths := make([]int, len(columns))
	for i, c := range columns {
		widths[i] = c.width()
	}
	var lines []string
	add := func(text func(i int, c column) string) {
		parts := make([]string, len(columns))
		for i, c := range columns {
			parts[i] = c.pad(text(i, c), widths[i])
		}
		if widths[0] == 0 && p.unnumbered {
			parts = parts[1:]
		}
		lines = append(lines, strings.TrimRight(strings.Join(parts, "  "), " "))
	}
	switch {
	case f.grid:
		add(func(_ int, c column) string { return p.faint(c.name) })
	case columns[1].name != "":
		add(func(_ int, c column) string { return p.bold(c.name) })
		add(func(i int, _ column) string { return p.faint(strings.Repeat("─", widths[i]*min(i, 1))) })
	}
	for row := range f.labels {
		if !f.window.whole() && row == f.window.head {
			add(func(int, column) string { return p.faint("⋮") })
		}
		add(func(i int, c column) string {
			switch {
			case i > 0:
				return c.texts[row]
			case f.numbered:
				return p.faint(c.texts[row])
			}
			return p.name(c.texts[row])
		})
	}
	return lines
}
