// Package pam matches two attributed graphs by graduated assignment, as in Lu,
// Ichien and Holyoak's Probabilistic Analogical Mapping. See analogy.PAM.
package pam

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The constants of the authors' code.
const (
	balancings = 100
	betaStep   = 0.1
)

// Edge numbers the ordered pair (i, j) of n nodes, where i ≠ j.
func Edge(i, j, n int) int {
	if j > i {
		j--
	}
	return i*(n-1) + j
}

// A Problem has the similarities, each 1 + a cosine, of a source's nodes and edges to a target's.
type Problem struct {
	// Edges is by the numbers from Edge. It is nil if either graph has one node.
	Nodes, Edges *mat.Dense
	Alpha        float64
	Iterations   int
	// Barred says which pairs of nodes are held at a probability of 0.
	Barred func(i, a int) bool
}

// Solve overwrites the similarities. It returns the probability M[i, a] that source node i maps to target node
// a, its compatibility Q, and the score Σ N·M² + Σ E[ij, ab]·M[i, a]·M[j, b]. After each iteration, watch sees M.
//
// N and E are balanced, and N is multiplied by α². From M = 1 and β = 1, each iteration takes
//
//	Q[i, a] = 2·N[i, a]·M[i, a] + Σ (E[ij, ab] + E[ji, ba])·M[j, b], over j ≠ i and b ≠ a
//	M = exp(β·Q), with its columns and then its rows scaled to sum to 1
//
// and adds 0.1 to β.
func (p Problem) Solve(ctx context.Context, watch func(m *mat.Dense)) (m, q *mat.Dense, score float64, err error) {
	for _, similarities := range []*mat.Dense{p.Nodes, p.Edges} {
		for i := 0; i < balancings && similarities != nil && ctx.Err() == nil; i++ {
			scaleRows(similarities)
			scaleColumns(similarities)
		}
	}
	p.Nodes.Scale(p.Alpha*p.Alpha, p.Nodes)
	rows, columns := p.Nodes.Dims()
	m, q = mat.NewDense(rows, columns, nil), mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return 1 }, m)
	support := p.support()
	for iteration := 0; iteration < p.Iterations && ctx.Err() == nil; iteration++ {
		compatibility(q, support, m)
		beta := 1 + betaStep*float64(iteration)
		for a := range columns {
			largest := math.Inf(-1) // subtracting it keeps exp finite, and cancels when the column is scaled
			for i := range rows {
				if p.Barred(i, a) {
					q.Set(i, a, math.Inf(-1))
				}
				largest = max(largest, q.At(i, a))
			}
			for i := range rows {
				if m.Set(i, a, 0); !math.IsInf(q.At(i, a), -1) {
					// The floor keeps a node that loses everywhere from having a row of zeros.
					m.Set(i, a, math.Exp(max(-700, beta*(q.At(i, a)-largest))))
				}
			}
		}
		scaleColumns(m)
		scaleRows(m)
		watch(m)
	}
	compatibility(q, support, m)
	return m, q, floats.Dot(q.RawMatrix().Data, m.RawMatrix().Data) / 2, ctx.Err()
}

// support has a row for each pair (i, a), with the factor of each M[j, b] in Q[i, a].
func (p Problem) support() *mat.Dense {
	rows, columns := p.Nodes.Dims()
	support := mat.NewDense(rows*columns, rows*columns, nil)
	support.Apply(func(own, other int, _ float64) float64 {
		switch i, a, j, b := own/columns, own%columns, other/columns, other%columns; {
		case own == other:
			return 2 * p.Nodes.At(i, a)
		case i != j && a != b:
			return p.Edges.At(Edge(i, j, rows), Edge(a, b, columns)) + p.Edges.At(Edge(j, i, rows), Edge(b, a, columns))
		}
		return 0
	}, support)
	return support
}

func compatibility(q, support, m *mat.Dense) {
	values := q.RawMatrix().Data
	for pair := range values {
		values[pair] = floats.Dot(support.RawRowView(pair), m.RawMatrix().Data)
	}
}

func scaleRows(m *mat.Dense) {
	for i := range m.RawMatrix().Rows {
		if row := m.RawRowView(i); floats.Sum(row) > 0 {
			floats.Scale(1/floats.Sum(row), row)
		}
	}
}

func scaleColumns(m *mat.Dense) {
	rows, columns := m.Dims()
	sums := make([]float64, columns)
	for i := range rows {
		floats.Add(sums, m.RawRowView(i))
	}
	for a, sum := range sums {
		if sum == 0 {
			sums[a] = 1
		}
	}
	for i := range rows {
		floats.Div(m.RawRowView(i), sums)
	}
}
