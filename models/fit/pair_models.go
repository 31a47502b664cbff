package fit

import (
	"slices"

	"cogpad/models/compare"
)

// Network is the network that p describes, trained on the pairs, with its
// cycles mapped to milliseconds. It is trained for the Goal of the data.
//
// "rate" is free, from a tenth of p's to four times it, and "inhibition" from
// 0 to 10. Under the delta rule "gain" is free in place of "rate". "noise",
// "threshold", "steepness" and "tau" are fixed at p's values; With frees them.
func Network(p compare.Params, pairs []compare.Pair) Model {
	pairs = slices.Clone(pairs)
	rate, gain := around("rate", p.Rate), Fixed("gain", p.Gain)
	if p.Rule == compare.Delta {
		rate, gain = Fixed("rate", p.Rate), around("gain", p.Gain)
	}
	return Model{
		Name: "network", Clock: Mapped,
		Params: []Param{
			rate, {Name: "inhibition", Max: max(10, 2*p.Inhibition), Value: p.Inhibition}, gain,
			Fixed("noise", p.Noise), Fixed("threshold", p.Threshold), Fixed("steepness", p.Steepness),
			Fixed("tau", p.Tau),
		},
		Build: func(v Values) (compare.Model, error) {
			p := p
			p.Goal = v.Goal()
			p.Rate, p.Inhibition, p.Gain = v("rate"), v("inhibition"), v("gain")
			p.Noise, p.Threshold, p.Steepness, p.Tau = v("noise"), v("threshold"), v("steepness"), v("tau")
			return compare.Train(p, pairs)
		},
	}.asStandard()
}

func around(name string, value float64) Param {
	return Param{Name: name, Min: value / 10, Max: value * 4, Value: value}
}

// Welford is compare.Welford, in milliseconds. "intercept" (0 to 5,000) and
// "slope" (0 to 2,000) are free. So are "sd" (5 to 2,000) and "guess" (0 to 1),
// which a target that they cannot affect leaves out.
func Welford() Model {
	return Model{
		Name: "Welford", Clock: Milliseconds,
		Params: []Param{Free("intercept", 0, 5000), Free("slope", 0, 2000), Free("sd", 5, 2000), Free("guess", 0, 1)},
		Build: func(v Values) (compare.Model, error) {
			return compare.Welford{Intercept: v("intercept"), Slope: v("slope"), SD: v("sd"), Guess: v("guess")}, nil
		},
	}.asStandard()
}

// Diffusion is compare.Diffusion on a scale, in milliseconds. "drift" (0.01 to
// 50), "bound" (0.1 to 5) and "nondecision" (0 to 2,000) are free, and
// "basedrift" is fixed at 0. For the diffusion of any task, see Decision.
func Diffusion(scale compare.Scale) Model {
	return Model{
		Name: scale.String() + " diffusion", Clock: Milliseconds,
		Params: []Param{
			Free("drift", 0.01, 50), Free("bound", 0.1, 5),
			{Name: "nondecision", Max: 2000, usual: usualRange{50, 450, 1}}, {Name: "basedrift", Max: 20, Fixed: true},
		},
		Build: func(v Values) (compare.Model, error) {
			return compare.Diffusion{
				Drift: v("drift"), Bound: v("bound"), NonDecision: v("nondecision"), BaseDrift: v("basedrift"),
				Scale: scale,
			}, nil
		},
	}.asStandard()
}

// LinearANS is compare.LinearANS. "weber" (0.01 to 5)
// and "guess" (0 to 1) are free.
func LinearANS() Model {
	return ans("linear ANS", func(weber, guess float64) compare.Model {
		return compare.LinearANS{Weber: weber, Guess: guess}
	})
}

// LogANS is compare.LogANS. "weber" (0.01 to 5) and
// "guess" (0 to 1) are free.
func LogANS() Model {
	return ans("log ANS", func(weber, guess float64) compare.Model {
		return compare.LogANS{Weber: weber, Guess: guess}
	})
}

func ans(name string, build func(weber, guess float64) compare.Model) Model {
	return Model{
		Name: name, Clock: Milliseconds,
		Params: []Param{Free("weber", 0.01, 5), Free("guess", 0, 1)},
		Build:  func(v Values) (compare.Model, error) { return build(v("weber"), v("guess")), nil },
	}.asStandard()
}
