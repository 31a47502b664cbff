package compare

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"cogpad/models/internal/bulk"
	"cogpad/models/internal/tally"
)

// ByPair pools cells over participants and over the two orders of a pair. It
// returns a Cell for each condition and pair, with the smaller number on the
// left. Like all pooling here, it weights every trial equally.
func ByPair(cells []Cell) []Cell {
	pooled := cellsOf(pool(cells, func(c Cell) label { return label{"", c.Condition, c.ascending()} }))
	sortCells(pooled)
	return pooled
}

// A ConditionSummary is a row of ByCondition.
type ConditionSummary struct {
	Condition string // the condition's name
	Summary          // of all its trials
}

// ByCondition pools cells into a row for each condition.
func ByCondition(cells []Cell) []ConditionSummary {
	return rowsOf(pool(cells, func(c Cell) string { return c.Condition }),
		func(name string, s Summary) ConditionSummary { return ConditionSummary{name, s} })
}

// A ParticipantSummary is a row of ByParticipant.
type ParticipantSummary struct {
	Participant string // the participant's name
	Condition   string // may be empty
	Summary            // of the participant's trials in that condition
}

// ByParticipant pools cells into a row for each participant and condition.
func ByParticipant(cells []Cell) []ParticipantSummary {
	return rowsOf(pool(cells, func(c Cell) label { return label{participant: c.Participant, condition: c.Condition} }),
		func(l label, s Summary) ParticipantSummary { return ParticipantSummary{l.participant, l.condition, s} })
}

// A SplitSummary is a row of BySplit.
type SplitSummary struct {
	Condition string  // may be empty
	Split     float64 // the larger number less the smaller
	Summary           // of the trials at that split
}

// BySplit pools cells into a row for each condition and distance between the
// numbers: Figure 3 of Zorzi and Butterworth (1999).
func BySplit(cells []Cell) []SplitSummary {
	return byLevel(cells, func(p Pair) float64 { return p.larger() - p.smaller() },
		func(l level, s Summary) SplitSummary { return SplitSummary{l.condition, l.value, s} })
}

// A RatioSummary is a row of ByRatio.
type RatioSummary struct {
	Condition string  // may be empty
	Ratio     float64 // the larger number over the smaller
	Accuracy  float64 // correct choices as a share of Trials
	Summary           // of the trials at that ratio
}

// ByRatio pools cells into a row for each condition and ratio of the numbers.
func ByRatio(cells []Cell) []RatioSummary {
	return byLevel(cells, func(p Pair) float64 { return p.larger() / p.smaller() },
		func(l level, s Summary) RatioSummary {
			return RatioSummary{l.condition, l.value, 1 - s.ErrorRate - s.TimeoutRate, s}
		})
}

// A level is a value of a predictor within a condition.
type level struct {
	condition string
	value     float64
}

func byLevel[R any](cells []Cell, predictor func(Pair) float64, row func(level, Summary) R) []R {
	conditions := tally.Ranks{}
	g := pool(cells, func(c Cell) level {
		conditions.Of(c.Condition)
		return level{c.Condition, roundedLevel(predictor(c.Pair))}
	})
	order := make([]int, len(g.Keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := g.Keys[i], g.Keys[j]
		return cmp.Or(conditions[a.condition]-conditions[b.condition], cmp.Compare(a.value, b.value))
	})
	rows := make([]R, len(order))
	for place, i := range order {
		rows[place] = row(g.Keys[i], summaryOf(&g.Values[i]))
	}
	return rows
}

// roundedLevel makes 0.3 − 0.2 and 0.2 − 0.1 one split.
func roundedLevel(x float64) float64 {
	if x == math.Trunc(x) {
		return x
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 10, 64), 64)
	return rounded
}

func overall(cells []Cell) Summary {
	var all tally.Tally
	for _, c := range cells {
		c.addTo(&all)
	}
	return summaryOf(&all)
}

// pool panics on a cell that cannot be.
func pool[K comparable](cells []Cell, key func(Cell) K) tally.Groups[K, tally.Tally] {
	if err := checkCells(cells); err != nil {
		panic(err)
	}
	var g tally.Groups[K, tally.Tally]
	for i, c := range cells {
		bulk.Heed(i)
		c.addTo(g.Of(key(c)))
	}
	return g
}

func rowsOf[K comparable, R any](g tally.Groups[K, tally.Tally], row func(K, Summary) R) []R {
	rows := make([]R, len(g.Keys))
	for i, key := range g.Keys {
		rows[i] = row(key, summaryOf(&g.Values[i]))
	}
	return rows
}
