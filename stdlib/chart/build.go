package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"cogpad/internal/suggest"
	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/internal/within"
	"cogpad/stdlib/table"
)

const (
	mostPoints     = 200_000
	mostCells      = 512 * 512
	mostCategories = 2000
	mostGroups     = 200
	mostPanels     = 64
	mostKeys       = 24
)

// build works out everything that c shows, and what its reader should be warned of.
func (c Chart) build(ctx context.Context) (f figure.Figure, warnings []string, err error) {
	if c.err != nil {
		return f, nil, c.err
	}
	f = figure.Figure{Title: words(c.title), Columns: 1, Grey: c.page.grey}
	parts := c.parts
	if parts == nil {
		parts = []Chart{c}
		parts[0].title, parts[0].order = "", nil
	} else {
		f.Columns = columnsFor(len(parts), c.across)
	}
	ordered, order := map[string]bool{}, c.order
	builders, criticals := make([]*builder, len(parts)), within.Criticals{}
	inPanel := func(i int, err error) error {
		if c.parts == nil {
			return err
		}
		return fmt.Errorf("panel %c: %w", 'A'+i, err)
	}
	for i, part := range parts {
		order, part.order = slices.Concat(order, part.order), slices.Concat(part.order, c.order)
		part.notes = slices.Concat(part.notes, c.notes)
		builders[i] = &builder{Chart: part, ctx: ctx, grey: f.Grey, ordered: ordered, criticals: criticals}
		if err := builders[i].findLevels(); err != nil {
			return f, nil, inPanel(i, err)
		}
	}
	sharePalettes(builders)
	for i, b := range builders {
		if err := b.plot(); err != nil {
			return f, nil, inPanel(i, err)
		}
		if len(parts) > 1 {
			b.out.Letter = string(rune('A' + i))
		}
		f.Plots, warnings = append(f.Plots, b.out), append(warnings, b.warnings...)
	}
	for _, value := range order {
		if !ordered[value] {
			return f, nil, fmt.Errorf("Order: no category, group or panel is %q%s",
				value, suggest.Clause(value, slices.Collect(maps.Keys(ordered))))
		}
	}
	return f, warnings, nil
}

func columnsFor(panels, asked int) int {
	switch {
	case asked > 0:
		return min(asked, panels)
	case panels == 4:
		return 2
	case panels > 9:
		return 4 + min(panels/25, 2)
	}
	return min(panels, 3)
}

// A builder makes one plot of a single chart.
type builder struct {
	Chart
	ctx     context.Context
	grey    bool
	ordered map[string]bool // every level met, to check Order against

	categories, groups, panels factor
	categorical, staggered     bool
	points, outside            int // drawn, and beyond a range that was asked for
	criticals                  within.Criticals
	palette                    palette
	out                        figure.Plot
	warnings                   []string
}

func (b *builder) warn(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !slices.Contains(b.warnings, message) {
		b.warnings = append(b.warnings, message)
	}
}

func (b *builder) note(text string) {
	if !slices.Contains(b.out.Notes, text) {
		b.out.Notes = append(b.out.Notes, text)
	}
}

// findLevels settles the layers, and finds their panels, categories and groups.
func (b *builder) findLevels() (err error) {
	b.out = figure.Plot{Title: words(b.title), Rules: b.rules, Columns: 1, Diagram: b.diagram}
	for _, note := range b.notes {
		b.note(note)
	}
	switch {
	case b.diagram != nil:
		return nil
	case len(b.layers) == 0:
		return errEmpty
	}
	b.layers = slices.Clone(b.layers)
	for i, l := range b.layers {
		if b.layers[i] = l.findParticipants(); slices.Contains(ofDistributions, l.kind) {
			if b.layers[i], err = b.sumUp(l); err != nil {
				return err
			}
		}
	}
	if err := b.findPanels(); err != nil || b.layers[0].kind == heat {
		return err
	}
	if err := b.findCategories(); err != nil {
		return err
	}
	b.groups, err = b.factor("groups", mostGroups, func(l layer) string { return l.by })
	return err
}

func (b *builder) plot() (err error) {
	switch {
	case b.diagram != nil:
		return nil
	case b.layers[0].kind == heat:
		return b.heatMap()
	}
	samples := make([][]sample, len(b.layers))
	for i := range b.layers {
		if samples[i], err = b.samples(i); err != nil {
			return err
		}
	}
	edges, err := b.binEdges(samples)
	if err != nil {
		return err
	}
	looks := b.looks()
	for i, l := range b.layers {
		drawn, err := b.series(l, samples[i], edges)
		if err != nil {
			return err
		}
		for j, s := range samples[i] {
			looks.dress(i, s.group, drawn[j])
			for p := range b.out.Panels {
				if panel := &b.out.Panels[p]; s.panel == p || !l.splits(b.split) {
					panel.Series = append(panel.Series, drawn[j]...)
				}
			}
		}
	}
	looks.stagger()
	looks.legend()
	return b.axes()
}

func (b *builder) findPanels() (err error) {
	b.panels, err = b.factor("panels", mostPanels, func(l layer) string {
		if l.splits(b.split) {
			return b.split
		}
		return ""
	})
	b.out.Panels = make([]figure.Panel, max(len(b.panels.levels), 1))
	for i, title := range b.panels.labels() {
		if b.panels.numeric || title == "true" || title == "false" {
			title = words(b.split) + " = " + title
		}
		b.out.Panels[i].Title = title
	}
	b.out.Columns = columnsFor(len(b.out.Panels), b.across)
	return err
}

// findCategories decides whether x is a number or a category.
func (b *builder) findCategories() (err error) {
	for _, l := range b.layers {
		kind, _ := l.data.Kind(l.x) // newChart found it
		if l.kind == bar || kind != table.Number && l.kind != histogram {
			b.categorical = true
		}
		if kind == table.Text && l.kind != histogram {
			b.suspectNumbers(l)
		}
	}
	if !b.categorical {
		return nil
	}
	for _, l := range b.layers {
		if l.kind == histogram || l.kind == curve || l.trend {
			return errors.New("a histogram, curve or trend needs numbers along x, " +
				"but bars and text make it an axis of categories")
		}
	}
	b.categories, err = b.factor("categories", mostCategories, func(l layer) string { return l.x })
	return err
}

// suspectNumbers warns of a column of numbers that a stray cell has turned into text.
func (b *builder) suspectNumbers(l layer) {
	texts, _ := l.data.Strings(l.x)
	numbers := 0
	for _, text := range texts {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			numbers++
		}
	}
	if _, err := l.data.Floats(l.x); err != nil && 2*numbers > len(texts) {
		b.warn("the chart spaces %q evenly, as categories: %v", l.x, err)
	}
}

// labelOf is the label asked for, or else the first layer's column.
func (b *builder) labelOf(s scale, column func(layer) string) string {
	if s.labelled {
		return words(s.label)
	}
	name := ""
	for _, l := range b.layers {
		if l.kind != curve {
			name = cmp.Or(name, column(l))
		}
	}
	return words(cmp.Or(name, column(b.layers[0])))
}
