package mixed

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"cogpad/stdlib/internal/stats/linear"
)

// A restricted likelihood is that of a linear model. Its A has further columns for X and y:
//
//	A = C′C + diag(I, 0, 0), with C = [ZΛ X y]
//
// The last pivot of A is then the penalised sum of squares r², and with β and σ at their best for a given θ,
//
//	deviance = ln |A| + (n − p − 1)·ln r² + a constant.
type restricted struct {
	*model
	*system
	n, p int
	// rows are local, and stand for the data: each cell has at most as many as it has random effects.
	rows []float64
	ends []int // of each cell's rows
	// best is (u, β, −1), and squares is r², at the last θ.
	best    []float64
	squares float64
}

// Linear fits y by restricted maximum likelihood, and gives Satterthwaite's degrees of freedom.
func Linear(ctx context.Context, fixed linear.Basis, effects []Effects, y []float64) (Fit, error) {
	m, err := newModel(effects)
	if err != nil {
		return Fit{}, err
	}
	n, p := len(y), len(fixed.Columns)
	s, err := newSystem(m, p+1)
	if err != nil {
		return Fit{}, err
	}
	// With the standardised residuals in place of y, [X y]′[X y] = nI.
	residuals, along := fixed.Project(y)
	unit := floats.Norm(residuals, 2) / math.Sqrt(float64(n))
	if unit <= 1e-13*floats.Norm(along, 2) {
		return Fit{}, errors.New("the predictors explain the outcome exactly, so nothing is left for random effects")
	}
	floats.Scale(1/unit, residuals)
	r := &restricted{model: m, system: s, n: n, p: p, best: make([]float64, s.Size())}
	r.condense(slices.Concat(m.columns, fixed.Columns, [][]float64{residuals}))

	o, err := minimise(ctx, r.deviance, m.start(), m.units)
	if err != nil {
		return Fit{}, err
	}
	if r.squares < 1e-9*float64(n) {
		return Fit{}, errBreakdown
	}
	df := float64(n - p)
	sigma := unit * math.Sqrt(r.squares/df)
	floats.AddScaled(along, unit, r.best[s.ridge:][:p])
	covariance := mat.NewDense(p, p, nil)
	for j := range p {
		contrast := make([]float64, p)
		contrast[j] = sigma * sigma
		covariance.SetRow(j, r.spread(contrast)[s.ridge:][:p])
	}
	f := m.fit(o, sigma)
	f.Coefficients = fixed.Coefficients(along, covariance, r.satterthwaite(o))
	f.Deviance = o.deviance + df*(1+math.Log(2*math.Pi*unit*unit*float64(n)/df))
	for j := range p {
		f.Deviance -= 2 * math.Log(fixed.Back.At(j, j))
	}
	// The columns of Z are standardised, so the random effects' variance in the mean row is σ²·Σθ².
	explained := fixed.Explained(along)
	f.Sigma, f.R2 = sigma, explained/(explained+sigma*sigma*(1+floats.Dot(o.x, o.x)))
	f.Parameters = p + len(o.x) + 1
	return f, nil
}

// condense rotates each cell's rows into a triangle, which has the same products with the random effects' columns.
// A search then costs no more for a thousand trials a person than for ten.
func (r *restricted) condense(columns [][]float64) {
	k, width := len(r.columns), len(columns)
	triangle, row := make([]float64, k*width), make([]float64, width)
	for _, cell := range r.cells {
		clear(triangle)
		for _, i := range cell {
			for j, column := range columns {
				row[j] = column[i]
			}
			for j := range k {
				if top := triangle[j*width:][:width]; math.Abs(row[j]) > 1e-14 {
					length := math.Sqrt(top[j]*top[j] + row[j]*row[j])
					cos, sin := top[j]/length, row[j]/length
					for c := j; c < width; c++ {
						top[c], row[c] = cos*top[c]+sin*row[c], cos*row[c]-sin*top[c]
					}
				}
			}
		}
		for j := range k {
			if top := triangle[j*width:][:width]; top[j] != 0 {
				r.rows = append(r.rows, top...)
			}
		}
		r.ends = append(r.ends, len(r.rows))
	}
}

// eachRow visits every condensed row z, beside its row of C. It first tells enter of each cell.
func (r *restricted) eachRow(theta []float64, enter func(cell int), visit func(z, scaled []float64)) {
	k, scaled, at := len(r.columns), r.local(), 0
	for cell, end := range r.ends {
		for enter(cell); at < end; at += len(scaled) {
			z := r.rows[at:][:len(scaled)]
			r.scale(scaled, z, theta)
			copy(scaled[k:], z[k:])
			visit(z, scaled)
		}
	}
}

func (r *restricted) local() []float64 { return make([]float64, len(r.columns)+r.p+1) }

// deviance leaves out the constant. With v = (u, β, −1), its derivative is tr(A⁻¹·dA) + (n − p − 1)·v′·dA·v/r².
func (r *restricted) deviance(theta, gradient []float64) float64 {
	var runs []run
	r.reset(float64(r.n))
	r.eachRow(theta, func(cell int) { runs = r.runsOf(cell) }, func(_, c []float64) { r.addSquare(runs, 1, c) })
	logDeterminant := r.Factor()
	if clear(gradient); math.IsInf(logDeterminant, 1) {
		return logDeterminant
	}
	r.squares = r.Values[len(r.Values)-1]
	clear(r.best)
	r.best[len(r.best)-1] = -r.squares
	r.Solve(r.best)
	r.Invert(r.inverse)

	weight, k := float64(r.n-r.p-1), len(r.columns)
	v, product := r.local(), r.local()
	r.eachRow(theta, func(cell int) {
		runs = r.runsOf(cell)
		r.gather(v, cell, r.best)
	}, func(z, c []float64) {
		r.timesInverse(product, runs, c)
		floats.AddScaled(product[:k], weight/r.squares*floats.Dot(c, v), v[:k])
		r.addSlopes(gradient, 2, z, product)
	})
	return logDeterminant + weight*math.Log(r.squares/float64(r.n)) - math.Log(float64(r.n))
}

// spread solves, for a contrast of β, the system that has no column for y: B⁻¹ = A⁻¹ − vv′/r².
func (r *restricted) spread(contrast []float64) []float64 {
	x := make([]float64, r.Size())
	copy(x[r.ridge:], contrast)
	x[len(x)-1] = floats.Dot(x, r.best) // which makes it orthogonal to v, so that the second term is 0
	r.Solve(x)
	return x
}

// logSlopes gives the gradient over θ of x′Ax for a fixed x, divided by size.
func (r *restricted) logSlopes(theta, x []float64, size float64) []float64 {
	gradient, local := make([]float64, len(theta)), r.local()
	r.eachRow(theta, func(cell int) { r.gather(local, cell, x) }, func(z, c []float64) {
		r.addSlopes(gradient, 2*floats.Dot(c, local)/size, z, local)
	})
	return gradient
}

// satterthwaite gives a contrast's degrees of freedom, 2/Var(ln V), where V = σ²·c′B⁻¹c is its estimated variance.
// With σ at its best for each θ, and g the gradient of ln V, Var(ln V) = g′·Cov(θ)·g + 2/(n − p).
func (r *restricted) satterthwaite(o optimum) func(contrast []float64) float64 {
	ofSigma := r.logSlopes(o.x, r.best, r.squares)
	return func(contrast []float64) float64 {
		x := r.spread(contrast)
		slopes := r.logSlopes(o.x, x, floats.Dot(x[r.ridge:][:r.p], contrast))
		g := mat.NewVecDense(len(slopes), floats.SubTo(slopes, ofSigma, slopes))
		df := 2 / (mat.Inner(g, o.covariance, g) + 2/float64(r.n-r.p))
		// The Hessian is not exact, and a balanced design's 15 should be 15.
		return max(math.Round(df*1e3), 1) / 1e3
	}
}
