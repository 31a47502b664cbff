package fit

import (
	"errors"
	"fmt"
	"math"

	"cogpad/internal/formula"
	"cogpad/models/internal/portable"
)

// A Param is one parameter of a Model. Free, Fixed, PerCondition and Formula make them.
type Param struct {
	Name         string  // what Make asks for
	Min          float64 // the lower bound; the search is on a log scale if Max is at least 10 times a Min above 0
	Max          float64 // the upper bound
	Value        float64 // where it is fixed; if it is free, a guess for the search to try, or 0 for none
	Fixed        bool    // it stays at Value, and needs no bounds
	PerCondition bool    // each condition gets its own value
	Formula      string  // how it depends on covariates, as "drift ~ distance"; the bounds hold on every trial

	usual    usualRange
	partOfRT bool // it is part of every response time, so the data lower its Max
	err      error
}

// A usualRange is where a standard model's parameter commonly lies when
// responses take 600 ms. The search starts there. In a slower task the range
// grows as (time/600)^power.
type usualRange struct{ from, to, power float64 }

// Free is a parameter that is fitted between two bounds.
func Free(name string, min, max float64) Param { return Param{Name: name, Min: min, Max: max} }

// Fixed is a parameter that stays at a value.
func Fixed(name string, value float64) Param { return Param{Name: name, Value: value, Fixed: true} }

// PerCondition is a parameter that is fitted between two bounds, in each condition apart.
func PerCondition(name string, min, max float64) Param {
	return Param{Name: name, Min: min, Max: max, PerCondition: true}
}

// Formula, given to Model.With, makes a parameter depend on the trials'
// covariates, and on their Condition or Participant. It has a coefficient for
// each term, coded as in R. "log(name) ~ …" makes the terms multiply, and
// "name ~ 1" frees a fixed parameter.
//
//	model.With(fit.Formula("drift ~ distance + congruency"))
func Formula(text string) Param {
	p := Param{Formula: text}
	_, p.Name, _, p.err = parseFormula(text)
	return p
}

func parseFormula(text string) (f formula.Formula, name string, logged bool, err error) {
	if f, err = formula.Parse(text); err != nil {
		return f, "", false, err
	}
	if len(f.Random) > 0 {
		return f, "", false, fmt.Errorf("the formula %q has the random effects %v; expected none, since fit.Each "+
			"gives each participant their own values", text, f.Random[0])
	}
	if columns := f.Response.Columns(); len(columns) == 1 {
		name, logged = columns[0], f.Response.Name() == "log("+formula.Quote(columns[0])+")"
	}
	if name == "" || !logged && name != f.Response.Name() {
		return f, "", false, fmt.Errorf(`the formula %q names no parameter; expected one before the ~, as in `+
			`"drift ~ distance" or "log(drift) ~ distance"`, text)
	}
	return f, name, logged, nil
}

func (p Param) check() error {
	switch {
	case p.err != nil:
		return p.err
	case p.Name == "":
		return errors.New("a parameter has no Name")
	case !finite(p.Value):
		return fmt.Errorf("parameter %q has the Value %v; expected a finite number", p.Name, p.Value)
	case p.Fixed && p.PerCondition, p.Formula != "" && (p.Fixed || p.PerCondition):
		return fmt.Errorf("parameter %q can have only one of Fixed, PerCondition and Formula", p.Name)
	case p.Fixed:
	case p.Formula != "" && p.Min == p.Max:
		return fmt.Errorf("parameter %q has a formula but no bounds; expected fit.Free(%[1]q, min, max) first, and "+
			"the fit.Formula given to With", p.Name)
	case !(p.Min < p.Max && finite(p.Max-p.Min)):
		return fmt.Errorf("parameter %q has the bounds %v and %v; expected finite ones with Min below Max, or "+
			"fit.Fixed", p.Name, p.Min, p.Max)
	case p.Value != 0 && (p.Value < p.Min || p.Value > p.Max):
		return fmt.Errorf("parameter %q starts at %v, outside its bounds of %v and %v", p.Name, p.Value, p.Min, p.Max)
	}
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func (p *Param) logarithmic() bool { return p.Min > 0 && p.Max >= 10*p.Min }

// at is the value that lies a share of the way from Min to Max.
func (p *Param) at(share float64) float64 {
	switch {
	case share >= 1:
		return p.Max
	case p.logarithmic():
		return p.clamp(p.Min * portable.Exp(share*portable.Log(p.Max/p.Min)))
	}
	return p.clamp(p.Min + float64(share*(p.Max-p.Min)))
}

// share undoes at.
func (p *Param) share(value float64) float64 {
	if p.logarithmic() {
		return portable.Log(p.clamp(value)/p.Min) / portable.Log(p.Max/p.Min)
	}
	return (p.clamp(value) - p.Min) / (p.Max - p.Min)
}

func (p *Param) clamp(value float64) float64 { return min(p.Max, max(p.Min, value)) }

// starts gives the shares between which a search begins, for data with this typical time.
func (p *Param) starts(time float64) (from, to float64) {
	if p.usual == (usualRange{}) {
		return 0, 1
	}
	factor := 1.0
	if time > 0 {
		factor = portable.Exp(p.usual.power * portable.Log(time/600))
	}
	if from, to = p.share(p.usual.from*factor), p.share(p.usual.to*factor); from == to {
		return 0, 1
	}
	return from, to
}
