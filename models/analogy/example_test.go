package analogy_test

import (
	"context"
	"fmt"
	"log"

	"cogpad/models/analogy"
	"cogpad/models/relation"
)

func ExampleProportion() {
	mem, err := relation.Store([]relation.Fact{
		relation.New("mother-of", "woman", "baby"),
		relation.New("mother-of", "mare", "foal"),
	})
	if err != nil {
		log.Fatal(err)
	}
	answers, err := analogy.Proportion(mem, "woman", "baby", "mare")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answers[0].Symbol, answers[0].Relations)
	// Output: foal [mother-of]
}

func ExampleMatcher() {
	yard := []relation.Fact{relation.New("chases", "dog", "cat"), relation.New("chases", "cat", "mouse")}
	office := []relation.Fact{relation.New("directs", "clerk", "intern"), relation.New("directs", "chief", "clerk")}
	for _, model := range []analogy.Matcher{analogy.Mapper{AnyRelation: true}, analogy.NewACME()} {
		mappings, err := model.Map(context.Background(), yard, office)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(mappings[0].Entities)
	}
	// Output:
	// map[cat:clerk dog:chief mouse:intern]
	// map[cat:clerk dog:chief mouse:intern]
}
