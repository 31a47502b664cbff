package picture

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"cogpad/stdlib/internal/figure"
)

// ticks are an axis's ticks, chosen so that their labels do not touch.
type ticks struct {
	ticks         []figure.Tick
	lines         [][]string // of each label
	slant         float64    // in radians
	depth         float64    // how far the labels reach from the axis
	before, after float64    // and past its ends
}

func every(n int, all []figure.Tick) (some []figure.Tick) {
	for i := 0; i < len(all); i += n {
		some = append(some, all[i])
	}
	return some
}

// stride is how many levels to advance for each label that needs so much room.
func stride(needs, slot float64) int {
	if needs <= slot {
		return 1
	}
	return int(math.Ceil(needs / max(slot, 1e-3)))
}

// across chooses the ticks of a horizontal axis. Names that do not fit are
// wrapped, then slanted, then stood upright, and only then thinned out. Numbers
// are thinned out at once, since a reader can tell what lies between them.
func (p painter) across(a figure.Axis, length float64) ticks {
	size := p.small.size
	if a.Levels == nil {
		for most := min(int(length/(2.8*size)), 8); ; most-- {
			if most < 3 {
				a.Values = nil
			}
			if t, apart := p.level(a, a.Ticks(most), length, math.Inf(1)); apart || most < 3 {
				return t
			}
		}
	}
	all, slot := a.Ticks(0), length/float64(len(a.Levels))
	if t, apart := p.level(a, all, length, slot-size/2); apart && t.depth < 3.5*p.small.leading() {
		return t
	}
	if widest := p.small.widest(a.Levels); len(all) > 12 && !slices.ContainsFunc(a.Levels, isName) {
		t, _ := p.level(a, every(stride(widest+size, slot), all), length, math.Inf(1))
		return t
	}
	t := ticks{ticks: every(stride(size, slot), all), slant: math.Pi / 4}
	if slot*math.Sin(t.slant) < size {
		t.slant = math.Pi / 2
	}
	sin, cos := math.Sincos(t.slant)
	for _, tick := range t.ticks {
		width := p.small.width(tick.Label)
		t.depth, t.before = max(t.depth, width*sin+size*cos), max(t.before, width*cos-a.Share(tick.Value)*length)
	}
	return t
}

func isName(level string) bool {
	_, err := strconv.ParseFloat(strings.ReplaceAll(level, "−", "-"), 64)
	return err != nil
}

// level sets labels side by side, and reports whether they stay apart.
func (p painter) level(a figure.Axis, chosen []figure.Tick, length, wrapAt float64) (t ticks, apart bool) {
	t.ticks, apart = chosen, true
	var lastAt, lastHalf float64
	for i, tick := range chosen {
		lines := p.small.wrap(tick.Label, wrapAt)
		at, half := a.Share(tick.Value)*length, p.small.widest(lines)/2
		apart = apart && (i == 0 || math.Abs(at-lastAt) >= half+lastHalf+p.small.size/2)
		t.lines, lastAt, lastHalf = append(t.lines, lines), at, half
		t.depth = max(t.depth, p.small.size+float64(len(lines)-1)*p.small.leading())
		t.before, t.after = max(t.before, half-at), max(t.after, at+half-length)
	}
	return t, apart
}

// upward chooses the ticks of a vertical axis.
func (p painter) upward(a figure.Axis, length float64) ticks {
	t := ticks{ticks: a.Ticks(min(int(length/(2*p.small.size)), 7))}
	if a.Levels != nil {
		t.ticks = every(stride(p.small.size, length/float64(len(a.Levels))), t.ticks)
	}
	for _, tick := range t.ticks {
		t.depth = max(t.depth, p.small.width(tick.Label))
	}
	return t
}

var axisPen = pen{color: black, width: axisWidth}

func (p panel) drawAxes(framed bool) {
	if framed {
		p.stroke(p.path(), axisPen)
		return
	}
	p.stroke(polyline(point(p.left, p.top+axisWidth/2), point(p.left, p.bottom), point(p.right+axisWidth/2, p.bottom)),
		axisPen)
}

func (p panel) drawXTicks(t ticks, labelled bool) {
	for i, tick := range t.ticks {
		x := p.x(tick.Value)
		p.stroke(polyline(point(x, p.bottom), point(x, p.bottom-tickLength)), axisPen)
		y := p.bottom - tickLength - 2 - p.small.size/2
		switch {
		case labelled && t.slant != 0:
			label{text: tick.Label, face: p.small, x: x, y: y + p.small.size/2*t.slant/(math.Pi/2), align: flushRight,
				angle: t.slant}.draw(p)
		case labelled:
			label{face: p.small, x: x, y: y, align: centred}.drawLines(p, t.lines[i])
		}
	}
}

func (p panel) drawYTicks(t ticks, labelled bool) {
	for _, tick := range t.ticks {
		y := p.y(tick.Value)
		p.stroke(polyline(point(p.left, y), point(p.left-tickLength, y)), axisPen)
		if labelled {
			label{text: tick.Label, face: p.small, x: p.left - tickLength - 2, y: y, align: flushRight}.draw(p)
		}
	}
}
