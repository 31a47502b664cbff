// Package show lays out values of any type for a reader: slices of structs as
// tables, matrices as grids, structs and maps as lists of names and values.
//
// Numbers are rounded, long values are cut with a count, and no address is
// written, so that the same value reads the same on every run and processor.
package show

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cogpad/internal/escape"
	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/digest"
)

const (
	pipeWidth  = 100
	leastWidth = 20
	// mostLines bounds a nested value: once it is spent, what is left gets a line each.
	mostLines = 300
	mostDepth = 8
)

// Options say how to lay values out. The zero value suits a pipe.
type Options struct {
	Width int  // columns to stay within; 0 means 100
	Color bool // whether to write ANSI styles
}

// Text lays values out, ending with a newline. Values that take a line each
// share one line if they fit.
func (o Options) Text(values ...any) string {
	p := printer{color: o.Color}
	if o.Width == 0 {
		o.Width = pipeWidth
	}
	return p.all(values, max(o.Width, leastWidth))
}

// Canonical is the form of values that saved files record. It is a stored format,
// which stays as it is however screens change. If anything is cut from it,
// its last line holds a digest of the whole.
func Canonical(values ...any) string {
	p := printer{canonical: true}
	text := p.all(values, pipeWidth)
	if p.cut {
		text += digest.Line(func(d *digest.Digest) { feed(d, values) }) + "\n"
	}
	return text
}

// Brief renders value on one line of at most width columns.
func Brief(value any, width int) (line string) {
	v := mirror.Of(value)
	defer func() {
		// A listing of variables must survive one whose String method panics.
		if recover() != nil {
			line = ansi.Truncate(typeName(v.Type), width, "…")
		}
	}()
	var p printer
	return p.clip(p.inline(v, width, 0), width)
}

// Escape spells out every character of text that could act on a terminal, newlines and tabs too.
func Escape(text string) string { return escape.Line(text) }

// A printer lays out the values of one call.
type printer struct {
	color      bool
	canonical  bool
	unnumbered bool // whether tables go without their indexes
	html       bool
	frames     []frame     // held back for HTML
	cut        bool        // whether anything was left out
	lines      int         // laid out so far
	path       []reference // the pointers, maps and slices being laid out, outermost first
}

func (p *printer) all(values []any, width int) string {
	var lines []string
	joinable := false
	for _, value := range values {
		p.lines = 0
		block := p.top(mirror.Of(value), width)
		single := len(block) == 1
		if last := len(lines) - 1; joinable && single && cells(lines[last])+1+cells(block[0]) <= width {
			lines[last] += " " + block[0]
			continue
		}
		lines, joinable = append(lines, block...), single
	}
	return strings.Join(lines, "\n") + "\n"
}

func (p *printer) bold(text string) string  { return p.style("\x1b[1m", text) }
func (p *printer) faint(text string) string { return p.style("\x1b[2m", text) }
func (p *printer) name(text string) string  { return p.style("\x1b[36m", text) }

func (p *printer) style(code, text string) string {
	if !p.color || text == "" {
		return text
	}
	return code + text + "\x1b[0m"
}

// clip cuts a line to a width.
func (p *printer) clip(line string, width int) string {
	if cells(line) <= width {
		return line
	}
	p.cut = true
	return ansi.Truncate(line, width, "…")
}

// cells is the number of terminal columns that text takes.
func cells(text string) int { return ansi.StringWidth(text) }

func padRight(text string, width int) string {
	return text + strings.Repeat(" ", max(width-cells(text), 0))
}

func padLeft(text string, width int) string {
	return strings.Repeat(" ", max(width-cells(text), 0)) + text
}
