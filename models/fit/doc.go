// Package fit finds the parameters with which a model best explains some
// trials, says how well they are known, and compares models.
//
//	model := fit.Decision(decision.Diffusion{}).With(fit.Formula("drift ~ coherence"))
//	result := Must(fit.Run(ctx, model, trials))
//	chart.Fit(result)
//
// A Model names bounded parameters, and makes a trial.Model from their values.
// Run fits it to all the trials, Each to each participant's, and Means to a
// table of means. Compare ranks models, Recover tries whether a design can
// tell the parameters, and Confusion whether it can tell the models apart.
//
// With no Options, a fit uses the likelihood if the model has one, and else the
// choices and the quantiles of their times. It allows for stray responses, and
// for any deadline or trimming that the trials record. The same seed gives the
// same fit, and Ctrl-C returns the best so far.
package fit
