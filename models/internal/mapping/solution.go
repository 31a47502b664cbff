package mapping

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"cogpad/models/relation"
)

// A Solution is a choice of partners, each of which some match depends on.
type Solution struct {
	// Value orders solutions exactly.
	Value   int64
	partner []int // of each base symbol
	matches []int // of each base proposition
	path    []int // the variables with partners, in the order they were chosen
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
		if match, ok := p.sides[target].ids[string(key)]; ok && p.sides[target].propositions[match].class == q.class {
			matches[id] = match
		}
	}
	return matches
}

// evaluate finds exactly what matches, now that every useful choice is made.
func (s *state) evaluate() Solution {
	a := s.sides[base]
	s.spend(4 * len(a.propositions))
	found := Solution{matches: s.translate(s.partner[base], func(id int) bool { return s.alive[base][id] }), partner: make([]int, len(a.symbols))}
	for x := range a.symbols {
		if found.partner[x] = s.partner[base][x]; a.symbols[x].variable {
			found.partner[x] = none
		}
	}
	for id := len(a.propositions) - 1; id >= 0; id-- {
		p := &a.propositions[id]
		if found.matches[id] == none {
			continue
		}
		partner := s.partner[base][p.relation]
		if !s.AnyRelation && partner != a.symbols[p.relation].namesake &&
			!slices.ContainsFunc(p.parents, func(parent int) bool { return found.matches[parent] != none }) {
			found.matches[id] = none
			continue
		}
		found.Value += s.valueOf(p, partner)
		for _, x := range p.variables {
			found.partner[x] = s.partner[base][x]
		}
	}
	for _, c := range s.path {
		if found.partner[c.symbol] != none {
			found.path = append(found.path, c.symbol)
		}
	}
	return found
}

// A Match pairs two propositions.
type Match struct {
	Base, Target relation.Fact
	Load         int
	Score        float64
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
			score := float64(p.valueOf(q, s.partner[q.relation])) / unit * p.maxWeight
			match := Match{Base: q.fact, Target: b.propositions[s.matches[id]].fact, Load: q.load(), Score: score}
			for _, arg := range q.args {
				if arg.isEntity() {
					match.Entities = append(match.Entities, [2]string{a.symbols[arg.entity()].text, b.symbols[s.partner[arg.entity()]].text})
				}
			}
			if !yield(match) {
				return
			}
		}
	}
}

// Inferences carries over the base's outermost facts that touch the mapping and
// that the target lacks.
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
		touches := support[id] > 0 || slices.ContainsFunc(q.variables, func(x int) bool { return a.symbols[x].arity == entity && s.partner[x] != none })
		outermost := !slices.ContainsFunc(q.parents, func(parent int) bool { return a.propositions[parent].mappable })
		if touches && outermost && q.mappable && present[id] == none {
			inferences = append(inferences, inference{p.carryOver(s, id), support[id]})
		}
	}
	slices.SortStableFunc(inferences, func(x, y inference) int { return y.support - x.support })
	var facts []relation.Fact
	for _, i := range inferences {
		facts = append(facts, i.fact)
	}
	return facts
}

func (p *Problem) carryOver(s Solution, id int) relation.Fact {
	a, b := p.sides[base], p.sides[target]
	q := &a.propositions[id]
	fact := relation.Fact{Relation: q.fact.Relation, Args: make([]relation.Term, len(q.args))}
	if partner := s.partner[q.relation]; partner != none {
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
