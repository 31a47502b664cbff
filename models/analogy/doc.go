// Package analogy reasons by analogy over facts.
//
// Proportion solves a : b :: c : ? with any relation.Reasoner. With a relation.Memory it is STAR (Structured
// Tensor Analogical Reasoning), as Wilson, Halford and Phillips describe it, and so is Transfer.
//
// A Matcher maps one description onto another. Mapper, behind Map, is our own search, in the style of
// STAR-2. ACME settles a network of constraints, and PAM matches graphs of word vectors. A Library
// retrieves the cases that are like a probe.
//
// Complexity and Ceilings measure the load of a task in relational complexity theory.
package analogy
