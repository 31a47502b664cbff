package column

import (
	"math"
	"strings"
)

// Infer makes a column of numbers, or of true and false, if every text that
// is present is one. Otherwise the column is text.
func Infer(name string, texts Texts, source Source) Column {
	return Column{Name: name, cells: &cells{kind: Text, texts: texts, source: source, guessed: true}}.Settle()
}

// Settle looks again at a Guessed column, whose odd cells may now be gone.
func (c Column) Settle() Column {
	if !c.Guessed() {
		return c
	}
	kind, plain := c.infer()
	if kind == Text {
		return c
	}
	settled := &cells{kind: kind, texts: c.cells.texts, source: Source{Place: c.cells.source.Place}}
	if plain {
		return Column{c.Name, settled, c.rows}
	}
	var texts Packer
	texts.Reserve(c.Len(), c.cells.texts.Size()*c.Len()/max(c.cells.texts.Len(), c.Len()))
	for row := range c.Len() {
		text := c.Text(row)
		if truth, ok := ParseBool(text); ok {
			text = spell(Bool, boolNumber(truth))
		} else if plain, _, ok := c.cells.source.Notation.respell(text); ok {
			text = plain
		} else {
			text = ""
		}
		texts.Add(text)
	}
	settled.texts = texts.Texts()
	if c.rows != nil {
		settled.source.Place = c.Place
	}
	return Column{Name: c.Name, cells: settled}
}

// infer also reports whether the cells are already spelled as that kind's are.
func (c Column) infer() (kind Kind, plain bool) {
	var numbers, truths, markers bool
	plain = true
	for row := range c.Len() {
		text := c.Text(row)
		if text == "" {
			continue
		}
		if respelled, x, ok := c.cells.source.Notation.respell(text); ok {
			if math.Abs(x) >= LargestExact && allDigits(strings.TrimLeft(respelled, "+-")) {
				return Text, false // a long identifier, which a float64 would change
			}
			numbers, plain = true, plain && respelled == text
		} else if truth, ok := ParseBool(text); ok {
			truths, plain = true, plain && text == spell(Bool, boolNumber(truth))
		} else if MeansNoNumber(text) {
			markers, plain = true, false
		} else {
			return Text, false
		}
	}
	switch {
	case numbers && truths, markers && !numbers && !truths:
		return Text, false
	case truths:
		return Bool, plain
	}
	return Number, plain
}
