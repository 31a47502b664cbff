package rolefiller_test

import (
	"fmt"
	"log"

	"cogpad/models/relation"
	"cogpad/models/rolefiller"
)

// The flat sum knows that John is a lover and that Wendy is loved, but not who goes with whom.
func Example() {
	couples := []relation.Fact{relation.New("loves", "John", "Mary"), relation.New("loves", "Tom", "Wendy")}
	for _, scheme := range []rolefiller.Scheme{rolefiller.TensorSum, rolefiller.Bound} {
		mem, err := rolefiller.Options{Scheme: scheme}.Store(couples)
		if err != nil {
			log.Fatal(err)
		}
		score, err := mem.Score("loves(John, Wendy)")
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(scheme, score > 0.5)
	}
	// Output:
	// TensorSum true
	// Bound false
}
