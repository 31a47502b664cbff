package kernel

import (
	"context"
	"fmt"
	"math"
)

// tanh x ≈ x·P(x²)/Q(x²), a minimax fit on [0, tanhLimit].
const (
	tanhLimit = 8.5

	tanhP1, tanhP2, tanhP3, tanhP4 = 0.134125084, 0.00353315473, 2.12369669e-05, 1.42502756e-08
	tanhQ1, tanhQ2, tanhQ3, tanhQ4 = 0.467458338, 0.0260194186, 0.000334744982, 8.13724967e-07
)

func tanh(x float32) float32 {
	x = clamp(x, tanhLimit)
	z := float32(x * x)
	return float32(x*quartic(z, 1, tanhP1, tanhP2, tanhP3, tanhP4)) / quartic(z, 1, tanhQ1, tanhQ2, tanhQ3, tanhQ4)
}

func cubic(x, c0, c1, c2, c3 float32) float32 {
	return c0 + float32(x*(c1+float32(x*(c2+float32(x*c3)))))
}

func quartic(x, c0, c1, c2, c3, c4 float32) float32 {
	return c0 + float32(x*(c1+float32(x*(c2+float32(x*(c3+float32(x*c4)))))))
}

const (
	pointsPerUnit = 512
	tableReach    = 1024 // the largest net input, of either sign, that a Table holds
	checkEvery    = 16   // points between second calls, which catch a function that varies
)

// A Table stands in for a slow squashing function, by straight lines between
// its values at the multiples of 1/512. That grid is fixed, so a value does
// not depend on how far the table reaches. A Table never changes.
type Table struct {
	first  int32 // the grid point of values[0]
	values []float32
}

// Cover returns a table of f that holds t's range, if t is not nil, and lo to hi.
func (t *Table) Cover(ctx context.Context, f func(float64) float64, lo, hi float32) (*Table, error) {
	if reach := max(-lo, hi); !(reach <= tableReach) {
		return nil, fmt.Errorf("a custom Squash takes net inputs of up to ±%d, but "+
			"this network's reach %.4g: lower Rate or Inhibition", tableReach, reach)
	}
	first, last := int32(gridPoint(lo)), int32(gridPoint(hi))+1
	if t != nil {
		if t.holds(first) && t.holds(last) {
			return t, nil
		}
		first, last = min(first, t.first), max(last, t.first+int32(len(t.values))-1)
	}
	wider := &Table{first, make([]float32, last-first+1)}
	for point := first; point <= last; point++ {
		if t != nil && t.holds(point) {
			wider.values[point-first] = t.values[point-t.first]
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		x := float64(point) / pointsPerUnit
		y := f(x)
		if !(math.Abs(y) <= 1e30) {
			return nil, fmt.Errorf("the Squash function gave %v for a net input of %v; expected a finite number", y, x)
		}
		if point%checkEvery == 0 && f(x) != y {
			return nil, fmt.Errorf("the Squash function gave two values for a net input of %v; it is computed once "+
				"and kept, so it must depend on net alone. For one that draws random numbers, use the Update hook", x)
		}
		wider.values[point-first] = float32(y)
	}
	return wider, nil
}

func (t *Table) holds(point int32) bool {
	return point >= t.first && int(point-t.first) < len(t.values)
}

func gridPoint(x float32) float32 { return float32(math.Floor(float64(x * pointsPerUnit))) }

func (t *Table) at(x float32) float32 {
	point := gridPoint(x)
	i := int32(point) - t.first
	below, above := t.values[i], t.values[i+1]
	return below + float32((float32(x*pointsPerUnit)-point)*(above-below))
}
