package fit

import (
	"cmp"
	"fmt"

	"cogpad/models/decision"
	"cogpad/models/trial"
)

// Decision is one of the standard models of package decision, for any task. Its
// parameters have the names of the model's fields, in lower case. It keeps the model's
// Evidence, Upper or Target, and takes its value for a free parameter as a guess.
//
//	fit.Decision(decision.Diffusion{}).With(fit.Formula("drift ~ coherence"), fit.Free("start", 0.2, 0.8))
//
// These are free, and the others are fixed at the model's values until With frees them:
//
//	Diffusion    drift, separation, nondecision
//	Collapsing   drift, separation, collapse, nondecision
//	LBA          drift, basedrift, startrange, gap, nondecision
//	LCA          drift, basedrift, threshold, nondecision
//	ShiftedWald  drift, threshold, shift, errorrate
//	ExGaussian   mu, sigma, tau, errorrate, and slope if it has Evidence
func Decision(model trial.Model) Model {
	switch m := model.(type) {
	case decision.Diffusion:
		return diffusion(m).asStandard()
	case decision.Collapsing:
		return collapsing(m).asStandard()
	case decision.LBA:
		return ballistic(m).asStandard()
	case decision.LCA:
		return leaky(m).asStandard()
	case decision.ShiftedWald:
		return shiftedWald(m).asStandard()
	case decision.ExGaussian:
		return exGaussian(m).asStandard()
	}
	return Model{err: fmt.Errorf("fit.Decision was given a %T; expected a decision.Diffusion, Collapsing, LBA, LCA, "+
		"ShiftedWald or ExGaussian, or a fit.Model of your own in place of the call", model)}
}

// usually is a free parameter, with where its search starts; see usualRange.
func usually(name string, guess, lowest, highest float64, usual usualRange) Param {
	if guess != 0 {
		lowest, highest = min(lowest, guess), max(highest, guess)
	}
	return Param{Name: name, Min: lowest, Max: highest, Value: guess, usual: usual}
}

// held is a fixed parameter that keeps its bounds, for a Formula to use.
func held(p Param) Param {
	p.Fixed = true
	return p
}

func latency(name string, guess float64) Param {
	p := usually(name, guess, 0, 60_000, usualRange{50, 450, 0.5})
	p.partOfRT = true
	return p
}

// With unit noise, a task that takes k times as long has bounds √k times as wide, and rates √k times as low.
func rate(name string, guess float64) Param {
	return usually(name, guess, -100, 100, usualRange{-0.5, 4, -0.5})
}

func separation(guess float64) Param {
	return usually("separation", guess, 0.05, 50, usualRange{0.6, 3, 0.5})
}

func startingPoint(value float64) Param {
	return held(usually("start", cmp.Or(value, 0.5), 0.02, 0.98, usualRange{0.35, 0.65, 0}))
}

func diffusion(m decision.Diffusion) Model {
	return Model{
		Name: "diffusion", Clock: Milliseconds,
		Params: []Param{
			rate("drift", m.Drift), separation(m.Separation), latency("nondecision", m.NonDecision),
			startingPoint(m.Start),
			held(usually("driftsd", m.DriftSD, 0, 10, usualRange{0.2, 1.5, -0.5})),
			held(usually("startrange", m.StartRange, 0, 0.95, usualRange{0.05, 0.5, 0})),
			held(latency("nondecisionrange", m.NonDecisionRange)), held(rate("basedrift", m.BaseDrift)),
		},
		Make: func(v Values) (trial.Model, error) {
			m := m
			m.Drift, m.Separation, m.NonDecision, m.Start = v("drift"), v("separation"), v("nondecision"), v("start")
			m.DriftSD, m.StartRange, m.NonDecisionRange = v("driftsd"), v("startrange"), v("nondecisionrange")
			m.BaseDrift = v("basedrift")
			return m, nil
		},
	}
}

func collapsing(m decision.Collapsing) Model {
	return Model{
		Name: "collapsing bounds", Clock: Milliseconds,
		Params: []Param{
			rate("drift", m.Drift), separation(m.Separation),
			usually("collapse", m.Collapse, 0, 10, usualRange{0, 0.6, -1}),
			latency("nondecision", m.NonDecision), startingPoint(m.Start), held(rate("basedrift", m.BaseDrift)),
		},
		Make: func(v Values) (trial.Model, error) {
			m := m
			m.Drift, m.Separation, m.Collapse = v("drift"), v("separation"), v("collapse")
			m.NonDecision, m.Start, m.BaseDrift = v("nondecision"), v("start"), v("basedrift")
			return m, nil
		},
	}
}

func ballistic(m decision.LBA) Model {
	return Model{
		Name: "LBA", Clock: Milliseconds,
		Params: []Param{
			usually("drift", m.Drift, -100, 100, usualRange{0, 3, 0}),
			usually("basedrift", m.BaseDrift, -10, 30, usualRange{0, 2.5, 0}),
			usually("startrange", m.StartRange, 0, 100, usualRange{0.1, 1.5, 1}),
			usually("gap", m.Gap, 0.001, 100, usualRange{0.2, 1.5, 1}), latency("nondecision", m.NonDecision),
			held(usually("driftsd", cmp.Or(m.DriftSD, 1), 0.05, 10, usualRange{0.5, 1.5, 0})),
			// 0 means the same as driftsd.
			held(Param{Name: "othersd", Min: 0.05, Max: 10, Value: m.OtherSD, usual: usualRange{0.5, 1.5, 0}}),
		},
		Make: func(v Values) (trial.Model, error) {
			m := m
			m.Drift, m.BaseDrift, m.StartRange, m.Gap = v("drift"), v("basedrift"), v("startrange"), v("gap")
			m.NonDecision, m.DriftSD, m.OtherSD = v("nondecision"), v("driftsd"), v("othersd")
			return m, nil
		},
	}
}

func leaky(m decision.LCA) Model {
	return Model{
		Name: "LCA", Clock: Milliseconds,
		Params: []Param{
			usually("drift", m.Drift, -30, 30, usualRange{0, 4, -0.5}),
			usually("basedrift", m.BaseDrift, -10, 30, usualRange{0, 4, -0.5}),
			usually("threshold", m.Threshold, 0.2, 20, usualRange{0.5, 2, 0.5}), latency("nondecision", m.NonDecision),
			held(usually("leak", m.Leak, 0, 20, usualRange{0.5, 6, -1})),
			held(usually("inhibition", m.Inhibition, 0, 20, usualRange{0.5, 6, -1})),
		},
		Make: func(v Values) (trial.Model, error) {
			m := m
			m.Drift, m.BaseDrift, m.Threshold = v("drift"), v("basedrift"), v("threshold")
			m.NonDecision, m.Leak, m.Inhibition = v("nondecision"), v("leak"), v("inhibition")
			return m, nil
		},
	}
}

func errorRate(guess float64) Param {
	return usually("errorrate", guess, 0, 1, usualRange{0.01, 0.4, 0})
}

func shiftedWald(m decision.ShiftedWald) Model {
	return Model{
		Name: "shifted Wald", Clock: Milliseconds,
		Params: []Param{
			usually("drift", m.Drift, 0.01, 100, usualRange{1, 8, -0.5}),
			usually("threshold", m.Threshold, 0.02, 100, usualRange{0.4, 2.5, 0.5}), latency("shift", m.Shift),
			errorRate(m.ErrorRate), held(rate("basedrift", m.BaseDrift)),
		},
		Make: func(v Values) (trial.Model, error) {
			m := m
			m.Drift, m.Threshold, m.Shift = v("drift"), v("threshold"), v("shift")
			m.ErrorRate, m.BaseDrift = v("errorrate"), v("basedrift")
			return m, nil
		},
	}
}

func exGaussian(m decision.ExGaussian) Model {
	slope := usually("slope", m.Slope, -20_000, 20_000, usualRange{-50, 50, 1})
	slope.Fixed = m.Evidence == nil
	return Model{
		Name: "ex-Gaussian", Clock: Milliseconds,
		Params: []Param{
			usually("mu", m.Mu, 1, 600_000, usualRange{300, 650, 1}),
			usually("sigma", m.Sigma, 1, 200_000, usualRange{20, 150, 1}),
			usually("tau", m.Tau, 1, 600_000, usualRange{30, 300, 1}), errorRate(m.ErrorRate), slope,
		},
		Make: func(v Values) (trial.Model, error) {
			m := m
			m.Mu, m.Sigma, m.Tau, m.ErrorRate, m.Slope = v("mu"), v("sigma"), v("tau"), v("errorrate"), v("slope")
			return m, nil
		},
	}
}
