// Package trial holds what every task shares: trials, models, designs, importing and summaries.
//
//	stimuli := trial.Cross(trial.Choose("upper", "lower"), trial.Levels("x", -1, 0, 1))
//	trials := Must(trial.Simulate(ctx, model, trial.Design{Stimuli: stimuli, Trials: 100, Seed: 1}))
//	trial.Summarize(trials, "x")
//
// A task is data: a Stimulus has covariates, the options to choose from, and perhaps a right answer. A Model is one
// method, which answers a stimulus with a choice and a time. Import reads people's trials from a table, and Simulate
// makes a model's, so every analysis takes either.
//
// Each trial has its own random stream, from the seed, the participant, the covariates' values, which listing of
// those values it is, and the trial's number. So results never depend on the number of cores, nor, unless the model
// learns, on what other stimuli a design holds.
package trial
