package classical

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"cogpad/stdlib/internal/stats/tail"
)

// A Factor is one way in which a design's cells differ.
type Factor struct {
	Levels int
	Within bool
}

// An Effect is a main effect or an interaction. Its degrees of freedom are uncorrected.
type Effect struct {
	// Factors has bit i set if factor i is part of it.
	Factors                  uint
	SS, DF, ErrorSS, ErrorDF float64
	// Generalized is η² = SS / (SS + every error's SS), which takes every factor as manipulated.
	Generalized float64
	// Epsilon is Greenhouse and Geisser's. It is 1, and Mauchly's test NaN, where sphericity cannot fail.
	Epsilon, MauchlyW, MauchlyP float64
}

// ANOVA analyses a full factorial design, with type III sums of squares. Main effects come first.
//
// groups has a matrix for each combination of the factors between people. It has a row for each person, and a
// column for each combination of the factors within them. In both, the last factor changes fastest.
func ANOVA(factors []Factor, groups []*mat.Dense) []Effect {
	var within uint
	for i, f := range factors {
		if f.Within {
			within |= 1 << i
		}
	}
	var effects []Effect
	allErrors, sets := 0.0, uint(1)<<len(factors)
	for inner := range sets {
		if inner&^within != 0 {
			continue
		}
		s := newStratum(groups, contrasts(factors, true, inner))
		allErrors += s.ErrorSS
		for outer := range sets {
			if outer&within == 0 && outer|inner != 0 {
				effects = append(effects, s.effect(outer|inner, contrasts(factors, false, outer)))
			}
		}
	}
	for i, e := range effects {
		effects[i].Generalized = e.SS / (e.SS + allErrors)
	}
	slices.SortFunc(effects, func(a, b Effect) int {
		return (bits.OnesCount(a.Factors)-bits.OnesCount(b.Factors))<<len(factors) + int(a.Factors) - int(b.Factors)
	})
	return effects
}

// contrasts has orthonormal rows over the cells of one kind of factor. They compare the levels of the chosen
// factors, by Helmert's contrasts, and average over the others.
func contrasts(factors []Factor, within bool, chosen uint) *mat.Dense {
	product := mat.NewDense(1, 1, []float64{1})
	for i, f := range factors {
		if f.Within != within {
			continue
		}
		own := mat.NewDense(1, f.Levels, slices.Repeat([]float64{1 / math.Sqrt(float64(f.Levels))}, f.Levels))
		if chosen&(1<<i) != 0 {
			own = mat.NewDense(f.Levels-1, f.Levels, nil)
			for level := 1; level < f.Levels; level++ {
				row, size := own.RawRowView(level-1), math.Sqrt(float64(level*(level+1)))
				floats.AddConst(-1/size, row[:level])
				row[level] = float64(level) / size
			}
		}
		var next mat.Dense
		next.Kronecker(product, own)
		product = &next
	}
	return product
}

// A stratum is people's scores on some contrasts within them. Its effects share their error.
type stratum struct {
	Effect
	means     *mat.Dense // of each group
	variances []float64  // 1/n for each
}

func newStratum(groups []*mat.Dense, contrasts *mat.Dense) stratum {
	d, _ := contrasts.Dims()
	s := stratum{means: mat.NewDense(len(groups), d, nil)}
	products, df := mat.NewSymDense(d, nil), 0.0 // E, of the residuals
	for g, people := range groups {
		var scores mat.Dense
		scores.Mul(people, contrasts.T())
		n, _ := scores.Dims()
		mean := s.means.RawRowView(g)
		for i := range n {
			floats.AddScaled(mean, 1/float64(n), scores.RawRowView(i))
		}
		for i := range n {
			floats.Sub(scores.RawRowView(i), mean)
		}
		products.SymRankK(products, 1, scores.T())
		s.variances, df = append(s.variances, 1/float64(n)), df+float64(n-1)
	}
	s.ErrorSS, s.ErrorDF = mat.Trace(products), df*float64(d)
	s.Epsilon, s.MauchlyW, s.MauchlyP = 1, math.NaN(), math.NaN()
	if d > 1 {
		// ε = (tr E)² / (d·tr E²)
		s.Epsilon = math.Pow(s.ErrorSS/mat.Norm(products, 2), 2) / float64(d)
		if df >= float64(d) && s.ErrorSS > 0 {
			s.MauchlyW, s.MauchlyP = mauchly(products, df)
		}
	}
	return s
}

// mauchly gives W = |E| / (tr E / d)^d, and its p by Box's series of two χ² terms.
func mauchly(products *mat.SymDense, df float64) (w, p float64) {
	d := float64(products.SymmetricDim())
	logDeterminant, _ := mat.LogDet(products)
	logW := min(0, logDeterminant-d*math.Log(mat.Trace(products)/d))
	rho := 1 - (2*d*d+d+2)/(6*d*df)
	second := (d + 2) * (d - 1) * (d - 2) * (2*d*d*d + 6*d*d + 3*d + 2) / (288 * math.Pow(df*d*rho, 2))
	x, f := -df*rho*logW, d*(d+1)/2-1
	return math.Exp(logW), min(1, (1-second)*tail.ChiSquared(x, f)+second*tail.ChiSquared(x, f+4))
}

// effect tests contrasts L of the groups' means M, each group counting alike: SS = tr (LM)′(L·diag(1/n)·L′)⁻¹(LM).
func (s stratum) effect(factors uint, l *mat.Dense) Effect {
	var estimates, covariance, solved mat.Dense
	estimates.Mul(l, s.means)
	covariance.Product(l, mat.NewDiagDense(len(s.variances), s.variances), l.T())
	_ = solved.Solve(&covariance, &estimates) // its condition is at most the ratio of two groups' sizes
	solved.MulElem(&solved, &estimates)
	rows, columns := estimates.Dims()
	e := s.Effect
	e.Factors, e.SS, e.DF = factors, mat.Sum(&solved), float64(rows*columns)
	return e
}
