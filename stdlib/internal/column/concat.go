package column

import (
	"fmt"
	"sort"
	"sync"
)

// A pile is the storage of a column that Concat made. Each such column is a
// prefix of its pile, which only grows, so stacking one more block under the
// latest of them costs only that block.
type pile struct {
	sync.Mutex
	asText  bool
	padded  bool // whether any text is like 05, without which Settle has nothing to check
	numbers []float64
	texts   Packer
	runs    []run
}

// A run is neighbouring rows that were neighbours in one source too. It holds
// no cells, so that a column does not keep alive the ones it was made from.
type run struct {
	start, first int               // its first row here, and that row in the source
	place        *func(int) string // nil if the source has no places
}

// Concat joins columns end to end. Each cell remembers its file and line.
func Concat(name string, parts []Column) Column {
	joined, asText := joinedKind(parts)
	p := parts[0].cells.pile
	if p != nil {
		p.Lock()
		defer p.Unlock()
	}
	if p != nil && parts[0].rows == nil && p.len() == parts[0].Len() && p.asText == asText {
		parts = parts[1:]
	} else {
		p = &pile{asText: asText}
	}
	for _, part := range parts {
		p.add(part)
	}
	joined.stacked = joined.kind == Number && p.padded
	runs := p.runs
	joined.pile, joined.runs, joined.numbers, joined.texts = p, runs, p.numbers, p.texts.Texts()
	joined.source.Place = func(row int) string {
		if place, at := locate(runs, row); place != nil {
			return (*place)(at)
		}
		return fmt.Sprintf("row %d", row)
	}
	return Column{Name: name, cells: joined}
}

// joinedKind returns cells, still empty, of the kind that holds all the parts, and whether they are kept as text.
func joinedKind(parts []Column) (joined *cells, asText bool) {
	joined = &cells{kind: parts[0].Kind()}
	filled, spelled, declared := false, false, false
	for _, part := range parts {
		if part.empty() {
			continue
		}
		if filled && part.Kind() != joined.kind {
			joined.kind = Text
		} else {
			joined.kind = part.Kind()
		}
		filled, joined.order = true, joined.order.then(part.Order())
		spelled = spelled || part.cells.numbers == nil
		declared = declared || part.Kind() == Text && !part.Guessed()
		if notation := part.cells.source.Notation; notation == Unsure || notation == Comma && !part.Guessed() {
			joined.source.Notation = Unsure
		}
	}
	joined.guessed = joined.kind == Text && !declared
	return joined, spelled || joined.kind == Text
}

func (p *pile) len() int { return len(p.numbers) + p.texts.Len() }

func (p *pile) add(part Column) {
	var own *func(int) string
	if place := part.cells.source.Place; place != nil {
		own = &place
	}
	for row := range part.Len() {
		place, at := own, part.cell(row)
		if at < 0 {
			place = nil
		} else if part.cells.runs != nil {
			place, at = locate(part.cells.runs, at)
		}
		if last := len(p.runs) - 1; last < 0 || p.runs[last].place != place ||
			place != nil && p.runs[last].first+p.len()-p.runs[last].start != at {
			p.runs = append(p.runs, run{p.len(), at, place})
		}
		if p.asText {
			text := part.portable(row)
			p.texts.Add(text)
			p.padded = p.padded || isPadded(text)
		} else {
			x, _ := part.Number(row)
			p.numbers = append(p.numbers, x)
		}
	}
}

// locate finds a row's source, and its row there.
func locate(runs []run, row int) (place *func(int) string, at int) {
	r := runs[sort.Search(len(runs), func(i int) bool { return runs[i].start > row })-1]
	return r.place, r.first + row - r.start
}

// portable is Text, with a number among a guessed column's words in Point notation.
func (c Column) portable(row int) string {
	if c.Guessed() {
		if plain, _, ok := c.cells.source.Notation.respell(c.Text(row)); ok {
			return plain
		}
	}
	return c.Text(row)
}

func (c Column) empty() bool {
	if c.cells.numbers == nil && c.cells.texts.Blank() {
		return true
	}
	for row := range c.Len() {
		if !c.Missing(row) {
			return false
		}
	}
	return true
}
