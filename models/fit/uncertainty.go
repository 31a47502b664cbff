package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"cogpad/models/fit/internal/search"

	"gonum.org/v1/gonum/stat/distuv"
)

// A margin is how well one reported quantity is known: a coefficient, or a number of the clock.
type margin struct {
	se, low, high float64
	overPeople    bool // it was widened, since the participants differ
}

// A TradeOff is two estimates that can make up for each other, so that neither is well known alone.
type TradeOff struct {
	First, Second string  // their names, as in an Individual's Values
	Correlation   float64 // of the two estimates
}

// tradeOff is the correlation from which two estimates are said to trade off.
const tradeOff = 0.9

// A shape is the loss near its least. Each matrix has a row for each axis.
type shape struct {
	centre     *evaluation
	covariance search.Matrix
	reported   search.Matrix // derivatives of the reported quantities
	terms      search.Matrix // derivatives of the loss's terms; nil where they are not needed
}

// measure finds the margins and the trade-offs. Limits are the profile's, if there is one.
func (s *solution) measure(ctx context.Context, centre *evaluation, limits [][2]float64) {
	shape, ok := s.shape(ctx, centre)
	if !ok {
		return
	}
	margins, pulls := make([]margin, len(shape.centre.Reported)), make(search.Matrix, len(shape.centre.Reported))
	for k, value := range shape.centre.Reported {
		slope := shape.reported.Column(k)
		pulls[k] = shape.covariance.Apply(slope)
		variance, critical := search.Dot(slope, pulls[k]), search.Z
		sensitivity := shape.terms.Mix(pulls[k]) // of the quantity to each term
		if s.options.Target == MeanRT {
			variance, critical = s.varianceOfMeans(shape.centre, variance, sensitivity)
		}
		m := &margins[k]
		if m.se = math.Sqrt(variance); limits == nil {
			m.low, m.high = s.waldLimits(shape, k, critical*m.se)
		} else if m.low, m.high = limits[k][0], limits[k][1]; slices.ContainsFunc(s.space.axesOf(k), s.onFace) {
			m.se = max(value-m.low, m.high-value) / search.Z // the curvature says nothing at a bound
		}
		if wider, t := s.betweenPeople(shape.centre, sensitivity); wider > 1 {
			stretch := wider * t / search.Z
			*m = margin{m.se * wider, value - float64(stretch*(value-m.low)), value + float64(stretch*(m.high-value)),
				true}
		}
		if b := s.boundsOf(k); b != nil {
			m.low, m.high = b.clamp(m.low), b.clamp(m.high)
		}
	}
	s.margins = margins
	s.findTradeOffs(shape, pulls)
}

// profile gives each coefficient's limits. It starts again if that leads to a lower valley.
func (s *solution) profile(ctx context.Context, rng *rand.Rand) [][2]float64 {
	limits := make([][2]float64, len(s.coefficients))
	for k, restarts := 0, 0; k < len(limits); k++ {
		for side := 0; side < 2 && !s.hasNoEffect(k); side++ {
			limit, lowest := s.minimum.Limit(s.exactLoss(ctx, search.Precise), s.coefficient(k), float64(2*side-1))
			if limits[k][side] = limit; lowest.Loss < s.minimum.Loss-0.01 && restarts < 3 {
				s.finish(ctx, lowest, rng)
				k, restarts = -1, restarts+1
				break
			}
		}
	}
	return limits
}

func (s *solution) coefficient(k int) func([]float64) float64 {
	return func(x []float64) float64 { return s.space.coefficientsAt(x)[k] }
}

func (s *solution) shape(ctx context.Context, centre *evaluation) (sh shape, ok bool) {
	if sh.centre = centre; s.valley != nil {
		sh.covariance, sh.reported, sh.terms = s.valley.Covariance, s.valley.Reported, s.valley.Terms
		return sh, true
	}
	if s.minimum == nil {
		return sh, false
	}
	sh.covariance, sh.reported = s.minimum.Covariance(), s.minimum.Derivatives(s.space.coefficientsAt)
	if s.options.Target != MeanRT && s.people() < 2 {
		return sh, true
	}
	sh.terms = s.minimum.Derivatives(func(x []float64) []float64 {
		if e := s.try(ctx, x, search.Precise, 0); e != nil {
			return e.Terms
		}
		return nil
	})
	if s.options.Target == MeanRT {
		sh.covariance = search.LeastSquares(sh.terms)
	}
	return sh, sh.terms != nil || s.options.Target != MeanRT
}

// varianceOfMeans carries each mean's own variance through to a quantity. Where
// the data do not give those, the misses stand in for them, as in a regression.
func (s *solution) varianceOfMeans(e *evaluation, unitVariance float64, sensitivity []float64) (variance,
	critical float64) {
	// What the terms do not account for is simulation error, and directions that the means leave open.
	variance = max(0, unitVariance-search.Dot(sensitivity, sensitivity))
	freedom, known := float64(-s.freeAxes()), true
	for k, g := range s.data.groups {
		if g.responses > 0 {
			freedom, known = freedom+1, known && g.responses > 1 && !math.IsNaN(g.variance)
			variance += sensitivity[k] * sensitivity[k] * g.variance / (g.responses * s.ruler.sigma * s.ruler.sigma)
		}
	}
	switch {
	case known:
		return variance, search.Z
	case freedom < 1:
		return math.NaN(), math.NaN()
	}
	return unitVariance * search.Dot(e.Terms, e.Terms) / freedom, studentsT(freedom)
}

func studentsT(freedom float64) float64 {
	return significant(distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975), 8)
}

// waldLimits are symmetric on the scale that the search used.
func (s *solution) waldLimits(sh shape, k int, reach float64) (low, high float64) {
	value := sh.centre.Reported[k]
	if b := s.boundsOf(k); b != nil && b.logarithmic() {
		factor := exp(reach / value)
		return value / factor, value * factor
	}
	return value - reach, value + reach
}

// boundsOf is nil for a quantity that has no bounds of its own.
func (s *solution) boundsOf(k int) *Param {
	switch {
	case k >= len(s.coefficients)+s.offsets():
		return &Param{Max: math.Inf(1)} // the scale or the scatter
	case k >= len(s.coefficients) || s.blocks[s.coefficients[k].block].design != nil:
		return nil
	}
	return &s.blocks[s.coefficients[k].block].Param
}

func (s *solution) people() int {
	names := map[string]bool{}
	for _, c := range s.data.cells {
		for _, member := range c.members {
			names[s.trials[member].Participant] = true
		}
	}
	return len(names)
}

// betweenPeople is how many times larger a quantity's standard error is when
// participants, and not trials, are taken as the independent draws, and the t that
// goes with it. It is 1 unless they differ by more than their trials would make them.
func (s *solution) betweenPeople(e *evaluation, sensitivity []float64) (wider, t float64) {
	if sensitivity == nil || s.means != nil {
		return 1, 0
	}
	var all mean
	var people []mean
	places := map[string]int{}
	for i := range s.data.cells {
		c := &s.data.cells[i]
		for j, member := range c.members {
			t := &s.trials[member]
			var pull float64
			switch g := &s.data.groups[c.group]; s.options.Target {
			case Likelihood:
				pull = sensitivity[c.firstTerm+j]
			case MeanRT:
				if t.Choice != "" {
					pull = sensitivity[c.group] * (t.RT - g.time) / g.responses
				}
			default:
				if bin := c.binOf(t.Choice, t.RT); bin >= 0 {
					pull = sensitivity[c.firstTerm+bin] / e.Terms[c.firstTerm+bin]
				}
			}
			if _, ok := places[t.Participant]; !ok {
				places[t.Participant], people = len(people), append(people, mean{})
			}
			all.add(mean{responses: 1, time: pull})
			people[places[t.Participant]].add(mean{responses: 1, time: pull})
		}
	}
	var ofSums, ofMeans float64
	for _, p := range people {
		gap := p.time - all.time
		ofSums, ofMeans = ofSums+float64(p.responses*p.responses*gap*gap), ofMeans+float64(p.responses*gap*gap)
	}
	freedom := float64(len(people) - 1)
	if freedom < 1 || !(ofMeans/all.variance > distuv.ChiSquared{K: freedom}.Quantile(0.95)) {
		return 1, 0
	}
	return significant(math.Sqrt(ofSums*(freedom+1)/freedom/(all.variance*all.responses)), 6), studentsT(freedom)
}

// findTradeOffs leaves out the terms of one formula, whose correlation follows from where the covariates have their 0.
func (s *solution) findTradeOffs(sh shape, pulls search.Matrix) {
	estimates := s.quantities()
	covariance := func(j, k int) float64 { return search.Dot(sh.reported.Column(j), pulls[k]) }
	for j, first := range estimates {
		for k := j + 1; k < len(estimates); k++ {
			r := covariance(j, k) / math.Sqrt(covariance(j, j)*covariance(k, k))
			if second := estimates[k]; math.Abs(r) >= tradeOff && finite(r) && first.Name != second.Name &&
				!s.hasNoEffect(j) && !s.hasNoEffect(k) {
				s.trades = append(s.trades, TradeOff{first.label(), second.label(), significant(r, 4)})
			}
		}
	}
}
