package chart

import (
	"slices"

	"cogpad/stdlib/internal/figure"
)

// A wardrobe gives each series its colour, symbol, dash and place beside the
// others, and remembers them for the legend.
//
// A group looks the same in every layer. Layers without groups each have a
// look of their own, the first of them black.
type wardrobe struct {
	*builder
	groupLabels []string
	ofLayer     []figure.Look // for layers without groups
	hues        int
	firstShape  int   // 1 if the black layer has taken the circle
	firstDash   int   // 1 if the black layer has taken the solid line
	slots       []int // each layer's first place within a category
	slotCount   int
	keys        []figure.Key
	ranks       map[string]int // of the keys, by label
}

func (b *builder) looks() *wardrobe {
	w := &wardrobe{builder: b, groupLabels: b.groups.labels(), ranks: map[string]int{}}
	w.hues = len(b.palette.groups) + max(len(b.palette.layers)-1, 0)
	w.ofLayer, w.slots = make([]figure.Look, len(b.layers)), make([]int, len(b.layers))
	keys := layerKeys(b.layers)
	for i, l := range b.layers {
		if l.kind == bar {
			w.slots[i] = w.slotCount
			w.slotCount += w.groupsOf(l)
		}
		if l.by != "" {
			continue
		}
		if place := slices.Index(b.palette.layers, keys[i]); place > 0 {
			w.ofLayer[i].Index = len(b.palette.groups) + place - 1
			continue
		}
		w.ofLayer[i].Neutral = true
		if l.kind == line || l.kind == curve || l.kind == histogram || l.trend {
			w.firstDash = 1
		}
		if l.kind != curve {
			w.firstShape = 1
		}
	}
	return w
}

func (w *wardrobe) groupsOf(l layer) int {
	if l.by == "" {
		return 1
	}
	return len(w.groupLabels)
}

func (w *wardrobe) count(layers []layer, kinds ...kind) (n int) {
	for _, l := range layers {
		if slices.Contains(kinds, l.kind) {
			n++
		}
	}
	return n
}

// dress styles the series of one group of a layer.
func (w *wardrobe) dress(index, group int, all []figure.Series) {
	l := w.layers[index]
	look, label := w.ofLayer[index], words(l.name)
	if l.by != "" {
		look = figure.Look{Index: slices.Index(w.palette.groups, w.groups.levels[group])}
		if label != "" {
			label += ", "
		}
		label += w.groupLabels[group]
	}
	look.Of = max(w.hues, 1)
	if !look.Neutral {
		look.Shape = look.Index + w.firstShape
	}
	// Layers of one kind share their groups' colours, so dashes or symbols must tell them apart.
	earlier := 0
	if l.by != "" {
		grouped := slices.DeleteFunc(slices.Clone(w.layers[:index]), func(l layer) bool { return l.by == "" })
		if earlier = w.count(grouped, l.kind); l.kind == points || l.kind == scatter {
			earlier = w.count(grouped, points, scatter)
		}
	}
	rank := index*mostGroups + group
	for i := range all {
		s := &all[i]
		s.Look, s.Dash, s.Hollow = look, earlier, earlier%2 == 1
		if w.grey && !look.Neutral {
			s.Dash = earlier*w.hues + look.Index + w.firstDash
		}
		crowded := len(s.Points) > figure.MostWhiskers || w.hues > figure.Distinct
		if s.Mark == figure.Joined && (crowded || w.count(w.layers, points, scatter) > 0) {
			s.Mark = figure.Curve
		}
		if s.Lane = rank; w.categorical { // stagger turns ranks into lanes
			w.dodge(index, group, s)
			s.Lane -= group
		}
		if label != "" && s.Mark != figure.Faint {
			w.addKey(label, rank, s.Style)
		}
	}
}

func (w *wardrobe) addKey(label string, rank int, style figure.Style) {
	at := slices.IndexFunc(w.keys, func(key figure.Key) bool { return key.Label == label })
	if at < 0 {
		at, w.keys = len(w.keys), append(w.keys, figure.Key{Label: label})
		w.ranks[label] = rank
	}
	if key := &w.keys[at]; !slices.Contains(key.Styles, style) {
		key.Styles = append(key.Styles, style)
	}
}

// legend gives the plot its keys, those of each layer's groups in order.
func (w *wardrobe) legend() {
	if len(w.keys) > mostKeys {
		w.note("There are too many groups for a legend; their colours run from the first, darkest, to the last.")
		return
	}
	slices.SortStableFunc(w.keys, func(a, b figure.Key) int { return w.ranks[a.Label] - w.ranks[b.Label] })
	w.out.Legend, w.out.LegendTitle = w.keys, w.labelOf(w.shades, func(l layer) string { return l.by })
}
