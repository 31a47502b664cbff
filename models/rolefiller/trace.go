package rolefiller

import (
	"math"

	"gonum.org/v1/gonum/cmplxs"

	"cogpad/models/internal/stream"
)

// A tensorSum is Σ role ⊗ filler. Orthonormal vectors all give the same scores,
// so it uses one-hot ones: each role has a row, and each filler a column.
type tensorSum struct {
	rows    map[role][]float64
	columns map[string]int
}

func newTensorSum(roles []role, fillers []string) tensorSum {
	s := tensorSum{map[role][]float64{}, map[string]int{}}
	for _, r := range roles {
		s.rows[r] = make([]float64, len(fillers))
	}
	for column, filler := range fillers {
		s.columns[filler] = column
	}
	return s
}

func (s tensorSum) add(t tuple, weight float64) {
	for place, filler := range t.fillers {
		s.rows[t.role(place)][s.columns[filler]] += weight
	}
}

func (s tensorSum) score(t tuple) float64 {
	weakest := math.Inf(1)
	for place, filler := range t.fillers {
		weakest = min(weakest, s.rows[t.role(place)][s.columns[filler]])
	}
	return weakest
}

func (s tensorSum) units() int     { return len(s.rows) * len(s.columns) }
func (s tensorSum) cost(n int) int { return n }

// A spectrum is the lower half of a real vector's Fourier transform, in which
// circular convolution is multiplication term by term.
type spectrum []complex128

// drawCost is the cost of drawing a unit of a vector, in multiplications.
const drawCost = 10

// unitary draws a real vector whose frequencies all have magnitude 1.
func unitary(length, seed int, name string, numbers ...int) spectrum {
	rng := stream.New(seed, name, numbers...)
	s := make(spectrum, length/2+1)
	for k := range s {
		if k == 0 || 2*k == length {
			s[k] = complex(float64(1-2*rng.IntN(2)), 0)
		} else {
			sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
			s[k] = complex(cos, sin)
		}
	}
	return s
}

// dot is the inner product of two real vectors of the given length (Parseval).
func dot(a, b spectrum, length int) float64 {
	sum := 2*real(cmplxs.Dot(a, b)) - real(a[0])*real(b[0])
	if length%2 == 0 {
		sum -= real(a[length/2]) * real(b[length/2])
	}
	return sum / float64(length)
}

// convolved serves the three schemes that bind by circular convolution.
type convolved struct {
	scheme  Scheme
	length  int
	roles   map[role]spectrum
	fillers map[string][]spectrum // one for each place under Bound, and otherwise one
	vectors []spectrum            // one for each fact under Separate, and otherwise one
}

func newConvolved(o Options, roles []role, fillers []string, widest int) *convolved {
	c := &convolved{scheme: o.Scheme, length: o.Length, roles: map[role]spectrum{}, fillers: map[string][]spectrum{}}
	for _, r := range roles {
		c.roles[r] = unitary(o.Length, o.Seed, "role "+r.relation, r.arity, r.place)
	}
	if o.Scheme != Bound {
		widest = 1
	}
	for _, filler := range fillers {
		for place := range widest {
			c.fillers[filler] = append(c.fillers[filler], unitary(o.Length, o.Seed, filler, place))
		}
	}
	return c
}

// bindings returns a tuple's role ⊛ filler vectors, or under Bound its one vector.
func (c *convolved) bindings(t tuple) []spectrum {
	if c.scheme == Bound {
		whole := append(spectrum(nil), c.roles[t.role(0)]...)
		for place, filler := range t.fillers {
			cmplxs.Mul(whole, c.fillers[filler][place])
		}
		return []spectrum{whole}
	}
	parts := make([]spectrum, len(t.fillers))
	for place, filler := range t.fillers {
		parts[place] = cmplxs.MulTo(make(spectrum, c.length/2+1), c.roles[t.role(place)], c.fillers[filler][0])
	}
	return parts
}

func (c *convolved) add(t tuple, weight float64) {
	if c.scheme == Separate || c.vectors == nil {
		c.vectors = append(c.vectors, make(spectrum, c.length/2+1))
	}
	for _, binding := range c.bindings(t) {
		cmplxs.AddScaled(c.vectors[len(c.vectors)-1], complex(weight, 0), binding)
	}
}

func (c *convolved) score(t tuple) float64 {
	bindings, best := c.bindings(t), math.Inf(-1)
	for _, vector := range c.vectors {
		weakest := math.Inf(1)
		for i := 0; i < len(bindings) && weakest > best; i++ {
			weakest = min(weakest, dot(vector, bindings[i], c.length))
		}
		best = max(best, weakest)
	}
	return best
}

func (c *convolved) units() int     { return len(c.vectors) * c.length }
func (c *convolved) cost(n int) int { return (2*n + len(c.vectors)) * c.length }
