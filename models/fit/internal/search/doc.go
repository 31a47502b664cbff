// Package search finds the least of a loss within the unit cube, and says how
// well that place is known.
//
// A loss is on the scale of a deviance: it rises by 1 at one standard error
// from its least. An exact loss is followed downhill by a quasi-Newton method
// (Explore, Minimize). A simulated one is approached by an evolution strategy, which
// needs only ranks, and then solved by Gauss-Newton steps whose slopes are
// measured over distances wide enough to drown the noise (Scout).
//
// The same losses lead to the same bits on every processor. That is why the
// package has its own small algebra, where gonum's differs by processor, and
// why each product that is then added stands in a conversion, which keeps the
// compiler from fusing the two.
package search
