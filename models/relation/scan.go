package relation

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const byteOrderMark = '\uFEFF'

// A scanner reads the symbols, spaces and comments of the fact notation.
type scanner struct {
	text string
	at   int
}

// endOfText is what peek returns when nothing is left.
const endOfText = -1

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) peek() rune {
	if s.at == len(s.text) {
		return endOfText
	}
	r, _ := utf8.DecodeRuneInString(s.rest())
	return r
}

// take consumes the ASCII character c if it comes next.
func (s *scanner) take(c byte) bool {
	if s.peek() != rune(c) {
		return false
	}
	s.at++
	return true
}

func (s *scanner) skipWhile(wanted func(rune) bool) string {
	start := s.at
	s.at = len(s.text) - len(strings.TrimLeftFunc(s.rest(), wanted))
	return s.text[start:s.at]
}

func (s *scanner) skipLine() { s.skipWhile(func(r rune) bool { return !endsLine(r) }) }

func (s *scanner) skipSpaceInLine() {
	s.skipWhile(func(r rune) bool { return isSpace(r) && !endsLine(r) })
}

func (s *scanner) skipSpaceAndComments() {
	for s.skipWhile(isSpace); startsComment(s.rest()); s.skipWhile(isSpace) {
		s.skipLine()
	}
}

func isSpace(r rune) bool  { return unicode.IsSpace(r) || r == byteOrderMark || r == '\u200B' }
func endsLine(r rune) bool { return r == '\n' || r == '\r' }

func startsComment(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//")
}

func endsSymbol(r rune) bool {
	joiner := r == '\u200C' || r == '\u200D' // part of ordinary Persian and Indic spelling
	return strings.ContainsRune(`(),;"`, r) || isSpace(r) || r == utf8.RuneError || !unicode.IsPrint(r) && !joiner
}

// closingQuote returns the mark that ends a quotation begun by r, or 0.
func closingQuote(r rune) rune {
	switch r {
	case '"', '\'':
		return r
	case '“':
		return '”'
	case '‘':
		return '’'
	}
	return 0
}

// symbol reads a bare or quoted symbol; expected says what it would be.
func (s *scanner) symbol(expected string) (string, error) {
	if closing := closingQuote(s.peek()); closing != 0 {
		return s.quoted(closing)
	}
	symbol := s.skipWhile(func(r rune) bool { return !endsSymbol(r) })
	if symbol == "" {
		return "", s.unexpected(expected)
	}
	return norm.NFC.String(symbol), nil
}

func (s *scanner) quoted(closing rune) (string, error) {
	start := s.at
	s.at += utf8.RuneLen(s.peek())
	var symbol strings.Builder
	for r := s.peek(); r != closing; r = s.peek() {
		switch {
		case r == endOfText || endsLine(r):
			return "", s.errorAt(start, "this quotation is not closed on its line")
		case r == utf8.RuneError && !strings.HasPrefix(s.rest(), string(r)):
			return "", s.unexpected("a character")
		case strings.HasPrefix(s.rest(), `\'`):
			symbol.WriteByte('\'')
			s.at += 2
		case r == '\\':
			escaped, _, tail, err := strconv.UnquoteChar(s.rest(), '"')
			if err != nil {
				return "", s.errorAt(s.at, `unknown escape; write \\ for a backslash`)
			}
			symbol.WriteRune(escaped)
			s.at = len(s.text) - len(tail)
		default:
			symbol.WriteRune(r)
			s.at += utf8.RuneLen(r)
		}
	}
	s.at += utf8.RuneLen(closing)
	if symbol.Len() == 0 {
		return "", s.errorAt(start, "a symbol cannot be empty")
	}
	return norm.NFC.String(symbol.String()), nil
}

// next describes what comes next, for a message.
func (s *scanner) next() string {
	r, size := utf8.DecodeRuneInString(s.rest())
	switch {
	case size == 0:
		return "the end of the text"
	case endsLine(r):
		return "the end of the line"
	case r == 0 || r == utf8.RuneError && size == 1:
		return "a byte that is not UTF-8 text"
	case endsSymbol(r):
		return strconv.Quote(string(r))
	}
	ahead := *s
	return strconv.Quote(shorten(ahead.skipWhile(func(r rune) bool { return !endsSymbol(r) })))
}

func (s *scanner) unexpected(expected string) error {
	return s.errorAt(s.at, "expected %s, found %s", expected, s.next())
}

func (s *scanner) errorAt(offset int, format string, args ...any) error {
	before := strings.TrimPrefix(s.text[:offset], string(byteOrderMark))
	return &SyntaxError{
		Line:    1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n"),
		Column:  1 + utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:]),
		Message: fmt.Sprintf(format, args...),
	}
}
