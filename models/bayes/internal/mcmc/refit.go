package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// visits are the points at which the chains have had one person, in a window of the warm-up.
type visits struct {
	thetas       []float64 // a row for each point
	logs, counts []float64
	// These are sums over all the visits, of the group's mean for the person and of its variances.
	mus, variances []float64
}

func (v *visits) add(theta []float64, log float64, isNew bool, mu, spreads []float64) {
	if v.mus == nil {
		v.mus, v.variances, isNew = make([]float64, len(mu)), make([]float64, len(mu)), true
	}
	if isNew || log != v.logs[len(v.logs)-1] {
		v.thetas, v.logs, v.counts = append(v.thetas, theta...), append(v.logs, log), append(v.counts, 0)
	}
	v.counts[len(v.counts)-1]++
	for k, s := range spreads {
		v.mus[k], v.variances[k] = v.mus[k]+mu[k], v.variances[k]+s*s
	}
}

func (v *visits) join(other visits) {
	if v.mus == nil {
		v.mus, v.variances = make([]float64, len(other.mus)), make([]float64, len(other.mus))
	}
	v.thetas, v.logs = append(v.thetas, other.thetas...), append(v.logs, other.logs...)
	v.counts = append(v.counts, other.counts...)
	floats.Add(v.mus, other.mus)
	floats.Add(v.variances, other.variances)
}

// terms is how many coefficients a quadratic has.
func terms(dims int) int { return (dims + 1) * (dims + 2) / 2 }

// fit replaces q by the least-squares quadratic through the visits, if there are enough of them. It works in
// u = W(θ − c), where the visits have mean 0 and covariance I.
func (v *visits) fit(q *quadratic) {
	dims, points := len(v.mus), len(v.logs)
	if points < 2*terms(dims) {
		return
	}
	thetas := mat.NewDense(points, dims, v.thetas)
	centre, total := make([]float64, dims), floats.Sum(v.counts)
	for k := range centre {
		centre[k] = stat.Mean(mat.Col(nil, k, thetas), v.counts)
	}
	var covariance mat.SymDense
	var factor mat.Cholesky
	var root, whiten mat.TriDense
	if stat.CovarianceMatrix(&covariance, thetas, v.counts); !factor.Factorize(&covariance) {
		return
	}
	if factor.LTo(&root); whiten.InverseTri(&root) != nil {
		return
	}
	slope, curvature, ok := v.regress(centre, &whiten)
	if !ok {
		return
	}
	// The group pulls with the precision D towards μ, on average.
	pull, precision := mat.NewVecDense(dims, nil), mat.NewDiagDense(dims, nil)
	for k := range dims {
		precision.SetDiag(k, total/v.variances[k])
		pull.SetVec(k, (v.mus[k]/total-centre[k])*precision.At(k, k))
	}
	var groups mat.Dense
	groups.Product(root.T(), precision, &root)
	pull.MulVec(root.T(), mat.VecDenseCopyOf(pull))
	raise(curvature, nil, 0, func(mat.Vector) {})
	// Given the group, θ varies no more than it does in all. Where the fit says that it does, it has missed a wall,
	// such as a person's fastest time, and the visits' own mean and variance are the better guide.
	raise(curvature, &groups, 0.7, func(axis mat.Vector) {
		slope.AddScaledVec(slope, -mat.Dot(axis, slope)-mat.Dot(axis, pull), axis)
	})
	var inTheta mat.Dense
	inTheta.Product(whiten.T(), curvature, &whiten)
	slope.MulVec(whiten.T(), mat.VecDenseCopyOf(slope))
	*q = quadratic{centre, slope.RawVector().Data, newSquare(dims)}
	for i, row := range q.curvature {
		mat.Row(row, i, &inTheta)
	}
}

// regress fits L = a + bᵀu − ½ uᵀHu, and returns b and H.
func (v *visits) regress(centre []float64, whiten mat.Matrix) (*mat.VecDense, *mat.SymDense, bool) {
	dims := len(centre)
	design, target := mat.NewDense(len(v.logs), terms(dims), nil), mat.NewVecDense(len(v.logs), nil)
	var u mat.VecDense
	for n, theta := range slices.Collect(slices.Chunk(v.thetas, dims)) {
		u.MulVec(whiten, mat.NewVecDense(dims, floats.SubTo(make([]float64, dims), theta, centre)))
		row := append(append(design.RawRowView(n)[:0], 1), u.RawVector().Data...)
		for i := range dims {
			for k := range i {
				row = append(row, -u.AtVec(i)*u.AtVec(k))
			}
			row = append(row, -u.AtVec(i)*u.AtVec(i)/2)
		}
		floats.Scale(math.Sqrt(v.counts[n]), row)
		target.SetVec(n, math.Sqrt(v.counts[n])*(v.logs[n]-v.logs[0]))
	}
	var solution mat.VecDense
	if solution.SolveVec(design, target) != nil {
		return nil, nil, false
	}
	found, curvature := solution.RawVector().Data[1:], mat.NewSymDense(dims, nil)
	for i, next := 0, dims; i < dims; i++ {
		for k := 0; k <= i; k, next = k+1, next+1 {
			curvature.SetSym(i, k, found[next])
		}
	}
	return mat.NewVecDense(dims, found[:dims]), curvature, true
}

// raise adds to h until h + other has no eigenvalue below least, and passes on each axis along which it did.
func raise(h *mat.SymDense, other mat.Matrix, least float64, raised func(axis mat.Vector)) {
	dims := h.SymmetricDim()
	sum := mat.NewSymDense(dims, nil)
	sum.CopySym(h)
	for i := 0; i < dims && other != nil; i++ {
		for k := i; k < dims; k++ {
			sum.SetSym(i, k, sum.At(i, k)+other.At(i, k))
		}
	}
	var eigen mat.EigenSym
	var axes mat.Dense
	if !eigen.Factorize(sum, true) {
		return
	}
	eigen.VectorsTo(&axes)
	for i, value := range eigen.Values(nil) {
		if value < least {
			h.SymRankOne(h, least-value, axes.ColView(i))
			raised(axes.ColView(i))
		}
	}
}
