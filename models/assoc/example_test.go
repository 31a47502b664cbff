package assoc_test

import (
	"context"
	"fmt"
	"log"

	"cogpad/models/assoc"
)

// In a conditional discrimination no cue predicts the response by itself, so links from single cues cannot learn it.
func Example() {
	for _, learner := range []assoc.Learner{assoc.Elemental(), assoc.Configural()} {
		net, err := assoc.Train(context.Background(), learner, assoc.ConditionalDiscrimination(), 1)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(net.Learned)
	}
	// Output:
	// false
	// true
}
