package mapping

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"cogpad/internal/lexicon"
	"cogpad/models/relation"
)

// A Solution is a choice of partners, each of which some match depends on.
type Solution struct {
	// Value orders solutions exactly.
	Value   int64
	lot     uint64 // the same for the same pairs, and otherwise random
	partner []int  // of each base symbol
	matches []int  // of each base proposition
	path    []int  // the variables with partners, in the order they were chosen
}

func (s Solution) within(other Solution) bool {
	return !slices.ContainsFunc(s.path, func(x int) bool { return s.partner[x] != other.partner[x] })
}

// translate finds, for each base proposition, the target's that it becomes.
func (p *Problem) translate(partner []int, possible func(id int) bool) []int {
	propositions := p.sides[base].propositions
	matches := slices.Repeat([]int{none}, len(propositions))
	var key []byte
	var args []argument
	for id := range propositions {
		q := &propositions[id]
		complete := possible(id) && partner[q.relation] >= 0
		args = args[:0]
		for i := 0; i < len(q.args) && complete; i++ {
			if arg := q.args[i]; arg.isEntity() {
				args, complete = append(args, ^argument(partner[arg.entity()])), partner[arg.entity()] >= 0
			} else {
				args, complete = append(args, argument(matches[arg])), matches[arg] >= 0
			}
		}
		if !complete {
			continue
		}
		key = appendKey(key[:0], partner[q.relation], args, q.unordered)
		match, ok := p.sides[target].ids[string(key)]
		if ok && p.sides[target].propositions[match].class == q.class {
			matches[id] = match
		}
	}
	return matches
}

// evaluate finds exactly what matches, now that every useful choice is made.
func (s *state) evaluate() Solution {
	a, b := s.sides[base], s.sides[target]
	s.spend(4 * len(a.propositions))
	found := Solution{
		matches: s.translate(s.partner[base], func(id int) bool { return s.alive[base][id] }),
		partner: slices.Clone(s.partner[base]),
	}
	for x := range a.symbols {
		if a.symbols[x].variable {
			found.partner[x] = none
		}
	}
	for _, pair := range s.presumed {
		found.partner[pair[base]] = pair[target]
	}
	matched := func(id int) bool { return found.matches[id] != none }
	for id := len(a.propositions) - 1; id >= 0; id-- {
		if !matched(id) {
			continue
		}
		p, q := &a.propositions[id], &b.propositions[found.matches[id]]
		if !p.stance.agrees(q.stance) ||
			s.needsParent(p.relation, q.relation) && !slices.ContainsFunc(p.parents, matched) {
			found.matches[id] = none
			continue
		}
		found.Value += s.valueOf(id, found.matches[id])
		for _, x := range p.variables {
			found.partner[x] = s.partner[base][x]
		}
	}
	for _, c := range s.path {
		if y := found.partner[c.symbol]; y != none {
			found.path = append(found.path, c.symbol)
			found.lot += mix(a.symbols[c.symbol].lot, b.symbols[y].lot)
		}
	}
	return found
}

// Presumed returns the solution that has the presumed pairs and no others.
func (p *Problem) Presumed(ctx context.Context) Solution { return newState(ctx, p).evaluate() }

// A Match pairs two propositions.
type Match struct {
	Base, Target relation.Fact
	Score        float64
	// Renamed says that the two relations are not the same.
	Renamed bool
	// Entities pairs the names of the entities that are direct arguments.
	Entities [][2]string
}

// Matches lists a solution's matches in the order that its choices completed them.
func (p *Problem) Matches(s Solution) iter.Seq[Match] {
	a, b := p.sides[base], p.sides[target]
	chosenAt := make([]int, len(a.symbols))
	for time, x := range s.path {
		chosenAt[x] = time
	}
	var order []int
	completedAt := make([]int, len(a.propositions))
	for id, match := range s.matches {
		if match != none {
			order = append(order, id)
			for _, x := range a.propositions[id].variables {
				completedAt[id] = max(completedAt[id], chosenAt[x])
			}
		}
	}
	slices.SortStableFunc(order, func(i, j int) int {
		x, y := &a.propositions[i], &a.propositions[j]
		return cmp.Or(completedAt[i]-completedAt[j], x.order-y.order, cmp.Compare(y.value, x.value))
	})
	return func(yield func(Match) bool) {
		for _, id := range order {
			q := &a.propositions[id]
			other := &b.propositions[s.matches[id]]
			match := Match{Base: q.fact, Target: other.fact, Score: p.Score(p.valueOf(id, s.matches[id])),
				Renamed: a.symbols[q.relation].namesake != other.relation}
			for _, arg := range q.args {
				if arg.isEntity() {
					x := arg.entity()
					match.Entities = append(match.Entities, [2]string{a.symbols[x].text, b.symbols[s.partner[x]].text})
				}
			}
			if !yield(match) {
				return
			}
		}
	}
}

// Inferences carries over the base's outermost facts that touch the mapping and
// that the target neither has nor contradicts. They keep their weights.
func (p *Problem) Inferences(s Solution) []relation.Fact {
	type inference struct {
		fact    relation.Fact
		support int
	}
	a := p.sides[base]
	present := p.translate(s.partner, func(int) bool { return true })
	support := make([]int, len(a.propositions)) // matched propositions within each
	var inferences []inference
	for id := range a.propositions {
		q := &a.propositions[id]
		if s.matches[id] != none {
			support[id]++
		}
		for _, arg := range q.args {
			if !arg.isEntity() {
				support[id] += support[arg]
			}
		}
		touches := support[id] > 0 || slices.ContainsFunc(q.variables, func(x int) bool {
			return a.symbols[x].arity == entity && s.partner[x] != none
		})
		outermost := !slices.ContainsFunc(q.parents, func(parent int) bool { return a.propositions[parent].mappable })
		if touches && outermost && q.mappable && q.stance.agrees(affirmed) && present[id] == none &&
			!p.contradicts(id, present) {
			inferences = append(inferences, inference{p.carryOver(s, id).Weighted(q.weight), support[id]})
		}
	}
	slices.SortStableFunc(inferences, func(x, y inference) int { return y.support - x.support })
	var facts []relation.Fact
	for _, i := range inferences {
		facts = append(facts, i.fact)
	}
	return facts
}

// contradicts reports whether a base proposition is not(…) of something that the target only affirms.
func (p *Problem) contradicts(id int, present []int) bool {
	q := &p.sides[base].propositions[id]
	if !lexicon.Denies(q.fact.Relation) || len(q.args) != 1 || q.args[0].isEntity() || present[q.args[0]] == none {
		return false
	}
	return p.sides[target].propositions[present[q.args[0]]].stance == affirmed
}

func (p *Problem) carryOver(s Solution, id int) relation.Fact {
	a, b := p.sides[base], p.sides[target]
	q := &a.propositions[id]
	fact := relation.Fact{Relation: q.fact.Relation, Args: make([]relation.Term, len(q.args))}
	if partner := s.partner[q.relation]; partner != none && partner != a.symbols[q.relation].namesake {
		fact.Relation = b.symbols[partner].text
	}
	for i, arg := range q.args {
		switch {
		case !arg.isEntity():
			nested := p.carryOver(s, int(arg))
			fact.Args[i].Fact = &nested
		case s.partner[arg.entity()] != none:
			fact.Args[i].Symbol = b.symbols[s.partner[arg.entity()]].text
		default:
			fact.Args[i].Symbol = "?" + strings.TrimPrefix(a.symbols[arg.entity()].text, "?")
		}
	}
	return fact
}
