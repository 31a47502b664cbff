package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"cogpad/internal/formula"
	"cogpad/stdlib/internal/column"
)

// spelt turns an outcome or a predictor into part of a formula. A column's own name needs no backquotes, even in
// an interaction, and what has no sign in it can only be a name.
func (t *Table) spelt(text string) string {
	parts := Map(strings.Split(text, ":"), strings.TrimSpace)
	switch {
	case t.Has(text):
		return formula.Quote(text)
	case !slices.ContainsFunc(parts, func(part string) bool { return !t.Has(part) }):
		return strings.Join(Map(parts, formula.Quote), ":")
	case strings.ContainsAny(text, "~+-*/:^()|`<>=%") || strings.Trim(text, " 01") == "":
		return text
	}
	return formula.Quote(text)
}

// parse reads a formula, and spells the columns as the table does.
func (t *Table) parse(text string) (formula.Formula, error) {
	f, err := formula.Parse(text)
	if err != nil {
		return f, err
	}
	return f.Rename(func(name string) string {
		if c, err := t.column(name); err == nil {
			return c.Name
		}
		return name
	})
}

// outcome reads a column's name, or a function of columns such as "log(rt)".
func (t *Table) outcome(text string) (formula.Variable, error) {
	if !t.Has(text) && (strings.Contains(text, "~") || strings.TrimSpace(text) == "") {
		return formula.Variable{}, fmt.Errorf("found the outcome %q; expected a column, such as \"rt\"", text)
	}
	f, err := t.parse(t.spelt(text) + " ~ 1")
	if err == nil && len(f.Response.Columns()) == 0 {
		_, err = t.column(text)
	}
	return f.Response, err
}

// variables are the complete rows of some columns, as formulas read them.
type variables struct {
	*Table
	// labels says that the columns only name groups, so that "p4" among numbers is no slip.
	labels bool
}

// variables keeps the rows that have a value in each of the named columns.
func (t *Table) variables(names []string) (variables, error) {
	columns, err := t.named(names)
	if err != nil {
		return variables{}, err
	}
	var distinct []column.Column
	for _, c := range columns {
		if !slices.ContainsFunc(distinct, func(other column.Column) bool { return other.Name == c.Name }) {
			distinct = append(distinct, c)
		}
	}
	complete, err := assemble(completeCases(t.Len(), distinct))
	return variables{Table: complete}, err
}

func (v variables) Column(name string) (formula.Column, error) {
	c, err := v.column(name)
	if err != nil {
		return formula.Column{}, err
	}
	if c.Kind() != column.Text {
		numbers, err := finiteNumbers(c)
		return formula.Column{Numbers: numbers}, err
	}
	if !v.labels {
		err = checkForBadCell(c)
	}
	return levelsOf(c), err
}

// levels is one of the columns, as a factor.
func (v variables) levels(name string) formula.Column { return levelsOf(v.columns[v.index[name]]) }

// numbers computes an outcome.
func (v variables) numbers(outcome formula.Variable) ([]float64, error) {
	if j, plain := v.index[outcome.Name()]; plain {
		return finiteNumbers(v.columns[j])
	}
	c, err := outcome.Values(v)
	if err == nil && c.IsFactor() {
		err = fmt.Errorf("the outcome %s is a category; expected numbers", outcome.Name())
	}
	return c.Numbers, v.placed(err)
}

// placed gives the file and line of a row in which a formula has no value.
func (v variables) placed(err error) error {
	if bad, ok := errors.AsType[*formula.RowError](err); ok {
		return fmt.Errorf("%s: %s is %v; expected a finite number", v.columns[0].Place(bad.Row), bad.Variable,
			bad.Value)
	}
	return err
}

func finiteNumbers(c column.Column) ([]float64, error) {
	values, err := c.Numbers()
	if row := slices.IndexFunc(values, func(x float64) bool { return !(math.Abs(x) < 1e150) }); row >= 0 {
		return nil, c.Unexpected(row, "a finite number") // its square must be finite too
	}
	return values, err
}

func isConstant(values []float64) bool { return slices.Min(values) == slices.Max(values) }
