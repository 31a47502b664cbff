package chart

import (
	"cmp"
	"slices"

	"cogpad/stdlib/internal/figure"
)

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

// stagger gives series their lanes if any error bars would lie on top of each other.
// A group has one lane in every panel, which a model's line for that group follows.
func (w *wardrobe) stagger() {
	var ranks []int
	collide := false
	for _, panel := range w.out.Panels {
		var bars []figure.Point
		for _, s := range panel.Series {
			if s.HasWhiskers() {
				ranks, bars = append(ranks, s.Lane), append(bars, s.Points...)
			}
		}
		collide = collide || overlap(bars)
	}
	ranks = slices.Compact(slices.Sorted(slices.Values(ranks)))
	for _, panel := range w.out.Panels {
		for i := range panel.Series {
			s := &panel.Series[i]
			lane := slices.Index(ranks, s.Lane)
			if layer, group := s.Lane/mostGroups, s.Lane%mostGroups; lane < 0 && w.layers[layer].by != "" {
				lane = slices.IndexFunc(ranks, func(rank int) bool {
					return rank%mostGroups == group && w.layers[rank/mostGroups].by != ""
				})
			}
			if s.Lane = 0; collide && lane >= 0 && s.Mark > figure.Bars && s.Mark != figure.Cloud {
				s.Lane, s.Lanes, w.staggered = lane, len(ranks), true
			}
		}
	}
}

// overlap reports whether two error bars at one x share any height.
func overlap(bars []figure.Point) bool {
	bars = slices.DeleteFunc(bars, func(p figure.Point) bool { return !p.HasInterval() })
	slices.SortFunc(bars, func(a, b figure.Point) int {
		return cmp.Or(cmp.Compare(figure.Tidy(a.X), figure.Tidy(b.X)), cmp.Compare(a.Low, b.Low))
	})
	for i := 1; i < len(bars); i++ {
		if figure.Tidy(bars[i].X) == figure.Tidy(bars[i-1].X) && bars[i].Low <= bars[i-1].High {
			return true
		}
	}
	return false
}
