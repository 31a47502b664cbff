package table

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"cogpad/internal/formula"
	"cogpad/internal/report"
	"cogpad/stdlib/internal/stats/linear"
	"cogpad/stdlib/internal/stats/mixed"
)

const (
	// mostCorrelated is how many random effects a person gets, by default, with all their correlations.
	mostCorrelated = 8
	// worseFit is the p of a likelihood-ratio test below which correlations are kept. It is lenient, since
	// leaving out a real one costs more than keeping a needless one.
	worseFit = 0.2
)

// addedEffects are the participants' random effects, where the user wrote none.
type addedEffects struct {
	from int // their place among the formula's
	// full has every correlation, or is "" if those would be too many. separate has a term for each SD.
	full     string
	separate []string
	// people counts them, and df is that less the coefficients that do not vary within them.
	people, df float64
	// atZero says that some of them were found not to vary.
	atZero bool
}

// addEffects gives each person an intercept, and every slope that their rows allow.
func (d *design) addEffects(who string, people formula.Column, within []formula.Term,
	values map[string]formula.Column) error {
	isBetween := func(x []float64) bool { return varying(people, formula.Column{Numbers: x}) == 0 }
	n := len(people.Levels)
	d.added = &addedEffects{
		from: len(d.random), people: float64(n), df: float64(max(1, n-max(1, len(Filter(d.fixed.Columns, isBetween))))),
		full: correlatedEffects(who, people, within, values), separate: d.separateEffects(who, within, values),
	}
	if d.added.full == "" {
		d.model.note("They are uncorrelated, since each person has more than %d.", mostCorrelated)
	}
	return d.setAdded(cmp.Or(d.added.full, strings.Join(d.added.separate, " + ")))
}

// correlatedEffects writes the fullest random effects. Where a person has one row for each
// condition, the largest interaction is the residual, and so is left out.
func correlatedEffects(who string, people formula.Column, within []formula.Term,
	values map[string]formula.Column) string {
	rows, effects, slopes := mixed.MostRows(people.Codes, len(people.Levels)), 1, []string{"1"}
	for _, term := range within {
		width := 1
		for _, v := range term {
			width *= max(1, len(values[v.Name()].Levels)-1)
		}
		if effects+width < rows {
			effects, slopes = effects+width, append(slopes, term.String())
		}
	}
	if effects > mostCorrelated {
		return ""
	}
	return fmt.Sprintf("(%s | %s)", strings.Join(slopes, " + "), who)
}

// separateEffects writes effects with no correlations, in a way that depends on no predictor's zero or first level:
// numbers are centred, and a category's levels share one SD, as in an analysis of variance.
func (d *design) separateEffects(who string, within []formula.Term, values map[string]formula.Column) []string {
	effects, taken := []string{"(1 | " + who + ")"}, map[string]int{who: 1}
	for _, term := range within {
		group, numbers := who, []string{}
		for _, v := range term {
			if name, c := (formula.Term{v}).String(), values[v.Name()]; c.IsFactor() {
				group += ":" + name
			} else if mean, sd := stat.MeanStdDev(c.Numbers, nil); math.Abs(mean) < 1e-9*sd {
				numbers = append(numbers, name)
			} else {
				numbers = append(numbers, "scale("+name+", scale = FALSE)")
			}
		}
		f, _ := formula.Parse(group) // it is made of parsed variables
		levels, _ := d.groups(f.Fixed.List[0])
		if taken[group]++; taken[group] >= mixed.MostRows(levels.Codes, len(levels.Levels)) {
			continue
		}
		slope := "1"
		if len(numbers) > 0 {
			slope = "0 + " + strings.Join(numbers, ":")
		}
		effects = append(effects, fmt.Sprintf("(%s | %s)", slope, group))
	}
	return effects
}

// setAdded puts effects in place of those that were added before.
func (d *design) setAdded(effects string) error {
	f, err := formula.Parse(effects)
	if err != nil {
		return err
	}
	d.formula.Random = slices.Concat(d.formula.Random[:d.added.from], f.Random)
	d.random, d.model.Formula = slices.Clip(d.random[:d.added.from]), d.formula.String()
	return d.codeRandom()
}

type mixedFitter func(context.Context, linear.Basis, []mixed.Effects, []float64) (mixed.Fit, error)

// fitMixed fits the design. Added effects that prove more than the data can estimate lose
// their correlations, if that fits as well, and then the slopes whose SD is 0.
func (d *design) fitMixed(fitter mixedFitter) (mixed.Fit, error) {
	fit, err := fitter(report.Caller(), d.basis, d.random, d.y)
	if d.added == nil {
		return fit, err
	}
	if err == nil && d.isSound(fit) {
		return fit, nil
	}
	separate := d.added.full == ""
	if !separate && len(d.added.separate) > 1 {
		simpler, simplerFit, ok := d.refit(fitter, d.added.separate)
		if ok && (err != nil || !fit.Converged || fitsAsWell(simplerFit, fit)) {
			*d, fit, err, separate = simpler, simplerFit, nil, true
			d.model.note("The data could not estimate all of %s, so uncorrelated effects took its place.", d.added.full)
		} else if ok {
			d.model.note("Their correlations were kept, since the model fits worse without them.")
		}
	}
	if err != nil {
		return fit, fmt.Errorf("%w (the participants' random effects were added, since people have several rows "+
			"each: %s)", err, d.model.Formula)
	}
	if d.isSound(fit) {
		return fit, nil
	}
	if separate {
		fit = d.dropAbsent(fitter, fit)
	}
	d.added.atZero = true
	return fit, nil
}

func (d *design) isSound(fit mixed.Fit) bool {
	return fit.Converged && !slices.Contains(fit.Singular[d.added.from:], true)
}

// refit fits a copy of the design with other added effects, and reports whether that converged.
func (d *design) refit(fitter mixedFitter, effects []string) (design, mixed.Fit, bool) {
	other := *d
	if err := other.setAdded(strings.Join(effects, " + ")); err != nil {
		return other, mixed.Fit{}, false
	}
	fit, err := fitter(report.Caller(), other.basis, other.random, other.y)
	return other, fit, err == nil && fit.Converged
}

func fitsAsWell(simpler, full mixed.Fit) bool {
	spared := float64(max(full.Parameters-simpler.Parameters, 1))
	return distuv.ChiSquared{K: spared}.Survival(simpler.Deviance-full.Deviance) > worseFit
}

// dropAbsent leaves out the separate slopes whose SD is 0, which changes no estimate. The intercept stays.
func (d *design) dropAbsent(fitter mixedFitter, fit mixed.Fit) mixed.Fit {
	var kept, absent []string
	for i, effect := range d.added.separate {
		if i > 0 && fit.Singular[d.added.from+i] {
			absent = append(absent, effect)
		} else {
			kept = append(kept, effect)
		}
	}
	if absent == nil {
		return fit
	}
	simpler, simplerFit, ok := d.refit(fitter, kept)
	if !ok {
		return fit
	}
	*d = simpler
	d.model.note("Left out for an SD of 0: %s.", strings.Join(absent, ", "))
	return simplerFit
}
