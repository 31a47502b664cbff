package fit

import (
	"math"
	"slices"
	"sync"
)

const (
	offsetName  = "offset"
	scaleName   = "scale"
	scatterName = "scatter"
)

// A timeMap turns a model's times into milliseconds:
//
//	ms = offset + scale·time + scatter·(E − 1)
//
// E is an exponential draw with mean 1, for the time that people take outside the decision.
// Without it, a fit to quantiles would stretch the model's effects to match the spread of their times.
type timeMap struct {
	offsets []float64 // one, or one for each condition
	scale   float64
	scatter float64
}

var inMilliseconds = timeMap{offsets: []float64{0}, scale: 1}

func (m timeMap) milliseconds(condition int, time, exponential float64) float64 {
	return m.offsets[min(condition, len(m.offsets)-1)] + float64(m.scale*time) + float64(m.scatter*(exponential-1))
}

// exponentials stand for E, by a trial's number. Any run of them covers the distribution evenly.
var exponentials = sync.OnceValue(func() []float64 {
	draws := make([]float64, 4181) // a Fibonacci number, as is the stride
	for i := range draws {
		draws[i] = -log((float64(i*2584%len(draws)) + 0.5) / float64(len(draws)))
	}
	return draws
})

// scatters reports whether the map has a scatter, which only the shape of the times can show.
func (s *study) scatters() bool { return s.clock != Milliseconds && s.options.Target == Quantiles }

// report lists a map's numbers in the order of quantities, and mapOf reads them back.
func (s *study) report(m timeMap) []float64 {
	if s.clock == Milliseconds {
		return nil
	}
	numbers := append(slices.Clone(m.offsets), m.scale)
	if s.scatters() {
		return append(numbers, m.scatter)
	}
	return numbers
}

func (s *study) mapOf(reported []float64) timeMap {
	if s.clock == Milliseconds {
		return inMilliseconds
	}
	numbers := append(slices.Clone(reported[len(s.coefficients):]), 0)
	return timeMap{numbers[:s.offsets()], numbers[s.offsets()], numbers[s.offsets()+1]}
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

func (s *study) offsets() int {
	switch s.clock {
	case Mapped:
		return 1
	case MappedPerCondition:
		return len(s.conditions)
	}
	return 0
}

// dials is where the clock's axes start: any scatter's share of the variance, and then
// each centre and the spread, matched to the data's.
func (p *problem) dials() []float64 {
	if p.clock == Milliseconds {
		return nil
	}
	if p.scatters() {
		return slices.Repeat([]float64{0.5}, p.offsets()+2)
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
			// an outlier is no guide
			m.time = min(times[len(times)-1-len(times)/100], max(times[len(times)/100], m.time))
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
	scattered := 0.0
	if p.scatters() {
		// The model's own share of the spread falls evenly with the dial, but not to 0, where its times
		// would no longer guide the search.
		own := 1 - float64(0.85*dials[0])
		scattered, dials = 1-float64(own*own), dials[1:]
	}
	// This dial runs from 0, through 1 at its middle, to 7.
	dial := dials[len(parts)]
	wanted := dial / (1 - float64(dial*5/6)) * 7 / 6 * p.ruler.spread
	if clock.scatter = wanted * math.Sqrt(scattered); spread > 1e-12*slices.Max(centres) {
		clock.scale = wanted * math.Sqrt(max(0, 1-float64(scattered))) / spread
	}
	for k, centre := range centres {
		aim := p.ruler.centres[k] + float64(8*(dials[k]-0.5)*p.ruler.spread)
		clock.offsets = append(clock.offsets, aim-float64(clock.scale*centre))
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
