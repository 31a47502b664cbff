// Command network is cogpad's side of comparison.py. It is a program and not a
// script, since the sandbox hides the GODEBUG setting that picks a narrower kernel.
//
// Usage: network TRIALS_PER_PAIR
// Prints: mean cycles a trial, then nanoseconds a cycle.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"cogpad/models/compare"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: network TRIALS_PER_PAIR")
	}
	design := compare.Design{Pairs: compare.Pairs(1, 9), Trials: must(strconv.Atoi(os.Args[1])), Seed: 1}
	net := must(compare.Train(compare.Paper(), design.Pairs))
	start := time.Now()
	all := compare.ByCondition(must(compare.Run(context.Background(), net, design)))[0]
	fmt.Println(all.MeanRT, float64(time.Since(start))/(all.MeanRT*float64(all.Trials)))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
