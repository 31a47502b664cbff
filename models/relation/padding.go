package relation

import (
	"context"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/internal/dense"
	"cogpad/models/internal/vocab"
)

// A padding is the size of a tensor whose Hadamard vectors were left to fit, and so were rounded up to a power of
// two: it has N units, where its symbols need n.
//
// With K of the N units kept at random, each fact adds 1/K − 1/N to the variance of every other score, so spare
// units would soften a lesion. The K units are worth k of an unpadded tensor's n, where
//
//	1/K − 1/N = 1/k − 1/n
//
// A lesion takes its fraction from k, and keeps the K that is worth what is left.
type padding struct{ has, needs float64 }

func (m *Memory) padding(rank int) padding {
	return padding{dense.Cells(m.sides(rank, lengthOf)), dense.Cells(m.sides(rank, neededLength))}
}

func neededLength(v *vocab.Vocabulary) int {
	if v.Code().Fits() {
		return max(1, v.Count())
	}
	return v.Length()
}

// worth gives k for K.
func (p padding) worth(units float64) float64 {
	if p.has == p.needs {
		return units
	}
	return 1 / (1/units - 1/p.has + 1/p.needs)
}

// units gives K for k.
func (p padding) units(worth float64) float64 { return padding{p.needs, p.has}.worth(worth) }

// choosesUnits reports whether the damage says which units go, and so cannot allow for padding.
func (d Damage) choosesUnits() bool { return d.Kept != nil || d.Pattern == Contiguous }

// warnOfPadding points out spare units that soften a contiguous lesion, for which no law says by how much.
func (m *Memory) warnOfPadding(ctx context.Context) {
	const notable = 1.3
	if len(m.tensors) == 0 {
		return
	}
	rank := m.byArity()[len(m.tensors)-1].rank
	if p := m.padding(rank); p.has >= notable*p.needs {
		has := m.sides(rank, lengthOf)
		report.Warnf(ctx, "Hadamard vectors round this tensor's size up from %s to %s units, which softens a "+
			"contiguous lesion; to compare memories, give them one length, as in "+
			"relation.Options{Code: tensor.Hadamard(%d)}",
			dense.Describe(m.sides(rank, neededLength)), dense.Describe(has), slices.Max(has))
	}
}
