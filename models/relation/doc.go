// Package relation stores facts in a tensor product network, after Wilson,
// Halford and Phillips, "The properties of higher cognitive processes and how
// they can be modelled in neural nets".
//
// A memory is T = Σ weight · relation ⊗ argument₁ ⊗ … ⊗ argumentₙ, with one such
// tensor for each arity. A tuple's score is the inner product of its outer
// product with T, and a query contracts T with the vectors of what is given:
//
//	mem := Must(relation.Store(Must(relation.Parse("loves(John, Mary)"))))
//	mem.Ask("loves(?, Mary)")
//
// The paper gives no mechanism for higher-order relations. In our reading a
// nested fact is a chunk: it gets a fresh vector, orthogonal to all others,
// which fills a place as a symbol's would and unchunks without loss until
// the memory is damaged.
package relation
