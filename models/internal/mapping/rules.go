package mapping

import (
	"fmt"
	"iter"
	"slices"

	"cogpad/internal/lexicon"
)

// Rules say what may match. See analogy.Mapper.
type Rules struct {
	Capacity               int
	Commutative, Functions []string
	AnyRelation            bool
	// Similar has the degree of pairs of relations. In all pairs the base's name comes first.
	Similar         map[[2]string]float64
	Presume, Forbid [][2]string
	// Given has pairs of entities, and then of relations, that are presumed wherever they fit.
	Given [2]map[string]string
	Seed  int
}

// extends reports whether a list adds to the defaults, which only an empty one that is not nil turns off.
func extends(list []string) bool { return list == nil || len(list) > 0 }

func lists(relations []string, relation string) bool {
	return slices.ContainsFunc(relations, func(r string) bool {
		return lexicon.Spelling(r) == lexicon.Spelling(relation)
	})
}

func (r Rules) unordered(relation string) bool {
	return lists(r.Commutative, relation) || extends(r.Commutative) && lexicon.Unordered(relation)
}

// applyRules finds the symbols whose partners must be chosen, and the pairs that the rules name.
func (p *Problem) applyRules() error {
	guessed, loosened := map[string]bool{}, map[string]bool{}
	for _, a := range p.sides {
		if extends(p.Functions) {
			a.quantities(guessed)
		}
	}
	named := p.pairsByName()
	loosen := func(pair [2]int) [2]int {
		for side, a := range p.sides {
			if s := &a.symbols[pair[side]]; s.arity != entity {
				loosened[s.text] = true
			}
		}
		return pair
	}
	p.degrees, p.forbidden = map[[2]int]float64{}, map[[2]int]bool{}
	for names, degree := range p.Similar {
		for _, pair := range named(names) {
			p.degrees[loosen(pair)] = degree
		}
	}
	for _, names := range p.Forbid {
		for _, pair := range named(names) {
			p.forbidden[loosen(pair)] = true
		}
	}
	presume := func(pair [2]int) {
		if _, given := p.degrees[loosen(pair)]; !given && p.sides[base].symbols[pair[base]].arity != entity {
			p.degrees[pair] = renamed
		}
		if !slices.Contains(p.presumed, pair) {
			p.presumed = append(p.presumed, pair)
		}
	}
	for _, names := range p.Presume {
		pairs := named(names)
		if len(pairs) == 0 {
			return fmt.Errorf("cannot presume %s → %s: expected two entities, or two relations of equal arity",
				names[base], names[target])
		}
		for _, pair := range pairs {
			presume(pair)
		}
	}
	for x, s := range p.sides[base].symbols {
		partner := p.Given[min(1, s.arity-entity)][s.text]
		if y, fits := p.sides[target].symbolIDs[name{partner, s.arity}]; fits {
			presume([2]int{x, y})
		}
	}
	for side, a := range p.sides {
		for i := range a.symbols {
			s := &a.symbols[i]
			if id, ok := p.sides[1-side].symbolIDs[s.name]; ok && s.arity != entity {
				s.namesake = id
			}
			s.function = s.arity == 1 && guessed[s.text] || slices.Contains(p.Functions, s.text)
			s.variable = s.arity == entity || s.function || loosened[s.text] || p.AnyRelation && !lexicon.Denies(s.text)
		}
	}
	return nil
}

// pairsByName returns a function that finds the symbols of equal arity which a pair of names can mean.
func (p *Problem) pairsByName() func(names [2]string) [][2]int {
	var byText map[string][]int
	return func(names [2]string) (pairs [][2]int) {
		symbols := p.sides[base].symbols
		if byText == nil {
			byText = map[string][]int{}
			for x := range symbols {
				byText[symbols[x].text] = append(byText[symbols[x].text], x)
			}
		}
		spell := func(text string, arity int) name {
			if arity != entity {
				text = lexicon.Spelling(text)
			}
			return name{text, arity}
		}
		for _, x := range slices.Concat(byText[names[base]], byText[lexicon.Spelling(names[base])]) {
			y, ok := p.sides[target].symbolIDs[spell(names[target], symbols[x].arity)]
			if ok && symbols[x].name == spell(names[base], symbols[x].arity) && !slices.Contains(pairs, [2]int{x, y}) {
				pairs = append(pairs, [2]int{x, y})
			}
		}
		return pairs
	}
}

// PresumedPairs yields the names of each presumed pair, and whether they are entities.
func (p *Problem) PresumedPairs() iter.Seq2[[2]string, bool] {
	return func(yield func([2]string, bool) bool) {
		for _, pair := range p.presumed {
			own, other := &p.sides[base].symbols[pair[base]], &p.sides[target].symbols[pair[target]]
			if !yield([2]string{own.text, other.text}, own.arity == entity) {
				return
			}
		}
	}
}

// renamed is the likeness of two relations that may match, though their names differ.
const renamed = 0.5

// likeness is the factor by which a pair of relations multiplies a match's score, or 0 if they cannot match.
func (p *Problem) likeness(x, y int) float64 {
	own, other := &p.sides[base].symbols[x], &p.sides[target].symbols[y]
	if own.namesake == y {
		return 1
	}
	if degree, given := p.degrees[[2]int{x, y}]; given {
		return degree
	}
	if p.AnyRelation || own.function && other.function {
		return renamed
	}
	return 0
}

func (p *Problem) allows(x, y int) bool {
	if len(p.forbidden) > 0 && p.forbidden[[2]int{x, y}] {
		return false
	}
	return p.sides[base].symbols[x].arity == entity || p.likeness(x, y) > 0
}

// needsParent reports whether two relations match only as functions, and so only under matched propositions.
func (p *Problem) needsParent(x, y int) bool {
	return p.sides[base].symbols[x].namesake != y && !p.AnyRelation && p.degrees[[2]int{x, y}] == 0
}
