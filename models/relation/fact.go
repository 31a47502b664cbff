package relation

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on one fact, as it would be written out.
const (
	maxDepth  = 10_000
	maxTerms  = 100_000
	maxWeight = 1e100 // keeps sums of squared scores finite
)

// blank is the place that a query asks for.
const blank = "?"

// A Fact is a relational instance, such as loves(John, Mary). An argument may
// be a fact itself, as in implies(greater(a, b), less(b, a)).
type Fact struct {
	// Relation is the relation's symbol.
	Relation string
	// Args are the arguments, in order.
	Args []Term

	// weighted lets a Fact literal weigh 1 while 0 remains a weight.
	weighted bool
	weight   float64
}

// A Term is one argument of a fact: a symbol or a nested fact, never both.
type Term struct {
	// Symbol names an entity. "?" is a query's blank, and "?x" a variable.
	Symbol string
	// Fact is the nested fact, or nil for a symbol.
	Fact *Fact
}

// New returns the fact name(args...), of weight 1.
func New(name string, args ...string) Fact {
	terms := make([]Term, len(args))
	for i, arg := range args {
		terms[i].Symbol = arg
	}
	return Fact{Relation: name, Args: terms}
}

// Nest returns the higher-order fact name(args...), whose arguments are facts.
func Nest(name string, args ...Fact) Fact {
	terms := make([]Term, len(args))
	for i, arg := range args {
		terms[i].Fact = &Fact{Relation: arg.Relation, Args: arg.Args}
	}
	return Fact{Relation: name, Args: terms}
}

// Weight is the strength with which the fact is stored: 1 unless it was set.
func (f Fact) Weight() float64 {
	if f.weighted {
		return f.weight
	}
	return 1
}

// Weighted returns a copy of the fact with the given weight.
func (f Fact) Weighted(weight float64) Fact {
	f.weighted, f.weight = weight != 1, 0
	if f.weighted {
		f.weight = weight
	}
	return f
}

// String writes the fact as Parse reads it.
func (f Fact) String() string {
	var text strings.Builder
	budget := maxTerms
	f.write(&text, 1, &budget)
	if f.weighted {
		text.WriteString(" = " + strconv.FormatFloat(f.weight, 'g', -1, 64))
	}
	return text.String()
}

// String returns the symbol as it is, or the nested fact in Parse's notation.
func (t Term) String() string {
	if t.Fact != nil {
		return t.Fact.String()
	}
	return t.Symbol
}

// write stops at the limits, so that even a fact that contains itself prints.
func (f Fact) write(text *strings.Builder, depth int, budget *int) {
	text.WriteString(quote(f.Relation))
	text.WriteByte('(')
	for i, arg := range f.Args {
		if i > 0 {
			text.WriteString(", ")
		}
		if *budget--; *budget < 0 || depth > maxDepth {
			text.WriteString("…")
			break
		}
		if arg.Fact != nil {
			arg.Fact.write(text, depth+1, budget)
		} else {
			text.WriteString(quote(arg.Symbol))
		}
	}
	text.WriteByte(')')
}

// quote puts a symbol in quotes if Parse would not read it back bare.
func quote(symbol string) string {
	first, _ := utf8.DecodeRuneInString(symbol)
	if symbol == "" || !utf8.ValidString(symbol) || closingQuote(first) != 0 || startsComment(symbol) ||
		strings.ContainsRune(".%=", first) || strings.IndexFunc(symbol, endsSymbol) >= 0 {
		return strconv.Quote(symbol)
	}
	return symbol
}

// isVariable reports whether a symbol is "?" followed by a name.
func isVariable(symbol string) bool {
	name, ok := strings.CutPrefix(symbol, blank)
	first, _ := utf8.DecodeRuneInString(name)
	return ok && (unicode.IsLetter(first) || unicode.IsDigit(first) || first == '_')
}

// Validate says what, if anything, is wrong with a fact that was built by
// hand: an empty symbol, a blank, a weight that is not a finite number, more
// than 10,000 levels of nesting or more than 100,000 arguments in all.
func (f Fact) Validate() error {
	if w := f.Weight(); !(math.Abs(w) <= maxWeight) {
		return fmt.Errorf("%s has weight %v; expected a finite number of size at most %g", brief(f.Weighted(1)), w,
			maxWeight)
	}
	budget := maxTerms
	if err := f.validate(1, &budget); err != nil {
		return fmt.Errorf("%s %w", brief(f), err)
	}
	return nil
}

func (f Fact) validate(depth int, budget *int) error {
	switch *budget -= len(f.Args); {
	case depth > maxDepth:
		return fmt.Errorf("is nested more than %d deep", maxDepth)
	case *budget < 0:
		return fmt.Errorf("has more than %d arguments in all", maxTerms)
	case f.Relation == "":
		return errors.New("has no relation symbol")
	case f.Relation == blank:
		return errors.New("has a blank for its relation; only a query may")
	}
	for i, arg := range f.Args {
		switch {
		case arg.Fact != nil && arg.Symbol != "":
			return fmt.Errorf("has both a symbol and a fact in place %d of %s", i+1, quote(f.Relation))
		case arg.Fact != nil && arg.Fact.weighted:
			return errors.New("has a weight on a nested fact; only the whole fact may have one")
		case arg.Fact != nil:
			if err := arg.Fact.validate(depth+1, budget); err != nil {
				return err
			}
		case arg.Symbol == "":
			return fmt.Errorf("has an empty symbol in place %d of %s", i+1, quote(f.Relation))
		case arg.Symbol == blank:
			return fmt.Errorf("has a blank in place %d of %s; only a query may", i+1, quote(f.Relation))
		}
	}
	return nil
}

// brief writes a fact for a message, cut short if it is long.
func brief(f Fact) string { return shorten(f.String()) }

func shorten(text string) string {
	const longest = 80
	if utf8.RuneCountInString(text) <= longest {
		return text
	}
	return fmt.Sprintf("%.*s…", longest, text)
}
