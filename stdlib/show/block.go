package show

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"cogpad/internal/escape"
	"cogpad/internal/mirror"
)

const (
	mostTextLines = 200
	mostTextRunes = 20000
	indent        = "  "
)

// top lays out a whole value. Text is left for the terminal to wrap.
func (p *printer) top(v mirror.Value, width int) []string {
	if lines, ok := p.summary(v, width); ok {
		return lines
	}
	if lines, ok := p.table(v, width); ok {
		return lines
	}
	if text, ok := ownText(v); ok {
		return p.text(text)
	}
	if v.Kind() == reflect.String {
		text := v.Data.String()
		if len(text) < mostTextRunes && (!strings.ContainsAny(text, "\n\t") || strings.TrimSpace(text) == "") {
			return []string{phrase(text)}
		}
		return p.text(text)
	}
	return p.block(v, width, 0)
}

func (p *printer) text(text string) []string {
	end, runes, lines := len(text), 0, 0
	for i, r := range text {
		if runes++; runes > mostTextRunes || lines == mostTextLines {
			end = i
			break
		}
		if r == '\n' {
			lines++
		}
	}
	shown := strings.Split(escape.Text(strings.TrimSuffix(text[:end], "\n")), "\n")
	if end < len(text) {
		p.cut = true
		shown = append(shown, p.faint("… "+count(utf8.RuneCountInString(text[end:]), "more character")))
	}
	return shown
}

// block lays v out on as many lines as it needs.
func (p *printer) block(v mirror.Value, width, depth int) []string {
	v = concrete(v)
	if p.lines++; depth > mostDepth || p.lines > mostLines || width < leastWidth {
		return []string{p.inline(v, width, 0)}
	}
	if lines, ok := p.summary(v, width); ok {
		return lines
	}
	if lines, ok := p.table(v, width); ok {
		return lines
	}
	if text, ok := ownText(v); ok {
		lines := p.text(text)
		for i, line := range lines {
			lines[i] = p.clip(line, width)
		}
		p.lines += len(lines)
		return lines
	}
	if m, ok := matrixOf(v); ok {
		return p.matrix(m, width)
	}
	switch v.Kind() {
	case reflect.String:
		return []string{p.clip(phrase(p.shorten(v.Data.String(), width)), width)}
	case reflect.Pointer, reflect.Struct, reflect.Map, reflect.Slice, reflect.Array:
		if p.enter(v) {
			lines := p.parts(v, width, depth)
			if p.leave(); lines != nil {
				return lines
			}
		}
	}
	return []string{p.inline(v, width, 0)}
}

// parts lays out a value by its parts, or returns nil if it has none.
func (p *printer) parts(v mirror.Value, width, depth int) []string {
	if v.Kind() == reflect.Struct || isListed(v) {
		return p.members(p.membersOf(v), width, depth)
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.Elem().Kind() == reflect.Struct {
			return p.block(v.Elem(), width, depth)
		}
		return p.block(v.Elem(), width, depth+1)
	case reflect.Map:
		return p.mapping(v, width, depth)
	}
	return p.list(v, width, depth)
}

// members lists names beside their values. Neighbours that are structs of one
// type share a table, so that they can be compared.
func (p *printer) members(members []member, width, depth int) []string {
	type entry struct {
		name  string
		lines []string
	}
	nameWidth := 0
	for _, m := range members {
		nameWidth = max(nameWidth, min(cells(m.name), width/2))
	}
	var entries []entry
	for len(members) > 0 {
		if n := alike(members); n > 1 {
			if f, ok := p.records(members[:n], nil); ok {
				entries = append(entries, entry{lines: p.frame(f, width)})
				members = members[n:]
				continue
			}
		}
		m := members[0]
		members = members[1:]
		name, room := p.clip(m.name, width/2), width-nameWidth-2
		if line, ok := p.whole(m.value, room); ok {
			entries = append(entries, entry{name, []string{line}})
		} else {
			entries = append(entries, entry{name, p.block(m.value, width-len(indent), depth+1)})
		}
	}
	nameWidth = 0 // only the names beside their values need align
	for _, e := range entries {
		if len(e.lines) == 1 {
			nameWidth = max(nameWidth, cells(e.name))
		}
	}
	var lines []string
	for i, e := range entries {
		switch {
		case e.name == "":
			if i > 0 && entries[i-1].name != "" {
				lines = append(lines, "")
			}
			if lines = append(lines, e.lines...); i < len(entries)-1 {
				lines = append(lines, "")
			}
		case len(e.lines) == 1 && nameWidth+2+cells(e.lines[0]) <= width:
			lines = append(lines, padRight(p.name(e.name), nameWidth)+"  "+e.lines[0])
		default:
			lines = append(lines, p.name(e.name))
			for _, line := range e.lines {
				lines = append(lines, strings.TrimRight(indent+line, " "))
			}
		}
	}
	return lines
}

// whole renders a small struct of atoms on one line, if all of it fits.
func (p *printer) whole(v mirror.Value, room int) (string, bool) {
	inner, ok := record(v)
	if !ok || isListed(inner) || inner.Data.NumField() > 3 || slices.ContainsFunc(fields(inner), hasParts) {
		return "", false
	}
	p.lines++
	return p.uncut(func() string { return p.inline(v, room, 0) })
}

// uncut tries a rendering, and reports whether it left nothing out.
func (p *printer) uncut(render func() string) (string, bool) {
	before := p.cut
	p.cut = false
	line := render()
	ok := !p.cut
	p.cut = before
	return line, ok
}

// alike counts the first members that are structs of one type, made of atoms.
func alike(members []member) int {
	first, _ := record(members[0].value)
	for i, m := range members {
		inner, ok := record(m.value)
		if !ok || inner.Type != first.Type {
			return i
		}
		if slices.ContainsFunc(flatten(inner, "", 0), hasParts) {
			return i
		}
	}
	return len(members)
}

func hasParts(m member) bool { return !isAtom(m.value) }
