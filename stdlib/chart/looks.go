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
	w := &wardrobe{builder: b, groupLabels: b.groups.labels(), hues: len(b.groups.levels), ranks: map[string]int{}}
	w.ofLayer, w.slots = make([]figure.Look, len(b.layers)), make([]int, len(b.layers))
	neutral := false
	for i, l := range b.layers {
		if l.kind == bar {
			w.slots[i] = w.slotCount
			w.slotCount += w.groupsOf(l)
		}
		if l.by != "" {
			continue
		}
		if same := slices.IndexFunc(b.layers[:i], func(other layer) bool { return other.by == "" && l.name != "" && other.name == l.name }); same >= 0 {
			w.ofLayer[i] = w.ofLayer[same]
		} else if !neutral {
			w.ofLayer[i].Neutral, neutral = true, true
			if l.kind == line || l.kind == curve || l.kind == histogram || l.trend {
				w.firstDash = 1
			}
			if l.kind != curve {
				w.firstShape = 1
			}
		} else {
			w.ofLayer[i].Index = w.hues
			w.hues++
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
		look = figure.Look{Index: group}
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
	for i := range all {
		s := &all[i]
		s.Look, s.Dash, s.Hollow = look, earlier, earlier%2 == 1
		if w.grey && !look.Neutral {
			s.Dash = earlier*w.hues + look.Index + w.firstDash
		}
		if s.Mark == figure.Joined && (len(s.Points) > mostSymbols || w.count(w.layers, points, scatter) > 0 || w.hues > figure.Distinct) {
			s.Mark = figure.Curve
		}
		if w.categorical {
			w.dodge(index, group, s)
		}
		if label != "" {
			w.addKey(label, index*mostGroups+group, s.Style)
		}
	}
}

// dodge moves a series aside within each category, so that groups do not hide each other.
func (w *wardrobe) dodge(index, group int, s *figure.Series) {
	l := w.layers[index]
	slot, slots, room := w.slots[index]+group, w.slotCount, 0.76
	if l.kind != bar && (slots == 0 || slots != w.groupsOf(l)) {
		slots = w.groupsOf(l)
		if l.kind != scatter && w.count(w.layers, scatter) == 0 {
			room = min(0.07*float64(slots), 0.5)
		}
	}
	width := room / float64(slots)
	for i := range s.Points {
		p := &s.Points[i]
		p.X += (float64(slot)+0.5)*width - room/2
		p.From, p.To = p.X-width/2, p.X+width/2
		if l.kind == scatter {
			// Steps of the golden ratio spread observations evenly, and alike on every run.
			p.X += (float64(uint32(i)*0x9E3779B9+1<<31)/(1<<32) - 0.5) * min(0.6*width, 0.3)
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
