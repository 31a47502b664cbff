package relation

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cogpad/models/internal/dense"
	"cogpad/models/internal/ranking"
)

// A Separation says how well scores tell the stored facts from every other
// tuple of known symbols. Read DPrime and Margin together: a contiguous lesion
// can raise d′ while many non-facts score as high as facts.
type Separation struct {
	// DPrime is the difference between the mean scores of facts and non-facts,
	// over the root mean square of their standard deviations. It is +Inf if
	// neither varies.
	DPrime float64
	// Margin is LowestFact − HighestNonFact. Above 0, some cut-off makes no errors.
	Margin float64
	// LowestFact and HighestNonFact are the scores that come closest.
	LowestFact, HighestNonFact float64
	// NonFactSD is the standard deviation of the non-facts' scores.
	NonFactSD float64
	// Misses counts facts at or below the cut-off, and FalseAlarms non-facts above it.
	Misses, FalseAlarms int
	// Facts and NonFacts count the tuples. A fact has a positive weight.
	Facts, NonFacts int
}

// Separation scores every tuple, of each stored arity, and pools the results.
func (m *Memory) Separation(ctx context.Context) (Separation, error) {
	if err := m.ready(); err != nil {
		return Separation{}, err
	}
	above, err := m.thresholds(ctx, nil)
	if err != nil {
		return Separation{}, err
	}
	var factScores []float64
	others, misses := scoreTally{highest: math.Inf(-1)}, 0
	for _, t := range m.byArity() {
		scores, shape, err := m.allScores(ctx, t, make([]probe, t.rank))
		if err != nil {
			return Separation{}, err
		}
		var offsets []int
		for term, weight := range t.weights {
			switch ids := t.term(term); {
			case weight <= 0:
			case slices.ContainsFunc(ids[1:], func(id int) bool { return m.misread[id] }):
				factScores, misses = append(factScores, 0), misses+1 // its tuple now stands for a non-fact
			default:
				offsets = append(offsets, dense.Offset(shape, ids))
			}
		}
		slices.Sort(offsets)
		width := len(scores) / shape[0]
		for relation := range shape[0] {
			start, end := relation*width, (relation+1)*width
			for others.threshold = above.of(relation); len(offsets) > 0 && offsets[0] < end; offsets = offsets[1:] {
				others.add(ctx, scores[start:offsets[0]])
				factScores, start = append(factScores, scores[offsets[0]]), offsets[0]+1
				if scores[offsets[0]] <= others.threshold {
					misses++
				}
			}
			others.add(ctx, scores[start:end])
		}
	}
	if err := ctx.Err(); err != nil {
		return Separation{}, err
	}
	if len(factScores) == 0 || others.count == 0 {
		return Separation{}, fmt.Errorf("the memory has %d facts and %d non-facts; separation needs some of each",
			len(factScores), others.count)
	}
	return separate(factScores, misses, others), nil
}

func separate(factScores []float64, misses int, others scoreTally) Separation {
	s := Separation{LowestFact: slices.Min(factScores), HighestNonFact: others.highest,
		Misses: misses, FalseAlarms: others.above, Facts: len(factScores), NonFacts: others.count}
	if !ranking.Equal(s.LowestFact, s.HighestNonFact) {
		s.Margin = s.LowestFact - s.HighestNonFact
	}
	factMean, factVariance := floats.Sum(factScores)/float64(s.Facts), 0.0
	for _, score := range factScores {
		factVariance += (score - factMean) * (score - factMean) / float64(s.Facts)
	}
	otherMean := others.sum / float64(s.NonFacts)
	s.NonFactSD = math.Sqrt(max(0, others.squares/float64(s.NonFacts)-otherMean*otherMean))
	spread, gap := math.Sqrt((factVariance+s.NonFactSD*s.NonFactSD)/2), factMean-otherMean
	switch {
	case ranking.Equal(factMean, otherMean):
	case spread < ranking.Tolerance*math.Abs(gap):
		s.DPrime = math.Copysign(math.Inf(1), gap)
	default:
		s.DPrime = gap / spread
	}
	return s
}

type scoreTally struct {
	count, above       int
	sum, squares       float64
	highest, threshold float64
}

func (t *scoreTally) add(ctx context.Context, scores []float64) {
	const cached = 2048 // the three passes over a block find it in the cache
	for block := range slices.Chunk(scores, cached) {
		if ctx.Err() != nil {
			return
		}
		t.count += len(block)
		t.sum += floats.Sum(block)
		t.squares += floats.Dot(block, block)
		notable := min(t.highest, t.threshold)
		for _, score := range block {
			if score > notable {
				t.highest = max(t.highest, score)
				if score > t.threshold {
					t.above++
				}
			}
		}
	}
}
