package chart

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cogpad/models/analogy"
	"cogpad/models/relation"
	"cogpad/stdlib/internal/ladder"
)

// Limits on what a mapping's picture spells out.
const (
	mostRungs   = 120 // in a section
	longestItem = 60
	deepestItem = 8
)

// Mapping draws an analogy's base and target side by side. A line joins the entities and the
// propositions that correspond, and a broken arrow leads to each inference.
func Mapping(m analogy.Mapping) Chart {
	for _, fact := range slices.Concat(m.Base, m.Target, m.Inferences) {
		if err := fact.Validate(); err != nil {
			return Chart{err: err}
		}
	}
	if len(m.Entities)+len(m.Steps)+len(m.Base) == 0 {
		return Chart{err: errors.New("the mapping is empty; expected one such as Must(analogy.Map(ctx, base, " +
			"target))[0]")}
	}
	d := newDrawnMapping(m)
	var entities []ladder.Row
	for _, entity := range slices.Sorted(maps.Keys(m.Entities)) {
		entities = append(entities, rung(entity, m.Entities[entity], ladder.Matched))
	}
	var unmatched [2][]ladder.Item
	for _, fact := range outermost(d.Base) {
		if inference := d.carriedOver(fact); d.inferred[plain(inference)] {
			d.addRows(fact, &inference, 0, 0)
		} else if d.touches(fact) {
			d.addRows(fact, nil, 0, 0)
		} else {
			unmatched[0] = outline(unmatched[0], fact, 0)
		}
	}
	for _, fact := range outermost(d.Target) {
		if !d.used[plain(fact)] {
			unmatched[1] = outline(unmatched[1], fact, 0)
		}
	}
	for _, fact := range m.Inferences { // a researcher's own model may infer in other ways
		if !d.shown[plain(fact)] {
			d.rows = append(d.rows, rung("…", fact.String(), ladder.Inferred))
		}
	}
	rest := make([]ladder.Row, max(len(unmatched[0]), len(unmatched[1])))
	for side, items := range unmatched {
		for i, item := range items {
			rest[i].Items[side] = item
		}
	}
	drawing := ladder.Ladder{Headings: [2]string{"Base", "Target"}}
	for _, s := range []ladder.Section{
		{Heading: "Entities", Rows: entities}, {Heading: "Structure", Rows: d.rows}, {Heading: "Unmatched", Rows: rest},
	} {
		if len(s.Rows) > mostRungs {
			s.Heading += fmt.Sprintf(" (the first %d of %d rows)", mostRungs, len(s.Rows))
			s.Rows = s.Rows[:mostRungs]
		}
		if len(s.Rows) > 0 {
			drawing.Sections = append(drawing.Sections, s)
		}
	}
	return diagram("mapping of a base onto a target", drawing).noted(captionOf(m))
}

func captionOf(m analogy.Mapping) string {
	caption := "Lines join what corresponds."
	if len(m.Inferences) > 0 {
		caption = "Lines join what corresponds, and broken arrows lead to inferences."
	}
	caption += fmt.Sprintf(" The score is %.4g.", m.Score)
	if m.Tied {
		caption += " The model has no reason to prefer this mapping to some other."
	}
	if m.CutShort && !m.Optimal {
		caption += " The model stopped before it was done."
	}
	return caption
}

// A drawnMapping has its propositions by their text, and the rows that its structure has so far.
type drawnMapping struct {
	analogy.Mapping
	partners                      map[string]relation.Fact
	used, inferred, shown, opened map[string]bool
	rows                          []ladder.Row
}

func newDrawnMapping(m analogy.Mapping) *drawnMapping {
	d := &drawnMapping{Mapping: m, partners: map[string]relation.Fact{},
		used: map[string]bool{}, inferred: map[string]bool{}, shown: map[string]bool{}, opened: map[string]bool{}}
	for _, step := range m.Steps {
		d.partners[plain(step.Base)], d.used[plain(step.Target)] = step.Target, true
		if m.Base == nil {
			d.Base = append(d.Base, step.Base)
		}
	}
	for _, fact := range m.Inferences {
		d.inferred[plain(fact)] = true
	}
	return d
}

func plain(f relation.Fact) string { return f.Weighted(1).String() }

func nestedIn(f relation.Fact) (nested []relation.Fact) {
	for _, arg := range f.Args {
		if arg.Fact != nil {
			nested = append(nested, *arg.Fact)
		}
	}
	return nested
}

// outermost leaves out repeats and the facts that are nested in others, and puts the higher-order ones first.
func outermost(facts []relation.Fact) (outer []relation.Fact) {
	seen := map[string]bool{}
	var enter func(relation.Fact)
	enter = func(f relation.Fact) {
		for _, nested := range nestedIn(f) {
			if text := plain(nested); !seen[text] {
				seen[text] = true
				enter(nested)
			}
		}
	}
	for _, fact := range facts {
		enter(fact)
	}
	for _, fact := range facts {
		if text := plain(fact); !seen[text] {
			seen[text], outer = true, append(outer, fact)
		}
	}
	nests := func(f relation.Fact) int { return min(1, len(nestedIn(f))) }
	slices.SortStableFunc(outer, func(a, b relation.Fact) int { return nests(b) - nests(a) })
	return outer
}

// outline adds a fact and those within it to one side's items.
func outline(items []ladder.Item, f relation.Fact, depth int) []ladder.Item {
	items = append(items, ladder.Item{Text: item(headOf(f, depth < deepestItem)), Depth: depth})
	for _, nested := range nestedIn(f) {
		if depth < deepestItem {
			items = outline(items, nested, depth+1)
		}
	}
	return items
}

func (d *drawnMapping) touches(f relation.Fact) bool {
	_, matched := d.partners[plain(f)]
	return matched || slices.ContainsFunc(nestedIn(f), d.touches)
}

// carriedOver puts a base fact in the target's terms, as an inference has it.
func (d *drawnMapping) carriedOver(f relation.Fact) relation.Fact {
	if name, renamed := d.Relations[f.Relation]; renamed {
		f.Relation = name
	}
	f.Args = slices.Clone(f.Args)
	for i, arg := range f.Args {
		if arg.Fact != nil {
			f.Args[i].Fact = new(d.carriedOver(*arg.Fact))
		} else if f.Args[i].Symbol = d.Entities[arg.Symbol]; f.Args[i].Symbol == "" {
			f.Args[i].Symbol = "?" + strings.TrimPrefix(arg.Symbol, "?")
		}
	}
	return f
}

// addRows draws a base fact and those within it. The inference is what it becomes, if it is part of one.
// A fact that was opened before is written on one line.
func (d *drawnMapping) addRows(f relation.Fact, inference *relation.Fact, depth, targetDepth int) {
	text, other, kind := plain(f), inference, ladder.Inferred
	if partner, matched := d.partners[text]; matched {
		other, kind, inference = &partner, ladder.Matched, nil
	}
	open := !d.opened[text] && depth < deepestItem
	d.opened[text] = true
	row := ladder.Row{Items: [2]ladder.Item{{Text: item(headOf(f, open)), Depth: depth}}}
	if other == nil {
		targetDepth = -1
	} else {
		row.Items[1], row.Rung = ladder.Item{Text: item(headOf(*other, open)), Depth: targetDepth}, kind
		d.shown[plain(*other)] = true
	}
	d.rows = append(d.rows, row)
	for i, arg := range f.Args {
		switch {
		case arg.Fact == nil || !open:
		case inference != nil:
			d.addRows(*arg.Fact, inference.Args[i].Fact, depth+1, targetDepth+1)
		default:
			d.addRows(*arg.Fact, nil, depth+1, targetDepth+1)
		}
	}
}

// headOf writes a fact, with "…" for each nested one if those are to follow on rows of their own.
func headOf(f relation.Fact, open bool) string {
	if !open || len(nestedIn(f)) == 0 {
		return f.String()
	}
	f.Args = slices.Clone(f.Args)
	for i, arg := range f.Args {
		if arg.Fact != nil {
			f.Args[i] = relation.Term{Symbol: "…"}
		}
	}
	return f.String()
}

func item(text string) string {
	return ansi.Truncate(words(strings.ReplaceAll(text, "\n", " ")), longestItem, "…")
}

func rung(left, right string, kind ladder.Rung) ladder.Row {
	return ladder.Row{Items: [2]ladder.Item{{Text: item(left)}, {Text: item(right)}}, Rung: kind}
}
