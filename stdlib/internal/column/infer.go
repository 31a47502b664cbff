package column

import (
	"math"
	"strings"
)

// Infer makes a column of numbers, or of true and false, if every text that
// is present is one. Otherwise the column is text, as it is if it has both 05 and 5.
func Infer(name string, texts Texts, source Source) Column {
	return Column{Name: name, cells: &cells{kind: Text, texts: texts, source: source, guessed: true}}.Settle()
}

// Inferred is Infer for a column that Spelled has made.
func (c Column) Inferred() Column { return Infer(c.Name, c.cells.texts, c.cells.source) }

// HasCells reports whether Infer kept the texts as they were, with none respelled or taken as missing.
func (c Column) HasCells(texts Texts) bool { return c.cells.texts.data == texts.data }

// Settle looks again at a Guessed column, whose odd cells may now be gone.
func (c Column) Settle() Column {
	if c.cells.stacked {
		checked := *c.cells
		if checked.stacked = false; c.hasLookalikes() {
			checked.kind, checked.guessed = Text, true
		}
		return Column{c.Name, &checked, c.rows}
	}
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
		settled.source.Place = c.Source().Place
	}
	return Column{Name: c.Name, cells: settled}
}

// infer also reports whether the cells are already spelled as that kind's are.
func (c Column) infer() (kind Kind, plain bool) {
	var numbers, truths, markers, padded bool
	plain = true
	for row := range c.Len() {
		text := c.Text(row)
		if text == "" {
			continue
		}
		if isShortInteger(text) { // the commonest cell, which every notation reads alike
			numbers, padded = true, padded || text[0] == '0' && len(text) > 1
		} else if respelled, x, ok := c.cells.source.Notation.respell(text); ok {
			if math.Abs(x) >= LargestExact && allDigits(strings.TrimLeft(respelled, "+-")) {
				return Text, false // a long identifier, which a float64 would change
			}
			numbers, plain, padded = true, plain && respelled == text, padded || isPadded(text)
		} else if truth, ok := ParseBool(text); ok {
			truths, plain = true, plain && text == spell(Bool, boolNumber(truth))
		} else if MeansNoNumber(text) {
			markers, plain = true, false
		} else {
			return Text, false
		}
	}
	switch {
	case numbers && truths, markers && !numbers && !truths, padded && c.hasLookalikes():
		return Text, false
	case truths:
		return Bool, plain
	}
	return Number, plain
}

func isShortInteger(text string) bool { return len(text) <= 15 && allDigits(text) }

// isPadded reports whether text is a whole number with more written than it needs, such as 05 or +5.
func isPadded(text string) bool {
	text = strings.TrimPrefix(text, "-")
	return len(text) > 1 && (text[0] == '0' || text[0] == '+') && allDigits(text[1:])
}

// hasLookalikes reports whether the column writes one whole number in two ways,
// such as 05 and 5. They are then labels, which must not be merged.
func (c Column) hasLookalikes() bool {
	padded, previous := map[float64]string{}, ""
	for row := range c.Len() {
		if text := c.Text(row); text != previous && isPadded(text) {
			x, _ := Point.Parse(text)
			padded[x], previous = text, text
		}
	}
	for row := 0; row < c.Len() && len(padded) > 0; row++ {
		if text := c.Text(row); text != previous && allDigits(strings.TrimLeft(text, "+-")) {
			if x, ok := Point.Parse(text); ok && padded[x] != "" && padded[x] != text {
				return true
			}
			previous = text
		}
	}
	return false
}
