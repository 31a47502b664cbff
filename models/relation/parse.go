package relation

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

const maxText = 64 << 20

// A SyntaxError says where the text of a fact or a query went wrong.
type SyntaxError struct {
	// Line and Column count from 1; columns count characters.
	Line, Column int
	// Message says what was expected and what was found.
	Message string
}

// Error gives the line, the column and the message.
func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// Parse reads facts, usually one to a line:
//
//	loves(John, Mary)             # a comment; // also starts one
//	capital("New York", Albany)   # quotes keep spaces and commas
//	likes(Tom, tea) = 0.5         # a weight
//	implies(greater(?a, ?b), less(?b, ?a))
//
// A fact may run over lines and may end in a full stop, comma or semicolon.
// Letter case matters, and a symbol such as ?a is a variable. The limits are
// 64 MB of text and, for one fact, 10,000 levels and 100,000 arguments.
// Malformed text gives a *SyntaxError.
func Parse(text string) ([]Fact, error) {
	if len(text) > maxText {
		return nil, fmt.Errorf("the text has %d bytes; Parse takes at most %d MB", len(text), maxText>>20)
	}
	p := parser{scanner: scanner{text: text}}
	var facts []Fact
	for p.skipBetweenFacts(); p.peek() != endOfText; p.skipBetweenFacts() {
		fact, err := p.wholeFact()
		if err != nil {
			return nil, err
		}
		facts = append(facts, fact)
	}
	return facts, nil
}

// ParseQuery reads one fact in which any symbol may be the blank, "?".
func ParseQuery(text string) (Fact, error) {
	p := parser{scanner: scanner{text: text}, blanks: true}
	p.skipBetweenFacts()
	query, err := p.wholeFact()
	if err != nil {
		return Fact{}, err
	}
	if p.skipBetweenFacts(); p.peek() != endOfText {
		return Fact{}, p.unexpected("only one fact")
	}
	if query.weighted {
		return Fact{}, p.errorAt(strings.LastIndexByte(text, '='), "a query has no weight")
	}
	return query, nil
}

type parser struct {
	scanner
	blanks bool // whether "?" is allowed
	terms  int  // arguments of the current fact so far
}

func (p *parser) skipBetweenFacts() {
	for {
		p.skipSpaceAndComments()
		if p.peek() == '%' { // Prolog's comment
			p.skipLine()
		} else if !p.take('.') && !p.take(',') && !p.take(';') {
			return
		}
	}
}

func (p *parser) wholeFact() (Fact, error) {
	p.terms = 0
	term, err := p.term(1, "a fact such as loves(John, Mary)")
	if err != nil {
		return Fact{}, err
	}
	if term.Fact == nil {
		return Fact{}, p.missingBracket(term.Symbol)
	}
	p.skipSpaceInLine()
	if strings.HasPrefix(p.rest(), "=(") || !p.take('=') {
		return *term.Fact, nil
	}
	weight, err := p.weight()
	return term.Fact.Weighted(weight), err
}

func (p *parser) missingBracket(symbol string) error {
	expected := fmt.Sprintf(`"(" after %q, as in loves(John, Mary)`, shorten(symbol))
	line, _, _ := strings.Cut(p.rest(), "\n")
	switch {
	case strings.HasPrefix(symbol, ":-"):
		return p.errorAt(p.at, "found a Prolog rule; expected the form implies(parent(?a, ?b), child(?b, ?a))")
	case !endsSymbol(p.peek()) && strings.Contains(line, "("):
		return p.errorAt(p.at, "expected %s, found %s; a relation with spaces needs quotes", expected, p.next())
	}
	return p.unexpected(expected)
}

func (p *parser) weight() (float64, error) {
	p.skipSpaceInLine()
	start := p.at
	number := p.skipWhile(func(r rune) bool { return !endsSymbol(r) && r != '#' && r != '/' })
	if rest := p.rest(); len(rest) > 1 && rest[0] == ',' && unicode.IsDigit(rune(rest[1])) {
		return 0, p.errorAt(p.at, "write the weight with a decimal point, not a comma")
	}
	weight, err := strconv.ParseFloat(strings.TrimSuffix(number, "."), 64)
	if err != nil || !(math.Abs(weight) <= maxWeight) {
		p.at = start
		return 0, p.unexpected("a weight such as 0.5")
	}
	return weight, nil
}

// term reads a symbol, and its arguments if a bracket follows on the line.
func (p *parser) term(depth int, expected string) (Term, error) {
	start := p.at
	symbol, err := p.symbol(expected)
	if err != nil {
		return Term{}, err
	}
	if symbol == blank && !p.blanks {
		return Term{}, p.errorAt(start, "a fact cannot have a blank; "+
			"only a query may, and a variable has a name, as in ?x")
	}
	p.skipSpaceInLine()
	if !p.take('(') {
		return Term{Symbol: symbol}, nil
	}
	if depth > maxDepth {
		return Term{}, p.errorAt(start, "facts are nested more than %d deep", maxDepth)
	}
	args, err := p.arguments(depth)
	return Term{Fact: &Fact{Relation: symbol, Args: args}}, err
}

// arguments reads from just after an opening bracket to its closing one.
func (p *parser) arguments(depth int) ([]Term, error) {
	opening := p.at - 1
	args := make([]Term, 0, 2)
	if p.skipSpaceAndComments(); p.take(')') {
		return args, nil
	}
	for {
		if p.terms++; p.terms > maxTerms {
			return nil, p.errorAt(p.at, "one fact has more than %d arguments in all", maxTerms)
		}
		arg, err := p.term(depth+1, "an argument")
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
		end := p.at
		p.skipSpaceAndComments()
		switch {
		case p.take(')'):
			return args, nil
		case p.take(','):
			p.skipSpaceAndComments()
		case p.peek() == endOfText || p.at > end:
			return nil, p.errorAt(opening, `this "(" is not closed: expected "," or ")" after %q`,
				shorten(arg.String()))
		case arg.Fact == nil && !endsSymbol(p.peek()):
			return nil, p.errorAt(p.at, `expected "," or ")", found %s; a symbol with spaces needs quotes`, p.next())
		default:
			return nil, p.unexpected(`"," or ")"`)
		}
	}
}
