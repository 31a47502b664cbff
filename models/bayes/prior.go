package bayes

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"cogpad/models/internal/prepared"
)

// A Prior says what is expected of one parameter, or of one term of its formula, before the data are seen.
// Normal, LogNormal and Apart make them. All its numbers are on its Scale.
type Prior struct {
	Name   string  // as in a result's rows: "separation", or "drift (coherence)"
	Scale  Scale   // on which people's values are normally distributed
	Mean   float64 // of the normal prior for the group's mean
	SD     float64 // of that prior; above 0
	Spread float64 // the scale of the half-normal prior for the SD between people; unused for an effect between people
	Cauchy bool    // whether that prior is half-Cauchy, which allows for a much larger SD
}

// A Scale is a way to stretch a parameter's values.
type Scale int

// The scales.
const (
	Linear Scale = iota // the values themselves
	Log                 // their logarithms
	Logit               // log((value − Min) / (Max − value)), which never leaves the parameter's bounds
	Flat                // there is no group: each person's value is uniform between the bounds
)

// String names the scale.
func (s Scale) String() string {
	if names := []string{"linear", "log", "logit", "flat"}; s >= 0 && int(s) < len(names) {
		return names[s]
	}
	return fmt.Sprint(int(s))
}

// Normal makes people's values normal, around a mean that is itself Normal(mean, sd), with an SD that is
// half-normal with the scale spread.
func Normal(name string, mean, sd, spread float64) Prior {
	return Prior{Name: name, Scale: Linear, Mean: mean, SD: sd, Spread: spread}
}

// LogNormal is Normal for the logarithms of people's values.
func LogNormal(name string, mean, sd, spread float64) Prior {
	return Prior{Name: name, Scale: Log, Mean: mean, SD: sd, Spread: spread}
}

// Apart gives a parameter no group: each person's value is uniform between its bounds, whatever the others' are.
func Apart(name string) Prior { return Prior{Name: name, Scale: Flat} }

func (p Prior) check(c coefficient) error {
	positive := func(x float64) bool { return x > 0 && !math.IsInf(x, 1) }
	switch {
	case p.Scale < Linear || p.Scale > Flat:
		return fmt.Errorf("its Scale is %d; expected bayes.Linear, Log, Logit or Flat", int(p.Scale))
	case c.Term != "" && p.Scale != Linear:
		return fmt.Errorf(`it is a term of a formula, and terms add up; expected bayes.Normal, with "log(%s) ~ …" as `+
			"the formula if they should multiply", c.Name)
	case p.Scale == Log && c.Max <= 0:
		return fmt.Errorf("its upper bound is %v, so it has no logarithm", c.Max)
	case p.Scale == Flat:
	case !positive(p.SD) || !positive(math.Abs(p.Mean)+1):
		return fmt.Errorf("its Mean is %v and its SD %v; expected finite numbers, and an SD above 0", p.Mean, p.SD)
	case !c.between && !positive(p.Spread):
		return fmt.Errorf("its Spread is %v; expected a number above 0", p.Spread)
	}
	return nil
}

// A coefficient is one of the model's, with its prior.
type coefficient struct {
	prepared.Coefficient
	prior   Prior
	between bool // whether it is an effect on the group's mean, of which people have no values of their own
}

// value takes a number on the prior's scale to the model's own.
func (c *coefficient) value(x float64) float64 {
	switch c.prior.Scale {
	case Log:
		return math.Exp(x)
	case Logit:
		return c.Min + (c.Max-c.Min)/(1+math.Exp(-x))
	case Flat:
		return c.Min + (c.Max-c.Min)*distuv.UnitNormal.CDF(x)
	}
	return x
}

// A priorRow shows a prior. Expects is the range that holds 95% of it, in the parameter's own units.
type priorRow struct{ Prior, Expects, Scale, OfMean, OfSD string }

func (c *coefficient) priorRow() priorRow {
	const z = 1.96
	p, row := c.prior, priorRow{c.Label, "", c.prior.Scale.String(), "none", "none"}
	if p.Scale == Flat {
		p = Prior{SD: 1}
	} else {
		row.OfMean = fmt.Sprintf("Normal(%.3g, %.3g)", p.Mean, p.SD)
	}
	if family := map[bool]string{false: "HalfNormal", true: "HalfCauchy"}[p.Cauchy]; p.Spread > 0 && !c.between {
		row.OfSD = fmt.Sprintf("%s(%.3g)", family, p.Spread)
	}
	row.Expects = fmt.Sprintf("%.4g to %.4g", c.value(p.Mean-z*p.SD), c.value(p.Mean+z*p.SD))
	return row
}

// spreadShare is the prior's scale for the SD between people, as a share of the prior SD of their mean.
const spreadShare = 0.7

// usualPrior lets one SD on each side of the mean span the parameter's usual range. Where that is its whole range,
// the mean is about uniform between the bounds.
func usualPrior(c prepared.Coefficient) Prior {
	logit := func(x, otherwise float64) float64 {
		if x <= c.Min || x >= c.Max {
			return otherwise
		}
		return math.Log((x - c.Min) / (c.Max - x))
	}
	const nearlyUniform = 1.7
	low, high := logit(c.Low, math.NaN()), logit(c.High, math.NaN())
	switch {
	case math.IsNaN(low) && math.IsNaN(high):
		low, high = -nearlyUniform, nearlyUniform
	case math.IsNaN(low):
		low = min(high, nearlyUniform) - 2*nearlyUniform
	case math.IsNaN(high):
		high = max(low+1, nearlyUniform)
	}
	sd := (high - low) / 2
	return Prior{Name: c.Label, Scale: Logit, Mean: low + sd, SD: sd, Spread: spreadShare * sd}
}
