package show

import (
	"fmt"
	"html"
	"strings"
)

// frameMark stands in laid-out text where a table goes. No value can spell it,
// since control characters in values are escaped.
const frameMark = "\x00"

// HTML lays values out for a notebook: tables and grids as HTML tables, cut as
// on a screen, and the rest as preformatted text. All of it is escaped.
func HTML(values ...any) string {
	p := printer{html: true}
	var page strings.Builder
	// Jupyter and VS Code would otherwise set what lies between two dollar signs as mathematics.
	page.WriteString(`<div class="tex2jax_ignore mathjax_ignore">` + "\n")
	for i, text := range strings.Split(p.all(values, pipeWidth), frameMark) {
		if i > 0 {
			p.writeTable(&page, p.frames[i-1])
		}
		if text = strings.TrimRight(strings.TrimLeft(text, "\n"), " \n"); strings.TrimSpace(text) != "" {
			fmt.Fprintf(&page, "<pre>%s</pre>\n", escapeHTML(text))
		}
	}
	return page.String() + "</div>\n"
}

// escapeHTML also sets each dollar sign apart, for the notebooks that ignore the classes above.
func escapeHTML(text string) string {
	return strings.ReplaceAll(html.EscapeString(text), "$", "<span>$</span>")
}

// holdFrame keeps f for writeTable, and returns the lines that stand for it.
func (p *printer) holdFrame(f frame) []string {
	p.frames, p.lines = append(p.frames, f), p.lines+len(f.labels)
	return []string{frameMark, ""}
}

func (p *printer) writeTable(page *strings.Builder, f frame) {
	row := func(label, tag string, text func(column) string) {
		fmt.Fprintf(page, "<tr><th>%s</th>", escapeHTML(label))
		for _, c := range f.columns {
			side := "left"
			if c.numeric {
				side = "right"
			}
			fmt.Fprintf(page, `<%s style="text-align:%s">%s</%[1]s>`, tag, side, escapeHTML(strings.TrimSpace(text(c))))
		}
		page.WriteString("</tr>\n")
	}
	page.WriteString("<table>\n")
	if len(f.columns) > 0 && f.columns[0].name != "" {
		page.WriteString("<thead>\n")
		row("", "th", func(c column) string { return c.name })
		page.WriteString("</thead>\n")
	}
	page.WriteString("<tbody>\n")
	for i, label := range f.labels {
		if !f.window.whole() && i == f.window.head {
			row("⋮", "td", func(column) string { return "⋮" })
		}
		row(label, "td", func(c column) string { return c.texts[i] })
	}
	page.WriteString("</tbody>\n</table>\n")
	if notes := p.notes(f, len(f.columns), pipeWidth); len(notes) > 0 {
		fmt.Fprintf(page, "<p>%s</p>\n", escapeHTML(strings.Join(notes, "; ")))
	}
}
