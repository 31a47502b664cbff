package show

import (
	"strings"

	"cogpad/internal/escape"
	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/shape"
)

// summary lays out a result that sums itself up: its tables, without indexes, and then its
// sentences, whole, since one may be pasted into a paper. Saved files record its fields instead.
func (p *printer) summary(v mirror.Value, width int) (lines []string, ok bool) {
	if p.canonical {
		return nil, false
	}
	tables, sentences, ok := shape.Summary(v)
	if !ok {
		return nil, false
	}
	p.unnumbered = true
	defer func() { p.unnumbered = false }()
	for _, t := range tables {
		rows := mirror.Of(t)
		if !rows.IsValid() || shape.IsList(rows) && rows.Data.Len() == 0 {
			continue
		}
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, p.block(rows, width, 1)...)
	}
	for _, sentence := range sentences {
		lines = append(lines, strings.Split(escape.Text(sentence), "\n")...)
	}
	return lines, len(lines) > 0
}
