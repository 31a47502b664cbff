package fit

import (
	"cmp"
	"fmt"

	"cogpad/models/compare"
)

// Options holds the settings of a fit. The zero value fits mean times.
type Options struct {
	Target         Target       // what the model must explain
	Trials         int          // simulated for each pair and condition in an evaluation of the last search; 0 means 1,000
	Starts         int          // searches, each from another point; 0 means 4
	MaxEvaluations int          // in one search; 0 means 400 for each free parameter
	Seed           int          // of the simulations, the starts and the folds
	KeepSides      bool         // fit 3 against 7 apart from 7 against 3, as a side bias needs
	Contaminants   float64      // for Likelihood: the share of trials that are guesses at any time in the data's range, such as 0.02
	Folds          int          // for Compare; 0 means 5
	HoldOut        HoldOut      // for Compare: what a fold leaves out
	Goal           compare.Goal // for Means: the instruction, which cells do not record
	Workers        int          // as in compare.Design
}

// A Target is what a model is fitted to. Trials are grouped by condition and
// pair, and a model's time-outs count against it under every target.
type Target int

// The targets.
const (
	// MeanRT is each group's mean time. The loss is the root mean squared error in
	// milliseconds, where a time-out misses by the longest observed mean. If the
	// data hold no errors, the model's are left out of its means too.
	MeanRT Target = iota
	// Choices is each group's accuracy. The loss is −2 × the log likelihood, which
	// is exact for the built-in formulas and simulated for any other model.
	Choices
	// Quantiles is the choices and the shape of their times. The loss is G² over
	// the bins between the 0.1, 0.3, 0.5, 0.7 and 0.9 quantiles of correct and of
	// wrong responses, with fewer bins for fewer than 20 responses.
	Quantiles
	// Likelihood is every trial's choice and time. The loss is −2 × the log
	// likelihood, so it needs Welford, Diffusion or a Model.LogLikelihood.
	Likelihood
)

// String names the target.
func (t Target) String() string { return nameOf(t, "mean RT", "choices", "quantiles", "likelihood") }

// A HoldOut is what each fold of a cross-validation leaves out.
type HoldOut int

// The ways to hold data out.
const (
	SomeTrials       HoldOut = iota // of every pair and condition: does the model predict a replication?
	SomeParticipants                // whole people: does it predict others?
	SomePairs                       // whole pairs: does it predict new numbers?
)

// String names what is held out.
func (h HoldOut) String() string { return nameOf(h, "trials", "participants", "pairs") }

func (o Options) withDefaults() (Options, error) {
	o.Trials, o.Starts, o.Folds = cmp.Or(o.Trials, 1000), cmp.Or(o.Starts, 4), cmp.Or(o.Folds, 5)
	switch {
	case o.Target < MeanRT || o.Target > Likelihood:
		return o, fmt.Errorf("the Target is %d; want fit.MeanRT, Choices, Quantiles or Likelihood", int(o.Target))
	case o.HoldOut < SomeTrials || o.HoldOut > SomePairs:
		return o, fmt.Errorf("the HoldOut is %d; want fit.SomeTrials, SomeParticipants or SomePairs", int(o.HoldOut))
	case !(o.Contaminants >= 0 && o.Contaminants < 1):
		return o, fmt.Errorf("option Contaminants is %v; want a share from 0 to below 1, such as 0.02", o.Contaminants)
	case o.Contaminants > 0 && o.Target != Likelihood:
		return o, fmt.Errorf("option Contaminants applies only to fit.Likelihood, and the Target is %v", o.Target)
	}
	return o, cmp.Or(within("Trials", o.Trials, 20, 100_000), within("Starts", o.Starts, 1, 1000),
		within("MaxEvaluations", o.MaxEvaluations, 0, 1e9), within("Folds", o.Folds, 2, 1000), within("Workers", o.Workers, 0, 1e6))
}

func within(name string, value, lo, hi int) error {
	if value < lo || value > hi {
		return fmt.Errorf("option %s is %d; want %d to %d", name, value, lo, hi)
	}
	return nil
}
