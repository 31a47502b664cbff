package relation

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"cogpad/models/internal/dense"
	"cogpad/models/internal/stream"
)

// maxFacts bounds the lists of facts that this package makes.
const maxFacts = 2_000_000

// Define lists the facts name(x₁, …, xₙ) for which holds is true, trying every
// tuple with one symbol from each domain:
//
//	relation.Define("larger", func(x ...string) bool { return kilos[x[0]] > kilos[x[1]] }, animals, animals)
//
// A symbol that a domain repeats counts once. Define panics if there are more
// than 2,000,000 facts.
func Define(name string, holds func(args ...string) bool, domains ...[]string) []Fact {
	domains = slices.Clone(domains)
	shape := make([]int, len(domains))
	for i, domain := range domains {
		seen := map[string]bool{}
		domains[i] = slices.DeleteFunc(slices.Clone(domain), func(symbol string) bool {
			repeated := seen[symbol]
			seen[symbol] = true
			return repeated
		})
		shape[i] = len(domains[i])
	}
	var facts []Fact
	indices := make([]int, len(shape))
	for more := dense.Cells(shape) > 0; more; more = dense.Next(shape, indices) {
		args := make([]string, len(shape))
		for place, i := range indices {
			args[place] = domains[place][i]
		}
		if !holds(slices.Clone(args)...) {
			continue
		}
		if len(facts) == maxFacts {
			panic(fmt.Errorf("%s holds for more than %d of its %.4g tuples, which is the limit; use smaller domains",
				name, maxFacts, dense.Cells(shape)))
		}
		facts = append(facts, New(name, args...))
	}
	return facts
}

// RandomFacts draws count different facts for a tensor of the given rank and
// side: each has one of side relations r1, r2, … and rank − 1 arguments out of
// side symbols s1, s2, …. The count is at most 200,000.
func RandomFacts(count, rank, side, seed int) ([]Fact, error) {
	const maxCount, maxRank = 200_000, 16
	if rank < 1 || rank > maxRank || side < 1 {
		return nil, fmt.Errorf("got rank %d and side %d; expected a rank from 1 to %d and a side of 1 or more", rank,
			side, maxRank)
	}
	if most := min(maxCount, math.Pow(float64(side), float64(rank))); count < 0 || float64(count) > most {
		return nil, fmt.Errorf("got a count of %d; expected 0 to %.0f facts at rank %d and side %d", count, most, rank,
			side)
	}
	rng := stream.New(seed, "facts")
	facts := make([]Fact, 0, count)
	drawn := make(map[string]bool, count)
	for ids := make([]int, rank); len(facts) < count; {
		for axis := range ids {
			ids[axis] = rng.IntN(side)
		}
		if key := keyOf(ids); !drawn[key] {
			drawn[key] = true
			fact := Fact{Relation: "r" + strconv.Itoa(ids[0]+1), Args: make([]Term, rank-1)}
			for place, id := range ids[1:] {
				fact.Args[place].Symbol = "s" + strconv.Itoa(id+1)
			}
			facts = append(facts, fact)
		}
	}
	return facts, nil
}
