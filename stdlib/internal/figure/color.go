package figure

import (
	"image/color"
	"math"
)

// A Look is one of a plot's Of combinations of colour and symbol.
type Look struct {
	Index, Of int
	Neutral   bool // black, whatever its Index
	Shape     int  // of its symbols
}

// okabeIto is the palette of Okabe and Ito, which people with any common kind
// of colour blindness can tell apart, in an order that starts with the strongest.
var okabeIto = [...]uint32{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x000000, 0xF0E442}

// Distinct is the number of looks that have a hue of their own. More are spread along one scale.
const Distinct = len(okabeIto)

var (
	viridis   = []uint32{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725}
	blueToRed = []uint32{0x2166AC, 0x67A9CF, 0xD1E5F0, 0xF7F7F7, 0xFDDBC7, 0xEF8A62, 0xB2182B} // ColorBrewer's RdBu
	greys     = []uint32{0xF7F7F7, 0x111111}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

func along(stops []uint32, share float64) color.NRGBA {
	at := min(max(share, 0), 1) * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	a, b := rgb(stops[i]), rgb(stops[i+1])
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + (at-float64(i))*(float64(b)-float64(a)))) }
	return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}

func (l Look) share() float64 { return float64(l.Index) / float64(max(l.Of-1, 1)) }

// Ink is the colour of a look's lines and symbols.
func (l Look) Ink(grey bool) color.NRGBA {
	switch {
	case l.Neutral:
		return rgb(0)
	case grey:
		return along([]uint32{0x000000, 0x808080}, l.share()*min(float64(l.Of-1)/2, 1))
	case l.Of > Distinct:
		return along(viridis, 0.9*l.share())
	}
	return rgb(okabeIto[l.Index])
}

// Paint is the colour of a look's bars, light enough for black error bars to show.
func (l Look) Paint(grey bool) color.NRGBA {
	switch {
	case l.Neutral || grey && l.Of == 1:
		return rgb(0xBBBBBB)
	case grey:
		return along([]uint32{0x666666, 0xFFFFFF}, l.share())
	}
	ink := l.Ink(false)
	return along([]uint32{uint32(ink.R)<<16 | uint32(ink.G)<<8 | uint32(ink.B), 0xFFFFFF}, 0.3)
}

// Shade is the colour of a value on a heat map's scale. A scale that is
// symmetric about zero is white there.
func (a Axis) Shade(x float64, grey bool) color.NRGBA {
	switch {
	case grey:
		return along(greys, a.Share(x))
	case a.Min == -a.Max:
		return along(blueToRed, a.Share(x))
	}
	return along(viridis, a.Share(x))
}

// Dark reports whether white is easier to read on c than black.
func Dark(c color.NRGBA) bool { return color.GrayModel.Convert(c).(color.Gray).Y < 128 }

// CellLabels returns how a plot's heat maps spell their values.
func (p Plot) CellLabels() func(value float64) string {
	largest, whole := 0.0, true
	for _, panel := range p.Panels {
		for _, c := range panel.Cells {
			largest, whole = max(largest, math.Abs(c.Value)), whole && c.Value == math.Trunc(c.Value)
		}
	}
	return func(value float64) string { return Round(value, largest, whole) }
}
