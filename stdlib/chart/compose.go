package chart

import (
	"slices"

	"cogpad/stdlib/internal/figure"
)

// This file holds what the charts of models' results are built with.

// diagram is a chart with no axes, which draws itself. Its description is what String gives.
func diagram(description string, d figure.Diagram) Chart {
	return Chart{diagram: d, description: description}
}

// noted adds a sentence to the caption.
func (c Chart) noted(sentence string) Chart {
	c.notes = slices.Concat(c.notes, []string{words(sentence)})
	return c
}

// described sets what String gives, and so what a saved file records beside the digest.
func (c Chart) described(description string) Chart {
	c.description = description
	return c
}
