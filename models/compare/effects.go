package compare

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"cogpad/models/internal/tally"
)

// A Regression is a least-squares line through the pairs' mean times. All of
// it is NaN if the predictor is the same for every pair, or is undefined, as
// Welford's term is for negative numbers.
type Regression struct {
	Slope     float64 // time per unit of the predictor
	Intercept float64 // time where the predictor is 0
	R2        float64 // the share of variance explained, from 0 to 1
	SE        float64 // the slope's standard error, over pairs
	P         float64 // two-sided, for a slope of 0, over pairs; see Bootstrap for participants
}

// Regressions holds five separate simple regressions of mean time, with L the larger number of a pair and S the
// smaller, and one regression on L − S and L + S together, in which neither effect can hide the other.
type Regressions struct {
	Split   Regression // on L − S: the distance effect
	Sum     Regression // on L + S: the size effect
	Welford Regression // on ln(L/(L − S))
	Smaller Regression // on S
	Larger  Regression // on L
	// JointSplit is the distance effect with size held constant. Its Intercept and R2 are the whole regression's.
	JointSplit Regression `recorded:"-"`
	// JointSum is the size effect with distance held constant. Both are NaN unless there are 4 pairs or more, among
	// which distance and size vary apart.
	JointSum    Regression `recorded:"-"`
	Pairs       int        // the points of each regression: unordered pairs
	ErrorRate   float64    // over all trials
	TimeoutRate float64    // over all trials; time-outs are in no mean
}

var predictors = []struct {
	name  string
	value func(Pair) float64
	in    func(*Regressions) *Regression
}{
	{"Split", func(p Pair) float64 { return p.larger() - p.smaller() },
		func(r *Regressions) *Regression { return &r.Split }},
	{"Sum", func(p Pair) float64 { return p.Left + p.Right }, func(r *Regressions) *Regression { return &r.Sum }},
	{"Welford", func(p Pair) float64 {
		if p.smaller() < 0 {
			return math.NaN()
		}
		return p.welford()
	}, func(r *Regressions) *Regression { return &r.Welford }},
	{"Smaller", Pair.smaller, func(r *Regressions) *Regression { return &r.Smaller }},
	{"Larger", Pair.larger, func(r *Regressions) *Regression { return &r.Larger }},
}

// Effects regresses mean time on the usual predictors. It first pools all
// trials of each unordered pair, over participants and conditions; see
// EffectsByCondition and EffectsByParticipant to keep those apart.
func Effects(cells []Cell) (Regressions, error) {
	if err := checkCells(cells); err != nil {
		return Regressions{}, err
	}
	g := pool(cells, Cell.ascending)
	if len(g.Keys) < 3 {
		return Regressions{}, tooFewPairs(len(g.Keys))
	}
	means := make([]float64, len(g.Keys))
	for i, pair := range g.Keys {
		if pair.Left == pair.Right {
			return Regressions{}, fmt.Errorf("%s is a tie, for which Welford's term is infinite; "+
				"leave ties out of the cells", pair.words())
		}
		if means[i] = summaryOf(&g.Values[i]).MeanRT; math.IsNaN(means[i]) {
			return Regressions{}, fmt.Errorf("every trial of %s timed out, so it has no mean time to regress",
				pair.words())
		}
	}
	if slices.Min(means) == slices.Max(means) {
		return Regressions{}, fmt.Errorf("every pair's mean time is %v, so there is nothing to explain; "+
			"for a model of accuracy alone, see compare.ByRatio", means[0])
	}
	all := overall(cells)
	r := Regressions{Pairs: len(means), ErrorRate: all.ErrorRate, TimeoutRate: all.TimeoutRate}
	for _, p := range predictors {
		*p.in(&r) = regress(g.Keys, p.value, means)
	}
	r.JointSplit, r.JointSum = regressJointly(g.Keys, means)
	return r, nil
}

type tooFewPairs int

func (n tooFewPairs) Error() string {
	return fmt.Sprintf("a regression needs at least 3 different pairs, not counting their order; got %d", int(n))
}

func undefinedRegression() Regression {
	nan := math.NaN()
	return Regression{nan, nan, nan, nan, nan}
}

func regress(pairs []Pair, predictor func(Pair) float64, y []float64) Regression {
	x := make([]float64, len(pairs))
	for i, pair := range pairs {
		x[i] = predictor(pair)
	}
	if !varies(x) {
		return undefinedRegression()
	}
	var r Regression
	r.Intercept, r.Slope = stat.LinearRegression(x, y, nil, false)
	r.R2 = min(1, max(0, stat.RSquared(x, y, nil, r.Intercept, r.Slope)))
	freedom := float64(len(x) - 2)
	r.setError(math.Sqrt((1-r.R2)*stat.Variance(y, nil)/stat.Variance(x, nil)/freedom), freedom)
	return r
}

// regressJointly fits y = intercept + b₁·split + b₂·sum. With r the predictors' correlation, and r₁ and r₂ their
// correlations with y, the standardised slopes are (r₁ − r·r₂)/(1 − r²) and (r₂ − r·r₁)/(1 − r²).
func regressJointly(pairs []Pair, y []float64) (split, sum Regression) {
	var x [2][]float64
	for _, p := range pairs {
		x[0], x[1] = append(x[0], p.larger()-p.smaller()), append(x[1], p.Left+p.Right)
	}
	r, freedom := stat.Correlation(x[0], x[1], nil), float64(len(y)-3)
	if freedom < 1 || !varies(x[0]) || !varies(x[1]) || 1-r*r < 1e-10 {
		return undefinedRegression(), undefinedRegression()
	}
	with := [2]float64{stat.Correlation(x[0], y, nil), stat.Correlation(x[1], y, nil)}
	var lines [2]Regression
	var scales [2]float64
	intercept, explained := stat.Mean(y, nil), 0.0
	for i := range lines {
		standardised := (with[i] - r*with[1-i]) / (1 - r*r)
		scales[i] = stat.StdDev(y, nil) / stat.StdDev(x[i], nil)
		lines[i].Slope = standardised * scales[i]
		intercept -= lines[i].Slope * stat.Mean(x[i], nil)
		explained += standardised * with[i]
	}
	for i := range lines {
		lines[i].Intercept, lines[i].R2 = intercept, min(1, explained)
		lines[i].setError(scales[i]*math.Sqrt(max(0, 1-explained)/(1-r*r)/freedom), freedom)
	}
	return lines[0], lines[1]
}

// varies allows for rounding, which can make a constant predictor vary in its last digits.
func varies(x []float64) bool {
	lo, hi := slices.Min(x), slices.Max(x)
	return hi-lo > 1e-10*max(hi, -lo)
}

func (r *Regression) setError(se, freedom float64) {
	if r.SE = se; se > 0 {
		r.P = 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(math.Abs(r.Slope)/se)
	}
}

// An Effect is one regression within a group of cells.
type Effect struct {
	Participant string // empty if participants were pooled
	Condition   string // may be empty
	Predictor   string // "Split", "Sum", "Welford", "Smaller" or "Larger"
	Regression         // over that group's pairs
	Pairs       int    // how many: unordered pairs
}

// EffectsByCondition gives the Effects of each condition, a row for each
// predictor. A group with fewer than 3 pairs gets NaN, unless all have so few.
func EffectsByCondition(cells []Cell) ([]Effect, error) {
	return effectsBy(cells, func(c Cell) label { return label{condition: c.Condition} })
}

// EffectsByParticipant gives the Effects of each participant in each
// condition, as EffectsByCondition does for conditions.
func EffectsByParticipant(cells []Cell) ([]Effect, error) {
	return effectsBy(cells, func(c Cell) label { return label{participant: c.Participant, condition: c.Condition} })
}

func effectsBy(cells []Cell, key func(Cell) label) ([]Effect, error) {
	if len(cells) == 0 {
		return nil, errors.New("there are no cells to regress")
	}
	if err := checkCells(cells); err != nil {
		return nil, err
	}
	var g tally.Groups[label, []Cell]
	for _, c := range cells {
		group := g.Of(key(c))
		*group = append(*group, c)
	}
	var effects []Effect
	sparse := 0
	for i, l := range g.Keys {
		r, err := Effects(g.Values[i])
		if pairs, ok := err.(tooFewPairs); ok && sparse < len(g.Keys)-1 {
			sparse, r.Pairs = sparse+1, int(pairs)
			for _, p := range predictors {
				*p.in(&r) = undefinedRegression()
			}
		} else if err != nil {
			err = Condition{Name: l.condition}.explain(err)
			if l.participant != "" {
				err = fmt.Errorf("participant %q: %w", l.participant, err)
			}
			return nil, err
		}
		for _, p := range predictors {
			effects = append(effects, Effect{l.participant, l.condition, p.name, *p.in(&r), r.Pairs})
		}
	}
	return effects, nil
}
