// Package decision has the standard models of a choice and its time, for any task of package trial.
//
//	model := decision.Diffusion{Drift: 2, Separation: 1.4, NonDecision: 320}
//	trials := Must(trial.Simulate(ctx, model, trial.Design{Like: data.Trials}))
//
// Diffusion and Collapsing choose between two options; LBA and LCA among any number; ShiftedWald and ExGaussian
// describe the times alone. All but LCA have a LogLikelihood and a CDF. For a time-out, LogLikelihood is that of no
// response by the trial's RT, and for a trial with no time it is that of the choice.
//
// Times are in milliseconds and densities per millisecond. Rates are per second, and noise has a standard deviation of
// 1 a √second, so that drifts and thresholds are in the units of R's package rtdists.
//
// Each model's evidence favours one option, which is the right answer unless the model names another. An Evidence
// function, such as FromCode, can grade every option instead.
//
// Check says why a model cannot answer a stimulus, and the other methods panic with that error. Results have the
// same digits on every processor.
package decision
