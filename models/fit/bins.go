package fit

import (
	"math"
	"slices"
)

// A bin counts a cell's trials of one choice within a range of times. A choice's bins stand together, in order.
type bin struct {
	option   int // or timeoutBin, or errorBin
	from, to float64
	seen     float64
}

const (
	timeoutBin = -1
	errorBin   = -2 // every wrong option, where only the number of errors is known
)

var fiveShares = []float64{0.1, 0.3, 0.5, 0.7, 0.9}

// Edges that a few trials choose for themselves put a trial in every bin, which
// favours models that are too spread out. So a choice needs this many for its own.
const ownEdges = 50

// cut makes each cell's bins.
func (s *study) cut(d *dataset) {
	if s.options.Target != Quantiles && s.options.Target != Choices {
		return
	}
	var edges pooledEdges
	if s.options.Target == Quantiles {
		edges = s.pool(d)
	}
	for i := range d.cells {
		c := &d.cells[i]
		if s.means != nil {
			c.bins = []bin{{c.answer, 0, c.window.to, c.responses - c.errors}, {errorBin, 0, c.window.to, c.errors}}
			continue
		}
		times := make([][]float64, len(c.options))
		for _, member := range c.members {
			if t := &s.trials[member]; t.Choice != "" {
				option := slices.Index(c.options, t.Choice)
				times[option] = append(times[option], t.RT)
			}
		}
		for option := range c.options {
			// Of an open vocabulary, only the words that this stimulus drew need a bin.
			unused := len(times[option]) == 0 && len(c.Options()) == 0
			if !unused && (!c.window.correctOnly || option == c.answer) {
				c.addBins(option, newSample(times[option]), edges)
			}
		}
		if c.window.timeouts {
			c.bins = append(c.bins, bin{option: timeoutBin, seen: c.timeouts})
		}
	}
}

func (c *cell) addBins(option int, times sample, pooled pooledEdges) {
	from, below := c.window.from, 0.0
	add := func(to, upTo float64) {
		c.bins = append(c.bins, bin{option, from, to, upTo - below})
		from, below = to, upTo
	}
	own := pooled.byCondition != nil && len(times) >= ownEdges
	edges := pooled.of(c, option)
	if own {
		edges = nil
		for _, share := range fiveShares {
			edges = append(edges, times.quantile(share))
		}
	}
	for _, edge := range edges {
		if edge <= from || edge >= c.window.to {
			continue
		}
		if count, _ := slices.BinarySearch(times, edge); own {
			add(edge, times.below(edge))
		} else {
			add(edge, float64(count))
		}
	}
	add(c.window.to, float64(len(times)))
}

// pooledEdges are the quantiles of all a condition's responses.
type pooledEdges struct {
	byCondition map[string][]float64
	counts      map[string]int // of each kind of response
}

// kind is "correct" or "error", or the choice itself if none is right.
func (c *cell) kind(option int) string {
	switch {
	case c.answer < 0:
		return c.options[option]
	case option == c.answer:
		return "correct"
	}
	return "error"
}

func (s *study) pool(d *dataset) pooledEdges {
	p, times := pooledEdges{map[string][]float64{}, map[string]int{}}, map[string][]float64{}
	for i := range d.cells {
		c := &d.cells[i]
		for _, member := range c.members {
			if t := &s.trials[member]; t.Choice != "" {
				times[c.Condition] = append(times[c.Condition], t.RT)
				p.counts[c.kind(slices.Index(c.options, t.Choice))]++
			}
		}
	}
	for _, condition := range s.conditions {
		pool := d.times
		if len(times[condition]) >= 2*ownEdges {
			pool = newSample(times[condition])
		}
		for _, share := range fiveShares {
			p.byCondition[condition] = append(p.byCondition[condition], pool.gapNear(share))
		}
	}
	return p
}

// of cuts a rare kind of response at the median alone, or not at all.
func (p pooledEdges) of(c *cell, option int) []float64 {
	switch count := p.counts[c.kind(option)]; {
	case count >= 20:
		return p.byCondition[c.Condition]
	case count >= 4:
		return p.byCondition[c.Condition][2:3]
	}
	return nil
}

// binOf is where one of a cell's trials was counted.
func (c *cell) binOf(choice string, time float64) int {
	option := slices.Index(c.options, choice)
	return slices.IndexFunc(c.bins, func(b bin) bool {
		return b.option == option && (option == timeoutBin || time < b.to || b.to == c.window.to || math.IsInf(b.to, 1))
	})
}
