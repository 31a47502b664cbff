package relation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"cogpad/models/internal/stream"
)

// A Pattern says where a lesion falls.
type Pattern int

const (
	// Scattered deletes units at random.
	Scattered Pattern = iota
	// Contiguous deletes one block: the last units, in the order of Memory.Tensor.
	Contiguous
)

// String names the pattern.
func (p Pattern) String() string {
	if p == Contiguous {
		return "contiguous"
	}
	return "scattered"
}

// Damage describes harm to a memory's binding units. It falls on the tensor of
// each arity alike, and spares the vectors of symbols and the chunk table.
// Scores are divided by the share of units that survive, so that a fact still
// scores its weight on average.
type Damage struct {
	// Deleted is the fraction of the units to delete, from 0 to 1. In a memory
	// that is already damaged it is a fraction of those that are left.
	Deleted float64
	// Pattern is Scattered, the default, or Contiguous.
	Pattern Pattern
	// Kept, if not nil, lists the units to keep, by their position in the Values
	// of Memory.Tensor. It replaces Deleted, and needs facts of one arity.
	Kept []int
	// Noise is the standard deviation of Gaussian noise added to each unit. With
	// orthonormal vectors and no deletion, it is that of every score too.
	Noise float64
	// Seed picks the units and the noise.
	Seed int
}

// Lesion returns a copy of the memory with a fraction of its binding units
// deleted at random. See Damage for other kinds, and for large memories.
func (m *Memory) Lesion(deleted float64, seed int) (*Memory, error) {
	return Damage{Deleted: deleted, Seed: seed}.apply(quick("relation.Damage{Deleted: …, Seed: …}.Apply(ctx, mem)"), m)
}

// Apply returns a damaged copy of the memory, which can be queried but not
// changed. Each of its tensors may have at most 2²⁶ units.
func (d Damage) Apply(ctx context.Context, m *Memory) (*Memory, error) {
	return d.apply(pace{ctx: ctx}, m)
}

func (d Damage) apply(p pace, original *Memory) (*Memory, error) {
	if err := errors.Join(original.ready(), d.validate()); err != nil {
		return nil, err
	}
	if d.Kept != nil && len(original.tensors) > 1 {
		return nil, errors.New("Damage.Kept needs facts of one arity, but the memory has several")
	}
	m := original.Clone()
	d.Kept = slices.Clone(d.Kept)
	m.damage = append(m.damage, d)
	tensors := m.byArity()
	slices.Reverse(tensors) // if one is too large, it is the first
	for _, t := range tensors {
		b, err := newBasis(p, m.spaces(t.rank))
		if err != nil {
			return nil, fmt.Errorf("cannot damage the facts with %s: %w", counted(t.rank-1, "argument"), err)
		}
		units, survivors, err := m.units(p.ctx, t, b, b.scale)
		if err != nil {
			return nil, err
		}
		if t.scores, err = b.scores(p.ctx, units); err != nil {
			return nil, err
		}
		t.survivors = survivors
	}
	return m, nil
}

func (d Damage) validate() error {
	switch {
	case !(d.Deleted >= 0 && d.Deleted <= 1):
		return fmt.Errorf("the fraction deleted is %v; expected 0 to 1, such as 0.9375 for 93.75%%", d.Deleted)
	case !(d.Noise >= 0 && d.Noise <= maxWeight):
		return fmt.Errorf("Damage.Noise is %v; expected a standard deviation of 0 or more", d.Noise)
	case d.Pattern != Scattered && d.Pattern != Contiguous:
		return fmt.Errorf("Damage.Pattern is %d; expected relation.Scattered or relation.Contiguous", d.Pattern)
	case d.Kept != nil && (d.Deleted != 0 || d.Pattern != Scattered):
		return errors.New("Damage.Kept says which units are deleted; leave Deleted and Pattern unset")
	}
	return nil
}

// units writes out a tensor's units after all damage, multiplied by scale.
func (m *Memory) units(ctx context.Context, t *factored, b basis, scale float64) (units []float64, survivors int, err error) {
	if units, err = b.units(ctx, t); err != nil {
		return nil, 0, err
	}
	alive := firstUnits(len(units), len(units))
	for stage, d := range m.damage {
		if alive, err = d.spare(ctx, alive, len(units), stream.New(d.Seed, "lesion", stage, t.rank)); err != nil {
			return nil, 0, err
		}
		if d.Noise > 0 {
			rng := stream.New(d.Seed, "noise", stage, t.rank)
			for unit := range alive.members(ctx) {
				units[unit] += d.Noise * rng.NormFloat64()
			}
		}
	}
	survivors = alive.count()
	alive.mask(ctx, units, scale*float64(len(units))/float64(max(1, survivors)))
	return units, survivors, ctx.Err()
}

// spare returns those of the living units that the damage leaves.
func (d Damage) spare(ctx context.Context, alive unitSet, size int, rng *rand.Rand) (unitSet, error) {
	if d.Kept != nil {
		spared := firstUnits(0, size)
		for _, unit := range d.Kept {
			if unit < 0 || unit >= size {
				return nil, fmt.Errorf("Damage.Kept has unit %d; expected 0 to %d", unit, size-1)
			}
			if alive.has(unit) && !spared.has(unit) {
				spared.flip(unit)
			}
		}
		return spared, nil
	}
	living := alive.count()
	keep := int(math.Round((1 - d.Deleted) * float64(living)))
	chosen := firstUnits(keep, living)
	if d.Pattern == Scattered {
		chosen = randomUnits(ctx, keep, living, rng)
	}
	if living == size {
		return chosen, nil
	}
	spared, position := firstUnits(0, size), 0
	for unit := range alive.members(ctx) {
		if chosen.has(position) {
			spared.flip(unit)
		}
		position++
	}
	return spared, nil
}
