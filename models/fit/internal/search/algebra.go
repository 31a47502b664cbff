package search

import (
	"math"
	"slices"
)

// A Matrix is a list of rows.
type Matrix [][]float64

// Dot is the sum of the products of a and b.
func Dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

// along is x + t·direction.
func along(x []float64, t float64, direction []float64) []float64 {
	moved := make([]float64, len(x))
	for i := range x {
		moved[i] = x[i] + float64(t*direction[i])
	}
	return moved
}

func scaled(t float64, x []float64) []float64 { return along(make([]float64, len(x)), t, x) }

func longest(x []float64) (length float64) {
	for _, v := range x {
		length = max(length, math.Abs(v))
	}
	return length
}

// inside moves x to the nearest point of the cube.
func inside(x []float64) []float64 {
	for i := range x {
		x[i] = min(1, max(0, x[i]))
	}
	return x
}

func unit(size, axis int) []float64 {
	x := make([]float64, size)
	x[axis] = 1
	return x
}

func diagonal(size int, value float64) Matrix {
	m := make(Matrix, size)
	for i := range m {
		m[i] = scaled(value, unit(size, i))
	}
	return m
}

// Apply is m·x.
func (m Matrix) Apply(x []float64) []float64 {
	y := make([]float64, len(m))
	for i, row := range m {
		y[i] = Dot(row, x)
	}
	return y
}

// Mix is the sum of m's rows, each times its weight.
func (m Matrix) Mix(weights []float64) []float64 {
	if len(m) == 0 {
		return nil
	}
	sum := make([]float64, len(m[0]))
	for i, row := range m {
		for j, x := range row {
			sum[j] += float64(weights[i] * x)
		}
	}
	return sum
}

// times is m·n.
func (m Matrix) times(n Matrix) Matrix {
	product := make(Matrix, len(m))
	for i, row := range m {
		product[i] = n.Mix(row)
	}
	return product
}

// Column is a copy of column j.
func (m Matrix) Column(j int) []float64 {
	column := make([]float64, len(m))
	for i, row := range m {
		column[i] = row[j]
	}
	return column
}

func (m Matrix) transposed() Matrix {
	if len(m) == 0 {
		return nil
	}
	t := make(Matrix, len(m[0]))
	for j := range t {
		t[j] = m.Column(j)
	}
	return t
}

// gram is m·mᵀ.
func (m Matrix) gram() Matrix {
	g := make(Matrix, len(m))
	for i, row := range m {
		g[i] = m.Apply(row)
	}
	return g
}

// plus is m + t·n.
func (m Matrix) plus(t float64, n Matrix) Matrix {
	sum := make(Matrix, len(m))
	for i := range m {
		sum[i] = along(m[i], t, n[i])
	}
	return sum
}

// plusOuter is m + t·x·xᵀ.
func (m Matrix) plusOuter(t float64, x []float64) Matrix {
	sum := make(Matrix, len(m))
	for i := range m {
		sum[i] = along(m[i], t*x[i], x)
	}
	return sum
}

func (m Matrix) scaled(t float64) Matrix { return m.plus(t-1, m) }

// part keeps some rows and the same columns.
func (m Matrix) part(axes []int) Matrix {
	p := make(Matrix, len(axes))
	for k, i := range axes {
		p[k] = pick(m[i], axes)
	}
	return p
}

func pick(x []float64, axes []int) []float64 {
	picked := make([]float64, len(axes))
	for k, i := range axes {
		picked[k] = x[i]
	}
	return picked
}

// Solve returns x with m·x = b, by Gaussian elimination with row pivoting.
func (m Matrix) Solve(b []float64) []float64 {
	n := len(b)
	rows := make(Matrix, n)
	for i := range rows {
		rows[i] = append(slices.Clip(m[i]), b[i])
	}
	for k := range n {
		for i := k + 1; i < n; i++ {
			if math.Abs(rows[i][k]) > math.Abs(rows[k][k]) {
				rows[i], rows[k] = rows[k], rows[i]
			}
		}
		for _, row := range rows[k+1:] {
			factor := row[k] / rows[k][k]
			for j := k; j <= n; j++ {
				row[j] -= float64(factor * rows[k][j])
			}
		}
	}
	x := make([]float64, n)
	for k := n - 1; k >= 0; k-- {
		x[k] = (rows[k][n] - Dot(rows[k][k+1:n], x[k+1:])) / rows[k][k]
	}
	return x
}

// Inverse is the inverse of a square matrix.
func (m Matrix) Inverse() Matrix {
	columns := make(Matrix, len(m))
	for j := range m {
		columns[j] = m.Solve(unit(len(m), j))
	}
	return columns.transposed()
}

// eigen returns a symmetric matrix's eigenvalues, and a row for each one's
// vector, by Jacobi's rotations.
func (m Matrix) eigen() (values []float64, vectors Matrix) {
	a, vectors := m.scaled(1), diagonal(len(m), 1)
	for sweep, turned := 0, true; turned && sweep < 50; sweep++ {
		turned = false
		for p := range a {
			for q := p + 1; q < len(a); q++ {
				if !(math.Abs(a[p][q]) > 1e-14*math.Sqrt(math.Abs(a[p][p]*a[q][q]))) {
					continue
				}
				turned = true
				theta := (a[q][q] - a[p][p]) / (2 * a[p][q])
				tangent := math.Copysign(1, theta) / (math.Abs(theta) + math.Sqrt(float64(theta*theta)+1))
				cos := 1 / math.Sqrt(float64(tangent*tangent)+1)
				turn := func(x, y *float64) {
					*x, *y = cos*(*x-float64(tangent**y)), cos*(*y+float64(tangent**x))
				}
				for k := range a {
					turn(&a[p][k], &a[q][k])
					turn(&vectors[p][k], &vectors[q][k])
				}
				for k := range a {
					turn(&a[k][p], &a[k][q])
				}
				a[p][q], a[q][p] = 0, 0
			}
		}
	}
	for i := range a {
		values = append(values, a[i][i])
	}
	return values, vectors
}

// withEigenvalues returns the symmetric matrix with each eigenvalue changed.
func (m Matrix) withEigenvalues(change func(float64) float64) Matrix {
	values, vectors := m.eigen()
	changed := diagonal(len(m), 0)
	for k, vector := range vectors {
		changed = changed.plusOuter(change(values[k]), vector)
	}
	return changed
}

// principal returns a symmetric matrix's eigenvectors, each at a length that
// depends on its eigenvalue.
func (m Matrix) principal(length func(eigenvalue float64) float64) Matrix {
	values, vectors := m.eigen()
	for k := range vectors {
		vectors[k] = scaled(length(values[k]), vectors[k])
	}
	return vectors
}

// dual is the inverse of the transpose of a matrix whose rows are orthogonal.
// It turns a move in the cube into amounts of those rows.
func (m Matrix) dual() Matrix {
	d := make(Matrix, len(m))
	for k, row := range m {
		d[k] = scaled(1/Dot(row, row), row)
	}
	return d
}

// seenFrom is basisᵀ·m·basis.
func (m Matrix) seenFrom(basis Matrix) Matrix { return basis.transposed().times(m.times(basis)) }

// NewtonStep minimizes gradient·s + sᵀ·curvature·s/2 with x + s inside the
// cube, and returns the fall in the loss that it promises. An axis that meets
// a face stays on it.
func NewtonStep(curvature Matrix, gradient, x []float64) (step []float64, fall float64) {
	var moving []int
	for i := range x {
		if (x[i] > 0 || gradient[i] < 0) && (x[i] < 1 || gradient[i] > 0) {
			moving = append(moving, i)
		}
	}
	step = make([]float64, len(x))
	for len(moving) > 0 {
		rest := curvature.part(moving).Solve(scaled(-1, pick(along(gradient, 1, curvature.Apply(step)), moving)))
		share, first := 1.0, -1
		for k, i := range moving {
			if room := (face(rest[k]) - x[i] - step[i]) / rest[k]; rest[k] != 0 && room < share {
				share, first = room, k
			}
		}
		for k, i := range moving {
			step[i] += float64(share * rest[k])
		}
		if first < 0 {
			break
		}
		step[moving[first]] = face(rest[first]) - x[moving[first]]
		moving = slices.Delete(moving, first, first+1)
	}
	return step, -Dot(gradient, step) - float64(Dot(step, curvature.Apply(step))/2)
}

// face is the side of the cube that a move heads for.
func face(move float64) float64 {
	if move > 0 {
		return 1
	}
	return 0
}
