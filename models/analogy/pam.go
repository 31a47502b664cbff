package analogy

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"cogpad/models/internal/mapping"
	"cogpad/models/internal/pam"
	"cogpad/models/internal/ranking"
	"cogpad/models/relation"
	"cogpad/models/tensor"
)

// PAM is Lu, Ichien and Holyoak's (2022) Probabilistic Analogical Mapping, a Matcher. Start from NewPAM.
//
// An analog is a graph with a word vector on each node, and a relation vector on the edge of every ordered pair.
// PAM looks for the probabilities M[i, a], that node i goes with node a, which give the greatest score
//
//	Σ N[i, a]·M[i, a]² + Σ E[ij, ab]·M[i, a]·M[j, b]
//
// N and E are 1 + the cosines of nodes and of edges, balanced over rows and columns, and N is multiplied by Alpha².
//
// The paper's relation vectors are learned by a model that we lack. By default an edge has the offset of its
// words, j − i, so this is the paper's weaker control, "PAM on offsets".
type PAM struct {
	// Vectors has the vector of each word or entity.
	Vectors tensor.Vectors
	// Edge, if not nil, gives the relation vector of an ordered pair, in place of their offset.
	Edge func(from, to string) []float64
	// Alpha weighs the likeness of words against that of relations. It is 1, as
	// in the paper's texts. For triplets of words the paper has 0.1.
	Alpha float64
	// Iterations is the number of steps by which the mapping hardens: 500.
	Iterations int
	// Commutative lists the symmetric relations, and Similar those that are alike by degree. Only Map takes them.
	Commutative []string
	Similar     []Likeness
	// Presume lists pairs of entities that the mapping must have, and Forbid pairs that it may not.
	Presume, Forbid []Pair
}

// NewPAM returns PAM on the offsets of word vectors, with the published values.
func NewPAM(vectors tensor.Vectors) PAM { return PAM{Vectors: vectors, Alpha: 1, Iterations: 500} }

// MapWords maps one list of words onto another. The product of their lengths is at most 2,500.
//
// A word maps to its likeliest counterpart. As published, every word of the target claims an equal share of the
// base, which would leave a distractor as likely as the right word. So in our reading a longer target's words may
// go unused, and the score is multiplied by the base's length over the target's.
func (p PAM) MapWords(ctx context.Context, base, target []string) (Mapping, error) {
	if len(p.Commutative)+len(p.Similar) > 0 {
		return Mapping{}, errors.New("a list of words has no relations for PAM.Commutative or PAM.Similar to name; " +
			"use Map on facts, or leave them unset")
	}
	for side, words := range [][]string{base, target} {
		if len(slices.Compact(slices.Sorted(slices.Values(words)))) < len(words) {
			return Mapping{}, fmt.Errorf("the %s lists a word twice; expected each once",
				[]string{"base", "target"}[side])
		}
	}
	return p.match(ctx, [2]mapping.Outline{{Entities: base}, {Entities: target}})
}

// Map maps the entities of facts. In our reading, what the facts state of an entity, or of two, is a second part
// of that node's or edge's vector, with a unit for each relation and its places. That part is at most as long as
// the first, and shorter for facts that weigh less than the analog's heaviest. Relations between facts play no part.
func (p PAM) Map(ctx context.Context, base, target []relation.Fact) ([]Mapping, error) {
	sides, err := mapping.Outlines(ctx, base, target, p.Commutative)
	if err != nil {
		return nil, err
	}
	m, err := p.match(ctx, sides)
	if err == nil {
		err = m.spellOut(ctx, base, target, p.Commutative)
	}
	if err != nil {
		return nil, err
	}
	return []Mapping{m}, nil
}

func (p PAM) match(ctx context.Context, sides [2]mapping.Outline) (Mapping, error) {
	const maxPairs, decided, sameProbability = 2500, 0.001, 1e-6
	base, target := sides[0].Entities, sides[1].Entities
	switch {
	case len(p.Vectors) == 0 || p.Iterations == 0:
		return Mapping{}, errors.New("this PAM has no vectors or no iterations; start from analogy.NewPAM(vectors)")
	case !(p.Alpha >= 0 && p.Alpha <= 1000) || p.Iterations < 0:
		return Mapping{}, fmt.Errorf("got Alpha %v and %d Iterations; expected 0 to 1000, and 1 or more", p.Alpha,
			p.Iterations)
	case len(base)*len(target) == 0 || len(base)*len(target) > maxPairs:
		return Mapping{}, fmt.Errorf("got %d and %d words; expected some on each side, and a product of at most %d",
			len(base), len(target), maxPairs)
	}
	h, err := newHints(ctx, [2][]string{base, target}, nil, p.Presume, p.Forbid)
	if err != nil {
		return Mapping{}, err
	}
	alike, err := newHints(ctx, [2][]string{sides[0].Relations, sides[1].Relations}, p.Similar, nil, nil)
	if err := errors.Join(err, alike.checkRelations(sides)); err != nil {
		return Mapping{}, err
	}
	warnOfMisspellings(ctx, "PAM.Commutative", p.Commutative, slices.Concat(sides[0].Relations, sides[1].Relations))
	problem := pam.Problem{Alpha: p.Alpha, Iterations: p.Iterations, Barred: func(i, a int) bool {
		return slices.Contains(h.forbid, [2]string{base[i], target[a]}) || slices.ContainsFunc(h.presume,
			func(pair [2]string) bool { return (pair[0] == base[i]) != (pair[1] == target[a]) })
	}}
	if problem.Nodes, problem.Edges, err = p.similarities(sides, alike.similar); err != nil {
		return Mapping{}, err
	}
	m := Mapping{Entities: map[string]string{}, Relations: map[string]string{}}
	before, iteration := mat.NewDense(len(base), len(target), nil), 0
	probabilities, compatibilities, score, err := problem.Solve(ctx, func(now *mat.Dense) {
		if iteration++; floats.Distance(now.RawMatrix().Data, before.RawMatrix().Data, math.Inf(1)) >= decided {
			m.Cycles = iteration
		}
		before.Copy(now)
	})
	if err != nil {
		return Mapping{}, err
	}
	m.Score = score
	for i, word := range base {
		var best []string
		row, most := probabilities.RawRowView(i), math.Inf(-1)
		for a, probability := range row {
			m.Strengths = append(m.Strengths, Correspondence{word, target[a], probability})
			if probability == 0 || floats.Max(row)-probability >= sameProbability {
				continue
			}
			if q := compatibilities.At(i, a); ranking.Equal(q, most) {
				best = append(best, target[a])
			} else if q > most {
				best, most = []string{target[a]}, q
			}
		}
		if m.Tied = m.Tied || len(best) > 1; len(best) == 1 {
			m.Entities[word] = best[0]
		}
	}
	m.Relations = pam.Renamings(sides, m.Entities, alike.similar)
	return m, nil
}

// similarities gives 1 + the cosine of every two nodes, and of every two edges.
func (p PAM) similarities(sides [2]mapping.Outline, similar map[[2]string]float64,
) (nodes, edges *mat.Dense, err error) {
	if _, err := tensor.Lookup(p.Vectors).Vectors(slices.Concat(sides[0].Entities, sides[1].Entities)...); err != nil {
		return nil, nil, err
	}
	var words, links [2][]pam.Part
	length := -1
	for side, o := range sides {
		stated := pam.Statements(o)
		for i, from := range o.Entities {
			words[side] = append(words[side], pam.NewPart(direction(p.Vectors[from]), stated[[2]int{i, i}]))
			for j, to := range o.Entities {
				if i == j {
					continue
				}
				edge := floats.SubTo(make([]float64, len(p.Vectors[to])), p.Vectors[to], p.Vectors[from])
				if p.Edge != nil {
					edge = p.Edge(from, to)
				}
				if length < 0 {
					length = len(edge)
				}
				if size := floats.Norm(edge, 2); len(edge) != length || length == 0 || math.IsNaN(size-size) {
					return nil, nil, fmt.Errorf("PAM.Edge gave %d numbers for %s and %s; expected finite numbers, "+
						"as many for every pair", len(edge), from, to)
				}
				links[side] = append(links[side], pam.NewPart(direction(edge), stated[[2]int{i, j}]))
			}
		}
	}
	return pam.Similarities(words, similar), pam.Similarities(links, similar), nil
}

// direction returns a copy of a vector scaled to length 1. One of all zeros stays so.
func direction(vector []float64) []float64 {
	vector = slices.Clone(vector)
	if size := floats.Norm(vector, 2); size > 0 {
		floats.Scale(1/size, vector)
	}
	return vector
}
