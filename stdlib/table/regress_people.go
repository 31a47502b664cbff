package table

import (
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/formula"
	"cogpad/stdlib/internal/stats/mixed"
)

// allowFor makes a regression's tests count people, where each has several rows, unless its formula says how to.
func (d *design) allowFor(who string, people formula.Column) error {
	isPeople := func(c formula.Column) bool { return len(c.Levels) == len(people.Levels) && nestedIn(c, people) }
	values := map[string]formula.Column{}
	for _, v := range slices.Concat(d.formula.Fixed.List...) {
		if _, known := values[v.Name()]; known {
			continue
		}
		c, _ := v.Values(d.data) // the design has been made of it
		if values[v.Name()] = c; isPeople(c) {
			d.model.warn("With %q as a predictor, the tests are about these rows, not about people in general.",
				v.Name())
			return nil
		}
	}
	within := withinTerms(d.formula.Fixed.List, people, values)

	modelled, lacking := false, slices.Clone(within)
	for _, r := range d.formula.Random {
		if groups, _ := d.groups(r.Group); isPeople(groups) || slices.Contains(r.Group.Columns(), who) {
			modelled = true
			lacking = slices.DeleteFunc(lacking, slices.Concat(slices.Concat(r.Terms.List...), r.Group).Includes)
		}
	}
	switch {
	case modelled && len(lacking) > 0 && mixed.MostRows(people.Codes, len(people.Levels)) > 2:
		d.model.note("With no random slope for %s, the tests assume that people do not differ in that.",
			strings.Join(Map(lacking, formula.Term.Name), " or "))
	case modelled:
	case varying(people, formula.Column{Numbers: d.y}) == 0 && len(d.random) == 0:
		return d.averageOver(people)
	default:
		d.model.note("People have several rows each, so the random effects of %q were added.", who)
		return d.addEffects(formula.Quote(who), people, within, values)
	}
	return nil
}

// withinTerms gives the part of each term that varies within people, the smallest first.
func withinTerms(terms []formula.Term, people formula.Column, values map[string]formula.Column) []formula.Term {
	var within []formula.Term
	for _, term := range terms {
		part := formula.Term(Filter(term, func(v formula.Variable) bool {
			return varying(people, values[v.Name()]) > 1
		}))
		same := func(other formula.Term) bool { return len(other) == len(part) && other.Includes(part) }
		if len(part) > 0 && !slices.ContainsFunc(within, same) {
			within = append(within, part)
		}
	}
	slices.SortStableFunc(within, func(a, b formula.Term) int { return len(a) - len(b) })
	return within
}

// averageOver gives each person one row, for an outcome such as age that is the same in all of theirs.
func (d *design) averageOver(people formula.Column) error {
	means := func(values []float64) []float64 { return Map(byLevel(people, values), exactMean) }
	d.y, d.fixed.Columns = means(d.y), Map(d.fixed.Columns, means)
	d.model.note("%q is the same in all of a person's rows, so it was fitted to each person's mean predictors.",
		d.formula.Response.Name())
	if terms := len(d.fixed.Names); len(d.y) <= terms {
		return fmt.Errorf("%q has one value for each person, so %d terms need %d people; there are %d",
			d.formula.Response.Name(), terms, terms+1, len(d.y))
	}
	return nil
}
