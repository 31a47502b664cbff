package relation

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"cogpad/models/internal/vocab"
)

// Add superposes more facts, each with its weight, and gives new symbols their
// vectors. If it fails, the memory is unchanged.
func (m *Memory) Add(facts ...Fact) error {
	return m.store(facts, func(old, weight float64) float64 {
		if sum := old + weight; math.Abs(sum) > 1e-12*math.Abs(old) {
			return sum
		}
		return 0
	})
}

// Set is like Add, but each fact's weight replaces the one that was stored:
// mem.Set(fact.Weighted(0.5)).
func (m *Memory) Set(facts ...Fact) error {
	return m.store(facts, func(_, weight float64) float64 { return weight })
}

// Remove subtracts stored facts, whatever their weights. Their symbols stay
// known. If one of them is not stored, the memory is unchanged.
func (m *Memory) Remove(facts ...Fact) error {
	if err := m.changeable(facts); err != nil {
		return err
	}
	erased := make([]Fact, len(facts))
	for i, fact := range facts {
		if err := m.checkQuery(fact, isBlank); err != nil {
			return err
		}
		if ids, known := m.lookup(fact); !known || m.tensors[len(fact.Args)].weight(ids) == 0 {
			return fmt.Errorf("cannot remove %s: it is not stored", brief(fact))
		}
		erased[i] = fact.Weighted(0)
	}
	return m.Set(erased...)
}

// AddSymbols gives vectors to argument symbols that no fact uses yet, so that
// they can be asked about and given as answers.
func (m *Memory) AddSymbols(symbols ...string) error {
	if err := m.changeable(nil); err != nil {
		return err
	}
	return m.allOrNothing(func() error { return declare(m.symbols, symbols) })
}

func (m *Memory) changeable(facts []Fact) error {
	if err := m.ready(); err != nil {
		return err
	}
	if len(m.damage) > 0 {
		return errors.New("a damaged memory cannot be changed; change the original and damage that")
	}
	for i, fact := range facts {
		if err := fact.Validate(); err != nil {
			return fmt.Errorf("fact %d: %w", i+1, err)
		}
	}
	return nil
}

func (m *Memory) store(facts []Fact, combine func(old, weight float64) float64) error {
	if err := m.changeable(facts); err != nil {
		return err
	}
	if err := m.allOrNothing(func() error { return m.learnSymbols(facts) }); err != nil {
		return err
	}
	for _, fact := range facts {
		ids, _ := m.lookup(fact)
		arity := len(fact.Args)
		if m.tensors[arity] == nil {
			m.tensors[arity] = newFactored(arity + 1)
		}
		if known := m.arities[ids[0]]; !slices.Contains(known, arity) {
			m.arities[ids[0]] = append(slices.Clip(known), arity)
		}
		t := m.tensors[arity]
		term := t.place(ids)
		old := t.weights[term]
		t.weights[term] = combine(old, fact.Weight())
		m.weights.replace(old, t.weights[term])
	}
	m.weights.settle()
	m.criteria = new(sync.Map)
	return nil
}

// allOrNothing forgets the symbols and chunks that learn added if it fails, or
// if a researcher's vector function panics.
func (m *Memory) allOrNothing(learn func() error) error {
	relations, symbols, succeeded := m.relations.Count(), m.symbols.Count(), false
	defer func() {
		if !succeeded {
			m.relations.Truncate(relations)
			m.symbols.Truncate(symbols)
			m.chunks.truncate(symbols)
		}
	}()
	err := learn()
	succeeded = err == nil
	return err
}

// learnSymbols hands out vectors in sorted order, so that a lesion's effect
// does not depend on the order of the facts.
func (m *Memory) learnSymbols(facts []Fact) error {
	relations, symbols := map[string]bool{}, map[string]bool{}
	nested := map[string]*Fact{}
	for _, fact := range facts {
		fact.eachSymbol(func(axis int, symbol string) {
			if axis == 0 {
				relations[symbol] = true
			} else {
				symbols[symbol] = true
			}
		})
		for _, arg := range fact.Args {
			if arg.Fact != nil {
				nested[arg.Fact.String()] = arg.Fact
			}
		}
	}
	if err := declare(m.relations, slices.Sorted(maps.Keys(relations))); err != nil {
		return err
	}
	if err := declare(m.symbols, slices.Sorted(maps.Keys(symbols))); err != nil {
		return err
	}
	for _, text := range slices.Sorted(maps.Keys(nested)) {
		if _, err := m.learnChunk(*nested[text]); err != nil {
			return err
		}
	}
	return nil
}

// eachSymbol visits the symbols at every depth, left to right. Axis 0 is a
// relation's, and axis n is the n-th place.
func (f Fact) eachSymbol(visit func(axis int, symbol string)) {
	visit(0, f.Relation)
	for i, arg := range f.Args {
		if arg.Fact != nil {
			arg.Fact.eachSymbol(visit)
		} else {
			visit(i+1, arg.Symbol)
		}
	}
}

func declare(space *vocab.Vocabulary, names []string) error {
	for _, name := range names {
		if name == "" || name == blank {
			return fmt.Errorf("%q cannot be a symbol", name)
		}
		if _, err := space.Add(canonical(name)); err != nil {
			return err
		}
	}
	return nil
}

// canonical spells a symbol as Parse would return it.
func canonical(symbol string) string {
	return norm.NFC.String(strings.ToValidUTF8(symbol, "\uFFFD"))
}

func idOf(space *vocab.Vocabulary, symbol string) (id int, known bool) {
	if id, known = space.ID(symbol); known {
		return id, true
	}
	return space.ID(canonical(symbol))
}
