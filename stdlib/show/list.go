package show

import (
	"fmt"
	"strconv"
	"strings"

	"cogpad/internal/mirror"
)

func (p *printer) mapping(v mirror.Value, width, depth int) []string {
	entries := v.Entries()
	w := windowOn(len(entries))
	members := make([]member, len(w.shown))
	for i, at := range w.shown {
		members[i] = member{name: p.cell(entries[at].Key, width/2), value: entries[at].Elem}
	}
	return p.collection(members, rowsOf{w, "key", func(i int) mirror.Value { return entries[i].Elem }}, width, depth)
}

func (p *printer) list(v mirror.Value, width, depth int) []string {
	w := windowOn(v.Data.Len())
	members := make([]member, len(w.shown))
	atoms := true
	for i, at := range w.shown {
		members[i] = member{name: strconv.Itoa(at), value: v.Index(at)}
		atoms = atoms && isAtom(members[i].value)
	}
	if !atoms {
		return p.collection(members, rowsOf{w, "row", v.Index}, width, depth)
	}
	if line, ok := p.uncut(func() string { return p.composite(v, width) }); ok {
		return []string{line}
	}
	return p.wrapped(v, width)
}

// rowsOf is all the elements of a map or list, and which of them are shown.
type rowsOf struct {
	window
	noun string
	at   func(i int) mirror.Value
}

// collection lays out the elements of a map or list that a window shows.
func (p *printer) collection(members []member, all rowsOf, width, depth int) []string {
	w, noun := all.window, all.noun
	if len(members) == 0 {
		return nil
	}
	f, ok := p.records(members, &all)
	if !ok {
		f, ok = p.rows(members, width)
	}
	if !ok {
		f, ok = p.crossed(members)
	}
	if !ok {
		f, ok = p.atoms(members, width)
	}
	if ok {
		f.window, f.noun, f.numbered = w, noun, noun == "row"
		return p.frame(f, width)
	}
	if noun == "row" {
		for i := range members {
			members[i].name = "[" + members[i].name + "]"
		}
	}
	if w.whole() {
		return p.members(members, width, depth)
	}
	p.cut = true
	lines := p.members(members[:w.head], width, depth)
	return append(lines, p.faint(fmt.Sprintf("… %s in all", count(w.total, noun))))
}

// wrapped lays a long list of atoms out in columns, each line led by the index of its first element.
func (p *printer) wrapped(v mirror.Value, width int) []string {
	const most, head, tail = 200, 60, 10
	w := newWindow(v.Data.Len(), most, head, tail)
	values := make([]mirror.Value, len(w.shown))
	for i, at := range w.shown {
		values[i] = v.Index(at)
	}
	indexWidth := len(strconv.Itoa(w.total - 1))
	c := p.column("", values, width-indexWidth-2)
	across := max((width-indexWidth)/(c.width()+2), 1)
	if across > 5 {
		across = min(across-across%5, 20)
	}
	if across == 1 && len(w.shown) > mostRows {
		w = windowOn(w.total)
		c.texts = append(c.texts[:w.head], c.texts[len(c.texts)-(len(w.shown)-w.head):]...)
	}
	var lines []string
	for _, part := range [][2]int{{0, w.head}, {w.head, len(w.shown)}} {
		for from := part[0]; from < part[1]; from += across {
			if from == w.head {
				lines = append(lines, padLeft(p.faint("⋮"), indexWidth))
			}
			line := padLeft(p.faint(strconv.Itoa(w.shown[from])), indexWidth)
			for _, text := range c.texts[from:min(from+across, part[1])] {
				line += "  " + c.pad(text, c.width())
			}
			lines = append(lines, strings.TrimRight(line, " "))
		}
	}
	if !w.whole() {
		p.cut = true
		lines = append(lines, p.faint(w.summary("value")))
	}
	p.lines += len(lines)
	return lines
}
