package pam

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"cogpad/models/internal/mapping"
)

// A Statement is one unit of what the facts say about an entity, or about an ordered pair.
type Statement struct {
	relation string
	role     role
	amount   float64
}

type role struct {
	from, to int // the places, or −1 in a commutative relation
	denied   bool
}

// Statements gathers the facts by ordered pair of entities, and an entity's attributes under its pair with itself.
// The amounts are shares of the heaviest fact's weight.
func Statements(o mapping.Outline) map[[2]int][]Statement {
	stated, heaviest := map[[2]int][]Statement{}, 0.0
	for _, p := range o.Propositions {
		heaviest = max(heaviest, p.Weight)
	}
	for _, p := range o.Propositions {
		for from, a := range p.Args {
			for to, b := range p.Args {
				if a.Nested || b.Nested || from == to && len(p.Args) > 1 {
					continue
				}
				s, pair := Statement{o.Relations[p.Relation], role{from, to, p.Denied()}, 0}, [2]int{a.Number, b.Number}
				if p.Unordered {
					s.role.from, s.role.to = -1, -1
				}
				i := slices.IndexFunc(stated[pair], func(t Statement) bool {
					return t.relation == s.relation && t.role == s.role
				})
				if i < 0 {
					i, stated[pair] = len(stated[pair]), append(stated[pair], s)
				}
				stated[pair][i].amount += p.Weight / heaviest
			}
		}
	}
	return stated
}

// A Part is a node or an edge: a vector from the words, joined to one from the facts, and scaled to length 1.
type Part struct {
	vector []float64
	stated []Statement
}

// NewPart takes over a vector of length 1 or 0, and some statements, which it first shortens to a length of at most 1.
func NewPart(vector []float64, stated []Statement) Part {
	squares := 0.0
	for _, s := range stated {
		squares += s.amount * s.amount
	}
	if len(stated) > 0 {
		length := math.Sqrt(floats.Dot(vector, vector) + min(1, squares))
		floats.Scale(1/length, vector)
		for i := range stated {
			stated[i].amount /= length * math.Sqrt(max(1, squares))
		}
	}
	return Part{vector, stated}
}

// Similarities gives 1 + the cosine of each of the source's parts with each of the target's, or nil if either has
// none. A statement of the source counts with its best match, and similar relations match to their degree.
func Similarities(parts [2][]Part, similar map[[2]string]float64) *mat.Dense {
	if len(parts[0]) == 0 || len(parts[1]) == 0 {
		return nil
	}
	m := mat.NewDense(len(parts[0]), len(parts[1]), nil)
	m.Apply(func(i, a int, _ float64) float64 {
		cosine := floats.Dot(parts[0][i].vector, parts[1][a].vector)
		for _, s := range parts[0][i].stated {
			best := 0.0
			for _, t := range parts[1][a].stated {
				if s.role == t.role && s.relation == t.relation {
					best = max(best, t.amount)
				} else if s.role == t.role {
					best = max(best, t.amount*similar[[2]string{s.relation, t.relation}])
				}
			}
			cosine += s.amount * best
		}
		return min(2, max(0, 1+cosine))
	}, m)
	return m
}

// Renamings gives the similar relation, if any, that best takes the place of each of the source's under a mapping.
func Renamings(sides [2]mapping.Outline, entities map[string]string, similar map[[2]string]float64) map[string]string {
	renamings := map[string]string{}
	if len(similar) == 0 {
		return renamings
	}
	source, target := Statements(sides[0]), Statements(sides[1])
	partner := func(i int) int { return slices.Index(sides[1].Entities, entities[sides[0].Entities[i]]) }
	votes := map[[2]string]float64{}
	for i := range sides[0].Entities {
		for j := range sides[0].Entities {
			for _, s := range source[[2]int{i, j}] {
				for _, t := range target[[2]int{partner(i), partner(j)}] {
					if pair := [2]string{s.relation, t.relation}; s.role == t.role && s.relation == t.relation {
						votes[pair] += s.amount * t.amount
					} else if s.role == t.role {
						votes[pair] += s.amount * t.amount * similar[pair]
					}
				}
			}
		}
	}
	for _, from := range sides[0].Relations {
		most := votes[[2]string{from, from}]
		for _, to := range sides[1].Relations {
			if vote := votes[[2]string{from, to}]; vote > most {
				most, renamings[from] = vote, to
			} else if vote == most {
				delete(renamings, from) // no name decides a tie
			}
		}
	}
	return renamings
}
