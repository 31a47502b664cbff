package chart

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Spread is what error bars show.
type Spread int

const (
	// CI is the mean's 95% confidence interval, from Student's t.
	CI Spread = iota
	// SE is one standard error of the mean, each way.
	SE
	// SD is one standard deviation, each way.
	SD
	// None draws no error bars.
	None
)

// String is the constant's name.
func (s Spread) String() string {
	if s < CI || s > None {
		return fmt.Sprintf("Spread(%d)", int(s))
	}
	return [...]string{"CI", "SE", "SD", "None"}[s]
}

// each changes c, or every chart of its Panels.
func (c Chart) each(change func(*Chart)) Chart {
	change(&c)
	c.parts = slices.Clone(c.parts)
	for i := range c.parts {
		change(&c.parts[i])
	}
	return c
}

// set changes each layer that has the columns and is of one of the kinds, and fails if none is.
func (c Chart) set(method string, kinds []kind, columns []string, change func(*layer)) Chart {
	changed := false
	var lacking error
	c = c.each(func(c *Chart) {
		c.layers = slices.Clone(c.layers)
		for i := range c.layers {
			l := &c.layers[i]
			if !slices.Contains(kinds, l.kind) {
				lacking = cmp.Or(lacking, fmt.Errorf("it does not apply to a %s", l.kind))
				continue
			}
			var err error
			for _, name := range columns {
				if _, absent := l.data.Kind(name); absent != nil {
					err, lacking = absent, absent
				}
			}
			if err == nil {
				change(l)
				changed = true
			}
		}
	})
	if !changed {
		return c.fail(fmt.Errorf("%s: %w", method, cmp.Or(lacking, errEmpty)))
	}
	return c
}

var (
	errEmpty = errors.New("the chart is empty; start with chart.Line, Points, Scatter, Bar, Histogram or Heat")

	ofMeans  = []kind{line, points, bar}
	ofValues = []kind{line, points, bar, scatter}
	// ofAverages are the kinds that average over people.
	ofAverages = slices.Concat(ofMeans, ofDistributions)
	ofGroups   = slices.Concat(ofAverages, []kind{scatter, histogram})
	ofTables   = slices.Concat(ofGroups, []kind{heat})
)

// By gives each value of a column its own colour and symbol, and a place in the
// legend. Like the other methods that name columns, it applies to every layer that has them.
func (c Chart) By(column string) Chart {
	return c.set("By", ofGroups, []string{column}, func(l *layer) { l.by = column })
}

// Split draws a panel for each value of a column, all with the same axes. A
// layer without that column appears in every panel.
func (c Chart) Split(column string) Chart {
	return c.set("Split", ofTables, []string{column}, func(*layer) {}).each(func(c *Chart) {
		if slices.ContainsFunc(c.layers, func(l layer) bool { return l.splits(column) }) {
			c.split = column
		}
	})
}

func (l layer) splits(column string) bool {
	return column != "" && l.kind != curve && l.data.Has(column)
}

// Within names the participants' column, where its name does not say so. Means
// are then over participants, and error bars are Cousineau and Morey's, which
// suit comparisons within people. A table's Means gives the same numbers.
func (c Chart) Within(column string) Chart {
	return c.set("Within", ofAverages, []string{column}, func(l *layer) { l.counting, l.per = withinUnits, column })
}

// Per first averages the rows of each participant, or whatever else the column
// names, and gives each mean its ordinary interval over them, which includes how
// they differ overall. Per("") takes every row as independent. For Quantiles,
// Delta and ConditionalAccuracy, Per is the same as Within.
func (c Chart) Per(column string) Chart {
	kinds := slices.Concat(ofMeans, []kind{heat})
	if column == "" {
		return c.set("Per", kinds, nil, func(l *layer) { l.counting, l.per = overRows, "" })
	}
	return c.set("Per", slices.Concat(kinds, ofDistributions), []string{column}, func(l *layer) {
		l.counting, l.per = overUnits, column
	})
}

// Individuals draws each participant's own means as a faint line behind those of the group.
func (c Chart) Individuals() Chart {
	return c.set("Individuals", ofMeans, nil, func(l *layer) { l.individuals = true })
}

// Errors chooses the error bars of means: chart.CI (the default), SE, SD or None.
func (c Chart) Errors(spread Spread) Chart {
	if spread < CI || spread > None {
		return c.fail(fmt.Errorf("Errors takes chart.CI, chart.SE, chart.SD or chart.None, not %d", int(spread)))
	}
	return c.set("Errors", ofAverages, nil, func(l *layer) { l.spread, l.low, l.high = spread, "", "" })
}

// PlusMinus takes error bars from a column that holds their length each way,
// such as a standard error. The data must have one row for each point.
func (c Chart) PlusMinus(column string) Chart {
	return c.set("PlusMinus", ofValues, []string{column}, func(l *layer) { l.low, l.high = column, "" })
}

// Between takes error bars from two columns that hold their ends. The data must have one row for each point.
func (c Chart) Between(low, high string) Chart {
	return c.set("Between", ofValues, []string{low, high}, func(l *layer) { l.low, l.high = low, high })
}

// Trend adds the least-squares line through each group's points. On a log axis it is fitted to the logarithms.
func (c Chart) Trend() Chart {
	return c.set("Trend", []kind{scatter, points}, nil, func(l *layer) { l.trend = true })
}

// BinWidth sets the width of a histogram's bins, whose edges are its multiples.
// On a log axis the width is in powers of ten.
func (c Chart) BinWidth(width float64) Chart {
	if !finite(width) || width <= 0 {
		return c.fail(fmt.Errorf("BinWidth must be above 0, but is %v", width))
	}
	return c.set("BinWidth", []kind{histogram}, nil, func(l *layer) { l.binWidth = width })
}

// Named labels, in the legend, the layers that have no name yet.
func (c Chart) Named(name string) Chart {
	return c.set("Named", append([]kind{curve}, ofGroups...), nil, func(l *layer) { l.name = cmp.Or(l.name, name) })
}

// Order puts these categories, groups or panels first, in this order. Otherwise
// numbers ascend, and text comes in the order in which it first appears.
func (c Chart) Order(values ...string) Chart {
	c.order = slices.Clone(values)
	return c
}

// Reference draws a dashed line across the chart at a height, such as chance.
func (c Chart) Reference(y float64) Chart {
	if !finite(y) {
		return c.fail(fmt.Errorf("Reference needs a number, but was given %v", y))
	}
	return c.each(func(c *Chart) { c.rules = slices.Concat(c.rules, []float64{y}) })
}

// Title sets a heading.
func (c Chart) Title(title string) Chart {
	c.title = title
	return c
}

// Labels names the axes, in place of the columns' names. "" leaves one unnamed.
func (c Chart) Labels(x, y string) Chart {
	return c.each(func(c *Chart) { c.x.label, c.y.label, c.x.labelled, c.y.labelled = x, y, true, true })
}

// Legend names the legend, or a heat map's colour scale, in place of the column's name.
func (c Chart) Legend(title string) Chart {
	return c.each(func(c *Chart) { c.shades.label, c.shades.labelled = title, true })
}

// LogX makes the horizontal axis logarithmic.
func (c Chart) LogX() Chart { return c.each(func(c *Chart) { c.x.log = true }) }

// LogY makes the vertical axis logarithmic.
func (c Chart) LogY() Chart { return c.each(func(c *Chart) { c.y.log = true }) }

// XRange sets the ends of the horizontal axis. Means still include the rows outside it.
func (c Chart) XRange(from, to float64) Chart {
	return c.fix("XRange", from, to, func(c *Chart) *scale { return &c.x })
}

// YRange sets the ends of the vertical axis. Means still include the rows outside it.
func (c Chart) YRange(from, to float64) Chart {
	return c.fix("YRange", from, to, func(c *Chart) *scale { return &c.y })
}

// ColorRange sets the ends of a heat map's colour scale. One that is symmetric
// about zero runs from blue through white to red.
func (c Chart) ColorRange(from, to float64) Chart {
	return c.set("ColorRange", []kind{heat}, nil, func(*layer) {}).
		fix("ColorRange", from, to, func(c *Chart) *scale { return &c.shades })
}

func (c Chart) fix(method string, from, to float64, of func(*Chart) *scale) Chart {
	if !finite(to-from) || tooClose(from, to) {
		return c.fail(fmt.Errorf("%s needs two different numbers, but was given %v and %v", method, from, to))
	}
	return c.each(func(c *Chart) {
		s := of(c)
		s.from, s.to, s.fixed = from, to, true
	})
}
