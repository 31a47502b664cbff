package fit

import (
	"context"
	"math"
)

// An expectation is what a model gives for a cell's or a group's mean time and choices, within the window.
type expectation struct {
	weight    float64 // the data's trials behind it
	responses float64 // as a share of weight; the next two are too
	errors    float64
	timeouts  float64
	total     float64 // the responses' share times their mean time
	variance  float64 // of that mean, from simulation, times weight²
}

func (x expectation) meanTime() float64 { return x.total / x.responses }

// expect adds a cell to its group's expectation, and the share of each choice to choices, which may be nil.
func (x *expectation) expect(c *cell, f summable, choices map[string]float64) {
	weight := c.responses + c.timeouts
	scale := weight / c.kept(f)
	x.weight += weight
	closedMean, closed := 0.0, false
	form, isClosed := f.(closedForm)
	if isClosed && form.meanTime != nil {
		closedMean, closed = form.meanTime(form.stimulus, c.window)
	}
	options := len(c.options)
	if s, ok := f.(*simulation); ok {
		options++
		if !c.window.timeouts {
			x.timeouts += weight * float64(s.timeouts) / float64(s.size)
		}
		x.variance += weight * weight * s.moments(c, 1).variance / float64(s.size)
	}
	if c.window.timeouts {
		x.timeouts += float64(scale * f.outside(0, c.window.to))
	}
	for option := range options {
		if c.window.correctOnly && option != c.answer {
			continue
		}
		var share, total float64
		if closed {
			share = f.by(option, math.Inf(1))
			total = share * closedMean
		} else {
			share, total = f.sum(option, c.window.from, c.window.to)
		}
		x.responses, x.total = x.responses+float64(scale*share), x.total+float64(scale*total)
		if c.answer >= 0 && option != c.answer {
			x.errors += float64(scale * share)
		}
		if choices != nil && option < len(c.options) {
			choices[c.options[option]] += float64(scale * share)
		}
	}
}

// scoreMeans makes each group's miss a term, in units of the usual standard error of a mean.
func (p *problem) scoreMeans(ctx context.Context, models cast, dials []float64, how sampling,
	e *evaluation) (err error) {
	expected := make([]expectation, len(p.data.groups))
	e.clock, err = p.forecasts(ctx, models, dials, how, func(i int, f summable) {
		expected[p.data.cells[i].group].expect(&p.data.cells[i], f, nil)
	})
	if err != nil {
		return err
	}
	e.Terms, e.Slopes = make([]float64, len(expected)), make([]float64, len(expected))
	var squares total
	sigma, worst, means := p.ruler.sigma, p.ruler.longest/p.ruler.sigma, 0.0
	for k, x := range expected {
		g := &p.data.groups[k]
		if g.responses == 0 {
			continue
		}
		miss, lost := worst, 0.0
		if x.responses > 0 {
			miss = (x.meanTime() - g.time) / sigma
		}
		if !p.data.cells[g.cells[0]].window.timeouts {
			lost = x.timeouts / x.weight
		}
		squares.add(float64((1-lost)*miss*miss) + float64(lost*worst*worst))
		e.Terms[k], e.Slopes[k], means = miss, 2*miss, means+1
		e.Noise += x.variance / (x.weight * x.weight * sigma * sigma)
	}
	e.Loss, e.shown = squares.value(), sigma*math.Sqrt(squares.value()/means)
	e.Noise, e.Misfit = coarse(e.Noise/means, 16), max(1, coarse(e.Loss, 16)/means)
	return nil
}
