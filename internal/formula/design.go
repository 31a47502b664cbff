package formula

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Intercept is the name of a design's column of ones.
const Intercept = "Intercept"

const mostCells = 100_000_000

// A Design is a design matrix, coded as R's model.matrix codes it.
type Design struct {
	// Names are such as "Intercept", "distance", "congruency=neutral" and "distance:congruency=neutral".
	Names []string
	// Columns has a slice of rows for each name. They may be the data's own, so do not change them.
	Columns [][]float64
	// Terms gives each column's place in the List of terms, or -1 for the intercept.
	Terms []int

	terms  Terms
	coding evaluator
}

// Design computes the terms in every row. A factor has a column for each level but its first, or for every level
// where no earlier term stands for the first.
func (t Terms) Design(data Data) (Design, error) { return t.design(newEvaluator(data)) }

// For codes other data with the same levels, centres and scales, as predictions need.
func (d Design) For(data Data) (Design, error) {
	d.coding.data = data
	return d.terms.design(d.coding)
}

func (t Terms) design(e evaluator) (Design, error) {
	n := e.data.Len()
	d := Design{terms: t, coding: evaluator{nil, e.scales, e.levels}}
	if t.Intercept {
		d.Names, d.Columns, d.Terms = []string{Intercept}, [][]float64{slices.Repeat([]float64{1}, n)}, []int{-1}
	}
	values, hasBaseline := map[string]Column{}, t.Intercept
	for i, term := range t.List {
		var product Design
		for j, v := range term {
			c, known := values[v.Name()]
			if !known {
				var err error
				if c, err = e.variable(v); err != nil {
					return Design{}, err
				}
				values[v.Name()] = c
			}
			coded := Design{Names: []string{v.Name()}, Columns: [][]float64{c.Numbers}}
			if c.IsFactor() {
				if len(c.Levels) == 1 {
					return Design{}, fmt.Errorf("column %q is %q in every row, so it explains nothing", v.Name(),
						c.Levels[0])
				}
				contrasts := hasBaseline && t.covers(i, slices.Delete(slices.Clone(term), j, j+1))
				hasBaseline = true
				if err := checkRoom(len(d.Names)+max(len(product.Names), 1)*(len(c.Levels)-1), n); err != nil {
					return Design{}, fmt.Errorf("with the %d levels of %q, %w", len(c.Levels), v.Name(), err)
				}
				coded = c.indicators(v.Name(), contrasts)
			}
			if j > 0 {
				coded = multiply(product, coded)
			}
			product = coded
		}
		d.Names, d.Columns = append(d.Names, product.Names...), append(d.Columns, product.Columns...)
		d.Terms = append(d.Terms, slices.Repeat([]int{i}, len(product.Names))...)
		if err := checkRoom(len(d.Names), n); err != nil {
			return Design{}, err
		}
	}
	return d, nil
}

func checkRoom(columns, rows int) error {
	if columns > MostTerms || columns*rows > mostCells {
		return fmt.Errorf("%d terms over %d rows are too many; the limits are %d terms and %d million terms times rows",
			columns, rows, MostTerms, mostCells/1_000_000)
	}
	return nil
}

// covers reports whether the intercept or one of the first few terms includes all of margin.
func (t Terms) covers(few int, margin Term) bool {
	return len(margin) == 0 || slices.ContainsFunc(t.List[:few], func(term Term) bool { return term.Includes(margin) })
}

// indicators has a column for each level. Contrasts leave out the first, or with sum coding give the last -1.
func (c Column) indicators(name string, contrasts bool) Design {
	var d Design
	last := int32(len(c.Levels) - 1)
	sumCoded := contrasts && c.sumCoded
	for i, level := range c.Levels {
		if sumCoded && int32(i) == last || contrasts && !sumCoded && i == 0 {
			continue
		}
		indicator := make([]float64, len(c.Codes))
		for row, code := range c.Codes {
			if code == int32(i) {
				indicator[row] = 1
			} else if sumCoded && code == last {
				indicator[row] = -1
			}
		}
		d.Names, d.Columns = append(d.Names, name+"="+level), append(d.Columns, indicator)
	}
	return d
}

func multiply(left, right Design) Design {
	var d Design
	for j, b := range right.Columns {
		for i, a := range left.Columns {
			d.Names = append(d.Names, left.Names[i]+":"+right.Names[j])
			d.Columns = append(d.Columns, floats.MulTo(make([]float64, len(a)), a, b))
		}
	}
	return d
}
