// Package analogy reasons by analogy over facts.
//
// Proportion and Transfer follow the STAR model as Wilson, Halford and Phillips
// describe it, and get their answers by contracting a relation.Memory. Map is
// our own search for a mapping between nested descriptions, in the style of
// STAR-2. Complexity measures the load of a task in relational complexity theory.
package analogy
