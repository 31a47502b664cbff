// Package prepared hands a fit's likelihood to other packages of models, such as a
// sampler, without putting it within scripts' reach. Package fit implements it.
package prepared

import (
	"context"

	"cogpad/models/trial"
)

// A Coefficient is one free number of a model: a parameter, one condition's value of it, or a term of its formula.
type Coefficient struct {
	Label     string // such as "bound", "drift (congruent)" or "drift (Intercept)"
	Name      string // the parameter's
	Condition string
	Term      string
	// Min and Max are the parameter's bounds. They bound the coefficient itself only if it has no Term.
	Min, Max float64
	Logged   bool // its formula is of the parameter's logarithm
	// Low and High are where the parameter usually lies, in a task with these times. They are Min and Max if that is
	// unknown.
	Low, High float64
	Weights   []float64 // on each of the Study's trials
}

// A Study is a model with its formulas, coded on all the trials, so that a coefficient means the same for everyone.
type Study struct {
	Coefficients []Coefficient
	Trials       []trial.Trial // all that were given
	People       []Likelihood  // in the order of their first trials
	Workers      int           // how many goroutines may use the likelihoods at once
	Timed        bool          // whether the likelihood is of the times too, and not of the choices alone
	// Groups gives each of the Trials its group by some covariates, or by those that the model reads, as an Agreement
	// has it.
	Groups func(by []string) ([]trial.Stimulus, error)
}

// A Likelihood is that of one participant's trials, with contaminants, deadlines and trimming as in a fit.
// Its methods may be called from as many goroutines as the Study has Workers. A script's model may panic in them.
type Likelihood interface {
	Participant() string
	// Trials gives the index in the Study of each trial that counts, in the order of Pointwise.
	Trials() []int
	// Total is the log likelihood, less the price of any contaminants whose share is estimated. It is −Inf
	// where a parameter leaves its bounds on some trial, or the model refuses the values.
	// An error is one that no other values would mend, or ctx's.
	Total(ctx context.Context, coefficients []float64) (float64, error)
	// Pointwise is each trial's log likelihood, and nil where the Total is −Inf.
	Pointwise(ctx context.Context, coefficients []float64) ([]float64, error)
	// Simulate gives the participant's trials afresh, under their deadline and trimming, with no contaminants.
	Simulate(ctx context.Context, coefficients []float64, replication int) ([]trial.Trial, error)
	// Verify fails if a model of the user's plainly disagrees with its own simulations, and words any lesser doubt.
	Verify(ctx context.Context, coefficients []float64) (doubt string, err error)
}

// New prepares a fit.Model, under some fit.Options, for a []trial.Trial or a []compare.Trial.
// Package fit sets it as it is initialised; its types cannot be named here, since it imports this package.
var New func(ctx context.Context, options, model, trials any) (*Study, error)
