package fit

import (
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/formula"
	"cogpad/internal/suggest"
	"cogpad/models/trial"
)

// The labels of a trial, which formulas and charts may use like covariates.
const (
	conditionColumn   = "Condition"
	participantColumn = "Participant"
)

// covariates presents trials to a formula.
type covariates []trial.Trial

func (c covariates) Len() int { return len(c) }

func (c covariates) names() []string {
	return append(c[0].Names(), conditionColumn, participantColumn)
}

// spelling is the trials' own spelling of a name that may be in another case.
func (c covariates) spelling(name string) string {
	names := c.names()
	if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 &&
		!slices.Contains(names, name) {
		return names[i]
	}
	return name
}

func textOf(t *trial.Trial, name string) (text string, ok bool) {
	switch {
	case t.Has(name):
		return t.Text(name), true
	case name == conditionColumn:
		return t.Condition, true
	case name == participantColumn:
		return t.Participant, true
	}
	return "", false
}

// Column puts a factor's levels in alphabetical order, as R does, so that the
// meaning of a coefficient does not depend on which trial came first.
func (c covariates) Column(name string) (column formula.Column, err error) {
	numbers := 0
	for i := range c {
		if c[i].IsNumber(name) {
			numbers++
		} else if _, ok := textOf(&c[i], name); !ok {
			names := covariates(c[i:]).names()
			return column, fmt.Errorf("there is no covariate %q among %q%s", name, names, suggest.Clause(name, names))
		}
	}
	if numbers == len(c) {
		column.Numbers = make([]float64, len(c))
		for i := range c {
			column.Numbers[i] = c[i].Number(name)
		}
		return column, nil
	}
	texts := make([]string, len(c))
	for i := range c {
		texts[i], _ = textOf(&c[i], name)
	}
	column.Levels = slices.Compact(slices.Sorted(slices.Values(texts)))
	for _, text := range texts {
		code, _ := slices.BinarySearch(column.Levels, text)
		column.Codes = append(column.Codes, int32(code))
	}
	return column, nil
}
