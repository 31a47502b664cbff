package rolefiller

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"cogpad/models/internal/dense"
)

// A trace is the stored vector or vectors.
type trace interface {
	add(t tuple, weight float64) error
	score(t tuple) (float64, error)
	size() int
	// units writes all the units out, and withUnits returns a copy of the trace that has others.
	units() []float64
	withUnits(units []float64) trace
}

// A tensorSum is Σ role ⊗ filler. Orthonormal vectors all give the same scores,
// so it is kept as a table with a row for each role and a column for each filler.
type tensorSum struct {
	rows    map[role]int
	columns map[string]int
	table   []float64
}

func newTensorSum(roles []role, fillers []string) tensorSum {
	s := tensorSum{map[role]int{}, map[string]int{}, make([]float64, len(roles)*len(fillers))}
	for row, r := range roles {
		s.rows[r] = row
	}
	for column, filler := range fillers {
		s.columns[filler] = column
	}
	return s
}

func (s tensorSum) cell(t tuple, place int) *float64 {
	return &s.table[s.rows[t.role(place)]*len(s.columns)+s.columns[t.fillers[place]]]
}

func (s tensorSum) add(t tuple, weight float64) error {
	for place := range t.fillers {
		*s.cell(t, place) += weight
	}
	return nil
}

func (s tensorSum) score(t tuple) (float64, error) {
	weakest := math.Inf(1)
	for place := range t.fillers {
		weakest = min(weakest, *s.cell(t, place))
	}
	return weakest, nil
}

func (s tensorSum) size() int { return len(s.table) }

// units spreads each binding over all the units, so that damage falls as it does on the other schemes.
func (s tensorSum) units() []float64 { return hartley(s.table) }

func (s tensorSum) withUnits(units []float64) trace {
	s.table = hartley(units)
	return s
}

// hartley is y[k] = Σⱼ x[j]·(cos + sin)(2πjk/n) / √n, which is orthonormal at any length and is its own inverse.
func hartley(x []float64) []float64 {
	n := len(x)
	if n < 2 {
		return slices.Clone(x)
	}
	y, scale := make([]float64, n), 1/math.Sqrt(float64(n))
	for k, c := range fourier.NewFFT(n).Coefficients(nil, x) {
		y[k], y[(n-k)%n] = scale*(real(c)-imag(c)), scale*(real(c)+imag(c))
	}
	return y
}

// superposed serves the schemes that bind random vectors.
type superposed[V any] struct {
	algebra algebra[V]
	scheme  Scheme
	roles   map[role]V
	fillers map[string][]V // one for each place under Bound, and otherwise one
	vectors []V            // one for each fact under Separate, and otherwise one
}

func newSuperposed[V any](ctx context.Context, a algebra[V], o Options, roles []role, fillers []string, places int,
) *superposed[V] {
	s := &superposed[V]{algebra: a, scheme: o.Scheme, roles: map[role]V{}, fillers: map[string][]V{}}
	for _, r := range roles {
		s.roles[r] = a.adopt(unitary(o.Length, o.Seed, "role "+r.relation, r.arity, r.place))
	}
	for _, filler := range fillers {
		for place := 0; place < places && ctx.Err() == nil; place++ {
			s.fillers[filler] = append(s.fillers[filler], a.adopt(unitary(o.Length, o.Seed, filler, place)))
		}
	}
	return s
}

// bindings returns a tuple's role ⊛ filler vectors, or under Bound its one vector.
func (s *superposed[V]) bindings(t tuple) (_ []V, err error) {
	if s.scheme == Bound {
		parts := []V{s.roles[t.role(0)]}
		for place, filler := range t.fillers {
			parts = append(parts, s.fillers[filler][place])
		}
		whole, err := s.algebra.bind(parts...)
		return []V{whole}, err
	}
	bindings := make([]V, len(t.fillers))
	for place := 0; place < len(bindings) && err == nil; place++ {
		bindings[place], err = s.algebra.bind(s.roles[t.role(place)], s.fillers[t.fillers[place]][0])
	}
	return bindings, err
}

func (s *superposed[V]) add(t tuple, weight float64) error {
	bindings, err := s.bindings(t)
	if err != nil {
		return err
	}
	if s.scheme == Separate || s.vectors == nil {
		s.vectors = append(s.vectors, *new(V))
	}
	sum := &s.vectors[len(s.vectors)-1]
	for _, binding := range bindings {
		*sum = s.algebra.add(*sum, weight, binding)
	}
	return nil
}

func (s *superposed[V]) score(t tuple) (float64, error) {
	bindings, err := s.bindings(t)
	if err != nil || len(s.vectors) == 0 {
		return 0, err
	}
	best := math.Inf(-1)
	for _, vector := range s.vectors {
		weakest := math.Inf(1)
		for i := 0; i < len(bindings) && weakest > best; i++ {
			weakest = min(weakest, s.algebra.dot(vector, bindings[i]))
		}
		best = max(best, weakest)
	}
	return best, nil
}

func (s *superposed[V]) size() (size int) {
	for _, vector := range s.vectors {
		size += s.algebra.size(vector)
	}
	return size
}

// units takes the first unit of every vector, then the second, and so on. A contiguous
// lesion then falls on all facts alike, and not on those whose names come last.
func (s *superposed[V]) units() (all []float64) {
	vectors := make([][]float64, len(s.vectors))
	for i, vector := range s.vectors {
		vectors[i] = s.algebra.units(vector)
	}
	dense.Interleave(vectors, func(unit *float64) { all = append(all, *unit) })
	return all
}

func (s *superposed[V]) withUnits(all []float64) trace {
	vectors := make([][]float64, len(s.vectors))
	for i, vector := range s.vectors {
		vectors[i] = make([]float64, s.algebra.size(vector))
	}
	dense.Interleave(vectors, func(unit *float64) { *unit, all = all[0], all[1:] })
	changed := *s
	changed.vectors = nil
	for _, units := range vectors {
		changed.vectors = append(changed.vectors, s.algebra.fromUnits(units))
	}
	return &changed
}
