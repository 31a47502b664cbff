package column

import (
	"math"
	"slices"
	"strings"
)

// Texts is a list of strings packed end to end.
type Texts struct {
	data string
	ends []uint32
}

// Len is the number of strings.
func (t Texts) Len() int { return len(t.ends) }

// Size is the number of bytes in all.
func (t Texts) Size() int { return len(t.data) }

// Blank reports whether every string is empty.
func (t Texts) Blank() bool { return t.data == "" }

// ContainsAny reports whether any string has one of the characters.
func (t Texts) ContainsAny(characters string) bool {
	// vectorised, unlike strings.ContainsAny
	return strings.ContainsFunc(characters, func(r rune) bool { return strings.ContainsRune(t.data, r) })
}

// At is string i.
func (t Texts) At(i int) string {
	if i == 0 {
		return t.data[:t.ends[0]]
	}
	return t.data[t.ends[i-1]:t.ends[i]]
}

// A Packer builds Texts. It must not be copied once used.
type Packer struct {
	data strings.Builder
	ends []uint32
}

// Reserve makes room for so many more strings and bytes.
func (p *Packer) Reserve(count, bytes int) {
	p.ends = slices.Grow(p.ends, count)
	p.data.Grow(bytes)
}

// Add appends a string.
func (p *Packer) Add(text string) {
	if p.data.Len()+len(text) > math.MaxUint32 {
		panic("a table's column cannot hold more than 4 GB of text")
	}
	p.data.WriteString(text)
	p.ends = append(p.ends, uint32(p.data.Len()))
}

// Pad appends empty strings until there are n.
func (p *Packer) Pad(n int) {
	if n > len(p.ends) {
		p.ends = slices.Grow(p.ends, n-len(p.ends))
		for len(p.ends) < n {
			p.ends = append(p.ends, uint32(p.data.Len()))
		}
	}
}

// Len is the number of strings so far.
func (p *Packer) Len() int { return len(p.ends) }

// Texts is the strings so far.
func (p *Packer) Texts() Texts { return Texts{p.data.String(), p.ends} }

// A Builder collects Go values into a column, which becomes text if they are
// of several kinds. It must not be copied once used.
type Builder struct {
	kind    Kind
	filled  bool // whether any value is present
	numbers []float64
	texts   Packer
}

// Len is the number of values so far.
func (b *Builder) Len() int { return len(b.numbers) + b.texts.Len() }

// Expect sets the kind that the column has if no value is ever present.
func (b *Builder) Expect(kind Kind) {
	if !b.filled && b.kind != Text {
		b.become(kind)
	}
}

func (b *Builder) become(kind Kind) {
	if kind == Text {
		for _, x := range b.numbers {
			b.texts.Add(spell(b.kind, x))
		}
		b.numbers = nil
	}
	b.kind = kind
}

// Pad appends missing values until there are n.
func (b *Builder) Pad(n int) {
	for b.Len() < n {
		b.Number(math.NaN())
	}
}

// Number appends x; NaN is missing.
func (b *Builder) Number(x float64) { b.add(Number, x) }

// Bool appends truth.
func (b *Builder) Bool(truth bool) { b.add(Bool, boolNumber(truth)) }

// Text appends text; "" is missing.
func (b *Builder) Text(text string) {
	b.become(Text)
	b.texts.Add(text)
}

func (b *Builder) add(kind Kind, x float64) {
	if !math.IsNaN(x) {
		b.Expect(kind)
		b.filled = true
		if kind != b.kind {
			b.become(Text)
		}
	}
	if b.kind == Text {
		b.texts.Add(spell(kind, x))
	} else {
		b.numbers = append(b.numbers, x)
	}
}

// Column is the values so far.
func (b *Builder) Column(name string) Column {
	return Column{Name: name, cells: &cells{kind: b.kind, numbers: b.numbers, texts: b.texts.Texts()}}
}
