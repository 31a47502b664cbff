// Package tensor has the arithmetic of tensor product networks, and the codes
// that give symbols their vectors.
//
// Outer binds vectors, Sum superposes bindings, and Contract probes the result:
//
//	v := Must(tensor.Hadamard(0).Vectors("loves", "John", "Mary"))
//	t := Must(tensor.Outer(v["loves"], v["John"], v["Mary"]))
//	Must(t.Contract(v["loves"], v["John"], nil)) // the vector of Mary
//
// Axes count from 0, the last axis varies fastest, and no operation changes its
// operands. A tensor has at most 2²⁶ units (512 MB). Package relation keeps far
// larger ones in a factored form.
package tensor
