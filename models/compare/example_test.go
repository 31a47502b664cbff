package compare_test

import (
	"context"
	"fmt"

	"cogpad/models/compare"
)

func Example() {
	pairs := compare.Pairs(1, 9)
	net, _ := compare.Train(compare.Paper(), pairs)
	cells, _ := compare.Run(context.Background(), net, compare.Design{Pairs: pairs, Trials: 2000, Seed: 1})
	effects, _ := compare.Effects(cells)
	fmt.Printf("Welford's law explains %.0f%% of the variance\n", 100*effects.Welford.R2)
	// Output: Welford's law explains 88% of the variance
}
