// Package ladder draws two outlines side by side, with a rung between the items that correspond.
package ladder

import (
	"fmt"
	"strconv"

	"cogpad/stdlib/internal/figure"
)

// A Ladder is a figure.Diagram. Its text must already be safe to draw.
type Ladder struct {
	Headings [2]string
	Sections []Section
}

// A Section is a run of rows under a heading.
type Section struct {
	Heading string
	Rows    []Row
}

// A Row has an item on the left, the right or both.
type Row struct {
	Items [2]Item
	Rung  Rung
}

// An Item is a node of an outline. It is a child of the nearest item above it that is one level shallower.
type Item struct {
	Text  string // "" leaves the place empty
	Depth int
}

// A Rung says how a row's items are related.
type Rung int

// The rungs. An Inferred one points to an item on the right that is only proposed.
const (
	None Rung = iota
	Matched
	Inferred
)

var looks = [...]figure.Look{None: {Neutral: true}, Matched: {Index: 0, Of: 2}, Inferred: {Index: 1, Of: 2}}

// Words lists every heading, item and rung.
func (l Ladder) Words() []string {
	words := l.Headings[:]
	for _, section := range l.Sections {
		words = append(words, section.Heading)
		for _, row := range section.Rows {
			words = append(words, fmt.Sprint(row.Items), strconv.Itoa(int(row.Rung)))
		}
	}
	return words
}

// parent returns the row of an item's parent, or -1.
func (s Section) parent(row, side int) int {
	depth := s.Rows[row].Items[side].Depth
	for row--; row >= 0 && depth > 0; row-- {
		if item := s.Rows[row].Items[side]; item.Text != "" && item.Depth == depth-1 {
			return row
		}
	}
	return -1
}
