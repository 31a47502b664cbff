package relation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cogpad/internal/report"
	"cogpad/models/internal/stream"
	"cogpad/models/internal/unitset"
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

// Damage describes harm to a model's units. In a Memory it falls alike on the
// tensor of each arity and on the nested facts, and spares the vectors of symbols.
// Scores are divided by the share of units that survive, so that a fact still
// scores its weight on average.
//
// Hadamard vectors that are left to fit are rounded up to a power of two. The spare units give no protection from
// a scattered lesion, which deletes enough more to make the scores as noisy as in a tensor with none to spare.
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
// deleted at random. See Damage for other kinds.
func (m *Memory) Lesion(deleted float64, seed int) (*Memory, error) {
	return Damage{Deleted: deleted, Seed: seed}.Apply(report.Caller(), m)
}

// Apply returns a damaged copy of the memory, which can be queried but not
// changed. Each of its tensors may have at most 2²⁶ units.
func (d Damage) Apply(ctx context.Context, original *Memory) (*Memory, error) {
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
		b, err := newBasis(m.spaces(t.rank))
		if err != nil {
			return nil, fmt.Errorf("cannot damage the facts with %s: %w", counted(t.rank-1, "argument"), err)
		}
		units, survivors, err := m.units(ctx, t, b, b.scale)
		if err != nil {
			return nil, err
		}
		if t.scores, err = b.scores(ctx, units); err != nil {
			return nil, err
		}
		t.survivors = survivors
	}
	if err := m.damageChunks(ctx); err != nil {
		return nil, err
	}
	if d.Deleted > 0 && d.Pattern == Contiguous {
		m.warnOfPadding(ctx)
	}
	return m, nil
}

// Units returns a damaged copy of any model's units: those that are deleted are
// 0, and the rest, with their noise, are divided by the share that survives.
func (d Damage) Units(ctx context.Context, units []float64) ([]float64, error) {
	if err := d.validate(); err != nil {
		return nil, err
	}
	units = slices.Clone(units)
	if _, err := harm(ctx, []Damage{d}, units, padding{}, 1, "", 0); err != nil {
		return nil, err
	}
	return units, nil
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
func (m *Memory) units(ctx context.Context, t *factored, b basis, scale float64) (_ []float64, survivors int, _ error) {
	units, err := b.units(ctx, t)
	if err == nil {
		survivors, err = harm(ctx, m.damage, units, m.padding(t.rank), scale, "", t.rank)
	}
	return units, survivors, err
}

// harm does each stage of damage to units, and multiplies them by scale. The table and rank name its random streams.
func harm(ctx context.Context, stages []Damage, units []float64, p padding, scale float64, table string, rank int,
) (survivors int, err error) {
	alive := unitset.First(len(units), len(units))
	left, noise := make([]unitset.Set, len(stages)), make([]float64, len(stages))
	for stage, d := range stages {
		before := float64(alive.Count())
		if alive, err = d.spare(ctx, alive, len(units), p,
			stream.New(d.Seed, table+"lesion", stage, rank)); err != nil {
			return 0, err
		}
		left[stage], noise[stage] = alive, d.Noise
		if after := float64(alive.Count()); p.has != p.needs && !d.choosesUnits() && after > 0 {
			// Deletion magnifies noise by 1/√share, which the extra deletions must not add to.
			floats.Scale(math.Sqrt(after/before*(p.worth(before)/p.worth(after))), noise[:stage+1])
		}
	}
	for stage, d := range stages {
		if d.Noise > 0 {
			rng := stream.New(d.Seed, table+"noise", stage, rank)
			for unit := range left[stage].Members(ctx) {
				units[unit] += noise[stage] * rng.NormFloat64()
			}
		}
	}
	survivors = alive.Count()
	alive.Mask(ctx, units, scale*float64(len(units))/float64(max(1, survivors)))
	return survivors, ctx.Err()
}

// spare returns those of the living units that the damage leaves.
func (d Damage) spare(ctx context.Context, alive unitset.Set, size int, p padding, rng *rand.Rand,
) (unitset.Set, error) {
	if d.Kept != nil {
		spared := unitset.First(0, size)
		for _, unit := range d.Kept {
			if unit < 0 || unit >= size {
				return nil, fmt.Errorf("Damage.Kept has unit %d; expected 0 to %d", unit, size-1)
			}
			if alive.Has(unit) && !spared.Has(unit) {
				spared.Flip(unit)
			}
		}
		return spared, nil
	}
	living := alive.Count()
	if d.choosesUnits() {
		p = padding{}
	}
	keep := int(math.Round(p.units((1 - d.Deleted) * p.worth(float64(living)))))
	chosen := unitset.First(keep, living)
	if d.Pattern == Scattered {
		chosen = unitset.Random(ctx, keep, living, rng)
	}
	if living == size {
		return chosen, nil
	}
	spared, position := unitset.First(0, size), 0
	for unit := range alive.Members(ctx) {
		if chosen.Has(position) {
			spared.Flip(unit)
		}
		position++
	}
	return spared, nil
}
