// Package compare models choosing the larger of two numbers.
//
//	pairs := compare.Pairs(1, 9)
//	net := Must(compare.Train(compare.Paper(), pairs))
//	cells := Must(compare.Run(ctx, net, compare.Design{Pairs: pairs, Trials: 1000, Seed: 1}))
//	compare.Effects(cells)
//
// A Model answers one trial. Train makes the network of Zorzi and Butterworth
// (1999); Welford, LinearANS, LogANS, Diffusion and PlaceCode are its rivals;
// any type with a Respond method is another. Run and Simulate put a model
// through a Design, and Import reads people's trials from a table.
// Either kind is summed up in Cells, which the analyses take.
//
// Each trial has its own random stream, from the seed, the participant, the
// pair, which occurrence of the pair it is, and the trial's number. So results
// never depend on the number of cores, or on what other pairs a design holds.
package compare
