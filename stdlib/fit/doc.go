// Package fit finds the parameters with which a model of number comparison
// best explains a set of trials, and compares models.
//
//	result := Must(fit.Run(ctx, fit.Network(compare.Paper(), pairs), trials))
//	fit.Compare(ctx, trials, fit.Welford(), fit.Diffusion(compare.Log))
//
// A Model names bounded parameters and builds a compare.Model from their
// values. Run fits it to all trials, Each to each participant's, and Means to
// a table of means. Options chooses what is fitted: mean times, choices,
// quantiles or a likelihood.
//
// The search screens the bounds, then runs Nelder-Mead from several starts.
// Every evaluation simulates with the same random numbers, so the same seed
// gives the same fit. Ctrl-C returns the best fit so far.
package fit
