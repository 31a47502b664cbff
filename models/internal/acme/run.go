package acme

import (
	"context"
	"math"
	"slices"
)

// Dynamics are the constants of the update rule. Inhibition is negative.
type Dynamics struct {
	Inhibition, Decay, Floor, Ceiling, Start, Tolerance float64
	Cycles                                              int
}

// An Outcome is the state after the last cycle.
type Outcome struct {
	Activations []float64
	// SettledAt is the first cycle in which no unit moved by the tolerance, or 0.
	SettledAt int
	// Movement is the most that a unit moved in the last cycle.
	Movement float64
}

// Run updates all the units at once, by Grossberg's rule. A unit of activation a sends o = max(a, 0), and
//
//	a ← clip(a·(1 − decay) + E·(ceiling − a) + I·(a − floor), floor, ceiling)
//
// where E is Σ w·o over its excitatory links, and I the same over its inhibitory ones. If watch is not
// nil, it sees the activations at the start and after each cycle.
//
// Sums are taken in whole numbers. Competition magnifies any difference between rivals, so with floating
// point the order of addition would break their ties. Products are converted to float64 to keep the
// compiler from fusing them with sums, which only some processors do.
func (n *Network) Run(ctx context.Context, d Dynamics, watch func(activations []float64)) (Outcome, error) {
	const outputScale = 1 << 42
	scale := n.inputScale()
	out := Outcome{Activations: slices.Repeat([]float64{d.Start}, len(n.Units))}
	now, outputs := out.Activations, make([]float64, len(n.Units))
	excitation, pooled := make([]int64, len(n.Units)), make([]int64, n.poolCount)
	for cycle := 1; ; cycle++ {
		if watch != nil {
			watch(now)
		}
		if cycle > d.Cycles || ctx.Err() != nil {
			return out, ctx.Err()
		}
		clear(excitation)
		clear(pooled)
		for u, a := range now {
			if outputs[u] = 0; a > 0 {
				outputs[u] = a * scale
				pooled[n.pools[u][0]] += int64(a * outputScale)
				pooled[n.pools[u][1]] += int64(a * outputScale)
			}
		}
		for _, l := range n.links {
			excitation[l.to] += int64(l.weight * outputs[l.from])
			excitation[l.from] += int64(l.weight * outputs[l.to])
		}
		out.Movement = 0
		for u, a := range now {
			rivals := pooled[n.pools[u][0]] + pooled[n.pools[u][1]]
			if a > 0 {
				rivals -= 2 * int64(a*outputScale)
			}
			up, down := float64(excitation[u])/scale+n.Bias[u], d.Inhibition*float64(rivals)/outputScale
			next := float64(a*(1-d.Decay)) + float64(up*(d.Ceiling-a)) + float64(down*(a-d.Floor))
			if next < d.Floor {
				next = d.Floor
			} else if next > d.Ceiling {
				next = d.Ceiling
			}
			if moved := math.Abs(next - a); moved > out.Movement {
				out.Movement = moved
			}
			now[u] = next
		}
		if out.SettledAt == 0 && out.Movement < d.Tolerance {
			out.SettledAt = cycle
		}
	}
}

// inputScale is a power of two at which no unit's excitation overflows.
func (n *Network) inputScale() float64 {
	total := 1.0
	for _, l := range n.links {
		total += l.weight
	}
	_, exponent := math.Frexp(total)
	return math.Ldexp(1, 62-exponent)
}
