package linear

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Odds is a logistic regression.
type Odds struct {
	Coefficients
	// Along are the coefficients of the basis.
	Along []float64
	// Deviance is −2 times the log likelihood.
	Deviance float64
}

// Logit gives, for log odds η, the chance μ = 1/(1 + e^−η), its variance μ(1 − μ), and ln(1 + e^η).
func Logit(eta float64) (chance, variance, normaliser float64) {
	e := math.Exp(-math.Abs(eta))
	larger := 1 / (1 + e)
	if chance = larger; eta < 0 {
		chance = e * larger
	}
	return chance, e * larger * larger, max(eta, 0) + math.Log1p(e)
}

// Logistic fits the log odds that y is 1 and not 0, by Newton's method. It refuses separated data.
// It starts and stops as R's glm does with epsilon = 1e-13, so that even the smallest p values agree with R's.
func Logistic(ctx context.Context, b Basis, y []float64) (Odds, error) {
	n, p := len(y), len(b.Columns)
	eta, misses, weights, scratch := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	devianceAt := func(along []float64) (deviance float64) {
		b.Predict(eta, along)
		for i := range y {
			sign := 2*y[i] - 1 // taking the chance of the other outcome keeps its digits when tiny
			other, variance, surprise := Logit(-sign * eta[i])
			misses[i], weights[i], deviance = sign*other, variance, deviance+2*surprise
		}
		return deviance
	}
	for i := range y { // one step from the chances ¼ and ¾
		scratch[i] = (2*y[i] - 1) * (math.Log(3) + 4.0/3)
	}
	_, along := b.Project(scratch)
	deviance, trial := devianceAt(along), make([]float64, p)
	score, information, step := make([]float64, p), mat.NewSymDense(p, nil), make([]float64, p)
	for range 200 {
		for j, q := range b.Columns {
			if err := ctx.Err(); err != nil {
				return Odds{}, err
			}
			score[j] = floats.Dot(q, misses)
			floats.MulTo(scratch, q, weights)
			for i := range j + 1 {
				information.SetSym(i, j, floats.Dot(scratch, b.Columns[i]))
			}
		}
		var factor mat.Cholesky
		var covariance mat.SymDense
		if !factor.Factorize(information) || factor.InverseTo(&covariance) != nil {
			return Odds{}, b.separation(step) // only vanishing weights can make it singular
		}
		step = times(&covariance, score)
		b.Predict(scratch, step)
		// Near a maximum the steps shrink with the gain. Under separation they stay about 1 while the gain vanishes.
		switch move, gain := floats.Norm(scratch, math.Inf(1)), floats.Dot(score, step); {
		case move < 1e-4 && gain < 1e-13*(deviance+0.1):
			floats.Add(along, step)
			return Odds{b.Coefficients(along, &covariance, Asymptotic), along, deviance}, nil
		case move > 0.5 && gain < 1e-9:
			return Odds{}, b.separation(step)
		}
		for size, before := 1.0, deviance; size > 1e-9; size /= 2 {
			if deviance = devianceAt(floats.AddScaledTo(trial, along, size, step)); deviance <= before*(1+1e-10) {
				break
			}
		}
		copy(along, trial)
	}
	return Odds{}, errors.New("the logistic regression did not converge; try fewer predictors")
}

// separation names the coefficients that a step carries towards infinity.
func (b Basis) separation(step []float64) error {
	moves := times(b.Back, step)
	for j := range moves {
		moves[j] = math.Abs(moves[j] / b.Back.At(j, j))
	}
	var names []string
	for j, move := range moves {
		if move > 1e-3*slices.Max(moves) && (j > 0 || !b.Intercept) && len(names) < 6 {
			names = append(names, fmt.Sprintf("%q", b.Names[j]))
		}
	}
	return fmt.Errorf("separation: the outcome can be predicted without fail in some rows from %s, so the log odds "+
		"are infinite; merge or leave out those levels or terms", strings.Join(names, ", "))
}
