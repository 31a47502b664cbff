package column

import "maps"

// An Order gives the levels of a column of text their places, as R's factors do. It never changes.
type Order map[string]int

// OrderOf places levels as they first occur in the list.
func OrderOf(levels []string) Order {
	order := make(Order, len(levels))
	for _, level := range levels {
		if _, placed := order[level]; !placed {
			order[level] = len(order)
		}
	}
	return order
}

// Place is where a level stands. All that were not listed share the last place.
func (o Order) Place(level string) int {
	if place, listed := o[level]; listed {
		return place
	}
	return len(o)
}

// then is o followed by those of later's levels that it lacks, as R's rbind has it.
func (o Order) then(later Order) Order {
	if len(o) == 0 {
		return later
	}
	levels := make([]string, len(later))
	for level, place := range later {
		levels[place] = level
	}
	joined := o
	for _, level := range levels {
		if _, listed := joined[level]; !listed {
			if len(joined) == len(o) {
				joined = maps.Clone(o)
			}
			joined[level] = len(joined)
		}
	}
	return joined
}

// Order is that of the column's levels, or nil if none was stated.
func (c Column) Order() Order { return c.cells.order }

// Ordered is a column of text with the order of its levels stated.
func (c Column) Ordered(order Order) Column {
	stated := *c.cells
	stated.order, stated.guessed, c.cells = order, false, &stated
	return c
}
