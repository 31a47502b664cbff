package shape

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CompareText orders text as people do: "p2" before "p10", and "b" between
// "A" and "C". Texts that differ never tie.
func CompareText(a, b string) int {
	for x, y := a, b; ; {
		if x == "" || y == "" {
			return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(a, b))
		}
		var order int
		if m, n := leadingDigits(x), leadingDigits(y); m > 0 && n > 0 {
			p, q := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
			order, x, y = cmp.Or(cmp.Compare(len(p), len(q)), cmp.Compare(p, q)), x[m:], y[n:]
		} else {
			p, m := utf8.DecodeRuneInString(x)
			q, n := utf8.DecodeRuneInString(y)
			order, x, y = cmp.Compare(unicode.ToLower(p), unicode.ToLower(q)), x[m:], y[n:]
		}
		if order != 0 {
			return order
		}
	}
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && text[n] >= '0' && text[n] <= '9' {
		n++
	}
	return n
}
