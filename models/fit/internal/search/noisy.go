package search

import (
	"math"
	"math/rand/v2"
)

// An Effort is how many trials a simulated loss rests on.
type Effort int

// The efforts.
const (
	Rough   Effort = iota // enough to rank points that are far apart
	Usual                 // enough to measure a slope
	Precise               // many more than the data have
)

// A Value is a simulated loss, with the parts from which its shape follows.
type Value struct {
	Loss float64
	// Terms are scaled so that near the least, the loss rises as the sum of their squared changes.
	Terms []float64
	// Slopes are the loss's derivatives by each term.
	Slopes []float64
	// Reported are the quantities whose uncertainty is needed.
	Reported []float64
	// Noise is the variance of the terms due to simulation, as a share of the data's own.
	Noise float64
	// Misfit is the loss for each degree of freedom, and at least 1.
	Misfit float64
}

// A Noisy loss is simulated, with the same random numbers for the same stream.
// It returns nil where a point is ruled out.
type Noisy func(x []float64, effort Effort, stream int) *Value

// A Scout looks for a valley of a noisy loss.
type Scout struct {
	cloud      *cloud
	held       []float64 // the last axes, which it does not vary
	generation int
	best       float64 // the lowest median
	stale      int     // generations since then
}

// NewScout starts at a point. It varies the first axes, one for each of the spreads with which it begins.
func NewScout(start, spreads []float64, rng *rand.Rand) *Scout {
	covariance := diagonal(len(spreads), 0)
	for i, spread := range spreads {
		covariance[i][i] = spread * spread
	}
	return &Scout{cloud: newCloud(start[:len(spreads)], covariance, rng), held: start[len(spreads):], best: math.Inf(1)}
}

// X is where the scout stands.
func (s *Scout) X() []float64 { return s.whole(s.cloud.centre) }

func (s *Scout) whole(x []float64) []float64 { return append(x[:len(x):len(x)], s.held...) }

// Advance goes on for some generations, or until they stop improving. Each has
// new random numbers, so that no point stays lucky.
func (s *Scout) Advance(f Noisy, generations int) {
	for ; generations > 0 && s.stale < 5 && len(s.cloud.centre) > 0; generations-- {
		points := s.cloud.draw()
		losses := make([]float64, len(points))
		for i, x := range points {
			losses[i] = math.Inf(1)
			if v := f(s.whole(x), Rough, s.generation); v != nil {
				losses[i] = v.Loss
			}
		}
		s.generation++
		s.stale++
		if median := s.cloud.move(points, losses); median < s.best-1 {
			s.best, s.stale = median, 0
		}
	}
}

// A Valley is the least of a noisy loss.
type Valley struct {
	X          []float64
	Converged  bool   // the next step is no larger than simulation error would make it
	Drowned    bool   // simulation error moves X by more than the data's own error does
	Covariance Matrix // of X, simulation error included; nil if the slopes could not be measured
	Terms      Matrix // for each axis, the derivatives of the Value's Terms
	Reported   Matrix // and of its Reported
}

// A survey is the slopes of the terms along each of some orthogonal directions.
// They are measured twice, with different random numbers, which tells signal from noise.
type survey struct {
	basis           Matrix
	terms, reported Matrix // the mean of the two measurements
	errors          Matrix // half their difference
}

// A settler takes Gauss-Newton steps.
type settler struct {
	f       Noisy
	x       []float64
	value   *Value
	effort  Effort // of value
	basis   Matrix
	repeats int     // of each measurement
	reach   float64 // the least rise in the loss at the ends of a direction
	streams int     // used so far
}

// Settle goes from where a scout stands to the floor of its valley.
func (s *Scout) Settle(f Noisy) Valley {
	t := settler{f: f, x: s.X(), effort: Usual, repeats: 1, reach: 6}
	spread := diagonal(len(t.x), 0.02*0.02)
	for i, row := range s.cloud.covariance {
		copy(spread[i], row)
	}
	t.basis = directions(spread)
	valley := Valley{X: t.x}
	if t.value = f(t.x, Usual, 0); t.value == nil {
		return valley
	}
	for round, stuck := 0, 0; round < 20+2*len(t.x) && stuck < 3 && t.value != nil; round++ {
		v, ok := t.survey()
		if !ok {
			t.basis, stuck = t.basis.scaled(0.25), stuck+1
			continue
		}
		p := t.plan(v)
		measured := t.rescale(v)
		arrived := p.fall < 0.3+min(2*p.wobble, float64(2*len(t.x))*t.value.Misfit)
		moved := t.advance(p, arrived)
		if !moved {
			// Slopes measured widely across a bend can point the wrong way.
			stuck, t.reach = stuck+1, max(1, t.reach/3)
			arrived = p.fall < 2*t.value.Misfit
		}
		wobble := p.wobble / float64(len(t.x))
		valley = v.valley(t.x, wobble+t.value.Noise)
		valley.Drowned = max(wobble, t.value.Noise/4) > t.value.Misfit
		switch {
		case !arrived && p.fall < 2*p.wobble && t.repeats < 8:
			t.repeats *= 3
		case !arrived && (moved || t.effort == Precise):
		case t.effort != Precise:
			t.effort, t.value, stuck = Precise, f(t.x, Precise, 0), 0
		case !measured && round < 12:
		case wobble > 0.15*t.value.Misfit*float64(t.repeats) && t.repeats < 8:
			t.repeats *= 3
		default:
			valley.Converged = !valley.Drowned
			return valley
		}
	}
	return valley
}

// directions are the principal axes of a covariance, none too long for the cube.
func directions(covariance Matrix) Matrix {
	return covariance.principal(func(variance float64) float64 { return min(0.2, math.Sqrt(max(1e-16, variance))) })
}

func (t *settler) survey() (v survey, ok bool) {
	v.basis = t.basis
	for _, direction := range t.basis {
		var halves [2][]float64
		var reported []float64
		for i := range 2 * t.repeats {
			terms, quantities := t.secant(direction)
			if terms == nil {
				return v, false
			}
			if halves[i%2] == nil {
				halves[i%2] = make([]float64, len(terms))
			}
			if reported == nil {
				reported = make([]float64, len(quantities))
			}
			share := 0.5 / float64(t.repeats)
			halves[i%2], reported = along(halves[i%2], share, terms), along(reported, share, quantities)
		}
		v.terms, v.errors = append(v.terms, along(halves[0], 1, halves[1])),
			append(v.errors, along(halves[0], -1, halves[1]))
		v.reported = append(v.reported, reported)
	}
	return v, true
}

// secant is the change for one length of a direction. Its two ends share their
// random numbers, and slide inwards together if one would leave the cube.
func (t *settler) secant(direction []float64) (terms, reported []float64) {
	t.streams++
	middle := make([]float64, len(t.x))
	for i, x := range t.x {
		middle[i] = min(1-math.Abs(direction[i]), max(math.Abs(direction[i]), x))
	}
	at := func(side float64) *Value { return t.f(inside(along(middle, side, direction)), Usual, t.streams) }
	up, down, span := at(1), at(-1), 2.0
	if up == nil && down != nil {
		up, span = at(0), 1
	} else if down == nil && up != nil {
		down, span = at(0), 1
	}
	if up == nil || down == nil {
		return nil, nil
	}
	return scaled(1/span, along(up.Terms, -1, down.Terms)), scaled(1/span, along(up.Reported, -1, down.Reported))
}

// A plan is a step, and what it is worth.
type plan struct {
	step      []float64
	fall      float64 // that it promises
	wobble    float64 // the fall that noise alone would promise
	roughness float64 // the noise in a difference of two losses
}

func (t *settler) plan(v survey) (p plan) {
	dual, errors := v.basis.dual(), v.errors.Apply(t.value.Slopes)
	// The added 1 keeps a step from wandering along a direction that the loss ignores.
	curvature := v.terms.gram().scaled(2).plus(1, diagonal(len(t.x), 1))
	p.step, p.fall = NewtonStep(curvature.seenFrom(dual), dual.Mix(v.terms.Apply(t.value.Slopes)), t.x)
	p.wobble = Dot(errors, curvature.Solve(errors)) / 2
	p.roughness = 2 * math.Sqrt(Dot(errors, errors)*float64(t.repeats)/float64(len(errors)))
	return p
}

// advance takes as much of the step as does not plainly raise the loss.
func (t *settler) advance(p plan, arrived bool) bool {
	share := min(1, longestStep/longest(p.step))
	from, before, slack := t.x, t.value.Loss, 0.0
	if arrived || p.fall < 2*p.roughness {
		slack = p.roughness
	}
	move := func(share, limit float64) bool {
		x := inside(along(from, share, p.step))
		v := t.f(x, t.effort, 0)
		if v == nil || v.Loss > limit {
			return false
		}
		t.x, t.value = x, v
		return true
	}
	if !move(share, before+slack) {
		return move(0.35*share, before+slack) || move(0.12*share, before+slack)
	}
	// Noise in the slopes adds to the curvature, so a step along a ridge tends to fall short.
	for before-t.value.Loss > max(0.7*p.fall, p.roughness) && 2*share*longest(p.step) < longestStep && !arrived {
		if share *= 2; !move(share, t.value.Loss-0.01) {
			break
		}
	}
	return true
}

// signal is the curvature that remains when the noise's share is taken away.
func (v survey) signal() Matrix { return v.terms.gram().plus(-1, v.errors.gram()) }

// rescale lengthens or shortens the directions until each changes the loss by
// far more than the noise does. It reports whether they already did.
func (t *settler) rescale(v survey) (fitting bool) {
	signals, mixes := v.signal().eigen()
	covariance := diagonal(len(t.x), 0)
	fitting = true
	for k, mix := range mixes {
		noise, direction := v.errors.Mix(mix), v.basis.Mix(mix)
		stretch := min(9, max(1.0/16, max(t.reach, 6*Dot(noise, noise))/max(signals[k], 1e-9)))
		fitting = fitting && stretch > 0.15 && (stretch < 4 || Dot(direction, direction) > 0.01)
		covariance = covariance.plusOuter(stretch, direction)
	}
	t.basis = directions(covariance)
	return fitting
}

func (v survey) valley(x []float64, simulationError float64) Valley {
	dual := v.basis.dual()
	information := v.signal().withEigenvalues(func(e float64) float64 { return max(0, e) }).seenFrom(dual)
	return Valley{
		X:          x,
		Covariance: information.plus(flattest/2, diagonal(len(x), 1)).Inverse().scaled(1 + simulationError),
		Terms:      dual.transposed().times(v.terms),
		Reported:   dual.transposed().times(v.reported),
	}
}
