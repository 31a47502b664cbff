// Package acme builds and runs the constraint network of Holyoak and Thagard's
// Analogical Constraint Mapping Engine. See analogy.ACME.
package acme

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"cogpad/models/internal/mapping"
)

// A Kind is what a unit pairs.
type Kind int

// The kinds.
const (
	Entity Kind = iota
	Relation
	Proposition
)

// A Unit is the hypothesis that two elements, by their numbers in the outlines, correspond.
type Unit struct {
	Kind         Kind
	Base, Target int
}

// A Network has the units and their excitatory links. Inhibition needs no list,
// since it joins all the units of one kind that share a base or a target.
type Network struct {
	Units []Unit
	// Bias is the weight of each unit's link to the clamped unit.
	Bias  []float64
	links []link
	// pools numbers, for each unit, the units with its base and the units with its target.
	pools     [][2]int32
	poolCount int
}

type link struct {
	from, to int32 // from < to
	weight   float64
}

// Limits on a network. The first also keeps the sums of a pool within 64 bits.
const (
	maxUnits     = 1 << 20
	maxLinks     = 1 << 23
	maxUnordered = 6 // arguments of a commutative relation, whose orders are all tried
)

// Build makes a group of units for every two propositions that may pair, unless one of those units
// is forbidden. Each two units of a group gain a link of excitation × the two propositions' weights,
// and the sum over groups is at most limit. A denied proposition and an affirmed one make no links.
// If either is commutative, the group has the pairs of arguments of every order that is not forbidden.
func Build(ctx context.Context, sides [2]mapping.Outline, excitation, limit float64, forbidden func(Unit) bool,
) (*Network, error) {
	n, numbers := &Network{}, map[Unit]int32{}
	var group []Unit
	var members []int32
	for b, p := range sides[0].Propositions {
		for t, q := range sides[1].Propositions {
			if len(p.Args) != len(q.Args) {
				continue
			}
			group = append(group[:0], Unit{Proposition, b, t}, Unit{Relation, p.Relation, q.Relation})
			if slices.ContainsFunc(group, forbidden) {
				continue
			}
			fits := false
			if !p.Unordered && !q.Unordered {
				group, fits = appendArguments(group, p.Args, q.Args, forbidden)
			} else if len(p.Args) > maxUnordered {
				return nil, fmt.Errorf("a commutative relation has %d arguments; ACME allows at most %d",
					len(p.Args), maxUnordered)
			} else {
				group, fits = appendEveryOrder(group, p.Args, q.Args, forbidden)
			}
			if !fits {
				continue
			}
			if len(n.Units)+len(group) > maxUnits || len(n.links)+len(group)*len(group)/2 > maxLinks {
				return nil, fmt.Errorf("ACME would need more than %d units or %d links, which are the limits; "+
					"analogy.Map takes larger analogs", maxUnits, maxLinks)
			}
			members = members[:0]
			for _, unit := range group {
				number, known := numbers[unit]
				if !known {
					number = int32(len(n.Units))
					numbers[unit], n.Units = number, append(n.Units, unit)
				}
				members = append(members, number)
			}
			slices.Sort(members)
			if p.Agrees(q) {
				n.join(slices.Compact(members), excitation*p.Weight*q.Weight)
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	n.Bias = make([]float64, len(n.Units))
	n.sumLinks(limit)
	n.numberPools(sides)
	return n, nil
}

// appendArguments adds a unit for each place, or none unless all the places can pair.
func appendArguments(group []Unit, base, target []mapping.Argument, forbidden func(Unit) bool) (_ []Unit, fits bool) {
	before := len(group)
	for place, arg := range base {
		unit := Unit{Entity, arg.Number, target[place].Number}
		if arg.Nested {
			unit.Kind = Proposition
		}
		if arg.Nested != target[place].Nested || forbidden(unit) {
			return group[:before], false
		}
		group = append(group, unit)
	}
	return group, true
}

func appendEveryOrder(group []Unit, base, target []mapping.Argument, forbidden func(Unit) bool) (_ []Unit, fits bool) {
	reordered := make([]mapping.Argument, len(target))
	for _, order := range combin.Permutations(len(target), len(target)) {
		for place, from := range order {
			reordered[place] = target[from]
		}
		units, ok := appendArguments(nil, base, reordered, forbidden)
		fits = fits || ok
		group = append(group, slices.DeleteFunc(units, func(u Unit) bool { return slices.Contains(group, u) })...)
	}
	return group, fits
}

// join links the units of a group, apart from rivals, which only inhibit.
func (n *Network) join(members []int32, weight float64) {
	for i, to := range members {
		for _, from := range members[:i] {
			if u, v := n.Units[from], n.Units[to]; u.Kind != v.Kind || u.Base != v.Base && u.Target != v.Target {
				n.links = append(n.links, link{from, to, weight})
			}
		}
	}
}

// sumLinks adds each pair's weights from the least up, so that the order of the facts cannot change a sum.
func (n *Network) sumLinks(limit float64) {
	slices.SortFunc(n.links, func(a, b link) int {
		if order := cmp.Compare(int64(a.from)<<32|int64(a.to), int64(b.from)<<32|int64(b.to)); order != 0 {
			return order
		}
		return cmp.Compare(a.weight, b.weight)
	})
	summed := n.links[:0]
	for _, l := range n.links {
		if last := len(summed) - 1; last < 0 || summed[last].from != l.from || summed[last].to != l.to {
			summed = append(summed, link{l.from, l.to, 0})
		}
		summed[len(summed)-1].weight = min(limit, summed[len(summed)-1].weight+l.weight)
	}
	n.links = summed
}

func (n *Network) numberPools(sides [2]mapping.Outline) {
	var first [2][Proposition + 1]int
	for side, o := range sides {
		for kind, count := range []int{len(o.Entities), len(o.Relations), len(o.Propositions)} {
			first[side][kind] = n.poolCount
			n.poolCount += count
		}
	}
	for _, u := range n.Units {
		n.pools = append(n.pools, [2]int32{int32(first[0][u.Kind] + u.Base), int32(first[1][u.Kind] + u.Target)})
	}
}

// Links counts the links between units, leaving out those to the clamped unit.
func (n *Network) Links() (excitatory, inhibitory int) {
	sizes := make([]int, n.poolCount)
	for _, pools := range n.pools {
		for _, pool := range pools {
			inhibitory += sizes[pool]
			sizes[pool]++
		}
	}
	return len(n.links), inhibitory
}
