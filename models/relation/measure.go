package relation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cogpad/internal/report"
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
	var factScores []float64
	others := scoreTally{highest: math.Inf(-1), threshold: m.threshold()}
	for _, t := range m.byArity() {
		scores, shape, err := m.allScores(pace{ctx: ctx}, t, make([]probe, t.rank))
		if err != nil {
			return Separation{}, err
		}
		var offsets []int
		for term, weight := range t.weights {
			if weight > 0 {
				offsets = append(offsets, dense.Offset(shape, t.term(term)))
			}
		}
		slices.Sort(offsets)
		start := 0
		for _, offset := range offsets {
			others.add(ctx, scores[start:offset])
			factScores, start = append(factScores, scores[offset]), offset+1
		}
		others.add(ctx, scores[start:])
	}
	if err := ctx.Err(); err != nil {
		return Separation{}, err
	}
	if len(factScores) == 0 || others.count == 0 {
		return Separation{}, fmt.Errorf("the memory has %d facts and %d non-facts; separation needs some of each", len(factScores), others.count)
	}
	return separate(factScores, others), nil
}

func separate(factScores []float64, others scoreTally) Separation {
	s := Separation{LowestFact: slices.Min(factScores), HighestNonFact: others.highest, FalseAlarms: others.above, Facts: len(factScores), NonFacts: others.count}
	if !ranking.Equal(s.LowestFact, s.HighestNonFact) {
		s.Margin = s.LowestFact - s.HighestNonFact
	}
	factMean, factVariance := floats.Sum(factScores)/float64(s.Facts), 0.0
	for _, score := range factScores {
		factVariance += (score - factMean) * (score - factMean) / float64(s.Facts)
		if score <= others.threshold {
			s.Misses++
		}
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

// Accuracy tests omni-directional access. It blanks each place of each fact in
// turn, the relation's included, and returns the share of the different queries
// to which the memory gives exactly the right set of answers.
func Accuracy(ctx context.Context, memory Retriever, facts []Fact) (float64, error) {
	if memory == nil || len(facts) == 0 {
		return 0, errors.New("accuracy needs a memory and at least one fact")
	}
	expected := map[string]map[string]bool{}
	var queries []string
	expect := func(query Fact, filler Term) {
		text := query.String()
		if expected[text] == nil {
			expected[text], queries = map[string]bool{}, append(queries, text)
		}
		expected[text][canonical(filler.String())] = true
	}
	for _, fact := range facts {
		if err := errors.Join(fact.Validate(), ctx.Err()); err != nil {
			return 0, err
		}
		if fact.Weight() <= 0 || fact.has(isVariable) {
			return 0, fmt.Errorf("cannot test %s: expected a positive weight and no variables", brief(fact))
		}
		expect(Fact{Relation: blank, Args: fact.Args}, Term{Symbol: fact.Relation})
		for i, arg := range fact.Args {
			query := Fact{Relation: fact.Relation, Args: slices.Clone(fact.Args)}
			query.Args[i] = Term{Symbol: blank}
			expect(query, arg)
		}
	}
	right := 0
	for i, query := range queries {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		answers, err := memory.Ask(query)
		if err != nil {
			return 0, err
		}
		given := map[string]bool{}
		for _, answer := range answers {
			given[answer.Symbol] = true
		}
		if maps.Equal(given, expected[query]) {
			right++
		}
		report.Progress(ctx, "queries", i+1, len(expected))
	}
	return float64(right) / float64(len(expected)), nil
}
