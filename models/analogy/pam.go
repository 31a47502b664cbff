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
	// Presume lists pairs of entities that the mapping must have, and Forbid pairs that it may not.
	Presume, Forbid []Pair
}

// NewPAM returns PAM on the offsets of word vectors, with the published values.
func NewPAM(vectors tensor.Vectors) PAM { return PAM{Vectors: vectors, Alpha: 1, Iterations: 500} }

// MapWords maps one list of words onto another. The product of their lengths is at most 2,500.
//
// A word maps to its likeliest counterpart. Every word of the target claims one of the base, so with a longer
// target several can be equally likely. In our reading the one that adds most to the score is then taken.
func (p PAM) MapWords(ctx context.Context, base, target []string) (Mapping, error) {
	for side, words := range [][]string{base, target} {
		if len(slices.Compact(slices.Sorted(slices.Values(words)))) < len(words) {
			return Mapping{}, fmt.Errorf("the %s lists a word twice; expected each once",
				[]string{"base", "target"}[side])
		}
	}
	return p.match(ctx, [2]mapping.Outline{{Entities: base}, {Entities: target}})
}

// Map maps the entities of facts. In our reading, the relations that the facts affirm between two entities
// are a second part of that edge's vector, as long as the first, with a unit for each relation and pair of places.
func (p PAM) Map(ctx context.Context, base, target []relation.Fact) ([]Mapping, error) {
	sides, err := mapping.Outlines(ctx, base, target)
	if err != nil {
		return nil, err
	}
	m, err := p.match(ctx, sides)
	if err == nil {
		err = m.spellOut(ctx, base, target)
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
	problem := pam.Problem{Alpha: p.Alpha, Iterations: p.Iterations, Barred: func(i, a int) bool {
		return slices.Contains(h.forbid, [2]string{base[i], target[a]}) || slices.ContainsFunc(h.presume,
			func(pair [2]string) bool { return (pair[0] == base[i]) != (pair[1] == target[a]) })
	}}
	if problem.Nodes, problem.Edges, err = p.similarities(sides); err != nil {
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
	return m, nil
}

// similarities gives 1 + the cosine of every two nodes, and of every two edges.
func (p PAM) similarities(sides [2]mapping.Outline) (nodes, edges *mat.Dense, err error) {
	if _, err := tensor.Lookup(p.Vectors).Vectors(slices.Concat(sides[0].Entities, sides[1].Entities)...); err != nil {
		return nil, nil, err
	}
	var words, links [2][][]float64
	stated := statedRelations(sides)
	length := -1
	for side, o := range sides {
		for i, from := range o.Entities {
			words[side] = append(words[side], direction(p.Vectors[from]))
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
				joined := slices.Concat(direction(edge), direction(stated[side][pam.Edge(i, j, len(o.Entities))]))
				links[side] = append(links[side], direction(joined))
			}
		}
	}
	return onePlusCosines(words), onePlusCosines(links), nil
}

// statedRelations gives each edge of each side a vector of what the facts affirm about its pair.
func statedRelations(sides [2]mapping.Outline) (vectors [2][][]float64) {
	type feature struct {
		relation string
		from, to int
	}
	units := map[feature]int{}
	for side, o := range sides {
		n := len(o.Entities)
		vectors[side] = make([][]float64, n*(n-1))
		for _, p := range o.Propositions {
			for from, a := range p.Args {
				for to, b := range p.Args {
					if a.Nested || b.Nested || a == b || p.Denied() {
						continue
					}
					f := feature{o.Relations[p.Relation], from, to}
					if _, known := units[f]; !known {
						units[f] = len(units)
					}
					vector := &vectors[side][pam.Edge(a.Number, b.Number, n)]
					*vector = padded(*vector, units[f]+1)
					(*vector)[units[f]] += p.Weight
				}
			}
		}
	}
	for _, edges := range vectors {
		for i := range edges {
			edges[i] = padded(edges[i], len(units))
		}
	}
	return vectors
}

func padded(vector []float64, length int) []float64 {
	return append(vector, make([]float64, max(0, length-len(vector)))...)
}

// direction returns a copy of a vector scaled to length 1. One of all zeros stays so.
func direction(vector []float64) []float64 {
	vector = slices.Clone(vector)
	if size := floats.Norm(vector, 2); size > 0 {
		floats.Scale(1/size, vector)
	}
	return vector
}

// onePlusCosines takes unit vectors, and returns nil if either side has none.
func onePlusCosines(vectors [2][][]float64) *mat.Dense {
	if len(vectors[0]) == 0 || len(vectors[1]) == 0 {
		return nil
	}
	m := mat.NewDense(len(vectors[0]), len(vectors[1]), nil)
	m.Apply(func(i, a int, _ float64) float64 { return max(0, 1+floats.Dot(vectors[0][i], vectors[1][a])) }, m)
	return m
}
