package fit

import (
	"fmt"
	"math"
	"slices"

	"cogpad/models/fit/internal/search"
	"cogpad/models/internal/portable"
)

// A space lays a model's coefficients out as the axes of a unit cube.
//
// A formula's coefficients have no bounds of their own, and their size depends
// on the covariates' units. So the axes are the parameter's values on as many
// extreme trials, the anchors, and the coefficients are solved from those.
type space struct {
	*coding
	axes    []int // each one's block
	anchors []anchors
}

// anchors are a block's.
type anchors struct {
	firstAxis int
	used      []int         // the block's coefficients that have some weight in these data
	rows      search.Matrix // each anchor's weights on them
	solver    search.Matrix // the inverse
}

const maxAxes = 50

func newSpace(c *coding, l *layout) (*space, error) {
	if len(c.coefficients) > maxAxes {
		return nil, fmt.Errorf("it has %d free parameters, counting each condition and term; the search can manage %d",
			len(c.coefficients), maxAxes)
	}
	s := &space{coding: c}
	for j, b := range c.blocks {
		var rows search.Matrix
		for _, setting := range l.settings {
			rows = append(rows, setting.rows[j])
		}
		a, aliased := anchor(rows)
		if aliased >= 0 {
			return nil, fmt.Errorf("in these trials, the term %s of %q follows from the terms before it, so its "+
				"coefficient cannot be fitted; leave it out", b.design.Names[aliased], b.Formula)
		}
		a.firstAxis = len(s.axes)
		s.axes, s.anchors = append(s.axes, slices.Repeat([]int{j}, len(a.used))...), append(s.anchors, a)
	}
	return s, nil
}

// anchor picks each row that lies furthest from those already picked. Aliased
// is a column that is a mix of earlier ones, or −1.
func anchor(rows search.Matrix) (a anchors, aliased int) {
	var basis search.Matrix // orthonormal, and spanning the columns
	for k := range rows[0] {
		column := rows.Column(k)
		length := math.Sqrt(search.Dot(column, column))
		if length == 0 {
			continue
		}
		for _, b := range basis {
			removeAlong(column, b)
		}
		if normalize(column) < 1e-9*length {
			return a, k
		}
		basis, a.used = append(basis, column), append(a.used, k)
	}
	rests := make(search.Matrix, len(rows))
	for i := range rests {
		rests[i] = basis.Column(i)
	}
	for range a.used {
		furthest := 0
		for i, rest := range rests {
			if search.Dot(rest, rest) > search.Dot(rests[furthest], rests[furthest]) {
				furthest = i
			}
		}
		direction := slices.Clone(rests[furthest])
		normalize(direction)
		for _, rest := range rests {
			removeAlong(rest, direction)
		}
		var weights []float64
		for _, k := range a.used {
			weights = append(weights, rows[furthest][k])
		}
		a.rows = append(a.rows, weights)
	}
	a.solver = a.rows.Inverse()
	return a, -1
}

func removeAlong(x, direction []float64) {
	amount := search.Dot(x, direction)
	for i := range x {
		x[i] -= float64(amount * direction[i])
	}
}

func normalize(x []float64) (length float64) {
	length = math.Sqrt(search.Dot(x, x))
	for i := range x {
		x[i] /= length
	}
	return length
}

// coefficientsAt gives 0 for a coefficient that has no weight in the data.
func (s *space) coefficientsAt(x []float64) []float64 {
	coefficients := make([]float64, len(s.coefficients))
	for j, a := range s.anchors {
		b := &s.blocks[j]
		values := make([]float64, len(a.used))
		for i := range values {
			if values[i] = b.at(x[a.firstAxis+i]); b.logged {
				values[i] = portable.Log(values[i])
			}
		}
		for i, k := range a.used {
			coefficients[b.first+k] = search.Dot(a.solver[i], values)
		}
	}
	return coefficients
}

// axesOf lists the axes on which a coefficient depends.
func (s *space) axesOf(k int) (axes []int) {
	j := s.coefficients[k].block
	a := s.anchors[j]
	if i := slices.Index(a.used, k-s.blocks[j].first); i >= 0 {
		for axis, weight := range a.solver[i] {
			if weight != 0 {
				axes = append(axes, a.firstAxis+axis)
			}
		}
	}
	return axes
}

// start is the point at which each parameter lies a share of the way through
// its starting range, and is the same on every trial.
func (s *space) start(shares []float64, typicalTime float64) []float64 {
	x := make([]float64, len(s.axes))
	for i, j := range s.axes {
		x[i] = s.blocks[j].start(shares, j, typicalTime)
	}
	return x
}

// start gives the share at which the jth parameter starts. With no shares it is
// the parameter's own guess, or the middle.
func (b *block) start(shares []float64, j int, typicalTime float64) float64 {
	from, to := b.starts(typicalTime)
	switch {
	case shares != nil:
		return from + float64(shares[j]*(to-from))
	case b.Value != 0:
		return b.share(b.Value)
	}
	return (from + to) / 2
}
