package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/participant"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/within"
	"cogpad/stdlib/table"
)

// ofDistributions are the kinds that a table's method sums up, after which they are drawn as lines.
var ofDistributions = []kind{quantiles, delta, conditionalAccuracy}

// Quantiles draws the vincentised quantiles of a column of times: each
// participant's own, averaged over participants, as a table's Quantiles gives them.
//
//	chart.Quantiles(trials, "rt").By("congruency")
func Quantiles(data any, time string) Chart { return newChart(data, layer{kind: quantiles, x: time}) }

// Delta draws a delta plot: at each quantile, the difference between the two
// levels of a condition against their mean, as a table's Delta gives them.
//
//	chart.Delta(trials, "rt", "congruency")
func Delta(data any, time, condition string) Chart {
	return newChart(data, layer{kind: delta, x: time, y: condition}).Reference(0)
}

// ConditionalAccuracy draws accuracy against time, in bins of each participant's
// own trials, as a table's ConditionalAccuracy gives them.
//
//	chart.ConditionalAccuracy(trials, "rt", "correct").By("congruency")
func ConditionalAccuracy(data any, time, correct string) Chart {
	return newChart(data, layer{kind: conditionalAccuracy, x: time, y: correct})
}

// Shares sets the probabilities of Quantiles and Delta. The default is 0.1, 0.3, 0.5, 0.7 and 0.9.
func (c Chart) Shares(shares ...float64) Chart {
	return c.set("Shares", []kind{quantiles, delta}, nil, func(l *layer) { l.cuts.Shares = slices.Clone(shares) })
}

// Bins sets the number of bins of ConditionalAccuracy. The default is 5.
func (c Chart) Bins(n int) Chart {
	if n < 1 {
		return c.fail(fmt.Errorf("Bins must be at least 1, but is %d", n))
	}
	return c.set("Bins", []kind{conditionalAccuracy}, nil, func(l *layer) { l.cuts.Bins = n })
}

// sumUp turns a layer of trials into a line through the table that sums up their distribution.
func (b *builder) sumUp(l layer) (layer, error) {
	var by []string
	for _, name := range []string{l.by, b.split} {
		if l.splits(name) && (by == nil || !strings.EqualFold(name, by[0])) {
			by = append(by, name)
			b.keepOrder(l.data, name)
		}
	}
	if l.per == "" {
		l.per, _ = participant.Column(l.data)
	}
	drawn := layer{kind: line, name: l.name, by: l.by, x: "Time", xLabel: l.x, counting: overRows}
	var err error
	switch l.kind {
	case quantiles:
		drawn.x, drawn.y, drawn.xLabel, drawn.yLabel = "Share", "Mean", "Quantile", l.x
		drawn.data, err = l.cuts.Quantiles(l.data, l.x, l.per, by...)
	case delta:
		drawn.y = "Difference"
		drawn.data, err = l.cuts.Delta(l.data, l.x, l.per, l.y, by...)
	default:
		drawn.y = "Accuracy"
		drawn.data, err = l.cuts.ConditionalAccuracy(l.data, l.x, l.y, l.per, by...)
	}
	if err != nil {
		return l, err
	}
	// The errors below are dropped, as each name is one that those methods give.
	if contrasts, _ := drawn.data.Strings("Contrast"); l.kind == delta {
		drawn.yLabel = contrasts[0]
	}
	switch l.spread {
	case CI:
		drawn.low, drawn.high = "Low", "High"
	case SE, SD:
		drawn.low = l.spread.String()
	}
	intervals, _ := drawn.data.Levels("Interval")
	for _, interval := range intervals {
		b.note(l.caption(map[string]within.Kind{"within": within.Within, "ordinary": within.Between}[interval]))
	}
	if dropped, _ := drawn.data.Ints("Dropped"); len(dropped) > 0 && slices.Max(dropped) > 0 {
		b.note(fmt.Sprintf("Each point leaves out at most %s without every condition.",
			column.Counted(slices.Max(dropped), "participant")))
	}
	b.warnOfMissing(l, drawn.data)
	drawn.data, _ = drawn.data.Complete(drawn.x)
	return drawn, nil
}

// keepOrder keeps a column's words in the order in which they first appear, since a summary sorts them.
func (b *builder) keepOrder(t *table.Table, name string) {
	if texts, numeric, _ := levelTexts(t, name); !numeric && !t.IsOrdered(name) {
		b.order = slices.Clone(b.order)
		for _, text := range texts {
			if len(b.order) < mostGroups+mostPanels && !slices.Contains(b.order, text) {
				b.order = append(b.order, text)
			}
		}
	}
}

// warnOfMissing counts the rows that a summary could not use. It repeats a condition's count at each of its cuts.
func (b *builder) warnOfMissing(l layer, summary *table.Table) {
	missing, _ := summary.Ints("Missing")
	cuts, _ := summary.Levels(cmp.Or(map[kind]string{conditionalAccuracy: "Bin"}[l.kind], "Share"))
	rows := 0
	for _, n := range missing {
		rows += n
	}
	if rows > 0 {
		b.warn("the %s leaves out %d of %d rows, which lack a value", l.kind, rows/len(cuts), l.data.Len())
	}
}
