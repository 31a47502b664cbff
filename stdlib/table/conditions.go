package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cogpad/internal/formula"
	"cogpad/internal/participant"
	"cogpad/stdlib/internal/column"
)

// mostConditions bounds the combinations of the factors within people, and of those between them.
const mostConditions = 500

// conditions hold each person's mean in each condition of a factorial design.
type conditions struct {
	outcome string
	factors []factor
	// groups has an entry for each combination of the factors between people. In it, each person has a mean for each
	// combination of the factors within people. The last factor changes fastest.
	groups [][][]float64
	// slack is, for each person in each group, how far rounding may have moved their means or a difference of them.
	slack         [][]float64
	rows, missing int
	Sample
}

type factor struct {
	name string
	formula.Column
	within bool
	stride int // how far apart its levels lie, among the combinations of its kind
}

// conditions averages each person's rows, and leaves out the people who lack a condition.
func (t *Table) conditions(outcome, who string, factors []string) (*conditions, error) {
	response, err := t.outcome(outcome)
	if err != nil {
		return nil, err
	}
	if who == "" {
		who, _ = participant.Column(t)
	}
	keys := factors
	if who != "" {
		keys = append([]string{who}, factors...)
	}
	columns, err := t.named(keys)
	if err != nil {
		return nil, err
	}
	names := []string{response.Name()}
	for _, c := range columns {
		if slices.Contains(names, c.Name) {
			return nil, fmt.Errorf("%q is given twice; expected an outcome, the participant and then the factors",
				c.Name)
		}
		names = append(names, c.Name)
	}
	data, err := t.variables(append(response.Columns(), names[1:]...))
	if err != nil {
		return nil, err
	}
	if data.Len() == 0 {
		return nil, fmt.Errorf("no row has a value for each of %s", listed(data.Columns()))
	}
	y, err := data.numbers(response)
	if err != nil {
		return nil, err
	}
	c := &conditions{outcome: response.Name(), missing: t.Len() - data.Len()}
	people := formula.Column{Levels: make([]string, len(y)), Codes: sortRows(len(y), nil)} // a row each
	if who != "" {
		people = data.levels(columns[0].Name)
		if err := c.checkUnit(t, columns[0]); err != nil {
			return nil, err
		}
	}
	for _, name := range names[len(names)-len(factors):] {
		if err := c.addFactor(data.columns[data.index[name]], people); err != nil {
			return nil, err
		}
	}
	kept, err := c.average(people, y)
	if c.People = len(kept); who != "" {
		c.exclude(columns[0], kept)
	}
	return c, err
}

// checkUnit refuses a column that cannot stand for the participants. Items can, for an analysis by items.
func (c *conditions) checkUnit(t *Table, unit column.Column) error {
	const fewestItems = 5
	units := int(rank(unit).levels)
	if units == 1 {
		return fmt.Errorf(`%q has one level, and a test over people needs several; `+
			`to test one person's trials, give "" as the participant`, unit.Name)
	}
	who, known := participant.Column(t)
	if !known && units == 2 && unit.Len() > 2 && !participant.Named(unit.Name) {
		return fmt.Errorf(`%q has only 2 levels; expected the participant, or "" if each row is a person, `+
			`before the factors. If it does name two people, Rename it to "participant"`, unit.Name)
	}
	if !known || who == unit.Name {
		return nil
	}
	both := completeCases(t.Len(), []column.Column{unit, t.columns[t.index[who]]})
	inner, people := levelsOf(both[0]), levelsOf(both[1])
	if len(inner.Levels) > len(people.Levels) && nestedIn(inner, people) {
		return fmt.Errorf("each %q belongs to one %q, so they are not independent; give %q as the participant, "+
			"or Drop it if it names no people", unit.Name, who, who)
	}
	if units < fewestItems && !participant.Named(unit.Name) {
		return fmt.Errorf("%q has only %d levels; expected the participant, %q, before the factors",
			unit.Name, units, who)
	}
	if !participant.Named(unit.Name) {
		c.note("This is a test over the levels of %q. For one over people, give %q as the participant.", unit.Name, who)
	}
	return nil
}

func (c *conditions) addFactor(values column.Column, people formula.Column) error {
	if err := checkForBadCell(values); err != nil {
		return err
	}
	f := factor{name: values.Name, Column: levelsOf(values), stride: 1}
	if len(f.Levels) == 1 {
		return fmt.Errorf("%q is %s in every row, so there is nothing to compare", f.name, column.Quote(f.Levels[0]))
	}
	several := varying(people, f.Column)
	if f.within = several > 0; f.within && 2*several < len(people.Levels) {
		return fmt.Errorf("%q varies in %d of %d participants, so it is neither within people nor between them; "+
			"check their names and rows, or use Regress", f.name, several, len(people.Levels))
	}
	for i, earlier := range c.factors {
		if earlier.within == f.within {
			c.factors[i].stride *= len(f.Levels)
		}
	}
	c.factors = append(c.factors, f)
	if n := c.count(f.within); n > mostConditions {
		return fmt.Errorf("with the %d levels of %q there are %d conditions; the limit is %d. For a slope, use Regress",
			len(f.Levels), f.name, n, mostConditions)
	}
	return nil
}

// count is the number of combinations of one kind of factor.
func (c *conditions) count(within bool) int {
	n := 1
	for _, f := range c.factors {
		if f.within == within {
			n *= len(f.Levels)
		}
	}
	return n
}

// place is a row's combination of one kind of factor.
func (c *conditions) place(within bool, row int32) (place int) {
	for i := range c.factors {
		if f := &c.factors[i]; f.within == within {
			place += int(f.Codes[row]) * f.stride
		}
	}
	return place
}

// label is such as "side=left, size=2".
func (c *conditions) label(within bool, place int) string {
	own := Filter(c.factors, func(f factor) bool { return f.within == within })
	return strings.Join(Map(own, func(f factor) string { return f.name + "=" + f.Levels[f.levelAt(place)] }), ", ")
}

func (f factor) levelAt(place int) int { return place / f.stride % len(f.Levels) }

func (c *conditions) average(people formula.Column, y []float64) (kept []string, err error) {
	c.groups, c.slack = make([][][]float64, c.count(false)), make([][]float64, c.count(false))
	cells, lacking := make([][]float64, c.count(true)), make([]int, c.count(true))
	for person, rows := range byLevel(people, sortRows(len(y), nil)) {
		largest := 0.0
		for _, row := range rows {
			place := c.place(true, row)
			cells[place], largest = append(cells[place], y[row]), max(largest, math.Abs(y[row]))
		}
		if slices.ContainsFunc(cells, func(values []float64) bool { return len(values) == 0 }) {
			c.ExcludedRows += len(rows)
		} else {
			group := c.place(false, rows[0])
			c.groups[group] = append(c.groups[group], Map(cells, exactMean))
			c.slack[group] = append(c.slack[group], 1e-13*largest)
			c.rows, kept = c.rows+len(rows), append(kept, people.Levels[person])
		}
		for place := range cells {
			if len(cells[place]) == 0 {
				lacking[place]++
			}
			cells[place] = cells[place][:0]
		}
	}
	if most := slices.Max(lacking); len(kept) < 2 && most > 0 {
		return nil, fmt.Errorf("%d of %d participants have every condition, and %d lack %s; expected at least 2. "+
			"Regress needs no complete design", len(kept), len(people.Levels), most, c.label(true,
			slices.Index(lacking, most)))
	}
	if len(kept) < 2 {
		return nil, fmt.Errorf("a test needs 2 participants with a value of %q; there is 1", c.outcome)
	}
	if empty := slices.IndexFunc(c.groups, func(people [][]float64) bool { return len(people) == 0 }); empty >= 0 {
		return nil, fmt.Errorf("nobody with every condition has %s, so the design is rank deficient",
			c.label(false, empty))
	}
	if 2*len(kept) < len(people.Levels) {
		c.warn("Most participants lack a condition and were left out; Regress would use them all.")
	}
	return kept, nil
}
