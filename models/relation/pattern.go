package relation

import (
	"slices"
	"strings"
)

func isBlank(symbol string) bool { return symbol == blank }

// isOpen reports whether a symbol of a query asks for a filler.
func isOpen(symbol string) bool { return symbol == blank || isVariable(symbol) }

// has reports whether any symbol, at any depth, passes the test.
func (f Fact) has(test func(symbol string) bool) bool {
	return test(f.Relation) || slices.ContainsFunc(f.Args, func(arg Term) bool {
		if arg.Fact != nil {
			return arg.Fact.has(test)
		}
		return test(arg.Symbol)
	})
}

func (f Fact) depth() int {
	deepest := 0
	for _, arg := range f.Args {
		if arg.Fact != nil {
			deepest = max(deepest, arg.Fact.depth())
		}
	}
	return deepest + 1
}

// bindings are the fillers of a pattern's blanks and variables, left to right.
type bindings []binding

type binding struct {
	name   string
	filler Term
}

func (b bindings) String() string {
	if len(b) == 1 {
		return b[0].filler.String()
	}
	fillers := make([]string, len(b))
	for i := range b {
		fillers[i] = b[i].filler.String()
	}
	return strings.Join(fillers, ", ")
}

func (b bindings) of(variable string) (filler Term, bound bool) {
	for i := range b {
		if b[i].name == variable && variable != blank {
			return b[i].filler, true
		}
	}
	return Term{}, false
}

// match extends b so that pattern becomes fact, if that can be done.
func match(pattern, fact Fact, b bindings) (_ bindings, ok bool) {
	if len(pattern.Args) != len(fact.Args) {
		return nil, false
	}
	b, ok = matchTerm(Term{Symbol: pattern.Relation}, Term{Symbol: fact.Relation}, b)
	for i := 0; i < len(fact.Args) && ok; i++ {
		b, ok = matchTerm(pattern.Args[i], fact.Args[i], b)
	}
	return b, ok
}

func matchTerm(pattern, term Term, b bindings) (bindings, bool) {
	switch {
	case pattern.Fact != nil && term.Fact != nil:
		return match(*pattern.Fact, *term.Fact, b)
	case pattern.Fact != nil:
		return nil, false
	case !isOpen(pattern.Symbol):
		return b, pattern.Symbol == term.Symbol || canonical(pattern.Symbol) == term.Symbol
	}
	if filler, bound := b.of(pattern.Symbol); bound {
		return b, filler.Symbol == term.Symbol && filler.String() == term.String()
	}
	return append(b, binding{pattern.Symbol, term}), true
}

// fill replaces a pattern's bound variables. A relation that would become a
// nested fact becomes the empty symbol, which no memory knows.
func (b bindings) fill(pattern Fact) Fact {
	fact := Fact{Relation: pattern.Relation, Args: slices.Clone(pattern.Args)}
	if filler, bound := b.of(pattern.Relation); bound {
		fact.Relation = filler.Symbol
	}
	for i, arg := range fact.Args {
		if arg.Fact != nil {
			nested := b.fill(*arg.Fact)
			fact.Args[i].Fact = &nested
		} else if filler, bound := b.of(arg.Symbol); bound {
			fact.Args[i] = filler
		}
	}
	return fact
}
