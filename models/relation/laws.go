package relation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cogpad/internal/lexicon"
	"cogpad/internal/suggest"
)

// Laws declare relations of two arguments to be symmetric or transitive.
type Laws struct {
	// Symmetric lists the relations for which r(a, b) gives r(b, a), and not(r(a, b)) gives not(r(b, a)).
	Symmetric []string
	// Transitive lists those for which r(a, b) and r(b, c) give r(a, c), where a is not c.
	Transitive []string
}

// Close returns the facts, followed by those that the laws add, for any memory
// or model of analogy to take:
//
//	relation.Laws{Transitive: []string{"taller"}}.Close(ctx, facts)
//
// A new fact has the weight of the weakest link in the strongest chain that
// leads to it. It is an error if the facts deny it, by not(…) or a negative weight.
func (l Laws) Close(ctx context.Context, facts []Fact) ([]Fact, error) {
	mem, err := Store(facts)
	if err != nil {
		return nil, err
	}
	stated := mem.Facts()
	var derived []Fact
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.Symmetric, l.Transitive)))) {
		if _, known := idOf(mem.relations, name); !known {
			return nil, fmt.Errorf("the laws name %q, which no fact has%s", name, suggest.Clause(name, mem.Relations()))
		}
		links, denials, err := linksOf(stated, canonical(name))
		if err != nil {
			return nil, err
		}
		if slices.Contains(l.Symmetric, name) {
			for _, f := range links {
				links = append(links, reversed(f))
			}
			for _, f := range denials {
				denied := reversed(*f.Args[0].Fact)
				derived = append(derived, Nest(f.Relation, denied).Weighted(f.Weight()))
			}
		}
		if slices.Contains(l.Transitive, name) {
			if links, err = chains(ctx, links); err != nil {
				return nil, err
			}
		}
		derived = append(derived, links...)
	}
	return extend(facts, stated, derived)
}

// linksOf picks out the facts that assert a relation, and those that deny it.
func linksOf(facts []Fact, name string) (links, denials []Fact, err error) {
	for _, f := range facts {
		inner, list := f, &links
		if f.isDenial() {
			inner, list = *f.Args[0].Fact, &denials
		}
		if inner.Relation != name || f.Weight() < 0 {
			continue
		}
		if len(inner.Args) != 2 {
			return nil, nil, fmt.Errorf("%s has %s; a symmetric or transitive relation has 2",
				brief(inner), counted(len(inner.Args), "argument"))
		}
		*list = append(*list, f)
	}
	return links, denials, nil
}

func (f Fact) isDenial() bool {
	return lexicon.Denies(f.Relation) && len(f.Args) == 1 && f.Args[0].Fact != nil
}

func reversed(f Fact) Fact {
	f.Args = []Term{f.Args[1], f.Args[0]}
	return f
}

// chains finds the transitive closure. Links are taken from the strongest down,
// so the link that first joins two terms is the weakest of their strongest chain.
func chains(ctx context.Context, links []Fact) (closure []Fact, err error) {
	var terms []Term
	var before, after [][]int // each term, and those that reach it or that it reaches
	numbers, joined := map[string]int{}, map[[2]int]bool{}
	number := func(t Term) int {
		key := Fact{Args: []Term{t}}.String()
		if _, known := numbers[key]; !known {
			n := len(terms)
			numbers[key], joined[[2]int{n, n}] = n, true
			terms, before, after = append(terms, t), append(before, []int{n}), append(after, []int{n})
		}
		return numbers[key]
	}
	slices.SortStableFunc(links, func(a, b Fact) int { return cmp.Compare(b.Weight(), a.Weight()) })
	for _, link := range links {
		from, to := number(link.Args[0]), number(link.Args[1])
		for _, a := range before[from] {
			if joined[[2]int{a, to}] {
				continue
			}
			for _, c := range after[to] {
				if !joined[[2]int{a, c}] {
					joined[[2]int{a, c}], after[a], before[c] = true, append(after[a], c), append(before[c], a)
					link.Args = []Term{terms[a], terms[c]}
					closure = append(closure, link)
				}
			}
			if len(closure) > maxFacts {
				return nil, fmt.Errorf("%s has more than %d facts, which is the limit", quote(link.Relation), maxFacts)
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
	}
	return closure, nil
}

// extend adds to the facts those that are derived and not stated.
func extend(facts, stated, derived []Fact) ([]Fact, error) {
	known, denied := map[string]bool{}, map[string]bool{}
	for _, f := range stated {
		text := f.Weighted(1).String()
		if known[text] = true; f.Weight() < 0 {
			denied[text] = true
		} else if f.isDenial() {
			denied[f.Args[0].String()] = true
		}
	}
	facts = slices.Clone(facts)
	for _, f := range derived {
		text := f.Weighted(1).String()
		if denied[text] {
			return nil, fmt.Errorf("%s follows from the laws, but the facts deny it", shorten(text))
		}
		if !known[text] {
			known[text], facts = true, append(facts, f)
		}
	}
	return facts, nil
}
