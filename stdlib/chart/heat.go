package chart

import (
	"errors"
	"fmt"
	"math"

	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/internal/within"
)

func tooManyCells(rows, columns int) error {
	return fmt.Errorf("a heat map of %d by %d cells is larger than the limit of %d cells", rows, columns, mostCells)
}

func (b *builder) heatMap() error {
	l := b.layers[0]
	if b.x.log || b.y.log || b.x.fixed || b.y.fixed || b.rules != nil {
		return errors.New("a heat map's axes are categories, so LogX, LogY, XRange, YRange and Reference do not apply")
	}
	across, errX := b.factor("columns", mostCells, func(l layer) string { return l.x })
	up, errY := b.factor("rows", mostCells, func(l layer) string { return l.y })
	units, errUnits := b.units(0)
	values, errValues := l.data.Floats(l.value)
	if err := errors.Join(errX, errY, errUnits, errValues); err != nil {
		return err
	}
	columns, rows := len(across.levels), len(up.levels)
	if columns*rows*len(b.out.Panels) > mostCells {
		return tooManyCells(rows*len(b.out.Panels), columns)
	}
	cells := make([][]row, len(b.out.Panels)*rows*columns)
	var dropped omissions
	for i, value := range values {
		switch panel, x, y, unit := b.panels.code(0, i), across.code(0, i), up.code(0, i), units.code(0, i); {
		case x == absent:
			dropped.add(l.x)
		case y == absent:
			dropped.add(l.y)
		case panel == absent:
			dropped.add(b.split)
		case unit == absent:
			dropped.add(l.per)
		case !finite(value):
			dropped.add(l.value)
		default:
			at := (panel*rows+y)*columns + x
			cells[at] = append(cells[at], row{y: value, unit: unit})
		}
	}
	if err := b.account(l, dropped); err != nil {
		return err
	}
	label := b.labelOf(b.shades, func(l layer) string { return l.value })
	shades := figure.Axis{Label: label, Min: math.Inf(1), Max: math.Inf(-1)}
	l.spread = None
	for at, cell := range cells {
		if cell == nil {
			continue
		}
		mean := cell[0].y
		if len(cell) > 1 {
			scores := rowScores(cell, new(int))
			if l.per != "" {
				scores = unitScores(cell)
			}
			mean = within.Ordinary([][]within.Score{scores})[0].Mean
			b.note(l.caption(within.Between))
		}
		panel := &b.out.Panels[at/(rows*columns)]
		panel.Cells = append(panel.Cells, figure.Cell{X: at % columns, Y: at / columns % rows, Value: mean})
		shades.Min, shades.Max = min(shades.Min, mean), max(shades.Max, mean)
	}
	b.out.Shades = &shades
	b.out.X = categoryAxis(b.labelOf(b.x, func(l layer) string { return l.x }), across, 0.5)
	b.out.Y = categoryAxis(b.labelOf(b.y, func(l layer) string { return l.y }), up, 0.5)
	if l.downward || !up.numeric {
		b.out.Y.Min, b.out.Y.Max = b.out.Y.Max, b.out.Y.Min
	}
	return b.fitShades(&shades)
}

// fitShades turns the range of a heat map's values into that of its scale.
func (b *builder) fitShades(shades *figure.Axis) error {
	low, high := shades.Min, shades.Max
	switch {
	case !finite(mostCells * max(-low, high)): // text adds cells up
		return errTooWide
	case b.shades.fixed:
		shades.Min, shades.Max = b.shades.from, b.shades.to
		if !shades.Holds(low) || !shades.Holds(high) {
			b.warn("values run from %.4g to %.4g; those outside ColorRange get the colours of its ends", low, high)
		}
	case tooClose(low, high):
		shades.Min, shades.Max = around(low)
	case min(-low, high) > 1e-9*(high-low):
		shades.Min, shades.Max = -max(-low, high), max(-low, high)
	}
	return nil
}
