// Package escape keeps users' text from acting on a terminal.
package escape

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line spells out, as Go does, every character that could move the cursor,
// change colours or reorder text, and every byte that is not UTF-8.
func Line(text string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		spelled := ""
		switch {
		case r == utf8.RuneError && size == 1:
			spelled = fmt.Sprintf(`\x%02x`, text[i])
		case acts(r):
			spelled = strings.Trim(strconv.QuoteRuneToASCII(r), "'")
		}
		if spelled != "" {
			out.WriteString(text[copied:i])
			out.WriteString(spelled)
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// Text is Line for text of several lines: it keeps newlines and tabs.
func Text(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		parts := strings.Split(line, "\t")
		for j, part := range parts {
			parts[j] = Line(part)
		}
		lines[i] = strings.Join(parts, "\t")
	}
	return strings.Join(lines, "\n")
}

func acts(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
