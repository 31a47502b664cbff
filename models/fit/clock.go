package fit

import (
	"math"
	"slices"
)

const (
	offsetName = "offset"
	scaleName  = "scale"
)

// A timeMap turns a model's times into milliseconds.
type timeMap struct {
	scale   float64
	offsets []float64 // one, or one for each condition
}

var inMilliseconds = timeMap{1, []float64{0}}

func (m timeMap) milliseconds(condition int, time float64) float64 {
	return m.offsets[min(condition, len(m.offsets)-1)] + float64(m.scale*time)
}

// A ruler holds the data's own centres and spread, against which a clock is set.
//
// The offset and scale that suit a model swing wildly as its other parameters
// change. So the search turns dials that do not: where each centre of the model's
// times is to lie, and how widely they are to spread, both beside the data's.
type ruler struct {
	centres []float64 // one for each offset
	spread  float64
	// sigma is the usual standard error of a mean time, and longest the longest mean.
	sigma, longest float64
}

func (p *problem) offsets() int {
	switch p.clock {
	case Mapped:
		return 1
	case MappedPerCondition:
		return len(p.conditions)
	}
	return 0
}

// dials is where the clock's axes start: each centre, and last the spread, matched to the data's.
func (p *problem) dials() []float64 {
	if p.clock == Milliseconds {
		return nil
	}
	return slices.Repeat([]float64{0.5}, p.offsets()+1)
}

func (p *problem) newRuler() (r ruler) {
	var means, errors mean
	for _, g := range p.data.groups {
		if g.responses == 0 {
			continue
		}
		r.longest = max(r.longest, g.time)
		means.add(mean{responses: 1, time: g.time})
		if g.responses > 1 && !math.IsNaN(g.variance) {
			errors.add(mean{responses: 1, time: g.variance / g.responses})
		}
	}
	if r.sigma = math.Sqrt(errors.time); r.sigma == 0 {
		r.sigma = math.Sqrt(means.variance) / 10
	}
	if r.sigma = max(r.sigma, 1e-5*r.longest); p.clock == Milliseconds {
		return r
	}
	parts := make([]mean, p.offsets())
	if p.options.Target == MeanRT {
		for _, g := range p.data.groups {
			parts[min(g.condition, len(parts)-1)].add(mean{responses: min(1, g.responses), time: g.time})
		}
	}
	times := p.data.times
	for i := 0; i < len(p.data.cells) && p.options.Target != MeanRT; i++ {
		c := &p.data.cells[i]
		for _, member := range c.members {
			m := p.meanOf(member)
			m.time = min(times[len(times)-1-len(times)/100], max(times[len(times)/100], m.time)) // an outlier is no guide
			parts[min(p.data.groups[c.group].condition, len(parts)-1)].add(m)
		}
	}
	r.centres, r.spread = centresOf(parts)
	r.spread = max(r.spread, r.sigma)
	return r
}

// centresOf gives each part's mean, and the standard deviation within the parts.
func centresOf(parts []mean) (centres []float64, spread float64) {
	var squares, count float64
	for _, part := range parts {
		centres = append(centres, part.time)
		squares, count = squares+float64(part.variance*max(0, part.responses-1)), count+part.responses
	}
	return centres, math.Sqrt(squares / max(1, count))
}

// setClock reads the dials. The scale is never negative, so a model gets no credit for effects in the wrong direction.
func (p *problem) setClock(simulations []simulation, dials []float64) timeMap {
	parts := make([]mean, p.offsets())
	for _, g := range p.data.groups {
		var own mean
		for _, i := range g.cells {
			c := &p.data.cells[i]
			own.add(simulations[i].moments(c, c.responses))
		}
		if p.options.Target == MeanRT {
			own = mean{responses: min(1, own.responses), time: own.time}
		}
		parts[min(g.condition, len(parts)-1)].add(own)
	}
	centres, spread := centresOf(parts)
	var clock timeMap
	if dial := dials[len(parts)]; spread > 1e-12*slices.Max(centres) {
		// The dial runs from 0, through 1 at its middle, to 7.
		clock.scale = dial / (1 - float64(dial*5/6)) * 7 / 6 * p.ruler.spread / spread
	}
	for k, centre := range centres {
		clock.offsets = append(clock.offsets, p.ruler.centres[k]+float64(8*(dials[k]-0.5)*p.ruler.spread)-float64(clock.scale*centre))
	}
	return clock
}

// moments sums up the times that count in a cell, as if there were so many of them.
func (s *simulation) moments(c *cell, responses float64) mean {
	var count, sum, squares float64
	for option, times := range s.times {
		for i := 0; i < len(times) && (!c.window.correctOnly || option == c.answer); i++ {
			count, sum, squares = count+1, sum+times[i], squares+float64(times[i]*times[i])
		}
	}
	if count == 0 {
		return mean{}
	}
	variance := max(0, squares-sum*sum/count) / count
	// A mean keeps its variance as a sample's, so a single response can hold none.
	responses *= 1000
	return mean{responses: responses, time: sum / count, variance: variance}
}
