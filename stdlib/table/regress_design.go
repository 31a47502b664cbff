package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/formula"
	"cogpad/stdlib/internal/stats/linear"
	"cogpad/stdlib/internal/stats/mixed"
)

// A design is a regression that is ready to be fitted.
type design struct {
	formula formula.Formula
	data    variables
	y       []float64
	fixed   formula.Design
	basis   linear.Basis
	random  []mixed.Effects // one for each of the formula's
	added   *addedEffects   // nil unless the participants were given random effects unasked
	model   Model
}

// formula joins an outcome and its predictors. A whole formula may stand in the outcome's place.
func (t *Table) formula(example, outcome string, predictors []string) (formula.Formula, error) {
	text, joint := t.spelt(outcome), " ~ "
	if strings.Contains(outcome, "~") && !t.Has(outcome) {
		joint = " + "
	} else if len(predictors) == 0 {
		return formula.Formula{}, errors.New("expected an outcome and its predictors, as in " + example)
	}
	for _, predictor := range Map(predictors, t.spelt) {
		if joint == " + " && strings.HasPrefix(strings.TrimSpace(predictor), "-") {
			joint = " "
		}
		text, joint = text+joint+predictor, " + "
	}
	f, err := t.parse(text)
	switch {
	case err != nil:
		return f, err
	case len(f.Response.Columns()) == 0:
		return f, fmt.Errorf("the formula %q has no outcome; expected a column before the ~", text)
	case slices.Contains(f.Columns(), f.Response.Name()):
		return f, fmt.Errorf("%q is both the outcome and a predictor", f.Response.Name())
	case !f.Fixed.Intercept && len(f.Fixed.List) == 0:
		return f, fmt.Errorf("the formula %q has neither an intercept nor a predictor", text)
	}
	return f, nil
}

func (t *Table) newDesign(example, outcome string, predictors []string, readY func(*design) error) (*design, error) {
	f, err := t.formula(example, outcome, predictors)
	if err != nil {
		return nil, err
	}
	names := append(f.Response.Columns(), f.Columns()...)
	columns, err := t.named(names)
	if err != nil {
		return nil, err
	}
	d := &design{formula: f, model: Model{Converged: true}}
	who, repeated := d.model.findPeople(t, columns)
	if repeated {
		names = append(names, who)
	}
	if d.data, err = t.variables(names); err != nil {
		return nil, err
	}
	if err := checkRows(len(f.Fixed.List)+1, d.data.Len()); d.data.Len() == 0 {
		return nil, err
	}
	if err := readY(d); err != nil {
		return nil, err
	}
	if d.fixed, err = f.Fixed.Design(d.data); err != nil {
		return nil, d.data.placed(err)
	}
	if err := d.codeRandom(); err != nil {
		return nil, err
	}
	if err := checkRows(len(d.fixed.Names), len(d.y)); err != nil {
		return nil, err
	}
	if isConstant(d.y) {
		return nil, fmt.Errorf("column %q is %v in every row, so there is nothing to explain", f.Response.Name(),
			d.y[0])
	}
	if repeated {
		if err := d.allowFor(who, d.data.levels(who)); err != nil {
			return nil, err
		}
	}
	d.model.Formula = d.formula.String()
	d.basis, err = linear.NewBasis(d.fixed.Names, d.fixed.Columns)
	return d, err
}

func checkRows(terms, rows int) error {
	if rows <= terms {
		return fmt.Errorf("a regression with %d terms needs %d rows with every value; there are %d", terms, terms+1,
			rows)
	}
	return nil
}

func (d *design) groups(term formula.Term) (formula.Column, error) {
	groups, err := term.Groups(variables{d.data.Table, true})
	return groups, d.data.placed(err)
}

// codeRandom computes those of the formula's random effects that are new.
func (d *design) codeRandom() error {
	for _, r := range d.formula.Random[len(d.random):] {
		groups, err := d.groups(r.Group)
		if err != nil {
			return err
		}
		z, err := r.Terms.Design(d.data)
		if err != nil {
			return d.data.placed(err)
		}
		d.random = append(d.random,
			mixed.Effects{Group: r.Group.Name(), Levels: len(groups.Levels), Codes: groups.Codes,
				Names: z.Names, Columns: z.Columns, Independent: r.Independent})
	}
	return nil
}
