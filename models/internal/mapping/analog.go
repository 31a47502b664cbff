// Package mapping searches for the best one-to-one correspondences between two
// sets of nested facts.
//
// The unknowns are the partners of symbols: of entities, and of those relations
// that may match another name. Once they are chosen, which propositions match
// follows. Greedy descents find good choices early, and branch and bound then
// proves or betters them.
package mapping

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/lexicon"
	"cogpad/models/relation"
)

// Limits on one analog.
const (
	maxPropositions = 100_000
	maxEntities     = 20_000
	maxWrittenSize  = 5_000_000
	maxDescentWork  = 5e7
)

const entity = -1 // the arity of a symbol that is not a relation

type name struct {
	text  string
	arity int
}

// A symbol is an entity or a relation.
type symbol struct {
	name
	variable bool   // whether the search chooses its partner
	function bool   // whether it names a quantity, as mass does
	namesake int    // the relation of that name in the other analog, or none
	lot      uint64 // a random number, drawn from its name and the seed
	rank     int    // in an order that depends on structure before spelling

	uses    []int // the mappable propositions that have it at any depth, by class
	roles   []role
	profile []tally
	colours [4]uint64
}

// A role is a symbol's direct appearance in a proposition.
type role struct {
	proposition int
	key         uint64 // the proposition's class and the place
}

type tally struct {
	key   uint64
	count int
}

// An argument is a proposition's number, or the complement of an entity's.
type argument int

func (a argument) isEntity() bool { return a < 0 }
func (a argument) entity() int    { return int(^a) }

type proposition struct {
	fact      relation.Fact
	relation  int
	args      []argument
	parents   []int
	unordered bool
	order     int
	size      int // arguments at every depth
	weight    float64
	stance    stance
	worth     float64 // what a match scores, before weights and the likeness of the relations

	mappable      bool
	variables     []int  // at any depth
	shape         uint64 // equal in any two propositions that could match
	class         int    // numbers the shapes
	parentClasses uint64 // a Bloom filter
	value         int64  // the most that a match of it can add
}

// A stance says whether a proposition is put forward, denied, or in different places both.
type stance uint8

const (
	affirmed stance = 1 << iota
	denied
)

// within gives the stance of the facts nested in a proposition that has this stance.
func (s stance) within(relation string) stance {
	if lexicon.Denies(relation) {
		return s&affirmed<<1 | s&denied>>1
	}
	return s
}

// agrees reports whether two propositions can match: a denied one is no evidence for an affirmed one.
func (s stance) agrees(other stance) bool { return s&other != 0 }

// An analog is a set of facts with each proposition once, after its arguments.
type analog struct {
	symbols      []symbol
	propositions []proposition
	symbolIDs    map[name]int
	ids          map[string]int   // of propositions, by key
	classes      [][]int          // the mappable propositions of each class
	holders      map[uint64][]int // the variables that have each role
}

func newAnalog(ctx context.Context, facts []relation.Fact, unordered func(string) bool) (*analog, error) {
	type entry struct {
		text string
		fact relation.Fact
	}
	var entries []entry
	for i, fact := range facts {
		if err := errors.Join(fact.Validate(), ctx.Err()); err != nil {
			return nil, fmt.Errorf("fact %d: %w", i+1, err)
		}
		if fact.Weight() < 0 {
			return nil, fmt.Errorf("fact %d has weight %v; expected a salience of 0 or more", i+1, fact.Weight())
		}
		if fact.Weight() > 0 {
			entries = append(entries, entry{fact.Weighted(1).String(), fact})
		}
		if len(entries) > 2*maxPropositions {
			return nil, fmt.Errorf("%d facts are too many; the limit is %d propositions", len(facts), maxPropositions)
		}
	}
	if len(entries) == 0 {
		return nil, errors.New("there are no facts")
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.text, b.text) })
	a := &analog{symbolIDs: map[name]int{}, ids: map[string]int{}, holders: map[uint64][]int{}}
	a.propositions, a.symbols = make([]proposition, 0, len(entries)), make([]symbol, 0, min(len(entries), maxEntities))
	for _, e := range entries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		id := a.intern(e.fact, unordered)
		p := &a.propositions[id]
		p.weight, p.stance = max(p.weight, e.fact.Weight()), affirmed
	}
	a.inherit()
	return a, a.checkLimits()
}

// inherit passes weights and stances down to nested propositions.
func (a *analog) inherit() {
	for i := len(a.propositions) - 1; i >= 0; i-- {
		p := &a.propositions[i]
		for _, id := range p.parents {
			parent := &a.propositions[id]
			p.weight = max(p.weight, parent.weight)
			p.stance |= parent.stance.within(parent.fact.Relation)
		}
	}
}

func (a *analog) checkLimits() error {
	entities, size := 0, 0
	for _, s := range a.symbols {
		if s.arity == entity {
			entities++
		}
	}
	for i := range a.propositions {
		size += a.propositions[i].size
	}
	switch {
	case len(a.propositions) > maxPropositions || entities > maxEntities:
		return fmt.Errorf("there are %d propositions and %d entities; the limits are %d and %d",
			len(a.propositions), entities, maxPropositions, maxEntities)
	case size > maxWrittenSize:
		return fmt.Errorf("the nesting is too deep: the propositions, each written out, have %d arguments, "+
			"and the limit is %d", size, maxWrittenSize)
	}
	return nil
}

func (a *analog) symbolID(n name) int {
	id, ok := a.symbolIDs[n]
	if !ok {
		id = len(a.symbols)
		a.symbolIDs[n], a.symbols = id, append(a.symbols, symbol{name: n, namesake: none})
	}
	return id
}

func (a *analog) intern(f relation.Fact, unordered func(string) bool) int {
	p := proposition{
		fact:      f.Weighted(1),
		relation:  a.symbolID(name{lexicon.Spelling(f.Relation), len(f.Args)}),
		args:      make([]argument, len(f.Args)),
		unordered: len(f.Args) > 1 && unordered(f.Relation),
		order:     1,
		size:      len(f.Args),
	}
	for i, arg := range f.Args {
		if arg.Fact == nil {
			p.args[i] = ^argument(a.symbolID(name{arg.Symbol, entity}))
			continue
		}
		id := a.intern(*arg.Fact, unordered)
		nested := &a.propositions[id]
		p.args[i], p.order, p.size = argument(id), max(p.order, nested.order+1), p.size+nested.size
	}
	key := string(appendKey(nil, p.relation, slices.Clone(p.args), p.unordered))
	id, ok := a.ids[key]
	if !ok {
		id = len(a.propositions)
		a.ids[key], a.propositions = id, append(a.propositions, p)
		for _, arg := range p.args {
			if !arg.isEntity() {
				a.propositions[arg].parents = append(a.propositions[arg].parents, id)
			}
		}
	}
	return id
}

// appendKey may reorder args.
func appendKey(key []byte, relation int, args []argument, unordered bool) []byte {
	if unordered {
		slices.Sort(args)
	}
	key = binary.AppendVarint(key, int64(relation))
	for _, arg := range args {
		key = binary.AppendVarint(key, int64(arg))
	}
	return key
}

// quantities guesses which relations name a quantity of an entity. Those are
// arguments of a comparison: one known by its name, or any relation other than
// a connective that sets one quantity of two entities side by side.
func (a *analog) quantities(names map[string]bool) {
	for i := range a.propositions {
		parent, uses := &a.propositions[i], map[string]int{}
		if parent.order == 1 || lexicon.Joins(parent.fact.Relation) {
			continue
		}
		for _, arg := range parent.args {
			if arg.isEntity() {
				continue
			}
			if p := &a.propositions[arg]; len(p.args) == 1 && p.args[0].isEntity() {
				uses[p.fact.Relation]++
			}
		}
		for text, count := range uses {
			if count > 1 || lexicon.Compares(parent.fact.Relation) {
				names[text] = true
			}
		}
	}
}
