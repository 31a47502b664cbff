package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"cogpad/stdlib/internal/stats/classical"
	"cogpad/stdlib/internal/stats/tail"
)

// An ANOVA is an analysis of variance with type III sums of squares, as R's afex gives it.
type ANOVA struct {
	// Method names the outcome, and the factors within and between people.
	Method string
	// Effects are the main effects and then the interactions.
	Effects []Effect
	// N counts the rows used, and Missing those left out for a missing value.
	N, Missing int
	Sample
}

// An Effect is a main effect or an interaction.
type Effect struct {
	// Name is a factor's, or such as "distance:side".
	Name string
	// F has DF and ErrorDF degrees of freedom. They, and so P, have Greenhouse and Geisser's correction.
	F, DF, ErrorDF, P float64
	// PartialEta2 is SS / (SS + ErrorSS). GeneralizedEta2 has every error's SS there, as if all the factors were
	// manipulated.
	PartialEta2, GeneralizedEta2 float64
	// Epsilon is the correction: the share of the degrees of freedom that is kept. It is 1 where none is needed.
	Epsilon float64
	// SS and ErrorSS are the sums of squares, and UncorrectedP is what P would be if sphericity held.
	SS, ErrorSS, UncorrectedP float64
	// MauchlyW and MauchlyP test sphericity. They are NaN where it cannot fail, or people are too few to tell.
	MauchlyW, MauchlyP float64
}

// ANOVA tests every main effect and interaction of some factors, after averaging each person's rows in each
// condition: t.ANOVA("rt", "participant", "congruency", "group").
//
// It sees from the data which factors vary within people, and leaves out the people who lack a condition.
// A column of numbers is a factor too, with a level for each value. The outcome and participant are as in TTest.
func (t *Table) ANOVA(outcome, participant string, factors ...string) (ANOVA, error) {
	if len(factors) == 0 {
		return ANOVA{}, errors.New(`expected a factor, as in ANOVA("rt", "participant", "congruency")`)
	}
	c, err := t.conditions(outcome, participant, factors)
	if err != nil {
		return ANOVA{}, err
	}
	slack := slices.Concat(c.slack...)
	if len(slack) == len(c.groups) {
		return ANOVA{}, errors.New("each group has one participant, so nothing measures how people differ")
	}
	design := Map(c.factors, func(f factor) classical.Factor {
		return classical.Factor{Levels: len(f.Levels), Within: f.within}
	})
	groups := Map(c.groups, func(means [][]float64) *mat.Dense {
		return mat.NewDense(len(means), len(means[0]), slices.Concat(means...))
	})
	a := ANOVA{Method: "Type III ANOVA of " + c.outcome + ", with " + c.kinds(), N: c.rows, Missing: c.missing}
	for _, e := range classical.ANOVA(design, groups) {
		var names []string
		for i, f := range c.factors {
			if e.Factors&(1<<i) != 0 {
				names = append(names, f.name)
			}
		}
		name := strings.Join(names, ":")
		if math.Sqrt(e.ErrorSS/e.ErrorDF) <= slices.Max(slack) {
			return ANOVA{}, fmt.Errorf("the effect of %s does not vary from person to person, so it has no F", name)
		}
		f, df, errorDF := e.SS/e.DF/(e.ErrorSS/e.ErrorDF), e.Epsilon*e.DF, e.Epsilon*e.ErrorDF
		a.Effects = append(a.Effects, Effect{name, f, df, errorDF, tail.F(f, df, errorDF), e.SS / (e.SS + e.ErrorSS),
			e.Generalized, e.Epsilon, e.SS, e.ErrorSS, tail.F(f, e.DF, e.ErrorDF), e.MauchlyW, e.MauchlyP})
	}
	if slices.ContainsFunc(a.Effects, func(e Effect) bool { return e.Epsilon < 1 }) {
		c.note("Degrees of freedom and p have Greenhouse and Geisser's correction for sphericity.")
	}
	a.Sample = c.Sample
	return a, nil
}

// kinds is such as "distance (3 levels, within) and group (2 levels, between)".
func (c *conditions) kinds() string {
	return strings.Join(Map(c.factors, func(f factor) string {
		if f.within {
			return fmt.Sprintf("%s (%d levels, within)", f.name, len(f.Levels))
		}
		return fmt.Sprintf("%s (%d levels, between)", f.name, len(f.Levels))
	}), " and ")
}

// Effect finds an effect by name.
func (a ANOVA) Effect(name string) (Effect, error) {
	return findTerm("effect", name, "analysis", a.Effects, func(e Effect) string { return e.Name })
}

// Report is a line for a paper.
func (e Effect) Report() string {
	return apaF(e.F, e.DF, e.ErrorDF, e.P) + ", ηp² = " + apaShare(e.PartialEta2, 2)
}

// Summary is how the result is shown.
func (a ANOVA) Summary() (tables []any, lines []string) {
	type row struct {
		Name                                                     string
		F, DF, ErrorDF, P, PartialEta2, GeneralizedEta2, Epsilon float64
	}
	rows := Map(a.Effects, func(e Effect) row {
		return row{e.Name, e.F, e.DF, e.ErrorDF, e.P, e.PartialEta2, e.GeneralizedEta2, e.Epsilon}
	})
	reports := Map(a.Effects, func(e Effect) string { return e.Name + ": " + e.Report() })
	return []any{rows}, a.lines(a.Method, a.N, a.Missing, reports...)
}
