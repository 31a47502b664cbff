// Package bayes fits a model to many people at once. Each person has their own parameters, which are drawn from a group
// distribution, so people with few trials borrow strength from the others.
//
//	model := fit.Decision(decision.Diffusion{}).With(fit.Formula("drift ~ coherence + group"))
//	result := Must(bayes.Run(ctx, model, trials))
//	chart.Intervals(result)
//
// It takes any fit.Model that has a likelihood. For each parameter, on a scale that respects its bounds,
//
//	a person's value ~ Normal(the group's mean + any effects between people, the group's SD)
//
// A formula's terms that vary within people get a value for each person. Those that do not, such as a person's group
// or age, are effects on the mean. People's values of different parameters are independent in the prior.
//
// Run samples until its chains agree, and shows no estimate of a quantity for which they do not. PriorCheck shows what
// the priors expect, and Compare ranks fitted models. The same seed gives the same draws, on any number of cores.
package bayes
