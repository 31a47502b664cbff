package mcmc

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A square is a small matrix, by rows. The moves use too many of them for gonum's, which allocate and check.
type square [][]float64

func newSquare(n int) square {
	cells, rows := make([]float64, n*n), make(square, n)
	for i := range rows {
		rows[i] = cells[i*n : (i+1)*n]
	}
	return rows
}

// factor replaces the lower triangle of a positive definite matrix by its Cholesky factor C.
func (c square) factor() {
	for i, row := range c {
		for j := 0; j <= i; j++ {
			sum := row[j]
			for k, x := range c[j][:j] {
				sum -= row[k] * x
			}
			if j < i {
				row[j] = sum / c[j][j]
			} else {
				row[i] = math.Sqrt(sum)
			}
		}
	}
}

// solve replaces x by C⁻¹x.
func (c square) solve(x []float64) {
	for i, row := range c {
		for k, weight := range row[:i] {
			x[i] -= weight * x[k]
		}
		x[i] /= row[i]
	}
}

// solveTransposed replaces x by C⁻ᵀx.
func (c square) solveTransposed(x []float64) {
	for i := len(c) - 1; i >= 0; i-- {
		x[i] /= c[i][i]
		for k, weight := range c[i][:i] {
			x[k] -= weight * x[i]
		}
	}
}

// A quadratic is Q(θ) = gᵀ(θ − c) − ½ (θ − c)ᵀ Λ (θ − c), where Λ has no negative eigenvalue.
type quadratic struct {
	centre    []float64 // c
	slope     []float64 // g
	curvature square    // Λ
}

// at returns Q(θ), and stores its gradient there if that is not nil.
func (q *quadratic) at(theta, gradient []float64) (value float64) {
	for i, row := range q.curvature {
		var pull float64
		for k, weight := range row {
			pull += weight * (theta[k] - q.centre[k])
		}
		if value += (q.slope[i] - pull/2) * (theta[i] - q.centre[i]); gradient != nil {
			gradient[i] = q.slope[i] - pull
		}
	}
	return value
}

// A conditional is the normal distribution that a person's θ would have, given the group, if Q were their log
// likelihood. With μ = A·m, CCᵀ = Λ + diag(1/s²) and y = C⁻¹∇Q(μ), a standard normal z gives θ = μ + C⁻ᵀ(y + z).
type conditional struct {
	mu, y []float64
	c     square
}

func newConditional(n int) conditional {
	return conditional{make([]float64, n), make([]float64, n), newSquare(n)}
}

// set returns the log of what the group's values make of the person's data, with θ integrated out:
//
//	Q(μ) + ½ yᵀy − Σ log(sₖ·Cₖₖ)
func (d conditional) set(p Person, q *quadratic, means, spreads []float64) float64 {
	p.Expect(d.mu, means)
	for k, s := range spreads {
		copy(d.c[k], q.curvature[k])
		d.c[k][k] += 1 / (s * s)
	}
	d.c.factor()
	value, volume := q.at(d.mu, d.y), 1.0
	d.c.solve(d.y)
	for k, s := range spreads {
		volume *= s * d.c[k][k]
	}
	return value + floats.Dot(d.y, d.y)/2 - math.Log(volume)
}

// place stores the θ of z.
func (d conditional) place(theta, z []float64) {
	floats.AddTo(theta, d.y, z)
	d.c.solveTransposed(theta)
	floats.Add(theta, d.mu)
}

// standardise stores the z of θ.
func (d conditional) standardise(z, theta []float64) {
	for k := range z {
		z[k] = -d.y[k]
		for i := k; i < len(z); i++ {
			z[k] += d.c[i][k] * (theta[i] - d.mu[i])
		}
	}
}
