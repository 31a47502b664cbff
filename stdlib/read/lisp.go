package read

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"cogpad/models/relation"
	"cogpad/stdlib/read/internal/source"
)

const deepestList = 1000

// A form is a Lisp list, symbol or string.
type form struct {
	at     int // offset in the text
	isList bool
	items  []form
	text   string
}

// is reports whether f is that symbol, in any package: sme::name or :name.
func (f form) is(symbol string) bool {
	return !f.isList && f.text[strings.LastIndexByte(f.text, ':')+1:] == symbol
}

// A lispReader reads the part of Common Lisp's syntax that data files use.
type lispReader struct {
	text string
	at   int
}

func (r *lispReader) errorAt(offset int, format string, args ...any) error {
	before := r.text[:offset]
	return &relation.SyntaxError{
		Line:    1 + source.LineBreaks(before),
		Column:  1 + utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:]),
		Message: fmt.Sprintf(format, args...),
	}
}

// forms reads up to the bracket that closes the one at opening, or, if opening
// is -1, to the end of the text.
func (r *lispReader) forms(opening, depth int) ([]form, error) {
	var forms []form
	for {
		if err := r.skipBlanks(); err != nil {
			return nil, err
		}
		start := r.at
		switch {
		case start == len(r.text) && opening < 0:
			return forms, nil
		case start == len(r.text):
			return nil, r.errorAt(opening, `this "(" is not closed`)
		case r.text[start] == ')' && opening < 0:
			return nil, r.errorAt(start, `this ")" closes nothing`)
		case r.text[start] == ')':
			r.at++
			return forms, nil
		case r.text[start] == '(' && depth == deepestList:
			return nil, r.errorAt(start, "lists are nested more than %d deep", deepestList)
		case r.text[start] == '(':
			r.at++
			items, err := r.forms(start, depth+1)
			if err != nil {
				return nil, err
			}
			forms = append(forms, form{at: start, isList: true, items: items})
		default:
			text, err := r.atom()
			if err != nil {
				return nil, err
			}
			forms = append(forms, form{at: start, text: text})
		}
	}
}

func isLispBlank(c rune) bool { return unicode.IsSpace(c) || c == 0 || c == '\x1a' || c == '\ufeff' }

// skipBlanks also skips comments, and the quote, which changes nothing in data.
func (r *lispReader) skipBlanks() error {
	for {
		rest := strings.TrimLeftFunc(r.text[r.at:], func(c rune) bool { return isLispBlank(c) || c == '\'' })
		r.at = len(r.text) - len(rest)
		switch {
		case strings.HasPrefix(rest, ";"):
			line, _ := source.CutLine(rest)
			r.at += len(line)
		case strings.HasPrefix(rest, "#|"):
			if err := r.skipBlockComment(); err != nil {
				return err
			}
		case strings.HasPrefix(rest, "#+") || strings.HasPrefix(rest, "#-"):
			return r.errorAt(r.at, "%s makes what follows depend on the Lisp that reads it; "+
				"remove it, or comment both out", rest[:2])
		default:
			return nil
		}
	}
}

func (r *lispReader) skipBlockComment() error {
	start, depth := r.at, 0
	for r.at < len(r.text) {
		switch rest := r.text[r.at:]; {
		case strings.HasPrefix(rest, "#|"):
			r.at, depth = r.at+2, depth+1
		case strings.HasPrefix(rest, "|#"):
			if r.at, depth = r.at+2, depth-1; depth == 0 {
				return nil
			}
		default:
			r.at++
		}
	}
	return r.errorAt(start, `this comment is not closed by "|#"`)
}

// atom keeps the letter case of "strings" and |symbols| only.
func (r *lispReader) atom() (string, error) {
	start := r.at
	if closing := r.text[start]; closing == '"' || closing == '|' {
		var text strings.Builder
		for r.at++; r.at < len(r.text); r.at++ {
			if r.text[r.at] == closing {
				r.at++
				return text.String(), nil
			}
			if r.text[r.at] == '\\' && r.at+1 < len(r.text) {
				r.at++
			}
			text.WriteByte(r.text[r.at])
		}
		return "", r.errorAt(start, "this quotation is not closed")
	}
	length := strings.IndexFunc(r.text[start:], func(c rune) bool {
		return isLispBlank(c) || strings.ContainsRune(`();"`, c)
	})
	if length < 0 {
		length = len(r.text) - start
	}
	r.at += length
	return strings.ToLower(r.text[start:r.at]), nil
}
