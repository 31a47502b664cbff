package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A sample is the rows of a layer that belong to one group in one panel.
type sample struct {
	panel, group int
	rows         []row
}

// A row is an observation. Its y is NaN if it only breaks a line.
type row struct {
	x, y      float64
	low, high float64
	unit      int // the participant, or whatever else Per names
}

// samples reads a layer's columns, leaving out, with a warning, the rows that lack a value.
func (b *builder) samples(index int) ([]sample, error) {
	l := b.layers[index]
	units, err := b.units(index)
	if err != nil {
		return nil, err
	}
	var xs, ys, lows, highs []float64
	for _, c := range []struct {
		name   string
		values *[]float64
	}{{l.x, &xs}, {l.y, &ys}, {l.low, &lows}, {l.high, &highs}} {
		if c.name == "" || c.values == &xs && b.categorical {
			continue
		}
		if *c.values, err = l.data.Floats(c.name); err != nil {
			return nil, err
		}
	}
	groups := max(len(b.groups.levels), 1)
	rows := make([][]row, groups*len(b.out.Panels))
	var dropped omissions
	for i := range l.data.Len() {
		r := row{low: math.NaN(), high: math.NaN(), unit: units.code(index, i)}
		if !b.categorical {
			r.x = xs[i]
		} else if r.x = float64(b.categories.code(index, i)); r.x == absent {
			r.x = math.NaN()
		}
		if ys != nil {
			r.y = ys[i]
		}
		if highs != nil {
			r.low, r.high = lows[i], highs[i]
		} else if lows != nil {
			r.low, r.high = r.y-lows[i], r.y+lows[i]
		}
		if r.low > r.high {
			return nil, fmt.Errorf("row %d has an error bar from %v down to %v; check column %q",
				i, r.low, r.high, l.low)
		}
		if !finite(r.low + r.high) {
			r.low, r.high = math.NaN(), math.NaN()
		}
		panel, group := b.panels.code(index, i), b.groups.code(index, i)
		switch {
		case !finite(r.x):
			dropped.add(l.x)
			continue
		case panel == absent:
			dropped.add(b.split)
			continue
		case group == absent:
			dropped.add(l.by)
			continue
		case r.unit == absent && l.counting != automatic:
			dropped.add(l.per)
			continue
		case !finite(r.y):
			dropped.add(l.y)
			r.y, r.low, r.high = math.NaN(), math.NaN(), math.NaN()
		}
		if b.x.log && !b.categorical && r.x <= 0 {
			return nil, fmt.Errorf("a log axis cannot show %v, which is in column %q", r.x, l.x)
		}
		rows[panel*groups+group] = append(rows[panel*groups+group], r)
	}
	var samples []sample
	for i, rows := range rows {
		if rows != nil {
			samples = append(samples, sample{i / groups, i % groups, rows})
		}
	}
	return samples, b.account(l, dropped)
}

func (b *builder) units(index int) (factor, error) {
	only := builder{Chart: Chart{layers: make([]layer, len(b.layers))}, ordered: map[string]bool{}}
	only.layers[index] = b.layers[index]
	return only.factor("units", math.MaxInt, func(l layer) string { return l.per })
}

// omissions count the rows that a chart leaves out, and name the columns to blame.
type omissions struct {
	rows    int
	columns []string
}

func (o *omissions) add(column string) {
	if o.rows++; !slices.Contains(o.columns, column) {
		o.columns = append(o.columns, column)
	}
}

// account warns of the rows left out, or fails if no others remain.
func (b *builder) account(l layer, o omissions) error {
	var quoted []string
	for _, name := range o.columns {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	columns := strings.Join(quoted, " or ")
	switch n := l.data.Len(); {
	case n == 0:
		return fmt.Errorf("the %s has no rows to draw", l.kind)
	case o.rows == n:
		return fmt.Errorf("the %s has nothing to draw: in every row %s is missing or infinite",
			l.kind, cmp.Or(columns, "a value"))
	case o.rows > 0 && l.kind != curve && !l.downward:
		b.warn("the %s leaves out %d of %d rows, in which %s is missing or infinite", l.kind, o.rows, n, columns)
	}
	return nil
}
