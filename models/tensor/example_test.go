package tensor_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/floats"

	"cogpad/models/tensor"
)

// Binding three vectors and then probing with two of them gives back the third.
func Example() {
	v, err := tensor.Hadamard(0).Vectors("loves", "John", "Mary")
	if err != nil {
		log.Fatal(err)
	}
	fact, err := tensor.Outer(v["loves"], v["John"], v["Mary"])
	if err != nil {
		log.Fatal(err)
	}
	loved, err := fact.Contract(v["loves"], v["John"], nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(floats.Dot(loved.Values(), v["Mary"]), floats.Dot(loved.Values(), v["John"]))
	// Output: 1 0
}
