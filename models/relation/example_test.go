package relation_test

import (
	"context"
	"fmt"
	"log"

	"cogpad/models/relation"
)

func Example() {
	mem, err := relation.Store([]relation.Fact{
		relation.New("loves", "John", "Mary"),
		relation.New("loves", "Tom", "Wendy"),
		relation.New("loves", "Tom", "Mary").Weighted(0.8),
	})
	if err != nil {
		log.Fatal(err)
	}
	answers, err := mem.Ask("loves(?, Mary)")
	if err != nil {
		log.Fatal(err)
	}
	for _, answer := range answers {
		fmt.Println(answer.Symbol, answer.Score)
	}
	// Output:
	// John 1
	// Tom 0.8
}

func ExampleLaws_Close() {
	facts := []relation.Fact{relation.New("taller", "Bob", "Tom"), relation.New("taller", "Tom", "Peter")}
	fmt.Println(relation.Laws{Transitive: []string{"taller"}}.Close(context.Background(), facts))
	// Output: [taller(Bob, Tom) taller(Tom, Peter) taller(Bob, Peter)] <nil>
}
