package read

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/suggest"
	"cogpad/stdlib/internal/column"
)

const mostCells = 250_000_000

// A grid gathers a file's cells, column by column.
type grid struct {
	in    input
	names []string // "" for a column that has none
	cells []*column.Packer
	lines []int32
	// verbatim marks columns that stay text as written.
	verbatim []bool
}

func positional(j int) string { return fmt.Sprintf("V%d", j+1) }

func (g *grid) addColumn(name string) {
	j := len(g.names)
	if j < len(g.in.Names) {
		name = g.in.Names[j]
	}
	g.names, g.cells = append(g.names, name), append(g.cells, new(column.Packer))
	g.verbatim = append(g.verbatim, g.in.allText || slices.ContainsFunc(g.in.Text, func(text string) bool {
		return strings.EqualFold(text, cmp.Or(name, positional(j)))
	}))
}

func (g *grid) addRow(line int) error {
	g.lines = append(g.lines, int32(line))
	if len(g.lines)%4096 == 0 {
		if err := g.in.host.Context().Err(); err != nil {
			return err
		}
	}
	return g.checkSize(line)
}

func (g *grid) checkSize(line int) error {
	if len(g.names) > mostColumns || len(g.lines)*len(g.names) > mostCells {
		return g.in.errorAt(line, "the table is too large: the limits are %d columns and %d million cells", mostColumns, mostCells/1_000_000)
	}
	return nil
}

// set fills column j of the last row. In a literal cell, NA is a word.
func (g *grid) set(j int, cell string, literal bool) {
	if !literal && !g.verbatim[j] && column.MeansMissing(cell) || len(g.in.Missing) > 0 && g.isMissing(cell) {
		cell = ""
	}
	pad(g.cells[j], len(g.lines)-1)
	g.cells[j].Add(cell)
}

func (g *grid) isMissing(cell string) bool {
	if slices.Contains(g.in.Missing, cell) {
		return true
	}
	whole, fraction, _ := strings.Cut(strings.Replace(cell, ",", ".", 1), ".")
	// -999.00 is -999, but 9,000 may not be 9.
	return strings.Trim(fraction, "0") == "" && whole != "" && !column.Ambiguous(cell) && slices.Contains(g.in.Missing, whole)
}

func pad(p *column.Packer, n int) {
	for p.Len() < n {
		p.Add("")
	}
}

// reserve makes room for about so many rows, like those so far, from a file of that size.
func (g *grid) reserve(rows, bytes int) {
	more := min(rows, mostCells/len(g.cells)) - len(g.lines)
	if more <= 0 {
		return
	}
	for _, p := range g.cells {
		size := min(p.Texts().Size()*more/len(g.lines), bytes)
		p.Reserve(more, size+size/4)
		bytes -= size
	}
	g.lines = slices.Grow(g.lines, more)
}

func (g *grid) texts() []column.Texts {
	texts := make([]column.Texts, len(g.cells))
	for j, p := range g.cells {
		pad(p, len(g.lines))
		texts[j] = p.Texts()
	}
	return texts
}

// columns names the columns and works out their kinds. separator is what
// split the cells, or 0 if the format spells numbers in one way only.
func (g *grid) columns(separator byte) ([]column.Column, error) {
	if err := g.checkSize(1); err != nil {
		return nil, err
	}
	texts := g.texts()
	path, lines := g.in.path, g.lines // so that the table does not keep the grid
	place := func(row int) string { return fmt.Sprintf("%s:%d", path, lines[row]) }
	notations := g.in.notations(texts, separator)
	headed := slices.ContainsFunc(g.names, func(name string) bool { return name != "" })
	width := len(texts)
	for width > 1 && g.names[width-1] == "" && texts[width-1].Blank() {
		width--
	}
	if n := len(g.in.Names); n > 0 && n != width {
		return nil, g.in.errorf("Names has %s, but the table has %s", column.Counted(n, "name"), column.Counted(width, "column"))
	}
	var columns []column.Column
	names := g.uniqueNames()
	for j := range width {
		source := column.Source{Place: place, Notation: notations[j]}
		switch {
		case headed && g.names[j] == "" && texts[j].Blank():
		case g.verbatim[j]:
			columns = append(columns, column.OfTexts(names[j], texts[j], source))
		default:
			columns = append(columns, column.Infer(names[j], texts[j], source))
		}
	}
	for _, text := range g.in.Text {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, text) }) {
			return nil, g.in.errorf("Text lists %q, which is not a column%s", text, suggest.Clause(text, names))
		}
	}
	return columns, nil
}

func (g *grid) uniqueNames() []string {
	names, suffixes := make([]string, len(g.names)), map[string]int{}
	written, given := map[string]bool{}, map[string]bool{}
	for _, name := range g.names {
		written[name] = true
	}
	warned := false
	for j, name := range g.names {
		base := cmp.Or(strings.Clone(name), positional(j))
		names[j] = base
		if name == "" && written[base] || given[base] {
			for written[names[j]] {
				suffixes[base] = max(suffixes[base], 1) + 1
				names[j] = fmt.Sprintf("%s.%d", base, suffixes[base])
			}
			if name != "" && !warned {
				warned = true
				g.in.warn("more than one column is named %s; the later one is %s here", column.Quote(name), column.Quote(names[j]))
			}
		}
		written[names[j]], given[names[j]] = true, true
	}
	return names
}
