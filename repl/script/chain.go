package script

import "go/token"

// A chain bounds the depth of an entry's syntax tree without parsing it: 1+1+…
// and else-if nest as deeply as brackets do. It counts the tokens of the item
// that is unfinished at each level of brackets.
type chain struct {
	levels  []link
	tooLong bool
}

type link struct {
	outside int // the count of the enclosing levels
	elses   int // these nest across the commas and semicolons of their conditions
	tokens  int
}

func (l link) length() int { return l.outside + l.elses + l.tokens }

func (c *chain) at(depth int) *link {
	depth = min(depth, MaxNesting)
	for len(c.levels) <= depth {
		var inner link
		if n := len(c.levels); n > 0 {
			inner.outside = c.levels[n-1].length()
		}
		c.levels = append(c.levels, inner)
	}
	c.levels = c.levels[:depth+1]
	return &c.levels[depth]
}

// add counts a token that lies inside depth brackets.
func (c *chain) add(tok token.Token, depth int) {
	l := c.at(depth)
	switch tok {
	case token.COMMA, token.SEMICOLON, token.CASE:
		l.tokens = 0
	case token.ELSE:
		l.elses++
	default:
		l.tokens++
	}
	c.tooLong = c.tooLong || l.length() > MaxChain
}

// endLine notes a line end at which Go ends a statement.
func (c *chain) endLine(depth int) {
	l := c.at(depth)
	l.elses, l.tokens = 0, 0
}
