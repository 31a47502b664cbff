package decision_test

import (
	"fmt"
	"math"

	"cogpad/models/decision"
	"cogpad/models/trial"
)

func Example() {
	word := trial.Choose("word", "nonword").WithAnswer("word")
	model := decision.Diffusion{Drift: 2, Separation: 1.4, NonDecision: 320}
	fmt.Printf("correct: %.3f\n", model.CDF(word, "word", math.Inf(1)))
	fmt.Printf("correct within 500 ms: %.3f\n", model.CDF(word, "word", 500))
	// Output:
	// correct: 0.943
	// correct within 500 ms: 0.314
}
