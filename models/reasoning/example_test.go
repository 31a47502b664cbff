package reasoning_test

import (
	"fmt"

	"cogpad/models/reasoning"
	"cogpad/models/relation"
)

func Example() {
	facts, _ := relation.Parse("mother(woman, baby) mother(mare, foal) eats(mare, hay)")
	memory, _ := relation.Store(facts)
	model := reasoning.Chooser{Evidence: reasoning.Ratings(memory), Rule: reasoning.Rule{Temperature: 0.5}}
	fmt.Printf("%.3f\n", model.Probability(reasoning.Proportion("woman", "baby", "mare", "foal", "hay"), "foal"))
	// Output: 0.881
}
