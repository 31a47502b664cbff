// Package pam matches two attributed graphs by graduated assignment, as in Lu,
// Ichien and Holyoak's Probabilistic Analogical Mapping. See analogy.PAM.
package pam

import (
	"context"
	"math"
	"slices"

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
//
// Scaling the columns would make a longer target use all its nodes alike. There, N and E are scaled by rows alone,
// to the same mean, the columns of M sum to at most 1, and the score is multiplied by rows over columns.
func (p Problem) Solve(ctx context.Context, watch func(m *mat.Dense)) (m, q *mat.Dense, score float64, err error) {
	rows, columns := p.Nodes.Dims()
	for _, similarities := range []*mat.Dense{p.Nodes, p.Edges} {
		if similarities != nil {
			balance(ctx, similarities)
		}
	}
	p.Nodes.Scale(p.Alpha*p.Alpha, p.Nodes)
	m, q = mat.NewDense(rows, columns, nil), mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return 1 }, m)
	support := p.support()
	for iteration := 0; iteration < p.Iterations && ctx.Err() == nil; iteration++ {
		compatibility(q, support, m)
		p.assign(m, q, 1+betaStep*float64(iteration))
		watch(m)
	}
	compatibility(q, support, m)
	used := min(1, float64(rows)/float64(columns))
	return m, q, used * floats.Dot(q.RawMatrix().Data, m.RawMatrix().Data) / 2, ctx.Err()
}

func balance(ctx context.Context, similarities *mat.Dense) {
	if rows, columns := similarities.Dims(); rows < columns {
		scaleRows(similarities)
		similarities.Scale(float64(columns)/float64(rows), similarities)
		return
	}
	for i := 0; i < balancings && ctx.Err() == nil; i++ {
		scaleRows(similarities)
		scaleColumns(similarities, 0)
	}
}

// assign sets M to exp(β·Q), and scales it.
func (p Problem) assign(m, q *mat.Dense, beta float64) {
	rows, columns := m.Dims()
	// Subtracting the largest of a line keeps exp finite, and cancels when that line is scaled.
	largest, line := slices.Repeat([]float64{math.Inf(-1)}, max(rows, columns)), func(_, a int) int { return a }
	if rows < columns {
		line = func(i, _ int) int { return i }
	}
	for i := range rows {
		for a := range columns {
			if p.Barred(i, a) {
				q.Set(i, a, math.Inf(-1))
			}
			largest[line(i, a)] = max(largest[line(i, a)], q.At(i, a))
		}
	}
	m.Apply(func(i, a int, compatibility float64) float64 {
		if math.IsInf(compatibility, -1) {
			return 0
		}
		// The floor keeps a node that loses everywhere from having only zeros.
		return math.Exp(max(-700, beta*(compatibility-largest[line(i, a)])))
	}, q)
	if rows >= columns {
		scaleColumns(m, 0)
	}
	scaleRows(m)
	for i := 0; rows < columns && i < balancings && scaleColumns(m, 1) > 1+1e-9; i++ {
		scaleRows(m)
	}
	if rows < columns {
		scaleRows(m)
	}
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

// scaleColumns makes each column whose sum is above a threshold sum to 1, and returns the greatest sum.
func scaleColumns(m *mat.Dense, threshold float64) (greatest float64) {
	rows, columns := m.Dims()
	sums := make([]float64, columns)
	for i := range rows {
		floats.Add(sums, m.RawRowView(i))
	}
	greatest = floats.Max(sums)
	for a, sum := range sums {
		if sum <= threshold {
			sums[a] = 1
		}
	}
	for i := range rows {
		floats.Div(m.RawRowView(i), sums)
	}
	return greatest
}
