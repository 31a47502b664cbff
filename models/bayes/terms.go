package bayes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// termPriors gives a formula's terms priors under which the parameter is centred in its usual range, and a level's
// effect, or that of one SD of a covariate, may be about half as large as that range.
func termPriors(terms []coefficient) {
	low, high := terms[0].Low, terms[0].High
	if terms[0].Logged {
		low, high = math.Log(low), math.Log(high)
	}
	reach := (high - low) / 2
	var columns [][]float64
	for _, c := range terms {
		columns = append(columns, c.Weights)
	}
	centres, _ := project(slices.Repeat([]float64{low + reach}, len(columns[0])), columns)
	var offCentre float64 // how far the slopes may move the intercept, which lies where the covariates are 0
	for i := range terms {
		sd := reach
		if slices.ContainsFunc(columns[i], func(w float64) bool { return w != 0 && w != 1 }) {
			mean, spread := stat.PopMeanStdDev(columns[i], nil)
			sd = reach / max(spread, math.Abs(mean)/1e6)
			offCentre = math.Hypot(offCentre, mean*sd)
		}
		// What rounding leaves of a zero would only puzzle a reader.
		mean := math.Round(centres[i]/sd*1e6) * sd / 1e6
		terms[i].prior = Prior{Name: terms[i].Label, Mean: mean + 0, SD: sd, Spread: spreadShare * sd}
	}
	if p := &terms[0].prior; !slices.ContainsFunc(columns[0], func(w float64) bool { return w != 1 }) {
		p.SD = math.Hypot(p.SD, offCentre)
		p.Spread = spreadShare * p.SD
	}
}

// project returns the least-squares weights of the columns for y, the smallest if there are many, and whether they
// give y exactly.
func project(y []float64, columns [][]float64) (weights []float64, exact bool) {
	weights = make([]float64, len(columns))
	rest := slices.Clone(y)
	if len(columns) > 0 {
		x := mat.NewDense(len(columns), len(y), slices.Concat(columns...))
		var svd mat.SVD
		if svd.Factorize(x.T(), mat.SVDThin) && svd.Rank(1e-10) > 0 {
			svd.SolveVecTo(mat.NewVecDense(len(weights), weights), mat.NewVecDense(len(y), y), svd.Rank(1e-10))
		}
	}
	for i, column := range columns {
		floats.AddScaled(rest, -weights[i], column)
	}
	return weights, floats.Norm(rest, 2) <= 1e-8*floats.Norm(y, 2)
}

// own picks out one person's trials.
func own(weights []float64, trials []int) []float64 {
	picked := make([]float64, len(trials))
	for i, t := range trials {
		picked[i] = weights[t]
	}
	return picked
}

// shareOut decides which of a parameter's terms vary within people. A term is between people if, for each of them, it
// is a sum of multiples of earlier terms that are within: a group's column is a multiple of the intercept's, and that
// of its interaction with x a multiple of x's. It returns those multiples for each person, term and earlier term.
func shareOut(terms []coefficient, people [][]int) (multiples [][][]float64) {
	multiples = make([][][]float64, len(people))
	for i := range terms {
		terms[i].between = terms[i].Term != "" && i > 0
		found := make([][]float64, len(people))
		for j := 0; j < len(people) && terms[i].between; j++ {
			var within [][]float64
			for _, earlier := range terms[:i] {
				if within = append(within, own(earlier.Weights, people[j])); earlier.between {
					clear(within[len(within)-1])
				}
			}
			found[j], terms[i].between = project(own(terms[i].Weights, people[j]), within)
		}
		for j := range people {
			multiples[j] = append(multiples[j], found[j])
		}
	}
	return multiples
}
