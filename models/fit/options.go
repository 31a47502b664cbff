package fit

import (
	"cmp"
	"fmt"

	"cogpad/models/compare"
)

// Options holds the settings of a fit. The zero value suits most data.
type Options struct {
	Target Target // what the model must explain; by default, all that it and the data allow
	// Contaminants is the share of trials taken to be guesses at any time in the
	// data's range, such as 0.02. 0 estimates the share, and fit.NoContaminants allows none.
	Contaminants   float64
	Seed           int     // of the simulations, the starts and the folds
	Trials         int     // simulated for each stimulus to measure a slope; 0 means 100 to 1,000, by their number
	Starts         int     // searches, each from another point; 0 means 4
	MaxEvaluations int     // in one search; 0 means as many as it needs
	Workers        int     // goroutines; 0 means all cores, unless the model may change a variable that they share
	Folds          int     // for Compare; 0 means 5
	HoldOut        HoldOut // for Compare: what a fold leaves out
	Replications   int     // for Recover and Confusion: how many data sets to simulate; 0 means 100 and 20
	Pooled         bool    // for Recover and Confusion: fit all the participants together, as Run does
	// Truth, for Recover, gives the values to simulate with in place of fitted
	// ones, under the names that an Individual's Values have.
	Truth     map[string]float64
	KeepSides bool         // for number pairs: take the mean of 3 against 7 apart from that of 7 against 3
	Goal      compare.Goal // for Means of number pairs: the instruction, which cells do not record
}

// NoContaminants, as Options.Contaminants, makes the model explain every trial.
const NoContaminants = -1.0

// A Target is what a model is fitted to. By default it is the Likelihood if the
// model has one, and else Quantiles; Choices if the model or the data have no
// times; and MeanRT only for a table of means.
type Target int

// The targets.
const (
	// MeanRT is the mean time of each condition and stimulus. The loss is the root
	// mean squared error in milliseconds, where a model's time-out misses by the
	// longest observed mean. It ignores accuracy.
	MeanRT Target = iota + 1
	// Choices is how often each choice is made. The loss is −2 × the log likelihood,
	// which is exact for a model with a CDF, or with a likelihood and no times.
	Choices
	// Quantiles is the choices and the shape of their times. The loss is G² over
	// the bins between the 0.1, 0.3, 0.5, 0.7 and 0.9 quantiles: a stimulus's own if it
	// has 50 responses of that choice, and else those of its condition's responses.
	Quantiles
	// Likelihood is every trial's choice and time. The loss is −2 × the log likelihood.
	Likelihood
)

// String names the target.
func (t Target) String() string {
	return nameOf(t, "default", "mean RT", "choices", "quantiles", "likelihood")
}

// A HoldOut is what each fold of a cross-validation leaves out.
type HoldOut int

// The ways to hold data out.
const (
	SomeTrials       HoldOut = iota // of every stimulus and condition: does the model predict a replication?
	SomeParticipants                // whole people: does it predict others?
	SomeStimuli                     // whole stimuli: does it predict new items?
)

// String names what is held out.
func (h HoldOut) String() string { return nameOf(h, "trials", "participants", "stimuli") }

func (o Options) withDefaults() (Options, error) {
	o.Starts, o.Folds = cmp.Or(o.Starts, 4), cmp.Or(o.Folds, 5)
	switch {
	case o.Target < 0 || o.Target > Likelihood:
		return o, fmt.Errorf("the Target is %d; expected fit.MeanRT, Choices, Quantiles or Likelihood", o.Target)
	case o.HoldOut < SomeTrials || o.HoldOut > SomeStimuli:
		return o, fmt.Errorf("the HoldOut is %d; expected fit.SomeTrials, SomeParticipants or SomeStimuli", o.HoldOut)
	case !(o.Contaminants >= 0 && o.Contaminants < 1) && o.Contaminants != NoContaminants:
		return o, fmt.Errorf("option Contaminants is %v; expected a share below 1, such as 0.02, or "+
			"fit.NoContaminants", o.Contaminants)
	}
	return o, cmp.Or(within("Trials", cmp.Or(o.Trials, 20), 20, 100_000), within("Starts", o.Starts, 1, 1000),
		within("MaxEvaluations", o.MaxEvaluations, 0, 1e9), within("Folds", o.Folds, 2, 1000),
		within("Workers", o.Workers, 0, 1e6), within("Replications", cmp.Or(o.Replications, 2), 2, 100_000))
}

func within(name string, value, lo, hi int) error {
	if value < lo || value > hi {
		return fmt.Errorf("option %s is %d; expected %d to %d", name, value, lo, hi)
	}
	return nil
}
