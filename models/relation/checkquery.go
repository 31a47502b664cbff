package relation

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cogpad/internal/suggest"
	"cogpad/models/internal/vocab"
)

// errUnknown begins the error of a query that names what the memory has never met.
var errUnknown = errors.New("unknown")

// parseFact reads a fact without blanks. Its variables are taken as symbols,
// so that a stored rule can be scored.
func (m *Memory) parseFact(text string) (Fact, error) {
	fact, err := m.parseQuery(text, isBlank)
	if err == nil && fact.has(isBlank) {
		err = fmt.Errorf("%s has a blank; expected a whole fact, or use Ask", brief(fact))
	}
	return fact, err
}

func (m *Memory) parseQuery(text string, open func(string) bool) (Fact, error) {
	if err := m.ready(); err != nil {
		return Fact{}, err
	}
	query, err := ParseQuery(text)
	if err != nil {
		return Fact{}, fmt.Errorf("in %q: %w", shorten(text), err)
	}
	return query, m.checkQuery(query, open)
}

// checkQuery refuses a query whose answer would be empty for a reason that the
// researcher should hear: a misspelling, or the wrong number of arguments.
func (m *Memory) checkQuery(query Fact, open func(string) bool) error {
	if err := m.checkSymbols(query, open); err != nil {
		return err
	}
	id, named := idOf(m.relations, query.Relation)
	if named && !open(query.Relation) {
		return checkArity(query, quote(query.Relation)+" has", m.arities[id])
	}
	return checkArity(query, "the stored relations have", m.storedArities())
}

func (m *Memory) storedArities() []int {
	arities := make([]int, 0, len(m.tensors))
	for arity := range m.tensors {
		arities = append(arities, arity)
	}
	return arities
}

func checkArity(query Fact, subject string, arities []int) error {
	if len(arities) == 0 || slices.Contains(arities, len(query.Args)) {
		return nil
	}
	var expected []string
	for _, arity := range slices.Sorted(slices.Values(arities)) {
		expected = append(expected, strconv.Itoa(arity))
	}
	return fmt.Errorf("%s has %s, but %s %s",
		brief(query), counted(len(query.Args), "argument"), subject, strings.Join(expected, " or "))
}

func (m *Memory) checkSymbols(query Fact, open func(string) bool) error {
	if _, known := idOf(m.relations, query.Relation); !known && !open(query.Relation) {
		return m.unknownRelation(query.Relation)
	}
	for i, arg := range query.Args {
		if arg.Fact != nil {
			if err := m.checkSymbols(*arg.Fact, open); err != nil {
				return err
			}
		} else if _, known := idOf(m.symbols, arg.Symbol); !known && !open(arg.Symbol) {
			place := fmt.Sprint("place ", i+1, " of ", quote(query.Relation))
			if query.Relation == blank {
				place = brief(query)
			}
			return fmt.Errorf("%w symbol %q in %s%s", errUnknown, shorten(arg.Symbol), place, m.adviseOn(arg.Symbol))
		}
	}
	return nil
}

// adviseOn ends the message about an unknown symbol.
func (m *Memory) adviseOn(symbol string) string {
	advice := suggest.Clause(symbol, m.Symbols())
	switch {
	case advice == "" && (symbol == "_" || symbol == "*" || symbol == "X" || symbol == "Y"):
		return `; a blank is written "?", or with a name, as in ?x`
	case m.symbols.Code().Kind() == vocab.Own:
		return "; only the symbols of facts, Options.Symbols and AddSymbols have vectors" + advice
	}
	return advice
}

func (m *Memory) unknownRelation(name string) error {
	return fmt.Errorf("%w relation %q%s", errUnknown, shorten(name), suggest.Clause(name, m.Relations()))
}
