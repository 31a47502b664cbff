// Package reasoning runs the models of analogy in trials, so that package trial can simulate them and package fit
// can fit them to people.
//
// Proportion, Judgement, Scene and Ordering make stimuli. Ratings, Support and Comparison turn any relational model
// into a decision.Evidence, for a Chooser or for a model of package decision. A Noisy reasoner and a SceneMapper
// have noise of their own: in the tensor, and from a limit on capacity.
//
// The papers give scores, and no rule for choices or times. All such rules here are our reading.
package reasoning
