package show

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"cogpad/internal/escape"
	"cogpad/internal/mirror"
)

// inline renders v on one line. It leaves out elements, with a count, to stay
// near room, but never cuts a number; largest is the size of v's neighbours.
func (p *printer) inline(v mirror.Value, room int, largest float64) string {
	if v = concrete(v); !v.IsValid() {
		return "nil"
	}
	if _, ok := tableOf(v); ok {
		p.cut = true
	}
	if text, ok := ownText(v); ok {
		return p.clip(escape.Line(p.shorten(text, room)), max(room, leastWidth))
	}
	if m, ok := matrixOf(v); ok {
		p.cut = true
		return fmt.Sprintf("%d×%d matrix", m.rows, m.columns)
	}
	if x, ok := floatOf(v); ok {
		return p.among(x, largest)
	}
	switch data := v.Data; {
	case data.CanInt():
		return strconv.FormatInt(data.Int(), 10)
	case data.CanUint():
		return strconv.FormatUint(data.Uint(), 10)
	case data.CanComplex():
		return p.complex(v)
	}
	switch v.Kind() {
	case reflect.Bool:
		return strconv.FormatBool(v.Data.Bool())
	case reflect.String:
		return p.clip(word(p.shorten(v.Data.String(), room)), max(room, leastWidth))
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		if v.Data.IsNil() {
			return "nil"
		}
		return typeName(v.Type)
	}
	if !p.enter(v) {
		return "<cycle>"
	}
	defer p.leave()
	if len(p.path) > 4*mostDepth {
		p.cut = true
		return "…"
	}
	return p.composite(v, room)
}

func (p *printer) composite(v mirror.Value, room int) string {
	switch {
	case v.Kind() == reflect.Struct || isListed(v):
		members := fields(v)
		if !p.canonical {
			members = p.membersOf(v)
		}
		if len(members) == 0 && !isListed(v) && v.Data.NumField() > 0 {
			return typeName(v.Type)
		}
		return p.series("{", "}", len(members), room, func(i, room int) string {
			return members[i].name + ": " + p.inline(members[i].value, room-len(members[i].name)-2, 0)
		})
	case v.Kind() == reflect.Pointer:
		return p.inline(v.Elem(), room, 0)
	case v.Kind() == reflect.Map:
		entries := v.Entries()
		return p.series("{", "}", len(entries), room, func(i, room int) string {
			key := p.inline(entries[i].Key, room, 0) + ": "
			return key + p.inline(entries[i].Elem, room-cells(key), 0)
		})
	}
	largest := 0.0
	for i := range min(v.Data.Len(), max(room, 0)) {
		if x, ok := floatOf(v.Index(i)); ok {
			largest = largestOf([]float64{largest, x})
		}
	}
	return p.series("[", "]", v.Data.Len(), room, func(i, room int) string {
		return p.inline(v.Index(i), room, largest)
	})
}

// series writes as many of n items as fit between two brackets, and counts the rest.
func (p *printer) series(open, shut string, n, room int, item func(i, room int) string) string {
	var items []string
	separator, used := " ", 0
	if open == "{" {
		separator = ", "
	}
	length := func() int { return 2 + used + len(separator)*max(len(items)-1, 0) }
	for len(items) < n && length() < room {
		text := item(len(items), room-length())
		if strings.Contains(text, " ") && !strings.ContainsAny(text[:1], `"[{`) {
			separator = ", "
		}
		items, used = append(items, text), used+cells(text)
	}
	if n == 0 || len(items) == n && length() <= room {
		return open + strings.Join(items, separator) + shut
	}
	p.cut = true
	more := func() string { return fmt.Sprintf("… %d more", n-len(items)) }
	for len(items) > 0 && length()+1+cells(more()) > room {
		used -= cells(items[len(items)-1])
		items = items[:len(items)-1]
	}
	if len(items) == 0 {
		return open + "… " + count(n, "item") + shut
	}
	return open + strings.Join(items, separator) + " " + more() + shut
}

func (p *printer) complex(v mirror.Value) string {
	re, im := real(v.Data.Complex()), imag(v.Data.Complex())
	if v.Kind() == reflect.Complex64 {
		re, im = widen(re), widen(im)
	}
	largest := largestOf([]float64{re, im})
	second := p.among(im, largest)
	if second[0] != '-' && second[0] != '+' {
		second = "+" + second
	}
	return "(" + p.among(re, largest) + second + "i)"
}

// shorten drops the part of a long text that could never fit in room.
func (p *printer) shorten(text string, room int) string {
	end := 8 * max(room, leastWidth)
	if len(text) <= end {
		return text
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[end]); back++ {
		end--
	}
	p.cut = true
	return text[:end] + "…"
}

// word writes a string in a list, in quotes unless it reads as one word.
func word(text string) string {
	if strings.ContainsFunc(text, unicode.IsSpace) || strings.ContainsAny(text, `[]{},:`) {
		return quote(text)
	}
	return phrase(text)
}

// phrase writes a string that stands alone, in quotes only if it could be taken for something else.
func phrase(text string) string {
	_, err := strconv.ParseFloat(text, 64)
	if err == nil || text == "true" || text == "false" || text == "nil" {
		return quote(text)
	}
	return label(text)
}

// label writes a string in a column of text, in quotes only if part of it would be invisible.
func label(text string) string {
	if text == "" || text != strings.TrimSpace(text) || text[0] == '"' || escape.Line(text) != text {
		return quote(text)
	}
	return text
}

func quote(text string) string { return strconv.Quote(text) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
